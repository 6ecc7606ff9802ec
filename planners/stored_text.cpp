#include "planners/stored_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <sstream>

#include "formats/bytes.h"
#include "formats/plain_text.h"

namespace wriggle {
namespace {

bool is_index(double number, double count) {
  return number >= 0 && number < count && number == std::trunc(number);
}

}  // namespace

std::string StoredText::heading(std::span<const Coordinate> coordinates) const {
  std::string text = fmt::format("wriggle {} {}\n", kind, version);
  if (!coordinates.empty()) text += fmt::format("coordinates {}\n", coordinates.size());
  for (const Coordinate& coordinate : coordinates) text += coordinate.name + '\n';
  return text;
}

std::string stored_line(std::span<const double> numbers) {
  return fmt::format("{}\n", fmt::join(numbers, " "));
}

StoredLines::StoredLines(std::string_view bytes, std::string_view file, const StoredText& format,
                         std::span<const Coordinate> coordinates)
    : text_(decode_text(bytes)), file_(file) {
  if (const int found = count(fmt::format("wriggle {}", format.kind)); found != format.version) {
    fail(fmt::format("the file has format {}, and this release reads format {}", found,
                     format.version));
  }
  if (coordinates.empty()) return;
  if (const int found = count("coordinates"); found != std::ssize(coordinates)) {
    fail(fmt::format("the file has {} coordinates, but this plan has {}", found,
                     coordinates.size()));
  }
  for (const Coordinate& coordinate : coordinates) {
    if (const std::string_view name = next(); name != coordinate.name) {
      fail(fmt::format("the file has '{}' where this plan has '{}'", name, coordinate.name));
    }
  }
}

void StoredLines::fail(std::string_view cause) const {
  throw FormatError(fmt::format("{}:{}:1: {}", file_, number_, cause));
}

std::string_view StoredLines::next() {
  for (++number_; at_ < text_.size(); ++number_) {
    const std::size_t end = std::min(text_.find('\n', at_), text_.size());
    std::string_view line = std::string_view(text_).substr(at_, end - at_);
    at_ = end + 1;
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (line.empty()) continue;
    // A last line without its end may have lost digits.
    if (end == text_.size() && std::isalpha(static_cast<unsigned char>(line.back())) == 0) break;
    return line.substr(line.find_first_not_of(" \t"));
  }
  fail("the file is cut off");
}

std::optional<std::vector<double>> StoredLines::try_numbers(std::string_view word) {
  const std::string_view line = next();
  if (!line.starts_with(word)) return {};
  std::istringstream items{std::string(line.substr(word.size()))};
  std::vector<double> found;
  for (std::string item; items >> item;) {
    const std::optional<double> number = parse_number(item);
    if (!number) return {};
    found.push_back(*number);
  }
  return found;
}

std::vector<double> StoredLines::numbers(std::string_view word) {
  std::optional<std::vector<double>> found = try_numbers(word);
  if (!found) fail(fmt::format("expected '{}', and nothing but numbers after it", word));
  return std::move(*found);
}

std::vector<double> StoredLines::numbers(std::string_view word, std::size_t count,
                                         std::string_view why) {
  std::optional<std::vector<double>> found = try_numbers(word);
  if (!found || found->size() != count) {
    fail(fmt::format("expected {}{} numbers{}", word.empty() ? "" : fmt::format("'{}' and ", word),
                     count, why));
  }
  return std::move(*found);
}

int StoredLines::count(std::string_view word) {
  const std::optional<std::vector<double>> found = try_numbers(word);
  if (!found || found->size() != 1 || !is_index(found->front(), 1e9)) {
    fail(fmt::format("expected '{}' and a whole number", word));
  }
  return static_cast<int>(found->front());
}

int StoredLines::node(double number, int count) const {
  if (!is_index(number, count)) fail(fmt::format("there is no node {}", number));
  return static_cast<int>(number);
}

}  // namespace wriggle
