#include "formats/words.h"

#include <algorithm>
#include <utility>

#include "formats/bytes.h"
#include "formats/plain_text.h"

namespace wriggle {
namespace {

constexpr std::size_t longest_shown = 40;

bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

}  // namespace

Words::Words(std::string_view text, std::string file)
    : text_(text), file_(std::move(file)), last_(text.substr(0, 0)) {
  while (!text_.empty() && is_space(text_.back())) text_.remove_suffix(1);
  ahead_ = word_from(0);
}

std::string_view Words::word_from(std::size_t place) const {
  const auto* first = std::find_if_not(text_.begin() + place, text_.end(), is_space);
  return {first, std::find_if(first, text_.end(), is_space)};
}

std::string_view Words::next() {
  last_ = std::exchange(ahead_, word_from(place_of(ahead_) + ahead_.size()));
  return last_;
}

bool Words::at_line_end() const {
  return ahead_.empty() || std::find(last_.end(), ahead_.begin(), '\n') != ahead_.begin();
}

double Words::number(std::string_view expected) { return number_in(next(), expected); }

double Words::number_in(std::string_view part, std::string_view expected) {
  const auto has = [](std::string_view text, char mark) {
    return text.find(mark) != std::string_view::npos;
  };
  std::optional<double> value = parse_number(part);
  const bool comma = !value && has(part, ',') && !part.ends_with(',');
  if (comma) value = parse_number(std::string(part).replace(part.find(','), 1, "."));
  if (!value) refuse(expected);
  if (!comma && !has(part, '.')) return *value;
  if (marked_.empty()) marked_ = part;
  if (comma != has(marked_, ',')) {
    fail("'" + std::string(part.substr(0, longest_shown)) + "' and the earlier '" +
         std::string(marked_.substr(0, longest_shown)) +
         "' have different decimal marks; use one alone");
  }
  return *value;
}

void Words::fail(std::string_view cause) const {
  const std::string_view before = text_.substr(0, place_of(last_));
  const std::size_t column = before.size() - (before.rfind('\n') + 1);
  throw FormatError(file_ + ":" + std::to_string(1 + std::ranges::count(before, '\n')) + ":" +
                    std::to_string(1 + column) + ": " + std::string(cause));
}

void Words::refuse(std::string_view expected) const {
  if (last_.find("\u00A0") != std::string_view::npos)
    fail("this has a no-break space; use plain spaces");
  fail("expected " + std::string(expected) + ", but " +
       (last_.empty() ? "the file is cut off"
                      : "found '" + std::string(last_.substr(0, longest_shown)) + "'"));
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

}  // namespace wriggle
