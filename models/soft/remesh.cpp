// Each pass changes edges that share no triangle, and says whether it changed any.
#include <wriggle/parameters.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "models/soft/surface.h"

namespace wriggle::soft {
namespace {

// As parts of the wanted length.
constexpr double longest_share = 1.6;
constexpr double shortest_share = 0.5;
constexpr double sliver_share = 0.2;     ///< What is thinner than this has to go.
constexpr double straying_share = 0.02;  ///< Any other change keeps this close to the surface.

double length_of(const Mesh& mesh, const Edge& edge) {
  return norm(mesh.vertices[edge.a] - mesh.vertices[edge.b]);
}

double cosine_of(const Vec3& a, const Vec3& b) {
  return dot(a, b) / std::max(norm(a) * norm(b), 1e-300);
}

/// Whether none of the edge's triangles had been taken. They all are afterwards.
bool take(const Edge& edge, std::vector<bool>& taken) {
  const std::span own(edge.triangles.data(), edge.count);
  const bool free = std::ranges::none_of(own, [&](int t) { return taken[t]; });
  for (const int t : own) taken[t] = true;
  return free;
}

bool split_long_edges(Mesh& mesh, double longest) {
  std::vector<Edge> edges = edges_of(mesh);
  std::erase_if(edges, [&](const Edge& e) { return e.count > 2 || length_of(mesh, e) <= longest; });
  std::ranges::stable_sort(edges, std::greater(),
                           [&](const Edge& e) { return length_of(mesh, e); });
  std::vector<bool> taken(mesh.triangles.size());
  for (const Edge& edge : edges) {
    if (!take(edge, taken)) continue;
    const int middle = static_cast<int>(mesh.vertices.size());
    mesh.vertices.push_back((mesh.vertices[edge.a] + mesh.vertices[edge.b]) / 2);
    for (const int t : std::span(edge.triangles.data(), edge.count)) {
      std::array<int, 3> other = mesh.triangles[t];
      std::ranges::replace(mesh.triangles[t], edge.a, middle);
      std::ranges::replace(other, edge.b, middle);
      mesh.triangles.push_back(other);
    }
  }
  return !edges.empty();
}

/// What a collapse needs to know of a vertex.
struct Star {
  std::vector<int> triangles;
  std::vector<int> neighbours;
  bool on_border = false;
  bool taken = false;
};

/// How far from its triangles' planes `gone` would move by joining `kept`; infinite if it may not.
double harm_of(const Mesh& mesh, const Star& star, int gone, int kept, double longest) {
  double harm = 0;
  for (const int t : star.triangles) {
    std::array<int, 3> corners = mesh.triangles[t];
    if (std::ranges::count(corners, kept) > 0) continue;
    const Vec3 before = area_of(mesh.vertices, corners);
    std::ranges::replace(corners, gone, kept);
    const bool flat = norm(before) < 1e-9 * longest * longest;
    if (!flat && cosine_of(before, area_of(mesh.vertices, corners)) < 0.5) return unlimited;
    const Vec3 move = mesh.vertices[kept] - mesh.vertices[gone];
    harm = std::max(harm, norm(move) * std::abs(cosine_of(before, move)));
  }
  const auto too_far = [&](int n) {
    return norm(mesh.vertices[n] - mesh.vertices[kept]) > 1.3 * longest;
  };
  return std::ranges::any_of(star.neighbours, too_far) ? unlimited : harm;
}

bool collapse_short_edges(Mesh& mesh, double cell) {
  std::vector<Edge> edges = edges_of(mesh);
  std::vector<Star> stars(mesh.vertices.size());
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    for (const int corner : mesh.triangles[t]) stars[corner].triangles.push_back(t);
  }
  for (const Edge& edge : edges) {
    for (const auto& [own, other] : {std::pair(edge.a, edge.b), std::pair(edge.b, edge.a)}) {
      stars[own].neighbours.push_back(other);
      stars[own].on_border = stars[own].on_border || edge.count != 2;
    }
  }
  std::erase_if(edges, [&](const Edge& e) {
    return e.count > 2 || length_of(mesh, e) >= shortest_share * cell;
  });
  std::ranges::stable_sort(edges, {}, [&](const Edge& e) { return length_of(mesh, e); });

  std::vector<int> stand_ins(stars.size());
  std::iota(stand_ins.begin(), stand_ins.end(), 0);
  bool changed = false;
  for (const Edge& edge : edges) {
    const Star& a = stars[edge.a];
    const Star& b = stars[edge.b];
    const auto shared = [&](int n) { return std::ranges::count(b.neighbours, n) > 0; };
    if (a.taken || b.taken || std::ranges::count_if(a.neighbours, shared) != edge.count ||
        a.neighbours.size() + b.neighbours.size() <= 6) {
      continue;
    }
    const auto harm = [&](int gone, int kept) {
      const bool tears = stars[gone].on_border && edge.count == 2;
      return tears ? unlimited : harm_of(mesh, stars[gone], gone, kept, longest_share * cell);
    };
    const auto [least, gone] =
        std::min(std::pair(harm(edge.a, edge.b), edge.a), std::pair(harm(edge.b, edge.a), edge.b));
    if (least >
        (length_of(mesh, edge) < sliver_share * cell ? sliver_share : straying_share) * cell)
      continue;
    stand_ins[gone] = edge.a + edge.b - gone;
    for (const Star* star : {&a, &b}) {
      for (const int n : star->neighbours) stars[n].taken = true;
    }
    changed = true;
  }
  if (changed) merge_vertices(mesh, stand_ins);
  return changed;
}

// Toward Delaunay's triangles, where the surface is about flat or a triangle is a mere sliver.
bool flip_edges(Mesh& mesh, double cell) {
  const std::vector<Edge> edges = edges_of(mesh);
  const std::vector<Vec3>& x = mesh.vertices;
  std::set<std::pair<int, int>> known;
  for (const Edge& edge : edges) known.insert(std::minmax(edge.a, edge.b));
  std::vector<bool> taken(mesh.triangles.size());
  bool changed = false;
  for (const Edge& edge : edges) {
    if (edge.count != 2 || !edge.agrees) continue;
    const auto [c, d] = edge.wings;
    const double at_c = cosine_of(x[edge.a] - x[c], x[edge.b] - x[c]);
    const double at_d = cosine_of(x[edge.a] - x[d], x[edge.b] - x[d]);
    const auto [one, other] = edge.triangles;
    if (at_c + at_d > -0.05 || known.contains(std::minmax(c, d))) continue;
    const Vec3 span = x[edge.b] - x[edge.a];
    const double straying =
        norm(x[c] - x[edge.a]) * std::abs(cosine_of(x[c] - x[edge.a], cross(span, x[d] - x[c])));
    const bool sliver = std::min(at_c, at_d) < -0.9 && norm(span) < longest_share * cell;
    if (straying > (sliver ? sliver_share : straying_share) * cell || !take(edge, taken)) continue;
    known.insert(std::minmax(c, d));
    mesh.triangles[one] = {edge.a, d, c};
    mesh.triangles[other] = {edge.b, c, d};
    changed = true;
  }
  return changed;
}

}  // namespace

void remesh(Mesh& mesh, double cell) {
  for (int pass = 0; pass < 200; ++pass) {
    const bool collapsed = collapse_short_edges(mesh, cell);
    const bool flipped = flip_edges(mesh, cell);
    const bool split = pass < 150 && split_long_edges(mesh, longest_share * cell);
    if (!collapsed && !flipped && !split) return;
  }
}

}  // namespace wriggle::soft
