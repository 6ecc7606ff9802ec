#include "planners/forward/roadmap.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "planners/stored_text.h"

namespace wriggle::forward {
namespace {

constexpr StoredText roadmap_format{"forward roadmap", 1};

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

void Roadmap::join(int a, int b) {
  if (std::ranges::count(neighbours(a), b) == 0) add_edge(a, b, norm(nodes[a].tip - nodes[b].tip));
}

void Roadmap::connect(const Search& search, int count) {
  scene = fingerprint(search);
  static_cast<Graph&>(*this) = {};
  for (int i = 0; i < std::ssize(nodes); ++i) {
    for (const int other : neighbours_of(search, nodes[i], count)) join(i, other);
  }
}

std::string Roadmap::save() const {
  std::string text =
      roadmap_format.heading() + fmt::format("scene {}\nnodes {}\n", scene, nodes.size());
  const auto out = std::back_inserter(text);
  for (int i = 0; i < std::ssize(nodes); ++i) {
    const Moment& node = nodes[i];
    text += "command";
    for (const double value : node.move.command) fmt::format_to(out, " {:.4g}", value);
    fmt::format_to(out, "\npoints {:.5g} {:.5g} {:.5g}", node.tip.x, node.tip.y, node.tip.z);
    for (const Vec3& p : node.outline) fmt::format_to(out, " {:.5g} {:.5g} {:.5g}", p.x, p.y, p.z);
    text += "\nneighbours";
    for (const int other : neighbours(i)) fmt::format_to(out, " {}", other);
    text += "\n";
  }
  return text + "end\n";
}

void Roadmap::load(std::string_view bytes, const std::string& file, const Moment& like) {
  constexpr std::string_view why = "; a roadmap fits only the body that it was made for";
  StoredLines lines(bytes, file, roadmap_format);
  scene = static_cast<std::uint64_t>(std::clamp(lines.numbers("scene", 1)[0], 0.0, 0x1p53));
  const int count = lines.count("nodes");
  std::vector<std::pair<int, int>> ends;
  for (int i = 0; i < count; ++i) {
    Moment& node = nodes.emplace_back();
    node.move.command = lines.numbers("command", like.move.command.size(), why);
    const std::vector<double> points = lines.numbers("points", 3 + 3 * like.outline.size(), why);
    node.tip = {points[0], points[1], points[2]};
    for (std::size_t k = 3; k < points.size(); k += 3) {
      node.outline.push_back({points[k], points[k + 1], points[k + 2]});
    }
    for (const double other : lines.numbers("neighbours")) {
      ends.emplace_back(i, lines.node(other, count));
    }
  }
  lines.numbers("end");
  for (const auto& [a, b] : ends) join(a, b);
}

}  // namespace wriggle::forward
