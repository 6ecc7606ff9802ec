#include "cli/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "runner/document/yaml.h"

namespace wriggle {
namespace {

/// Letters, not bytes of UTF-8.
std::size_t length_of(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return byte >> 6U != 2; });
}

}  // namespace

std::string wrapped(const std::string& text, std::size_t width, std::size_t indent) {
  std::istringstream words(text);
  std::string lines;
  std::size_t used = 0;
  for (std::string word; words >> word;) {
    if (used > 0) {
      const bool fits = used + 1 + length_of(word) <= width;
      lines += fits ? " " : "\n" + std::string(indent, ' ');
      used = fits ? used + 1 : 0;
    }
    lines += word;
    used += length_of(word);
  }
  return lines;
}

std::string columns(const TextRows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], length_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line = "  ";
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      if (widths[i] > 0) line += row[i] + std::string(widths[i] + 2 - length_of(row[i]), ' ');
    }
    const std::size_t used = length_of(line);
    line += wrapped(row.back(), 100 - std::min<std::size_t>(used, 60), used);
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string markdown_table(const TextRows& rows) {
  std::string text;
  for (const auto& row : rows) {
    for (const std::string& cell : row) {
      text += "| ";
      for (const char letter : cell)
        text += letter == '|'   ? "\\|"
                : letter == '<' ? "&lt;"
                                : std::string(1, letter == '\n' ? ' ' : letter);
      text += cell.empty() ? "" : " ";
    }
    text += "|\n";
    if (&row != rows.data()) continue;
    for (std::size_t i = 0; i < row.size(); ++i) text += "|---";
    text += "|\n";
  }
  return text;
}

std::string brief(const Value& value) {
  if (!value) return {};
  return value.is(Value::Type::number) ? fmt::format("{:.6g}", value.number()) : to_text(value);
}

}  // namespace wriggle
