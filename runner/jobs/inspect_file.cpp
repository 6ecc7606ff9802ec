#include <wriggle/file_reader.h>

#include <algorithm>

#include "formats/words.h"
#include "runner/document/path.h"
#include "runner/jobs/inspect.h"
#include "runner/scene/reader.h"

namespace wriggle {
namespace {

std::unique_ptr<FileReader> reader_for(const std::filesystem::path& file,
                                       const Catalogue& catalogue) {
  const std::string extension = lowered(file.extension().string());
  for (const LoadedType& type : catalogue.types()) {
    if (type.kind != Kind::reader) continue;
    std::unique_ptr<FileReader> reader(static_cast<FileReader*>(type.make().release()));
    if (std::ranges::count(reader->extensions(), extension) > 0) return reader;
  }
  return nullptr;
}

Value with_fact(const Value& map, std::span<const std::string> keys, const Value& fact) {
  return keys.empty() ? fact : map.with(keys[0], with_fact(map[keys[0]], keys.subspan(1), fact));
}

struct ToValue {
  Value operator()(std::monostate /*null*/) const { return {}; }
  Value operator()(const auto& datum) const { return datum; }
};

}  // namespace

std::optional<InspectedFile> inspect_file(const std::filesystem::path& file, const Value& settings,
                                          const Host& host) {
  const std::unique_ptr<FileReader> reader = reader_for(file, host.catalogue);
  if (!reader) return std::nullopt;
  Findings findings;
  Reader parameters(settings, host.catalogue, false, findings);
  reader->declare(parameters);
  parameters.finish();

  Inspection inspection;
  try {
    inspection = reader->inspect(file.string());
  } catch (const InvalidParameter& error) {
    throw error_at(settings, error.path(), error.what());
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
  for (const std::string& warning : inspection.warnings) warn(warning);
  Value result;
  for (const Inspection::Fact& fact : inspection.facts) {
    result = with_fact(result, fact.keys, std::visit(ToValue(), fact.value));
  }
  return InspectedFile{result.with("warnings", inspection.warnings), inspection.summary};
}

}  // namespace wriggle
