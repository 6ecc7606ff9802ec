#include "models/muscle/sack.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/mesh.h"

namespace wriggle::muscle {
namespace {

/// How far from the z axis a mesh's outermost surface is, at a height and in a direction.
double reach_of(const Mesh& mesh, const Vec3& origin, const Vec3& way) {
  double farthest = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3 ab = mesh.vertices[b] - mesh.vertices[a];
    const Vec3 ac = mesh.vertices[c] - mesh.vertices[a];
    const Vec3 offset = origin - mesh.vertices[a];
    const double determinant = dot(ab, cross(way, ac));
    const double u = dot(offset, cross(way, ac)) / determinant;
    const double v = dot(way, cross(offset, ab)) / determinant;
    if (u > -1e-9 && v > -1e-9 && u + v < 1 + 1e-9)
      farthest = std::max(farthest, dot(ac, cross(offset, ab)) / determinant);
  }
  return farthest;
}

/// Of each node between the poles.
std::vector<double> radii_of(const Settings& s) {
  std::vector<double> radii;
  if (s.file.empty()) {
    for (int ring = 1; ring + 1 < s.rings; ++ring)
      radii.insert(radii.end(), s.around, ring_radius(s, ring));
    return radii;
  }
  if (!s.profile.empty()) throw InvalidParameter("muscle.profile", "give either this or 'file'");
  const Mesh mesh = read_mesh(s.file);
  const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, &Vec3::z);
  for (int ring = 1; ring + 1 < s.rings; ++ring) {
    const double z = std::lerp(low.z, high.z, ring / (s.rings - 1.0));
    for (int k = 0; k < s.around; ++k) {
      const double angle = 2 * pi * k / s.around;
      radii.push_back(reach_of(mesh, {0, 0, z}, {std::cos(angle), std::sin(angle), 0}));
      if (radii.back() > 0) continue;
      throw InvalidParameter(
          "muscle.file",
          fmt::format("a sack lies round its file's z axis, and at z = {:.3g} this does not", z));
    }
  }
  const double widest = std::ranges::max(radii);
  for (double& radius : radii) radius *= s.radius / widest;
  return radii;
}

}  // namespace

double ring_radius(const Settings& s, int ring) {
  if (ring == 0 || ring + 1 == s.rings) return 0;
  if (s.profile.empty()) return s.radius * std::sin(pi * ring / (s.rings - 1.0));
  const auto last = static_cast<double>(s.profile.size() - 1);
  const double place = s.rings > 3 ? last * (ring - 1) / (s.rings - 3) : last / 2;
  const auto before = static_cast<std::size_t>(place);
  return s.radius * std::lerp(s.profile[before],
                              s.profile[std::min(before + 1, s.profile.size() - 1)],
                              place - static_cast<double>(before));
}

std::vector<Vec3> sack(const Vec3& from, const Vec3& to, const Settings& s) {
  const Vec3 axis = normalized(to - from);
  const Vec3 first =
      normalized(cross(axis, std::abs(axis.y) < 0.7 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
  const Vec3 second = cross(axis, first);
  std::vector<Vec3> nodes{from};
  for (int i = 0; const double radius : radii_of(s)) {
    const auto [ring, k] = std::div(i++, s.around);
    const double angle = 2 * pi * k / s.around;
    nodes.push_back(from + (ring + 1) / (s.rings - 1.0) * (to - from) +
                    radius * (std::cos(angle) * first + std::sin(angle) * second));
  }
  nodes.push_back(to);
  return nodes;
}

Weave weave_of(const Settings& s, double length) {
  return {s.along * (s.rings - 1) / s.around,
          s.hoop * length / (s.rings - 1) / (2 * s.radius * std::sin(pi / s.around))};
}

std::vector<std::pair<int, int>> fibres(int rings, int around) {
  const int last = (rings - 2) * around + 1;
  std::vector<std::pair<int, int>> pairs;
  for (int i = 1; i < last + around; ++i)
    pairs.emplace_back(std::max(i - around, 0), std::min(i, last));
  for (int i = 1; i < last; ++i) pairs.emplace_back(i, i - (i - 1) % around + i % around);
  return pairs;
}

}  // namespace wriggle::muscle
