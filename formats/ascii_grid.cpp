// ESRI's ASCII grid. GDAL's own reader takes a bad number for 0 and cannot name a line.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "formats/bytes.h"
#include "formats/elevation.h"
#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle {
namespace {

using Header = std::map<std::string, double>;

bool is_nan(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  return word.size() == 3 && word[0] > '9' && lowered(word) == "nan";
}

bool is_key(std::string_view word) {
  return !word.empty() && (word[0] | 0x20) >= 'a' && (word[0] | 0x20) <= 'z' && !is_nan(word);
}

constexpr double highest = 1e8;  // m

/// A mark near the most negative float is often written with other digits than in the header.
bool is_blank(double value, double mark) {
  return value == mark || (std::abs(mark) > highest && std::abs(value / mark - 1) < 1e-4);
}

Header read_header(Words& words) {
  static const std::vector<std::string> known{"ncols",     "nrows",       "xllcorner", "yllcorner",
                                              "xllcenter", "yllcenter",   "cellsize",  "dx",
                                              "dy",        "nodata_value"};
  Header header;
  while (is_key(words.peek())) {
    const std::string key = lowered(words.next().substr(0, 40));
    if (std::ranges::count(known, key) == 0) {
      words.fail(fmt::format("'{}' is no key of an ESRI grid. {}", key, suggestion(key, known)));
    }
    if (header.contains(key)) words.fail(fmt::format("'{}' is given twice", key));
    if (key == "nodata_value" && is_nan(words.peek())) {
      words.next();
      header[key] = std::numeric_limits<double>::quiet_NaN();
      continue;
    }
    const double value = header[key] = words.number("a number for '" + key + "'");
    if (key == "ncols" || key == "nrows") {
      if (value < 1 || value > 1e9 || value != std::floor(value)) {
        words.fail("expected a whole number of cells");
      }
    } else if ((key == "cellsize" || key[0] == 'd') && (value <= 0 || value > 1e8)) {
      words.fail("a cell's size must be above 0, and at most 1e8");
    }
  }
  header.try_emplace("nodata_value", -9999);  // ESRI's default.
  if (header.contains("cellsize")) header["dx"] = header["dy"] = header["cellsize"];
  for (const std::string key : {"ncols", "nrows", "dx", "dy"}) {
    if (header.contains(key)) continue;
    words.next();
    words.fail(fmt::format("the header lacks '{}'", key[0] == 'd' ? "cellsize" : key));
  }
  return header;
}

}  // namespace

Elevation parse_ascii_grid(const std::string& text, const std::string& file, const Window& window,
                           double height_unit) {
  Words words(text, file);
  Header header = read_header(words);
  const auto columns = static_cast<int>(header["ncols"]);
  const auto rows = static_cast<int>(header["nrows"]);
  Elevation grid{.cell = std::array{header["dx"], header["dy"]}};
  const Window part = grid.frame(window, columns, rows);
  grid.latitude = header["yllcorner"] + header["yllcenter"] +
                  header["dy"] * (rows - part.row - part.rows / 2.0);

  const double blank = header["nodata_value"];
  const double metres = height_unit > 0 ? height_unit : 1;
  const std::string expected = fmt::format("{} rows of {} heights", rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      double height = std::numeric_limits<double>::quiet_NaN();
      if (is_nan(words.peek())) {
        words.next();
      } else if (const double value = words.number(expected); !is_blank(value, blank)) {
        if (std::abs(value) > highest) words.fail("this is no height; is 'NODATA_value' missing?");
        height = metres * value;
      }
      if (row >= part.row && row < part.row + part.rows && column >= part.column &&
          column < part.column + part.columns) {
        grid.append(height);
      }
    }
  }
  if (!words.next().empty()) words.fail("there are more than " + expected);
  return grid;
}

}  // namespace wriggle
