#include "formats/mesh_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle {
namespace {

class PlainObj {
 public:
  void add_vertex(double x, double y, double z) {
    fmt::format_to(std::back_inserter(vertices_), "v {} {} {}\n", x, y, z);
    ++count_;
  }
  /// Corners count from 1. A point or a line is no face.
  void add_face(const std::vector<long>& corners) {
    if (corners.size() < 3) return;
    fmt::format_to(std::back_inserter(faces_), "f {}\n", fmt::join(corners, " "));
  }
  [[nodiscard]] long count() const { return count_; }
  [[nodiscard]] std::optional<std::string> text() const {
    return faces_.empty() ? std::nullopt : std::optional(vertices_ + faces_);
  }

 private:
  std::string vertices_;
  std::string faces_;
  long count_ = 0;
};

/// Calls `take` with each word up to the end of an OBJ statement, or to its comment.
template <class Take>
void for_each_argument(Words& words, Take take) {
  for (bool continued = false; !words.peek().empty() && (continued || !words.at_line_end());) {
    std::string_view word = words.next();
    const std::size_t comment = word.find('#');
    word = word.substr(0, comment);
    continued = word.ends_with('\\') && words.at_line_end();
    if (continued) word.remove_suffix(1);
    if (!word.empty()) take(word);
    if (comment != std::string_view::npos) return;
  }
}

/// `x y z`, then a weight or a colour. Scanners leave NaN in vertices that no face uses.
void read_vertex(Words& words, PlainObj& obj) {
  std::vector<double> numbers;
  for_each_argument(words, [&](std::string_view word) {
    if (numbers.size() >= 3 && !parse_number(word)) return;
    const bool nan = word.size() <= 4 && lowered(word).ends_with("nan");
    numbers.push_back(nan ? NAN : words.number_in(word, "a coordinate"));
  });
  if (numbers.size() < 3) words.fail("a vertex needs three coordinates");
  const double weight = numbers.size() == 4 ? numbers[3] : 1;
  obj.add_vertex(numbers[0] / weight, numbers[1] / weight, numbers[2] / weight);
}

}  // namespace

std::optional<std::string> faces_of_obj(const std::string& text, const std::string& file) {
  Words words(text, file);
  PlainObj obj;
  // A face may come before its vertices, so the highest corner is checked at the end.
  long highest = 0;
  std::optional<Words> at_highest;
  std::vector<long> corners;
  while (!words.peek().empty()) {
    const std::string_view keyword = words.next();
    if (keyword == "v") read_vertex(words, obj);
    if (keyword == "f") {
      corners.clear();
      for_each_argument(words, [&](std::string_view word) {
        const double given = parse_number(word.substr(0, word.find('/'))).value_or(0);
        const double index = given < 0 ? given + 1.0 * obj.count() + 1 : given;
        if (index < 1 || index > 1e9 || index != std::floor(index)) {
          words.refuse("the number of a vertex, from 1");
        }
        corners.push_back(static_cast<long>(index));
        if (corners.back() <= std::max(highest, obj.count())) return;
        highest = corners.back();
        at_highest = words;
      });
      obj.add_face(corners);
    }
    while (!words.at_line_end()) words.next();
  }
  if (highest > obj.count()) {
    at_highest->fail(fmt::format("there is no vertex {}; the file has {}", highest, obj.count()));
  }
  return obj.text();
}

std::optional<std::string> faces_of_ascii_stl(const std::string& text, const std::string& file) {
  Words words(text, file);
  PlainObj obj;
  std::vector<long> corners;
  const auto end_facet = [&] {
    if (corners.size() == 1 || corners.size() == 2) {
      words.fail("a facet has fewer than three vertices; the file may be cut off");
    }
    obj.add_face(corners);
    corners.clear();
  };
  while (!words.peek().empty()) {
    const std::string keyword = lowered(words.next());
    if (keyword == "vertex") {
      const double x = words.number("a coordinate");
      const double y = words.number("a coordinate");
      obj.add_vertex(x, y, words.number("a coordinate"));
      corners.push_back(obj.count());
    } else if (keyword == "facet" || keyword == "endfacet" || keyword == "endloop") {
      end_facet();
    } else if (keyword == "solid" || keyword == "endsolid") {
      while (!words.at_line_end() && lowered(words.peek()) != "facet") words.next();  // Its name.
    }
  }
  end_facet();
  return obj.text();
}

}  // namespace wriggle
