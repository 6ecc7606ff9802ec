// Takes a text apart at white space, and knows where each word was.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wriggle {

class Words {
 public:
  /// The text must outlive it. `file` is for messages.
  Words(std::string_view text, std::string file);

  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const { return ahead_; }
  std::string_view next();

  /// Whether the word to come is the first on its line, or there is none.
  [[nodiscard]] bool at_line_end() const;

  /// Takes a finite number, or fails with what was `expected`. Programs that follow the locale
  /// write decimal commas, which are read too unless the file also has decimal points.
  double number(std::string_view expected);

  /// The same for a part of the last word taken.
  double number_in(std::string_view part, std::string_view expected);

  /// Throws FormatError at the last word taken.
  [[noreturn]] void fail(std::string_view cause) const;

  /// Fails because the last word taken is not what was `expected`.
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  [[nodiscard]] std::string_view word_from(std::size_t place) const;
  [[nodiscard]] std::size_t place_of(std::string_view word) const {
    return static_cast<std::size_t>(word.data() - text_.data());
  }

  std::string_view text_;
  std::string file_;
  std::string_view last_;
  std::string_view ahead_;
  std::string_view marked_;  ///< The first number with a decimal mark.
};

/// With ASCII letters in lower case.
std::string lowered(std::string_view text);

}  // namespace wriggle
