#include "models/hydrostat/skin.h"

#include <algorithm>

#include "kinematics/joint_tree.h"

namespace wriggle::hydrostat {
namespace {

constexpr int around = 16;
constexpr int slices = 4;  ///< For each cell, and for the dome.

/// A cross-section, with the activations to the left, up, right and down.
struct Section {
  Vec3 centre, left, up;
  std::array<double, 4> activation{};

  void add(double weight, const Section& other) {
    centre += weight * other.centre;
    left += weight * other.left;
    up += weight * other.up;
    for (std::size_t i = 0; i < 4; ++i) activation[i] += weight * other.activation[i];
  }
};

Section section_at(const Tissue<double>& t, int ring) {
  const Lattice& l = t.lattice;
  Section section{.centre = t.mean(l.position, ring), .left = {}, .up = {}};
  section.left = (t.vector(l.position, ring, 0) - t.vector(l.position, ring, l.ring / 2)) / 2;
  section.up = l.dimensions == 2
                   ? Vec3{0, 0, norm(section.left)}
                   : (t.vector(l.position, ring, 1) - t.vector(l.position, ring, 3)) / 2;
  const auto muscle = [&](int m) {
    const double* row = t.row(l.activation + m);
    return (row[t.at(std::max(ring - 1, 0))] + row[t.at(std::min(ring, t.cells - 1))]) / 2;
  };
  const double both = (muscle(0) + muscle(1)) / 2;
  section.activation = l.dimensions == 2 ? std::array{muscle(0), both, muscle(1), both}
                                         : std::array{muscle(0), muscle(1), muscle(2), muscle(3)};
  return section;
}

/// Catmull and Rom's spline through the rings, carried straight on at both ends.
Section between(const std::vector<Section>& rings, int cell, double u) {
  std::array weights{u * (-1 + u * (2 - u)) / 2, 1 + u * u * (3 * u - 5) / 2,
                     u * (1 + u * (4 - 3 * u)) / 2, u * u * (u - 1) / 2};
  const int last = static_cast<int>(rings.size()) - 1;
  Section section{};
  for (int i = 0; i < 4; ++i) {
    const int ring = cell - 1 + i;
    const int inside = std::clamp(ring, 0, last);
    section.add(weights[i] * (ring == inside ? 1 : 2), rings[inside]);
    if (ring != inside) section.add(-weights[i], rings[2 * inside - ring]);
  }
  return section;
}

Colour tinted(const Colour& resting, double activation) {
  const Colour full = activation > 0 ? Colour{0.7F, 0.05F, 0.12F} : Colour{0.55F, 0.75F, 0.95F};
  const auto share = static_cast<float>(std::tanh(2 * std::abs(activation)));
  return {std::lerp(resting.red, full.red, share), std::lerp(resting.green, full.green, share),
          std::lerp(resting.blue, full.blue, share)};
}

}  // namespace

Drawing::Skin skin_of(const Tissue<double>& tissue, const Pose& world_from_model,
                      const Colour& resting) {
  std::vector<Section> rings;
  for (int ring = 0; ring <= tissue.cells; ++ring) rings.push_back(section_at(tissue, ring));

  Drawing::Skin skin;
  const auto loop = [&](const Section& section, double scale, const Vec3& shift) {
    for (int k = 0; k < around; ++k) {
      const double angle = 2 * pi * k / around;
      const Vec3 out = std::cos(angle) * section.left + std::sin(angle) * section.up;
      skin.mesh.vertices.push_back(world_from_model * (section.centre + shift + scale * out));
      const int quarter = k / (around / 4);
      skin.colours.push_back(tinted(
          resting, std::lerp(section.activation[quarter], section.activation[(quarter + 1) % 4],
                             k % (around / 4) / (around / 4.0))));
    }
  };
  loop(rings[0], 0.001, {});
  loop(rings[0], 0.97, {});
  for (int i = 0; i < tissue.cells * slices; ++i) {
    loop(between(rings, i / slices, static_cast<double>(i % slices) / slices), 1, {});
  }
  const Section& tip = rings.back();
  const Vec3 onward = tissue.row(tissue.lattice.roundness)[tissue.at(tissue.cells - 1)] *
                      (tip.centre - rings.end()[-2].centre);
  for (int i = 0; i <= slices; ++i) {
    const double angle = 0.999 * pi / 2 * i / slices;
    loop(tip, std::cos(angle), std::sin(angle) * onward);
  }

  for (int i = 0; i + around < static_cast<int>(skin.mesh.vertices.size()); ++i) {
    const int next = i - i % around + (i + 1) % around;
    skin.mesh.triangles.push_back({i, next, next + around});
    skin.mesh.triangles.push_back({i, next + around, i + around});
  }
  return skin;
}

std::vector<Pose> bones_of(const Tissue<double>& tissue, const Pose& world_from_model) {
  std::vector<Pose> bones;
  for (int ring = 0; ring <= tissue.cells; ++ring) {
    const Section section = section_at(tissue, ring);
    bones.push_back(world_from_model *
                    Pose{section.centre, kinematics::facing(-section.left, section.up)});
  }
  return bones;
}

Rig rig_of(const Tissue<double>& tissue, const Pose& world_from_model, const Colour& resting,
           const std::string& name) {
  Rig rig{.skin = skin_of(tissue, world_from_model, resting), .bulges = true};
  for (int ring = 0; const Pose& pose : bones_of(tissue, world_from_model)) {
    rig.bones.push_back({name + "." + std::to_string(ring), ring - 1, pose});
    ++ring;
  }
  for (int vertex = 0; vertex < std::ssize(rig.skin.mesh.vertices); ++vertex) {
    const int slice = std::clamp(vertex / around - 2, 0, tissue.cells * slices);
    const auto ring = static_cast<std::uint16_t>(slice / slices);
    const float onward = static_cast<float>(slice % slices) / slices;
    rig.influences.push_back(
        {{ring, static_cast<std::uint16_t>(onward > 0 ? ring + 1 : 0)}, {1 - onward, onward}});
  }
  return rig;
}

}  // namespace wriggle::hydrostat
