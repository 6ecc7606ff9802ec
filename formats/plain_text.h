// Text and numbers as files hold them. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

/// UTF-8 with plain line feeds, from UTF-8, UTF-16 or Latin-1 with any line ends and byte-order
/// mark.
std::string decode_text(std::string_view bytes);

/// A whole text as a finite decimal number, or none.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back as the same number.
std::string exact_text(double number);

/// Whether `name` fits `pattern`, in which `*` stands for any text.
bool matches(std::string_view pattern, std::string_view name);

/// "a, b and c", or with another last word; cut short after `most`.
std::string listing(const std::vector<std::string>& words, std::string_view last = "and",
                    std::size_t most = 16);

/// What to tell someone who wrote `word`: "Did you mean 'x'?" or else "Known: a, b and c."
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// A user's text as XML text or as an attribute's value. What XML cannot hold at all becomes '?'.
std::string xml_text(std::string_view text);

}  // namespace wriggle
