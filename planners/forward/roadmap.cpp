#include "planners/forward/roadmap.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>

#include "formats/bytes.h"
#include "formats/plain_text.h"

namespace wriggle::forward {
namespace {

constexpr std::string_view signature = "wriggle forward roadmap";
constexpr int format_version = 1;

/// The lines of a roadmap file that are not blank, as numbers.
class Lines {
 public:
  Lines(std::string_view bytes, const std::string& file) : text_(decode_text(bytes)), file_(file) {}

  [[noreturn]] void refuse(const std::string& cause) const {
    throw FormatError(fmt::format("{}:{}:1: {}", file_, number_, cause));
  }

  /// The numbers after `word`, which the next line must begin with.
  std::vector<double> next(std::string_view word, std::size_t least) {
    std::string line;
    for (++number_; std::getline(text_ >> std::noskipws, line); ++number_) {
      line.erase(0, line.find_first_not_of(" \t"));
      if (!line.empty()) break;
    }
    if (!line.starts_with(word)) {
      refuse(word == signature ? "this is not a roadmap that forward_prm wrote"
                               : fmt::format("expected '{}'; the file may be cut short", word));
    }
    std::istringstream words(line.substr(word.size()));
    std::vector<double> numbers;
    for (std::string item; words >> item;) {
      const std::optional<double> number = parse_number(item);
      if (!number) refuse("expected a number, found '" + item.substr(0, 40) + "'");
      numbers.push_back(*number);
    }
    if (numbers.size() < least) refuse(fmt::format("expected {} numbers", least));
    return numbers;
  }

  [[nodiscard]] int whole(double number, double most) const {
    if (!(number >= 0 && number <= most) || number != std::trunc(number)) {
      refuse(fmt::format("expected a whole number from 0 to {}, found {}", most, number));
    }
    return static_cast<int>(number);
  }

 private:
  std::istringstream text_;
  std::string file_;
  int number_ = 0;
};

}  // namespace

std::uint64_t Roadmap::fingerprint(const Search& search) {
  Random hash;
  const auto add = [&](std::initializer_list<Vec3> vectors) {
    for (const Vec3& v : vectors) {
      for (int i = 0; i < 3; ++i) hash = hash.split(std::bit_cast<std::uint64_t>(v[i] + 0.0));
    }
  };
  const SceneView& view = search.world().scene();
  add({view.gravity()});
  if (const auto* supple = search.world().capability<Supple>()) {
    add({supple->reach().centre, {supple->reach().radius}});
  }
  for (const Body* body : view.bodies()) {
    if (body->info().moves) continue;
    for (const auto& part : body->info().parts) {
      const Shape& shape = part.shape;
      const Pose pose = body->pose() * part.body_from_part;
      add({pose.position,
           pose * Vec3{1, 0, 0},
           pose * Vec3{0, 1, 0},
           shape.size,
           {shape.radius, shape.length, static_cast<double>(shape.kind)}});
      if (!shape.mesh) continue;
      for (const Vec3& vertex : shape.mesh->vertices) add({vertex});
    }
  }
  return hash.position >> 12U;  // It is stored as a number.
}

std::vector<int> Roadmap::neighbours_of(const Search& search, const Moment& moment,
                                        int count) const {
  std::vector<std::pair<double, int>> order;
  order.reserve(nodes.size());
  for (int i = 0; const Moment& node : nodes) order.emplace_back(norm(node.tip - moment.tip), i++);
  // A node that is walled in is not worth a search of the whole map.
  const auto last = order.begin() + std::min<std::ptrdiff_t>(std::ssize(order), 6L * count);
  std::ranges::partial_sort(order, last);

  std::vector<int> found;
  for (auto next = order.begin(); next != last && std::ssize(found) < count; ++next) {
    const Moment& node = nodes[next->second];
    if (&node != &moment && search.clear_between(moment, node)) found.push_back(next->second);
  }
  return found;
}

void Roadmap::connect(const Search& search, int count) {
  scene = fingerprint(search);
  neighbours.assign(nodes.size(), {});
  for (int i = 0; i < std::ssize(nodes); ++i) {
    for (const int other : neighbours_of(search, nodes[i], count)) {
      if (std::ranges::count(neighbours[i], other) > 0) continue;
      neighbours[i].push_back(other);
      neighbours[other].push_back(i);
    }
  }
}

std::string Roadmap::save() const {
  std::string text =
      fmt::format("{} {}\nscene {}\nnodes {}\n", signature, format_version, scene, nodes.size());
  const auto out = std::back_inserter(text);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Moment& node = nodes[i];
    text += "command";
    for (const double value : node.move.command) fmt::format_to(out, " {:.4g}", value);
    fmt::format_to(out, "\npoints {:.5g} {:.5g} {:.5g}", node.tip.x, node.tip.y, node.tip.z);
    for (const Vec3& p : node.outline) fmt::format_to(out, " {:.5g} {:.5g} {:.5g}", p.x, p.y, p.z);
    text += "\nneighbours";
    for (const int other : neighbours[i]) fmt::format_to(out, " {}", other);
    text += "\n";
  }
  return text + "end\n";
}

void Roadmap::load(std::string_view bytes, const std::string& file, const Moment& like) {
  Lines lines(bytes, file);
  if (const double version = lines.next(signature, 1)[0]; version != format_version) {
    lines.refuse(fmt::format("this roadmap has format {}, and this Wriggle reads format {}",
                             version, format_version));
  }
  scene = static_cast<std::uint64_t>(std::clamp(lines.next("scene", 1)[0], 0.0, 0x1p53));
  const int count = lines.whole(lines.next("nodes", 1)[0], 1e6);
  for (int i = 0; i < count; ++i) {
    const auto sized = [&](std::string_view word, std::size_t wanted, std::string_view what) {
      std::vector<double> numbers = lines.next(word, 0);
      if (numbers.size() != wanted) {
        lines.refuse(
            fmt::format("expected {} numbers for the model's {}, found {}; a roadmap fits "
                        "only the body that it was made for",
                        wanted, what, numbers.size()));
      }
      return numbers;
    };
    Moment& node = nodes.emplace_back();
    node.move.command = sized("command", like.move.command.size(), "actuators");
    const std::vector<double> points = sized("points", 3 + 3 * like.outline.size(), "outline");
    node.tip = {points[0], points[1], points[2]};
    for (std::size_t k = 3; k < points.size(); k += 3) {
      node.outline.push_back({points[k], points[k + 1], points[k + 2]});
    }
    std::vector<int>& own = neighbours.emplace_back();
    for (const double other : lines.next("neighbours", 0))
      own.push_back(lines.whole(other, count - 1));
  }
  lines.next("end", 0);
}

}  // namespace wriggle::forward
