#include "planners/sampling/stored_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <stdexcept>

namespace wriggle::sampling {

std::string stored_heading(std::string_view kind, unsigned version,
                           const ConfigurationSpace& space) {
  std::string text =
      fmt::format("wriggle {} {}\ncoordinates {}\n", kind, version, space.coordinates().size());
  for (const Coordinate& coordinate : space.coordinates()) text += coordinate.name + '\n';
  return text;
}

std::string stored_line(View configuration) {
  return fmt::format("{}\n", fmt::join(configuration, " "));
}

StoredLines::StoredLines(std::string_view text, std::string_view file, std::string_view kind,
                         unsigned version, const ConfigurationSpace& space)
    : rest_(text), file_(file), dimensions_(space.coordinates().size()) {
  if (const unsigned found = count(fmt::format("wriggle {}", kind)); found != version) {
    fail(fmt::format("the file has format {}, and this release reads format {}", found, version));
  }
  if (const unsigned found = count("coordinates"); found != dimensions_) {
    fail(fmt::format("the file has {} coordinates, but this plan has {}", found, dimensions_));
  }
  for (const Coordinate& coordinate : space.coordinates()) {
    if (const std::string_view name = next(); name != coordinate.name) {
      fail(fmt::format("the file has '{}' where this plan has '{}'", name, coordinate.name));
    }
  }
}

void StoredLines::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}:{}:1: {}", file_, number_, cause));
}

std::string_view StoredLines::next() {
  ++number_;
  const std::size_t end = rest_.find('\n');
  if (end == std::string_view::npos) fail("the file is cut off");
  const std::string_view line = rest_.substr(0, end);
  rest_.remove_prefix(end + 1);
  return line.substr(0, line.find_last_not_of(" \r") + 1);
}

/// A line of `prefix`, then just as many numbers as `values` has room for.
template <class Number>
void StoredLines::numbers(std::string_view prefix, std::span<Number> values,
                          std::string_view expected) {
  const std::string_view line = next();
  bool good = line.starts_with(prefix);
  const char* at = line.data() + (good ? prefix.size() : 0);
  const char* end = line.data() + line.size();
  for (Number& value : values) {
    while (at != end && *at == ' ') ++at;
    const auto [stop, error] = std::from_chars(at, end, value);
    good = good && error == std::errc() && std::isfinite(value);
    at = stop;
  }
  if (!good || at != end) fail(fmt::format("expected {}", expected));
}

unsigned StoredLines::count(std::string_view word) {
  unsigned value = 0;
  numbers<unsigned>(word, {&value, 1}, fmt::format("'{}' and a whole number", word));
  return value;
}

Configuration StoredLines::configuration() {
  Configuration values(dimensions_);
  numbers<double>("", values, fmt::format("{} numbers", dimensions_));
  return values;
}

std::array<int, 2> StoredLines::two_nodes() {
  std::array<int, 2> ends{};
  numbers<int>("", ends, "the numbers of two nodes");
  return ends;
}

}  // namespace wriggle::sampling
