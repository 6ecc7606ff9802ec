#include "formats/csv.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

#include "formats/bytes.h"
#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle {
namespace {

using boost::algorithm::replace_all;

constexpr std::size_t largest_file = 64U << 20U;
constexpr std::size_t most_columns = 50'000;
constexpr std::size_t most_title_rows = 100;

struct Cell {
  std::string text;
  std::size_t column = 1;
};

struct Line {
  std::size_t number = 0;
  std::vector<Cell> cells;
};

std::string trimmed(std::string text) {
  replace_all(text, "\u00A0", " ");
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text.erase(0, text.find_first_not_of(" \t\n"));
}

/// A cell whose formula failed must not pass for a comment, or its row would be lost in silence.
bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

/// Walks the lines that hold anything. A copy goes on from the same place.
struct Lines {
  std::string_view text;
  char separator;
  std::size_t at = 0;
  std::size_t number = 1;
  std::optional<Line> unclosed{};  ///< The line and cell of a quote that runs to the end.

  /// Without the empty cells at its end, and cut off just past `most_columns`.
  std::optional<Line> next() {
    while (at < text.size()) {
      Line line = split();
      ++at;
      ++number;
      for (Cell& cell : line.cells) cell.text = trimmed(std::move(cell.text));
      while (!line.cells.empty() && line.cells.back().text.empty()) line.cells.pop_back();
      if (!line.cells.empty()) return line;
    }
    return {};
  }

