#include "formats/convex_pieces.h"

#include <algorithm>
#include <map>
#include <span>

namespace wriggle {
namespace {

constexpr std::size_t most_pieces = 64;

/// With only the vertices that it uses.
Mesh extract(const Mesh& mesh, std::span<const std::array<int, 3>> triangles) {
  Mesh piece{.triangles = {triangles.begin(), triangles.end()}};
  std::map<int, int> numbers;
  for (std::array<int, 3>& triangle : piece.triangles) {
    for (int& vertex : triangle) {
      const auto [entry, fresh] = numbers.try_emplace(vertex, numbers.size());
      if (fresh) piece.vertices.push_back(mesh.vertices[vertex]);
      vertex = entry->second;
    }
  }
  return piece;
}

}  // namespace

// A piece ends where each edge has met its twin. It is convex if it folds inward at none of them.
std::vector<Mesh> convex_pieces(const Mesh& mesh) {
  const std::vector<Vec3>& v = mesh.vertices;
  double size = 0;
  for (const Vec3& vertex : v) size = std::max(size, norm(vertex - v[0]));

  std::vector<Mesh> pieces;
  std::map<std::pair<int, int>, int> open;  // Each edge's opposite corner.
  std::size_t first = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::array<int, 3>& corners = mesh.triangles[t];
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (int k = 0; k < 3; ++k) {
      const int from = corners[k];
      const int to = corners[(k + 1) % 3];
      const int apex = corners[(k + 2) % 3];
      const auto twin = open.extract({to, from});
      if (!twin) {
        if (!open.emplace(std::pair(from, to), apex).second) return {};
        continue;
      }
      const Vec3 edge = v[to] - v[from];
      const Vec3 area = cross(edge, v[apex] - v[from]);
      const Vec3 beyond = v[twin.mapped()] - v[from];
      if (dot(area, beyond) > 1e-5 * size * (norm(area) + norm(cross(edge, beyond)))) return {};
    }
    if (!open.empty()) continue;
    if (pieces.size() == most_pieces) return {};
    pieces.push_back(extract(mesh, std::span(mesh.triangles).subspan(first, t + 1 - first)));
    first = t + 1;
  }
  return open.empty() ? pieces : std::vector<Mesh>{};
}

std::vector<Part> as_it_looks(const Part& part) {
  std::vector<Mesh> pieces = convex_pieces(*part.shape.mesh);
  std::vector<Part> parts(std::max<std::size_t>(pieces.size(), 1), part);
  parts[0].shape.hollow = pieces.empty();
  for (std::size_t i = 0; i < pieces.size() && pieces.size() > 1; ++i) {
    // Each is centred on its own origin, which keeps its bounds tight.
    Vec3 centre;
    for (const Vec3& vertex : pieces[i].vertices) centre += vertex / std::ssize(pieces[i].vertices);
    for (Vec3& vertex : pieces[i].vertices) vertex -= centre;
    parts[i].shape.mesh = std::make_shared<Mesh>(std::move(pieces[i]));
    parts[i].body_from_part = part.body_from_part * Pose{centre};
  }
  return parts;
}

// The sum of its triangles' solid angles (Van Oosterom and Strackee, 1983).
bool encloses(const Mesh& mesh, const Vec3& point) {
  double sum = 0;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Vec3 a = normalized(mesh.vertices[i] - point);
    const Vec3 b = normalized(mesh.vertices[j] - point);
    const Vec3 c = normalized(mesh.vertices[k] - point);
    sum += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return std::abs(sum) > 0.9 * 4 * pi;
}

}  // namespace wriggle
