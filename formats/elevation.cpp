#include "formats/elevation.h"

#include <fmt/format.h>

#include <fstream>

#include "formats/bytes.h"
#include "formats/gdal_module.h"
#include "formats/module.h"
#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t longest_text = std::size_t{1} << 30U;

Elevation read_raster(const fs::path& file, const Window& window, double height_unit) {
  if (!fs::is_regular_file(file)) throw std::invalid_argument("there is no such file");
  if (fs::is_empty(file)) throw std::invalid_argument("the file is empty");
  std::array<char, 23> start{};
  std::ifstream(file).read(start.data(), start.size());
  if (std::string_view(start.data(), start.size()) == "version https://git-lfs") {
    throw std::invalid_argument("this is a Git LFS pointer; fetch the file with `git lfs pull`");
  }
  static const auto read = reinterpret_cast<decltype(&wriggle_read_raster)>(
      module_function("gdal", "wriggle_read_raster", file));
  Elevation elevation;
  std::string error;
  read(fs::canonical(file).string(), window, height_unit, elevation, error);
  if (!error.empty()) throw std::invalid_argument(error);
  return elevation;
}

}  // namespace

Elevation read_elevation(const fs::path& file, const Window& window, double height_unit) try {
  InputGuard::note(file);
  Elevation elevation = lowered(file.extension().string()) == ".asc"
                            ? parse_ascii_grid(decode_text(read_bytes(file, longest_text)),
                                               file.string(), window, height_unit)
                            : read_raster(file, window, height_unit);
  if (!elevation.has_heights) throw std::invalid_argument("every height is missing");
  for (std::string& warning : elevation.warnings) warning.insert(0, file.string() + ": ");
  return elevation;
} catch (const std::invalid_argument& error) {
  throw FormatError(fmt::format("{}: {}", file.string(), error.what()));
}

}  // namespace wriggle
