// Tables of numbers against time, as loggers and spreadsheets save them.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

/// Values at increasing times.
struct Series {
  std::vector<double> times;
  std::vector<double> values;

  /// Linear between samples, and level before the first and after the last.
  [[nodiscard]] double at(double time) const;
};

/// A CSV file: any title rows, a row of names, then data. Fields are divided by commas, semicolons
/// or tabs, and numbers have a decimal point or comma. Time is the column named `time` or `t`, else
/// the first. Failures throw std::runtime_error, beginning `FILE:LINE:COLUMN:`.
class Table {
 public:
  Table(std::string file, std::string_view bytes);

  /// Reads a file, or shares the table last read from it if the file has not changed since.
  static std::shared_ptr<const Table> open(const std::string& file);

  /// Of all columns but time. A unit in brackets after a name is left out.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  /// A column, without its empty cells. Only a column that is asked for has to hold numbers.
  [[nodiscard]] const Series& series(std::string_view name) const;

 private:
  struct Column {
    std::string name;
    Series series;
    std::string fault;
  };

  [[nodiscard]] const Column* find(std::string_view name) const;

  std::string file_;
  std::size_t header_line_ = 0;
  std::vector<Column> columns_;
};

/// A text as one CSV field, which a spreadsheet will not take for a formula.
std::string csv_field(std::string_view text);

/// A number, exactly; empty if it is not finite.
std::string csv_field(double number);

}  // namespace wriggle
