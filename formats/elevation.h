// Elevation files: GeoTIFF, PDS3, SRTM, USGS DEM, ESRI ASCII grids, and PNG and PGM images.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace wriggle {

/// Columns and rows of a file, counted from its top left.
struct Window {
  int column = 0;
  int row = 0;
  int columns = 0;  ///< 0 for the whole file.
  int rows = 0;

  bool operator==(const Window&) const = default;
};

struct Elevation {
  static constexpr std::size_t most_cells = std::size_t{1} << 28U;

  int columns = 0;
  int rows = 0;
  std::vector<float> heights{};  ///< From the north-west corner, row by row. Missing ones are NaN.
  double datum = 0;  ///< m, to add to each height. It is 0 unless they are beyond 100 km.
  double white = 0;  ///< The value of white, where the file is an image.

  std::optional<std::array<double, 2>> cell{};  ///< m, where the file says.
  double latitude = 0;  ///< Of the middle, in degrees, if `cell` turns out to be in degrees.
  bool placed = false;  ///< The file names its coordinate system, so `cell` is surely in metres.

  std::vector<std::string> warnings{};  ///< `read_elevation` starts each with the file's name.
  bool has_heights = false;             ///< Some are not missing.

  /// Adds the next height, in metres, or NaN.
  void append(double height);

  /// Takes `cell` to be in degrees, and turns it into metres.
  void lay_on_planet(double radius);

  /// Sets the size for a window of a file, and returns that window in full. Throws
  /// std::invalid_argument if it does not fit.
  Window frame(const Window& window, int file_columns, int file_rows);
};

/// Opens no other file, whatever this one says. `height_unit` is the metres in a unit of the file's
/// heights; with 0 the file says. Throws FormatError.
Elevation read_elevation(const std::filesystem::path& file, const Window& window = {},
                         double height_unit = 0);

/// `file` is for messages.
Elevation parse_ascii_grid(const std::string& text, const std::string& file, const Window& window,
                           double height_unit);

// Some files give the distance from the planet's centre, of which a float keeps only quarter
// metres.
inline void Elevation::append(double height) {
  if (!has_heights && !std::isnan(height)) {
    has_heights = true;
    if (std::abs(height) > 1e5) datum = std::round(height);
  }
  if (std::abs(height) > 1e12) throw std::invalid_argument("a height is beyond 1e12 m");
  heights.push_back(static_cast<float>(height - datum));
}

inline void Elevation::lay_on_planet(double radius) {
  constexpr double degree = std::numbers::pi / 180;
  cell = {(*cell)[0] * degree * radius * std::cos(latitude * degree), (*cell)[1] * degree * radius};
}

inline Window Elevation::frame(const Window& window, int file_columns, int file_rows) {
  const Window part = window.columns == 0 ? Window{0, 0, file_columns, file_rows} : window;
  const std::string size = std::to_string(file_columns) + " by " + std::to_string(file_rows);
  if (part.column > file_columns - part.columns || part.row > file_rows - part.rows) {
    throw std::invalid_argument("the crop reaches beyond the file's " + size + " cells");
  }
  columns = part.columns;
  rows = part.rows;
  if (columns < 2 || rows < 2) throw std::invalid_argument("a terrain needs 2 by 2 cells or more");
  if (static_cast<std::size_t>(columns) * rows > most_cells) {
    throw std::invalid_argument("the file has " + size +
                                " cells, and 16384 by 16384 are the most; give a 'crop'");
  }
  return part;
}

}  // namespace wriggle
