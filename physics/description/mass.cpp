#include "physics/description/mass.h"

#include <wriggle/bullet.h>

#include <algorithm>
#include <utility>

#include "physics/description/algebra.h"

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

/// What a shape encloses, in its own frame.
struct Bulk {
  double volume = 0;
  Vec3 centre{};
  Tensor tensor{};  ///< About the centre, for a mass of 1 kg.
};

/// Sums the tetrahedra between each triangle and one point. None unless the mesh is closed.
std::optional<Bulk> bulk_of_mesh(const Shape& shape) {
  const auto [apex, size] = bounds_of(shape);
  Bulk bulk;
  Vec3 leak;
  for (const auto& [i, j, k] : shape.mesh->triangles) {
    const std::vector<Vec3>& vertices = shape.mesh->vertices;
    const std::array corners{vertices[i] - apex, vertices[j] - apex, vertices[k] - apex};
    const Vec3 sum = corners[0] + corners[1] + corners[2];
    const double volume = dot(corners[0], cross(corners[1], corners[2])) / 6;
    leak += cross(corners[1] - corners[0], corners[2] - corners[0]);
    bulk.volume += volume;
    bulk.centre += volume / 4 * sum;
    for (const Vec3& point : {corners[0], corners[1], corners[2], sum}) {
      bulk.tensor.add_point_mass(volume / 20, point);
    }
  }
  if (norm(leak) > 1e-6 * dot(size, size) || !(bulk.volume > 1e-6 * size.x * size.y * size.z)) {
    return {};
  }
  const Tensor about_apex = std::exchange(bulk.tensor, {});
  bulk.tensor.add(1 / bulk.volume, about_apex);
  bulk.tensor.add_point_mass(-1, bulk.centre / bulk.volume);
  bulk.centre = apex + bulk.centre / bulk.volume;
  return bulk;
}

/// In the body's frame.
Bulk bulk_of(const Part& part) {
  const std::optional<Bulk> own = part.shape.mesh ? bulk_of_mesh(part.shape) : std::nullopt;
  const Quat& turn = part.body_from_part.orientation;
  if (!own) {
    return {volume_of(part.shape), part.body_from_part * bounds_of(part.shape).centre,
            Tensor::of(unit_moments(part.shape), Basis::of(turn))};
  }
  const auto row = [&](const Vec3& axis) { return turn * (own->tensor * (inverse(turn) * axis)); };
  const Vec3 x = row({1, 0, 0});
  const Vec3 y = row({0, 1, 0});
  return {
      own->volume, part.body_from_part * own->centre, {x.x, y.y, row({0, 0, 1}).z, x.y, x.z, y.z}};
}

}  // namespace

Inertia principal(const Vec3& centre, const Tensor& t) {
  btMatrix3x3 tensor(t.xx, t.xy, t.xz, t.xy, t.yy, t.yz, t.xz, t.yz, t.zz);
  btMatrix3x3 axes;
  tensor.diagonalize(axes, 1e-15, 50);
  btQuaternion frame_from_axes;
  axes.getRotation(frame_from_axes);
  return {{centre, normalized(from_bullet(frame_from_axes))},
          {tensor[0][0], tensor[1][1], tensor[2][2]}};
}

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
    case Shape::Kind::height_field:
      return {shape.field->size().x / 2, shape.field->size().y / 2,
              std::max(-shape.field->lowest, shape.field->highest)};
    case Shape::Kind::mesh:
      break;
  }
  const auto [centre, size] = bounds_of(shape);
  return Vec3{std::abs(centre.x), std::abs(centre.y), std::abs(centre.z)} + 0.5 * size;
}

double bounding_radius(const Shape& shape) {
  if (shape.kind == Shape::Kind::plane) return unlimited;
  const bool round = shape.kind == Shape::Kind::sphere || shape.kind == Shape::Kind::capsule;
  return round ? half_extents(shape).z : norm(half_extents(shape));
}

double volume_of(const Shape& shape) {
  if (const auto bulk = shape.mesh ? bulk_of_mesh(shape) : std::nullopt) return bulk->volume;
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
  if (parts.size() == 1 && !parts[0].shape.mesh) {
    return {parts[0].body_from_part, mass * unit_moments(parts[0].shape)};
  }
  std::vector<Bulk> bulks;
  double volume = 0;
  Vec3 moment;
  for (const Part& part : parts) {
    const Bulk& bulk = bulks.emplace_back(bulk_of(part));
    volume += bulk.volume;
    moment += bulk.volume * bulk.centre;
  }
  if (volume == 0 && parts.size() == 1) {
    return {{bulks[0].centre, parts[0].body_from_part.orientation},
            mass * unit_moments(parts[0].shape)};
  }
  if (volume == 0) return {};
  const Vec3 centre = moment / volume;

  Tensor sum{};
  for (const Bulk& bulk : bulks) {
    const double share = mass * bulk.volume / volume;
    sum.add(share, bulk.tensor);
    sum.add_point_mass(share, bulk.centre - centre);
  }
  return principal(centre, sum);
}

Lump weld(std::span<const Lump> lumps) {
  double mass = 0;
  Vec3 moment;
  for (const Lump& lump : lumps) {
    mass += lump.mass;
    moment += lump.mass * lump.inertia.link_from_centre.position;
  }
  if (lumps.size() == 1) return lumps[0];
  const Vec3 centre = mass > 0 ? moment / mass : lumps[0].inertia.link_from_centre.position;
  Tensor sum{};
  for (const auto& [own, inertia] : lumps) {
    sum.add(1, Tensor::of(inertia.moments, Basis::of(inertia.link_from_centre.orientation)));
    sum.add_point_mass(own, inertia.link_from_centre.position - centre);
  }
  return {mass, principal(centre, sum)};
}

}  // namespace wriggle
