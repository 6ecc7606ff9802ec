#include "formats/plain_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace wriggle {
namespace {

void append_utf8(std::string& text, unsigned code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> lead{0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[tail] | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) {
    return static_cast<unsigned char>(bytes[big_endian ? i : i + 1]) * 256U +
           static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    unsigned code = unit(i);
    if (code >> 10 == 0x36 && i + 3 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(i += 2) & 0x3FF);
    }
    append_utf8(text, code >> 11 == 0x1B ? 0xFFFD : code);
  }
  return text;
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const unsigned char byte : bytes) {
    if ((byte >> 6 == 2) != (owed > 0) || byte > 0xF4) return false;
    owed = owed > 0 ? owed - 1 : byte >= 0xF0 ? 3 : byte >= 0xE0 ? 2 : byte >= 0xC0 ? 1 : 0;
  }
  return owed == 0;
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
    return from_utf16(bytes, bytes[0] == 0);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  for (const unsigned char byte : bytes) append_utf8(text, byte);
  return text;
}

/// Levenshtein's distance, without regard to the case of ASCII letters.
std::size_t edits(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t swap = diagonal + ((letter | 0x20) == (b[j - 1] | 0x20) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({swap, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  std::size_t size = 0;
  char before = 0;
  for (const char letter : text) {
    if (letter != '\n' || before != '\r') text[size++] = letter == '\r' ? '\n' : letter;
    before = letter;
  }
  text.resize(size);
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || stop != text.end() || !std::isfinite(number)) return {};
  return number;
}

std::string exact_text(double number) {
  std::array<char, 32> text{};
  char* end = text.data() + text.size();
  const bool whole = std::abs(number) < 1e15 && number == std::trunc(number);
  return {text.data(), whole ? std::to_chars(text.data(), end, number, std::chars_format::fixed).ptr
                             : std::to_chars(text.data(), end, number).ptr};
}

bool matches(std::string_view pattern, std::string_view name) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  while ((star = pattern.find('*')) != std::string_view::npos) {
    const std::size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return name.ends_with(pattern);
}

std::string listing(const std::vector<std::string>& words, std::string_view last,
                    std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i == most) return text + " and " + std::to_string(words.size() - most) + " more";
    if (i > 0) text += i + 1 == words.size() ? " " + std::string(last) + " " : ", ";
    text += words[i];
  }
  return text;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return "There are none.";
  word = word.substr(0, 200);
  std::size_t least = std::max<std::size_t>(1, std::min<std::size_t>(word.size(), 12) / 3);
  std::vector<std::string> nearest;
  for (const std::string& other : known) {
    const std::size_t distance = edits(word, std::string_view(other).substr(0, 200));
    if (distance < least) nearest.clear();
    if (distance <= least) nearest.push_back("'" + other + "'");
    least = std::min(least, distance);
  }
  if (nearest.empty()) return "Known: " + listing(known, "and", 24) + ".";
  return "Did you mean " + listing(nearest, "or", 4) + "?";
}

}  // namespace wriggle
