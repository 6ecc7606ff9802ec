#include "models/soft/membrane.h"

#include <algorithm>

namespace wriggle::soft {
namespace {

/// Of the fastest mode: twice its part of critical damping. Slow ones are hardly touched.
constexpr double fastest_damping = 0.4;

/// As a rosette of gauges does, three sides' strains give the strain of the plane.
std::array<Vec3, 3> stiffness_of(const std::array<Vec3, 3>& spans, const Material& material) {
  const Vec3 normal = cross(spans[0], spans[1]);
  const Vec3 x = normalized(spans[0]);
  const Vec3 y = normalized(cross(normal, x));
  const auto gauge = [&](const Vec3& v) {
    return Vec3{dot(v, x) * dot(v, x), dot(v, y) * dot(v, y), dot(v, x) * dot(v, y)};
  };
  const std::array gauges{gauge(spans[0]), gauge(spans[1]), gauge(spans[2])};
  std::array<Vec3, 3> strains;
  for (int i = 0; i < 3; ++i) {
    strains[i] = cross(gauges[(i + 1) % 3], gauges[(i + 2) % 3]) /
                 dot(gauges[0], cross(gauges[1], gauges[2]));
  }

  const double nu = material.poisson_ratio;
  const double sheet = material.youngs_modulus * material.thickness / (1 - nu * nu);
  const double fibres = norm(material.fibre);
  const Vec3 along = fibres > 0 ? gauge(material.fibre / fibres) : Vec3{};
  std::array<Vec3, 3> stiffness;
  for (int i = 0; i < 3; ++i) {
    const Vec3& e = strains[i];
    const Vec3 stress = sheet * Vec3{e.x + nu * e.y, nu * e.x + e.y, (1 - nu) / 2 * e.z} +
                        fibres * dot(along, e) * along;
    for (int j = 0; j < 3; ++j) stiffness[i][j] = norm(normal) / 2 * dot(stress, strains[j]);
  }
  return stiffness;
}

double rigidity_of(const Material& m) {
  return m.youngs_modulus * std::pow(m.thickness, 3) /
         (12 * (1 - m.poisson_ratio * m.poisson_ratio));
}

}  // namespace

Membrane::Membrane(const Mesh& mesh, std::span<const Material> materials,
                   std::span<const double> masses)
    : triangles_(mesh.triangles), faces_(mesh.triangles.size()) {
  const std::vector<Vec3>& x = mesh.vertices;
  std::vector<int> found(faces_.size());
  for (const Edge& edge : edges_of(mesh)) {
    const Vec3 span = x[edge.b] - x[edge.a];
    for (const int t : std::span(edge.triangles.data(), edge.count))
      faces_[t].sides[found[t]++] = static_cast<int>(sides_.size());
    sides_.push_back({edge.a, edge.b, dot(span, span)});
    if (edge.count < 2) continue;

    // Each wing is set against its foot on the edge, and weighs the edge's length over its height.
    Hinge hinge{{edge.a, edge.b, edge.wings[0], edge.wings[1]}, {}, 0, 0};
    double area = 0;
    for (int k = 0; k < 2; ++k) {
      const Vec3 wing = x[edge.wings[k]] - x[edge.a];
      const double weight = hinge.weights[2 + k] = dot(span, span) / norm(cross(span, wing));
      const double foot = dot(wing, span) / dot(span, span);
      hinge.weights[0] -= (1 - foot) * weight;
      hinge.weights[1] -= foot * weight;
      area += norm(cross(span, wing)) / 2;
    }
    hinge.rest = norm(hinge.fold(x)) > 1e-6 * norm(span) ? norm(hinge.fold(x)) : 0;
    hinge.stiffness = 2 /
                      (1 / rigidity_of(materials[edge.triangles[0]]) +
                       1 / rigidity_of(materials[edge.triangles[1]])) /
                      area;
    hinges_.push_back(hinge);
  }
  for (std::size_t t = 0; Face & face : faces_) {
    const auto span = [&](int k) {
      return x[sides_[face.sides[k]].b] - x[sides_[face.sides[k]].a];
    };
    face.stiffness = stiffness_of({span(0), span(1), span(2)}, materials[t++]);
  }
  spans_.resize(sides_.size());
  strains_.resize(sides_.size());
  tensions_.resize(sides_.size());
  find_fastest_mode(x, masses);
}

// By power iteration, on the forces of a very small motion.
void Membrane::find_fastest_mode(std::span<const Vec3> places, std::span<const double> masses) {
  const double small = 1e-5 * std::sqrt(std::ranges::min(sides_, {}, &Side::squared).squared);
  const std::vector<Vec3> still(places.size());
  std::vector<Vec3> mode(places.size());
  std::vector<Vec3> moved(places.size());
  for (Random random; Vec3 & v : mode)
    v = {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
  const auto size = [&] {
    double sum = 0;
    for (std::size_t i = 0; i < mode.size(); ++i) sum += masses[i] * dot(mode[i], mode[i]);
    return std::sqrt(sum / std::ranges::min(masses));
  };
  for (int pass = 0; pass < 60; ++pass) {
    const double scale = small / size();
    for (std::size_t i = 0; i < mode.size(); ++i) moved[i] = places[i] + scale * mode[i];
    mode = still;
    add_forces(moved, still, mode);
    for (std::size_t i = 0; i < mode.size(); ++i) mode[i] = mode[i] / masses[i];
  }
  fastest_ = 1.05 * std::sqrt(size() / small);
  relaxation_ = fastest_damping / fastest_;
}

// The material stiffens as it is stretched.
double Membrane::stable_step(std::span<const Vec3> places) const {
  double most = 1;
  for (const Side& side : sides_) {
    const Vec3 span = places[side.b] - places[side.a];
    most = std::max(most, dot(span, span) / side.squared);
  }
  const double squared = fastest_ * fastest_ * (3 * most - 1) / 2;
  const double damping = relaxation_ * squared;
  return (std::sqrt(damping * damping + 2.6 * squared) - damping) / squared;
}

void Membrane::add_forces(std::span<const Vec3> x, std::span<const Vec3> v,
                          std::span<Vec3> forces) {
  for (std::size_t i = 0; const auto& [a, b, squared] : sides_) {
    const Vec3 span = spans_[i] = x[b] - x[a];
    strains_[i] = (dot(span, span) - squared) / 2 + relaxation_ * dot(span, v[b] - v[a]);
    tensions_[i++] = 0;
  }
  for (const auto& [sides, stiffness] : faces_) {
    const Vec3 strain{strains_[sides[0]], strains_[sides[1]], strains_[sides[2]]};
    for (int k = 0; k < 3; ++k) tensions_[sides[k]] += dot(stiffness[k], strain);
  }
  for (std::size_t i = 0; const Side& side : sides_) {
    const Vec3 pull = tensions_[i] * spans_[i];
    forces[side.a] += pull;
    forces[side.b] -= pull;
    ++i;
  }
  for (const Hinge& hinge : hinges_) {
    const Vec3 fold = hinge.fold(x);
    const double share = hinge.rest > 0 ? 1 - hinge.rest / (norm(fold) + 1e-30) : 1;
    const Vec3 force = hinge.stiffness * share * fold;
    for (int k = 0; k < 4; ++k) forces[hinge.nodes[k]] -= hinge.weights[k] * force;
  }
  if (pressure == 0) return;
  for (const auto& triangle : triangles_) {
    const Vec3 third = pressure / 3 * area_of(x, triangle);
    for (const int corner : triangle) forces[corner] += third;
  }
}

double Membrane::energy(std::span<const Vec3> x) const {
  double twice = 0;
  for (const auto& [sides, stiffness] : faces_) {
    Vec3 strain;
    for (int k = 0; k < 3; ++k) {
      const auto& [a, b, squared] = sides_[sides[k]];
      strain[k] = (dot(x[b] - x[a], x[b] - x[a]) - squared) / 2;
    }
    for (int k = 0; k < 3; ++k) twice += strain[k] * dot(stiffness[k], strain);
  }
  for (const Hinge& hinge : hinges_)
    twice += hinge.stiffness * std::pow(norm(hinge.fold(x)) - hinge.rest, 2);
  return twice / 2;
}

}  // namespace wriggle::soft
