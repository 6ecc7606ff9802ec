#pragma once

#include <span>
#include <string>
#include <vector>

namespace wriggle {

/// Arithmetic over named numbers, by muparser, with `pi` known. Any thread may evaluate one.
class Formula {
 public:
  /// Throws std::invalid_argument, saying what is wrong with the text.
  explicit Formula(std::string text);

  /// The names that it uses, which may hold dots.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// `values` are in the order of `names()`.
  [[nodiscard]] double evaluate(std::span<const double> values) const;
  /// The same for each row of `rows`.
  void evaluate(std::span<const double> rows, std::span<double> results) const;

 private:
  std::string text_;
  std::vector<std::string> names_;
};

}  // namespace wriggle