  /// RFC 4180's grammar, but that spaces may stand before a quoted text and anything after it.
  Line split() {
    namespace x3 = boost::spirit::x3;
    const auto quoted =
        x3::omit[*x3::lit(' ')] >> '"' >> *(~x3::char_('"') | '"' >> x3::char_('"'));
    const auto bare = *(x3::char_ - separator - '\n');

    const char* const start = text.data() + at;
    const char* const end = text.data() + text.size();
    const char* next = start;
    Line line{number, {}};
    if (*start == '#' && !is_spreadsheet_error(text.substr(at))) {
      x3::parse(next, end, *~x3::char_('\n'));
    } else {
      do {
        Cell cell{{}, static_cast<std::size_t>(next - start) + 1};
        if (x3::parse(next, end, quoted, cell.text) && !x3::parse(next, end, '"'))
          unclosed = {line.number, {{{}, cell.column}}};
        x3::parse(next, end, bare, cell.text);
        if (line.cells.size() <= most_columns) line.cells.push_back(std::move(cell));
      } while (x3::parse(next, end, separator));
    }
    number += std::count(start, next, '\n');
    at += next - start;
    return line;
  }
};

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

/// What stands above the numbers.
struct Head {
  Line names;
  std::optional<Line> units;
  Lines rows;  ///< Those below it.
};

/// The row of names is the last one before the first row of numbers, not counting a row of units.
std::optional<Head> head_of(Lines& lines) {
  std::optional<Head> head;
  bool just_named = false;
  for (std::size_t i = 0; i < most_title_rows || head; ++i) {
    std::optional<Line> line = lines.next();
    if (!line) break;
    const bool follows_names = std::exchange(just_named, false);
    if (!is_names(*line)) {
      if (head && std::ranges::count_if(line->cells, holds_number) > 1) return head;
    } else if (!head || !is_units(*line)) {
      head = {std::move(*line), {}, lines};
      just_named = true;
    } else if (follows_names) {
      head = {std::move(head->names), std::move(line), lines};
    }
  }
  return {};
}

std::string fault(const std::string& file, const Line& line, std::size_t cell,
                  const std::string& cause) {
  const std::size_t column = cell < line.cells.size() ? line.cells[cell].column : 1;
  return file + ":" + std::to_string(line.number) + ":" + std::to_string(column) + ": " + cause;
}

void check_closed(const std::string& file, const Lines& lines) {
  if (lines.unclosed)
    throw FormatError(fault(file, *lines.unclosed, 0, "this quote is never closed"));
}

/// Decimal commas can pass for separators, but no other separator for a part of a number: so the
/// comma is the last to be tried.
Head find_head(const std::string& file, std::string_view text) {
  for (const char separator : {';', '\t', '|', ','}) {
    Lines lines{text, separator};
    if (std::optional<Head> head = head_of(lines)) return std::move(*head);
    if (separator == ',') check_closed(file, lines);
  }
  throw FormatError(file +
                    ":1:1: expected a row of column names, such as 'time,angle', then rows of "
                    "numbers, divided by commas, semicolons or tabs");
}

std::vector<Heading> headings_of(const Head& head) {
  std::vector<Heading> headings;
  headings.reserve(head.names.cells.size());
  for (const Cell& cell : head.names.cells) {
    Heading& heading = headings.emplace_back(heading_of(cell.text));
    if (head.units && headings.size() <= head.units->cells.size())
      heading.unit = unit_in(head.units->cells[headings.size() - 1]);
  }
  return headings;
}

std::size_t time_column(const std::vector<Heading>& headings) {
  auto clock = std::ranges::find_if(headings, &Heading::is_time);
  if (clock == headings.end())
    clock = std::ranges::find_if(headings, [](auto& h) { return !(h.name + h.unit).empty(); });
  return clock == headings.end() ? 0 : static_cast<std::size_t>(clock - headings.begin());
}

/// As 1,200 is, and 0,125 and 1,25 are not.
bool may_be_thousands(std::string_view number) {
  number.remove_prefix(std::min(number.find_first_of("0123456789"), number.size()));
  const std::size_t comma = number.find(',');
  return comma <= 3 && number.size() == comma + 4 && number[0] != '0';
}

/// Why the commas in the numbers of these rows cannot be trusted as decimal marks, if so.
std::string doubt_about_commas(Lines rows) {
  bool sure = rows.separator == ';';
  while (const std::optional<Line> row = rows.next()) {
    for (const Cell& cell : row->cells) {
      if (!holds_number(cell)) continue;
      if (cell.text.find('.') != std::string::npos) {
        return " and '" + cell.text.substr(0, 40) +
               "' a point, so one of them may mark thousands; use one decimal mark alone";
      }
      sure = sure || (cell.text.find(',') != std::string::npos && !may_be_thousands(cell.text));
    }
  }
  return sure ? ""
              : ", which may mark decimals or thousands; use a decimal point, or semicolons "
                "between the fields";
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
  const std::string text = decode_text(bytes);
  const Head head = find_head(file_, text);
  const Line& header = head.names;
  header_line_ = header.number;
  if (header.cells.size() > most_columns)
    throw FormatError(
        fault(file_, header, most_columns, "a table may have 50,000 columns at most"));
  const std::vector<Heading> headings = headings_of(head);
  const std::size_t time_index = time_column(headings);
  if (const std::string& unit = headings[time_index].unit;
      !unit.empty() && !unit.starts_with('s') && unit != "-") {
    throw FormatError(
        fault(file_, header, time_index, "time must be in seconds, not '" + unit + "'"));
  }

  // A cell's number, or else why it has none.
  std::optional<std::string> doubt;
  const auto read = [&](const Line& row, std::size_t index, std::string& why) {
    const std::string cell = index < row.cells.size() ? row.cells[index].text : "";
    const std::optional<double> number = number_in(cell);
    if (!number) {
      const bool grouped =
          cell.size() > 4 && cell.find_first_not_of("-0123456789,. '") == std::string::npos;
      why = fault(file_, row, index,
                  "'" + cell.substr(0, 40) + "' is not a number" +
                      (grouped ? "; leave out any marks for thousands" : ""));
    }
    if (!number || cell.find(',') == std::string::npos) return number;
    if (!doubt) doubt = doubt_about_commas(head.rows);
    if (doubt->empty()) return number;
    why = fault(file_, row, index, "'" + cell + "' has a comma" + *doubt);
    return std::optional<double>();
  };

  columns_.resize(headings.size());
  std::optional<double> latest;
  for (Lines rows = head.rows; const std::optional<Line> row = rows.next();) {
    check_closed(file_, rows);
    if (row->cells.size() > headings.size()) {
      throw FormatError(fault(
          file_, *row, headings.size(),
          "more fields than column names; with decimal commas, divide the fields by semicolons"));
    }
    std::string why;
    const std::optional<double> time = read(*row, time_index, why);
    if (!time) throw FormatError(why + "; each row needs a time in seconds");
    if (latest && *time <= *latest) {
      throw FormatError(fault(
          file_, *row, time_index,
          "time must increase, but " + exact_text(*time) + " follows " + exact_text(*latest)));
    }
    latest = time;
    for (std::size_t i = 0; i < row->cells.size(); ++i) {
      Column& column = columns_[i];
      if (row->cells[i].text.empty() || !column.fault.empty()) continue;
      if (const std::optional<double> value = read(*row, i, column.fault)) {
        column.series.times.push_back(*time);
        column.series.values.push_back(*value);
      }
    }
  }

  std::map<std::string_view, int> uses;
  for (const Heading& heading : headings) ++uses[heading.name];
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const auto& [name, unit] = headings[i];
    const auto refuse = [&](const std::string& cause) {
      if (columns_[i].fault.empty()) columns_[i].fault = fault(file_, header, i, cause);
    };
    columns_[i].name = i == time_index ? "" : name;
    if (uses[name] > 1) refuse("two columns are named '" + name + "'");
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
  const fs::file_time_type written = fs::last_write_time(file);
  const std::scoped_lock lock(mutex);
  if (cache.size() > 64) cache.clear();
  Entry& entry = cache[fs::absolute(file)];
  if (!entry.table || entry.written != written || entry.size != size) {
    entry = {written, size, std::make_shared<const Table>(file, read_bytes(file, largest_file))};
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
    found = std::ranges::find(columns_, lowered(name),
                              [](const Column& column) { return lowered(column.name); });
  }
  return found == columns_.end() ? nullptr : &*found;
}

const Series& Table::series(std::string_view name) const {
  const Column* column = find(name);
  if (column == nullptr) {
    throw FormatError(file_ + ":" + std::to_string(header_line_) + ":1: no column '" +
                      std::string(name) + "'. " + suggestion(name, names()));
  }
  if (!column->fault.empty()) throw FormatError(column->fault);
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
