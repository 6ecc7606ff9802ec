#include "formats/plain_text.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace wriggle {
namespace {

using boost::locale::conv::utf_to_utf;

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[big_endian ? i : i + 1]) << 8U |
                                   static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]));
  }
  return utf_to_utf<char>(units);
}

/// Scenes have been stored in each of these encodings, and have to go on opening.
std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
    return from_utf16(bytes, bytes[0] == 0);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text = utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size());
  if (text.size() == bytes.size()) return text;
  const auto* latin = reinterpret_cast<const unsigned char*>(bytes.data());
  return utf_to_utf<char>(std::u16string(latin, latin + bytes.size()));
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
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || stop != text.data() + text.size() || !std::isfinite(number))
    return {};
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
  std::string glob;
  for (const char letter : pattern) {
    if (letter == '?' || letter == '[' || letter == '\\') glob += '\\';
    glob += letter;
  }
  return fnmatch(glob.c_str(), std::string(name).c_str(), 0) == 0;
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

std::string xml_text(std::string_view text) {
  std::string safe;
  // A file name may be in any encoding. The spaces keep it from passing for UTF-16.
  for (const char letter : decode_text("  " + std::string(text)).substr(2)) {
    if (std::string_view("<>&\"'\n\t").find(letter) != std::string_view::npos) {
      safe += "&#" + std::to_string(static_cast<int>(letter)) + ";";
    } else {
      safe += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
    }
  }
  return safe;
}

}  // namespace wriggle
