#include "runner/document/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "formats/words.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

using Type = Value::Type;

constexpr int most_includes = 256;
constexpr std::uintmax_t most_included_bytes = 16U << 20U;

/// What has been included so far.
struct Included {
  int files = 0;
  std::uintmax_t bytes = 0;
};

/// Maps merge key by key, unless they name different types of plugin. Null removes a key.
Value merged(const Value& base, const Value& over) {
  if (!base.is(Type::map) || !over.is(Type::map)) return over;
  if (base["type"] && over["type"] && base["type"].text() != over["type"].text()) {
    Value::Map own = over.entries();
    std::erase_if(own, [](const Value::Entry& entry) { return !entry.value; });
    return Value(std::move(own)).placed(over.place());
  }
  std::unordered_map<std::string_view, const Value::Entry*> unused;
  for (const Value::Entry& entry : over.entries()) unused[entry.key] = &entry;
  Value::Map entries;
  for (const Value::Entry& old : base.entries()) {
    const auto found = unused.extract(old.key);
    if (!found) {
      entries.push_back(old);
    } else if (const Value::Entry& entry = *found.mapped(); entry.value) {
      entries.push_back({entry.key, merged(old.value, entry.value), entry.place});
    }
  }
  for (const Value::Entry& entry : over.entries()) {
    if (unused.contains(entry.key)) entries.push_back(entry);
  }
  return Value(std::move(entries)).placed(over.place());
}

void check_format(const Value& document) {
  const Value& format = document["format"];
  if (!format || (format.is(Type::number) && format.number() == scene_format)) return;
  if (!format.is(Type::number)) {
    throw error_at(document, "format", "expected a number, without quotes, such as 1");
  }
  throw error_at(
      document, "format",
      fmt::format("this Wriggle reads format {}, not {}{}", scene_format, to_text(format),
                  format.number() > scene_format ? "; the scene needs a newer one" : ""));
}

Value resolved(const Value& own, const std::vector<fs::path>& including, Included& so_far) {
  if (!own.is(Type::map)) {
    throw error_at(own, "", "a scene is a map of keys, with at least 'models'");
  }
  check_format(own);

  const Value& includes = own["include"];
  Value base;
  for (const Value& name : includes.is(Type::text) ? Value::List{includes} : includes.items()) {
    const auto refuse = [&](const std::string& cause) {
      return Error(name.place().prefix() + "include: " + cause);
    };
    const fs::path other = file_named_by(name);
    std::error_code ignored;
    if (!fs::is_regular_file(other, ignored))
      throw refuse("there is no file '" + other.string() + "'");
    if (std::ranges::count(including, fs::canonical(other)) > 0) {
      throw refuse("'" + name.text() + "' includes itself");
    }
    if (++so_far.files > most_includes)
      throw refuse(fmt::format("more than {} files in all", most_includes));
    so_far.bytes += fs::file_size(other);
    if (so_far.bytes > most_included_bytes)
      throw refuse(fmt::format("more than {} MB in all", most_included_bytes >> 20U));
    // What another scene expects is no claim about this one.
    std::vector<fs::path> chain = including;
    chain.push_back(fs::canonical(other));
    base = merged(base,
                  resolved(read_yaml(other), chain, so_far).without("expect").without("reference"));
  }
  if (includes && !includes.is(Type::text) && !includes.is(Type::list)) {
    throw error_at(own, "include", "expected a list of files");
  }
  return merged(base, own.without("include"));
}

}  // namespace

Value load_document(const fs::path& file) {
  std::error_code ignored;
  const std::string extension = lowered(file.extension().string());
  if (extension == ".xml" || extension == ".mjcf" || extension == ".urdf") {
    const Place place{Place::intern(file.string())};
    const Value robot =
        Value::Map{{"type", "robot"}, {"file", Value(file.string()).placed(place), place}};
    return Value(Value::Map{{"models", Value::Map{{"robot", robot.placed(place), place}}}})
        .placed(place);
  }
  if (!fs::is_directory(file, ignored)) {
    Included so_far;
    return resolved(read_yaml(file), {fs::canonical(file, ignored)}, so_far);
  }
  for (const char* name : {"best.yaml", "plan.yaml"}) {
    if (fs::is_regular_file(file / name, ignored)) return load_document(file / name);
  }
  throw Error(file.string() + ": this folder holds no finished result (best.yaml or plan.yaml)");
}

Value with_includes(const Value& document) {
  Included so_far;
  return resolved(document, {}, so_far);
}

Value with_setting(const Value& document, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string path = assignment.substr(0, equals);
  if (equals == std::string::npos || path.empty() || equals + 1 == assignment.size()) {
    throw Error("--set " + assignment + ": expected PATH=VALUE, such as models.snake.links=12");
  }
  return with_setting(document, path,
                      parse_yaml(assignment.substr(equals + 1), "--set " + assignment, false));
}

Value with_setting(const Value& document, const std::string& path, const Value& value) {
  const Value changed = patched(document, path, value);
  return changed["draw"].find(path) == nullptr
             ? changed
             : changed.with("draw", changed["draw"].without(path));
}

fs::path file_named_by(const Value& text) {
  const Place& place = text.place();
  if (place.file == nullptr || place.line == 0) return text.text();
  return fs::path(*place.file).parent_path() / text.text();
}

}  // namespace wriggle
