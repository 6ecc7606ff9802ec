#include "models/soft/surface.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace wriggle::soft {

std::vector<Edge> edges_of(const Mesh& mesh) {
  std::vector<std::tuple<int, int, int, int>> sides;
  for (int t = 0; const auto& corners : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(corners[k], corners[(k + 1) % 3]);
      sides.emplace_back(low, high, t, k);
    }
    ++t;
  }
  std::ranges::sort(sides);
  std::vector<Edge> edges;
  for (const auto& [low, high, t, k] : sides) {
    const std::array<int, 3>& corners = mesh.triangles[t];
    if (edges.empty() || std::minmax(edges.back().a, edges.back().b) != std::minmax(low, high))
      edges.push_back({corners[k], corners[(k + 1) % 3]});
    Edge& edge = edges.back();
    if (edge.count < 2) {
      edge.triangles[edge.count] = t;
      edge.wings[edge.count] = corners[(k + 2) % 3];
    }
    if (++edge.count == 2) edge.agrees = corners[k] == edge.b;
  }
  return edges;
}

double volume_of(std::span<const Vec3> places, std::span<const std::array<int, 3>> triangles) {
  double sum = 0;
  for (const auto& t : triangles) sum += dot(places[t[0]] - places[0], area_of(places, t));
  return sum / 3;
}

void merge_vertices(Mesh& mesh, std::span<const int> stand_ins) {
  Mesh merged;
  std::vector<int> numbers(mesh.vertices.size(), -1);
  for (std::array<int, 3> t : mesh.triangles) {
    for (int& corner : t) corner = stand_ins[corner];
    if (t[0] == t[1] || t[1] == t[2] || t[2] == t[0]) continue;
    for (int& corner : t) {
      if (numbers[corner] < 0) {
        numbers[corner] = static_cast<int>(merged.vertices.size());
        merged.vertices.push_back(mesh.vertices[corner]);
      }
      corner = numbers[corner];
    }
    merged.triangles.push_back(t);
  }
  mesh = std::move(merged);
}

// Near vertices are neighbours in their order along a slant that no face is likely to be square to.
void weld(Mesh& mesh) {
  const std::vector<Vec3>& x = mesh.vertices;
  double size = 0;
  for (const Vec3& vertex : x) size = std::max(size, norm(vertex - x[0]));
  const double near = 2e-5 * size;
  const auto slant = [&](int i) { return dot(x[i], {0.31, 0.53, 0.78}); };
  std::vector<int> order(x.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<int> stand_ins = order;
  std::ranges::stable_sort(order, {}, slant);
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && slant(*j) - slant(*i) <= near; ++j) {
      if (norm(x[*i] - x[*j]) <= near) stand_ins[*j] = stand_ins[*i];
    }
  }
  merge_vertices(mesh, stand_ins);
}

int orient(Mesh& mesh) {
  std::vector<std::vector<std::pair<int, bool>>> neighbours(mesh.triangles.size());
  for (const Edge& edge : edges_of(mesh)) {
    for (int k = 0; k < 2 && edge.count == 2; ++k)
      neighbours[edge.triangles[k]].emplace_back(edge.triangles[1 - k], edge.agrees);
  }
  int pieces = 0;
  std::vector<int> signs(mesh.triangles.size());
  for (int first = 0; first < std::ssize(signs); ++first) {
    if (signs[first] != 0) continue;
    ++pieces;
    signs[first] = 1;
    std::vector<int> piece{first};
    double volume = 0;
    for (std::size_t next = 0; next < piece.size(); ++next) {
      const int t = piece[next];
      volume += signs[t] * volume_of(mesh.vertices, std::span(&mesh.triangles[t], 1));
      for (const auto& [other, agrees] : neighbours[t]) {
        if (signs[other] != 0) continue;
        signs[other] = agrees ? signs[t] : -signs[t];
        piece.push_back(other);
      }
    }
    for (const int t : piece) {
      if ((signs[t] < 0) != (volume < 0)) std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
    }
  }
  return pieces;
}

}  // namespace wriggle::soft
