// The text in which roadmaps and attractors are kept: a line with the kind and the format, the
// coordinates' names, and then counts and numbers.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "planners/sampling/search.h"

namespace wriggle::sampling {

std::string stored_heading(std::string_view kind, unsigned version,
                           const ConfigurationSpace& space);
std::string stored_line(View configuration);

/// Failures throw std::runtime_error, naming the file and the line.
class StoredLines {
 public:
  /// Reads the heading, which must fit the space. The texts must outlive it.
  StoredLines(std::string_view text, std::string_view file, std::string_view kind, unsigned version,
              const ConfigurationSpace& space);

  /// A line of `word` and a whole number.
  unsigned count(std::string_view word);
  Configuration configuration();
  std::array<int, 2> two_nodes();

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view next();
  template <class Number>
  void numbers(std::string_view prefix, std::span<Number> values, std::string_view expected);

  std::string_view rest_;
  std::string_view file_;
  std::size_t dimensions_;
  int number_ = 0;
};

}  // namespace wriggle::sampling
