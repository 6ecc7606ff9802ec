#include "formats/csv.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <span>
#include <stdexcept>

#include "formats/plain_text.h"

namespace wriggle {
namespace {

constexpr std::size_t largest_file = 64U << 20U;

struct Cell {
  std::string text;
  std::size_t column = 1;
};

struct Line {
  std::size_t number = 0;
  std::vector<Cell> cells;
};

void replace_all(std::string& text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
}

std::string trimmed(std::string text) {
  replace_all(text, "\u00A0", " ");
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text.erase(0, text.find_first_not_of(" \t\n"));
}

std::string lowered(std::string text) {
  for (char& letter : text)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
  return text;
}

/// A cell whose formula failed must not pass for a comment, or its row would be lost in silence.
bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

/// At most `most` lines that hold anything, without the empty cells at their ends.
std::vector<Line> split(std::string_view text, char separator, std::size_t most) {
  std::vector<Line> lines;
  for (std::size_t at = 0, number = 1; at < text.size() && lines.size() < most; ++at, ++number) {
    const std::size_t start = at;
    Line line{number, {{}}};
    const bool comment = text[at] == '#' && !is_spreadsheet_error(text.substr(at));
    for (bool quoted = false; at < text.size() && (quoted || text[at] != '\n'); ++at) {
      std::string& cell = line.cells.back().text;
      if (comment) continue;
      if (text[at] == '"' && (quoted || cell.find_first_not_of(' ') == std::string::npos)) {
        const bool doubled = quoted && text.substr(at, 2) == "\"\"";
        if (doubled) cell += text[at++];
        quoted = doubled || !quoted;
      } else if (text[at] == separator && !quoted) {
        line.cells.push_back({{}, at - start + 2});
      } else {
        number += text[at] == '\n' ? 1 : 0;
        cell += text[at];
      }
    }
    for (Cell& cell : line.cells) cell.text = trimmed(std::move(cell.text));
    while (!line.cells.empty() && line.cells.back().text.empty()) line.cells.pop_back();
    if (!line.cells.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

std::optional<double> number_in(std::string text) {
  replace_all(text, "\u2212", "-");
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

bool holds_number(const Cell& cell) { return number_in(cell.text).has_value(); }

struct Heading {
  std::string name;
  std::string unit;

  [[nodiscard]] bool is_time() const { return lowered(name) == "time" || lowered(name) == "t"; }
};

/// A name, with any unit in brackets after it.
Heading heading_of(const std::string& text) {
  const std::size_t bracket = text.find_last_of("([");
  if (bracket == std::string::npos || (text.back() != ')' && text.back() != ']')) return {text, {}};
  return {trimmed(text.substr(0, bracket)),
          lowered(trimmed(text.substr(bracket + 1, text.size() - bracket - 2)))};
}

std::string unit_in(const Cell& cell) {
  const Heading heading = heading_of(cell.text);
  return heading.unit.empty() ? lowered(heading.name) : heading.unit;
}

bool is_names(const Line& line) {
  const auto is_time = [](const Cell& cell) { return heading_of(cell.text).is_time(); };
  return line.cells.size() > 1 && (std::ranges::none_of(line.cells, holds_number) ||
                                   std::ranges::any_of(line.cells, is_time));
}

bool is_units(const Line& line) {
  return is_names(line) &&
         std::ranges::any_of(line.cells,
                             [](const Cell& cell) {
                               const std::string unit = unit_in(cell);
                               return unit == "s" || unit == "sec" || unit == "seconds" ||
                                      unit == "ms" || unit == "min" || unit == "-";
                             }) &&
         std::ranges::none_of(line.cells,
                              [](const Cell& cell) { return heading_of(cell.text).is_time(); });
}

/// The row of names: the last one before the first row of numbers, not counting a row of units.
std::optional<std::size_t> header_of(const std::vector<Line>& lines) {
  std::optional<std::size_t> header;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_names(lines[i])) {
      if (!header || !is_units(lines[i])) header = i;
    } else if (header && std::ranges::count_if(lines[i].cells, holds_number) > 1) {
      return header;
    }
  }
  return {};
}

/// Decimal commas can pass for separators, but no other separator for a part of a number: so the
/// comma is the last to be tried.
char separator_of(std::string_view text) {
  for (const char separator : {';', '\t', '|'}) {
    if (header_of(split(text, separator, 100))) return separator;
  }
  return ',';
}

/// The first cell with a decimal point, or none.
const Cell* first_point(std::span<const Line> rows) {
  for (const Line& row : rows) {
    for (const Cell& cell : row.cells) {
      if (cell.text.find('.') != std::string::npos && holds_number(cell)) return &cell;
    }
  }
  return nullptr;
}

}  // namespace

double Series::at(double time) const {
  const auto after =
      static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
  if (after == 0) return values.front();
  if (after == times.size()) return values.back();
  const double part = (time - times[after - 1]) / (times[after] - times[after - 1]);
  return values[after - 1] + part * (values[after] - values[after - 1]);
}

Table::Table(std::string file, std::string_view bytes) : file_(std::move(file)) {
  const auto fault = [&](std::size_t line, std::size_t column, const std::string& cause) {
    return file_ + ":" + std::to_string(line) + ":" + std::to_string(column) + ": " + cause;
  };
  const std::string text = decode_text(bytes);
  const std::vector<Line> lines = split(text, separator_of(text), text.size());
  const std::optional<std::size_t> found = header_of(lines);
  if (!found) {
    throw std::runtime_error(fault(1, 1,
                                   "expected a row of column names, such as 'time,angle', then "
                                   "rows of numbers, divided by commas, semicolons or tabs"));
  }
  const Line& header = lines[*found];
  const Line* units = is_units(lines[*found + 1]) ? &lines[*found + 1] : nullptr;
  const std::span rows = std::span(lines).subspan(*found + (units != nullptr ? 2 : 1));
  header_line_ = header.number;

  std::vector<Heading> headings;
  headings.reserve(header.cells.size());
  for (const Cell& cell : header.cells) headings.push_back(heading_of(cell.text));
  for (std::size_t i = 0; units != nullptr && i < std::min(headings.size(), units->cells.size());
       ++i) {
    headings[i].unit = unit_in(units->cells[i]);
  }
  auto clock = std::ranges::find_if(headings, &Heading::is_time);
  if (clock == headings.end())
    clock = std::ranges::find_if(headings, [](auto& h) { return !(h.name + h.unit).empty(); });
  if (clock == headings.end()) clock = headings.begin();
  const auto time_index = static_cast<std::size_t>(clock - headings.begin());
  if (!clock->unit.empty() && !clock->unit.starts_with('s') && clock->unit != "-") {
    throw std::runtime_error(fault(header.number, header.cells[time_index].column,
                                   "time must be in seconds, not '" + clock->unit + "'"));
  }

  // A cell's number, or else why it has none.
  const Cell* point = first_point(rows);
  const auto read = [&](const Line& row, std::size_t index, std::string& why) {
    const Cell cell = index < row.cells.size() ? row.cells[index] : Cell{};
    std::optional<double> number = number_in(cell.text);
    if (!number) why = fault(row.number, cell.column, "'" + cell.text + "' is not a number");
    if (number && point != nullptr && cell.text.find(',') != std::string::npos) {
      number.reset();
      why = fault(row.number, cell.column,
                  "'" + cell.text + "' has a comma and '" + point->text +
                      "' a point, so one of them may mark thousands; use one decimal mark alone");
    }
    return number;
  };

  columns_.resize(headings.size());
  double latest = 0;
  for (const Line& row : rows) {
    if (row.cells.size() > headings.size()) {
      throw std::runtime_error(fault(
          row.number, row.cells[headings.size()].column,
          "more fields than column names; with decimal commas, divide the fields by semicolons"));
    }
    std::string why;
    const std::optional<double> time = read(row, time_index, why);
    if (!time) throw std::runtime_error(why + "; each row needs a time in seconds");
    if (&row != rows.data() && *time <= latest) {
      throw std::runtime_error(
          fault(row.number, row.cells[time_index].column,
                "time must increase, but " + exact_text(*time) + " follows " + exact_text(latest)));
    }
    latest = *time;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      Column& column = columns_[i];
      if (row.cells[i].text.empty() || !column.fault.empty()) continue;
      if (const std::optional<double> value = read(row, i, column.fault)) {
        column.series.times.push_back(*time);
        column.series.values.push_back(*value);
      }
    }
  }

  for (std::size_t i = 0; i < headings.size(); ++i) {
    const auto& [name, unit] = headings[i];
    const auto refuse = [&](const std::string& cause) {
      if (columns_[i].fault.empty())
        columns_[i].fault = fault(header.number, header.cells[i].column, cause);
    };
    columns_[i].name = i == time_index ? "" : name;
    if (std::ranges::count(headings, name, &Heading::name) > 1)
      refuse("two columns are named '" + name + "'");
    if (columns_[i].series.times.empty()) refuse("column '" + name + "' holds no numbers");
    if (unit.starts_with("deg") || unit.starts_with("°") || unit == "mm" || unit == "cm") {
      refuse("column '" + name + "' is in " + unit + "; values must be in SI units and radians");
    }
  }
  std::erase_if(columns_, [](const Column& column) { return column.name.empty(); });
}

std::shared_ptr<const Table> Table::open(const std::string& file) {
  namespace fs = std::filesystem;
  struct Entry {
    fs::file_time_type written;
    std::size_t size = 0;
    std::shared_ptr<const Table> table;
  };
  // A search reads its scene anew for each candidate, and must not parse the file each time.
  static std::mutex mutex;
  static std::map<fs::path, Entry> cache;

  const std::size_t size = fs::file_size(file);
  if (size > largest_file)
    throw std::runtime_error(file + ":1:1: a CSV file may have 64 MB at most");
  const fs::file_time_type written = fs::last_write_time(file);
  const std::scoped_lock lock(mutex);
  if (cache.size() > 64) cache.clear();
  Entry& entry = cache[fs::absolute(file)];
  if (!entry.table || entry.written != written || entry.size != size) {
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary)
             .read(bytes.data(), static_cast<std::streamsize>(size))) {
      throw std::runtime_error(file + ": cannot read it");
    }
    entry = {written, size, std::make_shared<const Table>(file, bytes)};
  }
  return entry.table;
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> all;
  all.reserve(columns_.size());
  for (const Column& column : columns_) all.push_back(column.name);
  return all;
}

const Table::Column* Table::find(std::string_view name) const {
  auto found = std::ranges::find(columns_, name, &Column::name);
  if (found == columns_.end()) {
    found = std::ranges::find(columns_, lowered(std::string(name)),
                              [](const Column& column) { return lowered(column.name); });
  }
  return found == columns_.end() ? nullptr : &*found;
}

const Series& Table::series(std::string_view name) const {
  const Column* column = find(name);
  if (column == nullptr) {
    throw std::runtime_error(file_ + ":" + std::to_string(header_line_) + ":1: no column '" +
                             std::string(name) + "'. " + suggestion(name, names()));
  }
  if (!column->fault.empty()) throw std::runtime_error(column->fault);
  return column->series;
}

std::string csv_field(std::string_view text) {
  std::string field(text);
  if (field.find_first_of("=+-@\t\r") == 0 && !parse_number(field)) field.insert(0, "'");
  if (field.find_first_of(",;\"\n\r") == std::string::npos) return field;
  replace_all(field, "\"", "\"\"");
  return '"' + field + '"';
}

std::string csv_field(double number) { return std::isfinite(number) ? exact_text(number) : ""; }

}  // namespace wriggle
