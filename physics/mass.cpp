#include "physics/mass.h"

#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/spatial.h"

namespace wriggle {
namespace {

struct Bounds {
  Vec3 centre;
  Vec3 size;
};

Bounds bounds_of(const Shape& shape) {
  if (shape.kind != Shape::Kind::mesh) return {{}, 2 * half_extents(shape)};
  Vec3 low{unlimited, unlimited, unlimited};
  Vec3 high = -low;
  for (const Vec3& vertex : shape.mesh->vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], vertex[axis]);
      high[axis] = std::max(high[axis], vertex[axis]);
    }
  }
  return {0.5 * (low + high), high - low};
}

/// Principal moments for a mass of 1 kg, about the shape's own centre.
Vec3 unit_moments(const Shape& shape) {
  const double r = shape.radius;
  const double l = shape.length;
  switch (shape.kind) {
    case Shape::Kind::sphere:
      return 0.4 * r * r * Vec3{1, 1, 1};
    case Shape::Kind::cylinder: {
      const double across = r * r / 4 + l * l / 12;
      return {across, across, r * r / 2};
    }
    case Shape::Kind::capsule: {
      const double shaft = l / (l + 4 * r / 3);
      const double caps = 1 - shaft;
      const double across =
          shaft * (r * r / 4 + l * l / 12) + caps * (0.4 * r * r + l * l / 4 + 3 * l * r / 8);
      return {across, across, (shaft / 2 + 0.4 * caps) * r * r};
    }
    default: {
      const Vec3 s = bounds_of(shape).size;
      return Vec3{s.y * s.y + s.z * s.z, s.x * s.x + s.z * s.z, s.x * s.x + s.y * s.y} / 12;
    }
  }
}

Vec3 centre_of(const Part& part) { return part.body_from_part * bounds_of(part.shape).centre; }

}  // namespace

Vec3 half_extents(const Shape& shape) {
  const double r = shape.radius;
  switch (shape.kind) {
    case Shape::Kind::plane:
      return {};
    case Shape::Kind::box:
      return 0.5 * shape.size;
    case Shape::Kind::sphere:
      return {r, r, r};
    case Shape::Kind::cylinder:
      return {r, r, shape.length / 2};
    case Shape::Kind::capsule:
      return {r, r, shape.length / 2 + r};
    case Shape::Kind::mesh:
      break;
  }
  const auto [centre, size] = bounds_of(shape);
  return Vec3{std::abs(centre.x), std::abs(centre.y), std::abs(centre.z)} + 0.5 * size;
}

double volume_of(const Shape& shape) {
  const double disc = pi * shape.radius * shape.radius;
  switch (shape.kind) {
    case Shape::Kind::sphere:
      return disc * 4 * shape.radius / 3;
    case Shape::Kind::cylinder:
      return disc * shape.length;
    case Shape::Kind::capsule:
      return disc * (shape.length + 4 * shape.radius / 3);
    default: {
      const Vec3 size = bounds_of(shape).size;
      return size.x * size.y * size.z;
    }
  }
}

Inertia inertia_of(std::span<const Part> parts, double mass) {
  if (parts.size() == 1) {
    const Part& part = parts.front();
    return {{centre_of(part), part.body_from_part.orientation}, mass * unit_moments(part.shape)};
  }
  double volume = 0;
  Vec3 moment;
  for (const Part& part : parts) {
    volume += volume_of(part.shape);
    moment += volume_of(part.shape) * centre_of(part);
  }
  if (volume == 0) return {};
  const Vec3 centre = moment / volume;

  Tensor sum{};
  for (const Part& part : parts) {
    const double share = mass * volume_of(part.shape) / volume;
    const Tensor own = rotated(share * unit_moments(part.shape), part.body_from_part.orientation);
    for (std::size_t row = 0; row < 3; ++row) sum[row] += own[row];
    add_point_mass(sum, share, centre_of(part) - centre);
  }
  btMatrix3x3 tensor(to_bullet(sum[0]), to_bullet(sum[1]), to_bullet(sum[2]));
  btMatrix3x3 axes;
  tensor.diagonalize(axes, 1e-12, 50);
  btQuaternion link_from_axes;
  axes.getRotation(link_from_axes);
  return {{centre, normalized(from_bullet(link_from_axes))},
          {tensor[0][0], tensor[1][1], tensor[2][2]}};
}

}  // namespace wriggle
