#include "models/shapes/water.h"

#include <algorithm>

#include "physics/mass.h"

namespace wriggle {
namespace {

using ShapeKind = Shape::Kind;

/// Drag coefficient times frontal area, in m², for flow along each of a shape's own axes. The
/// coefficients are the usual ones for blunt bodies at Reynolds numbers of 10⁴ to 10⁵.
Vec3 drag_areas(const Shape& shape) {
  const double disc = pi * shape.radius * shape.radius;
  const double side = 2 * shape.radius * shape.length;
  switch (shape.kind) {
    case ShapeKind::sphere:
      return 0.47 * Vec3{disc, disc, disc};
    case ShapeKind::cylinder:
      return {side, side, 0.82 * disc};
    case ShapeKind::capsule:
      return {side + 0.47 * disc, side + 0.47 * disc, 0.47 * disc};
    default: {
      const Vec3 size = 2 * half_extents(shape);
      return 1.05 * Vec3{size.y * size.z, size.x * size.z, size.x * size.y};
    }
  }
}

struct Immersion {
  double fraction = 0;
  Vec3 centre;  ///< Of the part under water.
};

/// A sphere is exact. Any other shape is cut into eighths, each of which counts as an upright
/// prism: exact for a level box, and enough to right a tilted one.
Immersion immersion(const Shape& shape, const Pose& pose, double level) {
  const double depth = level - pose.position.z;
  const Vec3 half = half_extents(shape);
  if (depth >= norm(half)) return {1, pose.position};
  if (shape.kind == ShapeKind::sphere) {
    const double wet = std::clamp(depth / shape.radius + 1, 0.0, 2.0);
    return {wet * wet * (3 - wet) / 4, pose.position};
  }
  const Vec3 x = pose.orientation * Vec3{half.x / 2, 0, 0};
  const Vec3 y = pose.orientation * Vec3{0, half.y / 2, 0};
  const Vec3 z = pose.orientation * Vec3{0, 0, half.z / 2};
  const double height = 2 * (std::abs(x.z) + std::abs(y.z) + std::abs(z.z));
  Immersion sum;
  for (const Vec3& corner : {x + y, x - y, y - x, -x - y}) {
    for (const Vec3& offset : {corner + z, corner - z}) {
      const double wet = std::clamp((depth - offset.z) / height + 0.5, 0.0, 1.0);
      sum.fraction += wet / 8;
      sum.centre += wet / 8 * (offset - Vec3{0, 0, (1 - wet) * height / 2});
    }
  }
  return {sum.fraction, pose.position + (sum.fraction > 0 ? sum.centre / sum.fraction : Vec3{})};
}

}  // namespace

void Water::declare(Parameters& p) {
  p.add("density", density_, "Of the fluid.",
        {.unit = "kg/m³", .limits = {0, 1e5}, .usual = {1, 2000}, .live = true});
  p.add("viscosity", viscosity_, "Adds Stokes's drag, as on a sphere of the same volume.",
        {.unit = "Pa·s", .limits = {0, 1e6}, .usual = {0, 2}, .live = true});
  p.add("flow", flow_, "The current.", {.unit = "m/s", .usual = {-2, 2}, .live = true});
}

void Water::build(Site& site) {
  world_ = &site.world();
  origin_ = site.placement().world_from_model.position;
}

void Water::step(double dt) {
  for (Link* link : world_->links()) {
    if (!link->info().moves || link->info().mass == 0) continue;
    const Pose pose = link->pose();
    for (const Part& part : link->info().parts) push(*link, part, pose * part.body_from_part, dt);
  }
}

void Water::push(Link& link, const Part& part, const Pose& pose, double dt) const {
  const auto [wet, centre] = immersion(part.shape, pose, origin_.z);
  if (wet == 0) return;
  const double volume = volume_of(part.shape);
  link.apply_force(-density_ * volume * wet * world_->gravity(), centre);

  const Quat part_from_world = inverse(pose.orientation);
  const Vec3 velocity = part_from_world * (link.velocity_at(pose.position) - flow_);
  const Vec3 spin = part_from_world * link.spin();
  const Vec3 half = half_extents(part.shape);
  const double radius = std::cbrt(volume * 3 / (4 * pi));
  const double speed = norm(velocity);
  Vec3 areas = drag_areas(part.shape);
  Vec3 scales;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 own;
    own[axis] = 1;
    const Vec3 in_link = part.body_from_part.orientation * own;
    scales[axis] = dot(link.surface().drag,
                       {in_link.x * in_link.x, in_link.y * in_link.y, in_link.z * in_link.z});
    areas[axis] *= scales[axis];
  }

  // Drag is explicit, so it is kept below what would stop the link within the step.
  const double most = link.info().mass / static_cast<double>(link.info().parts.size()) / dt;
  Vec3 force;
  Vec3 torque;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    const double resistance =
        density_ / 2 * areas[i] * speed + 6 * pi * viscosity_ * radius * scales[i];
    force[i] = -std::min(wet * resistance, most) * velocity[i];

    // Turning about i sweeps the faces that look along j and k through the water, unless it is
    // round.
    const bool round =
        part.shape.kind == ShapeKind::sphere || (i == 2 && part.shape.kind != ShapeKind::box);
    const double swept =
        round
            ? 0
            : (areas[j] * half[k] * half[k] * half[k] + areas[k] * half[j] * half[j] * half[j]) / 4;
    const double turning = density_ / 2 * swept * std::abs(spin[i]) + 6 * viscosity_ * volume;
    torque[i] =
        -std::min(wet * turning, most * (half[j] * half[j] + half[k] * half[k]) / 5) * spin[i];
  }
  link.apply_force(pose.orientation * force, pose.position);
  link.apply_torque(pose.orientation * torque);
}

void Water::draw(Drawing& drawing) const {
  constexpr double reach = 200;
  Drawing::Skin& surface = drawing.skins.emplace_back();
  for (const Vec3& corner : {Vec3{-1, -1, 0}, Vec3{1, -1, 0}, Vec3{1, 1, 0}, Vec3{-1, 1, 0}}) {
    surface.mesh.vertices.push_back(origin_ + reach * corner);
    surface.colours.push_back({0.25F, 0.55F, 0.8F, 0.35F});
  }
  surface.mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
}

}  // namespace wriggle
