// The text in which planners keep what they have learnt: a line with the kind and the format, and
// then lines of a word, of numbers, or of both.
#pragma once

#include <wriggle/configuration_space.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

struct StoredText {
  std::string_view kind;
  int version;

  /// The first line. Given coordinates, their names follow it.
  [[nodiscard]] std::string heading(std::span<const Coordinate> coordinates = {}) const;
};

std::string stored_line(std::span<const double> numbers);

/// Skips blank lines. Failures throw FormatError, naming the file and the line.
class StoredLines {
 public:
  /// Reads the heading, which must have these coordinates.
  StoredLines(std::string_view bytes, std::string_view file, const StoredText& format,
              std::span<const Coordinate> coordinates = {});

  /// A line of `word`, which may be empty, and then numbers.
  std::vector<double> numbers(std::string_view word);
  std::vector<double> numbers(std::string_view word, std::size_t count, std::string_view why = {});

  /// A line of `word` and a whole number.
  int count(std::string_view word);

  /// A number of the last line as one of `count` nodes.
  [[nodiscard]] int node(double number, int count) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view next();
  std::optional<std::vector<double>> try_numbers(std::string_view word);

  std::string text_;
  std::string file_;
  std::size_t at_ = 0;
  int number_ = 0;
};

}  // namespace wriggle
