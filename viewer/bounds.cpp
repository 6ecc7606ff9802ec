#include "viewer/bounds.h"

#include <algorithm>

namespace wriggle::viewer {
namespace {

Bounds around_origin(const Vec3& half) { return {-half, half}; }

Bounds shape_bounds(const Shape& shape) {
  const double r = shape.radius;
  switch (shape.kind) {
    case Shape::Kind::box:
      return around_origin(shape.size / 2);
    case Shape::Kind::sphere:
      return around_origin({r, r, r});
    case Shape::Kind::cylinder:
      return around_origin({r, r, shape.length / 2});
    case Shape::Kind::capsule:
      return around_origin({r, r, shape.length / 2 + r});
    case Shape::Kind::mesh:
      return shape.mesh ? bounds_of(*shape.mesh) : Bounds{};
    case Shape::Kind::height_field: {
      const Vec3 half = shape.field->size() / 2;
      return {{-half.x, -half.y, shape.field->lowest}, {half.x, half.y, shape.field->highest}};
    }
    case Shape::Kind::plane:
      break;
  }
  return {};
}

}  // namespace

void Bounds::add(const Vec3& centre, double margin) {
  if (!std::isfinite(centre.x + centre.y + centre.z + margin)) return;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], centre[axis] - margin);
    high[axis] = std::max(high[axis], centre[axis] + margin);
  }
}

void Bounds::add(const Bounds& other, const Pose& this_from_other) {
  if (other.empty()) return;
  for (const Vec3& corner : other.corners()) add(this_from_other * corner);
}

std::array<Vec3, 8> Bounds::corners() const {
  std::array<Vec3, 8> all;
  for (unsigned i = 0; i < all.size(); ++i) {
    all[i] = {i & 1U ? high.x : low.x, i & 2U ? high.y : low.y, i & 4U ? high.z : low.z};
  }
  return all;
}

bool opaque(const Drawing::Skin& skin) {
  return skin.colours.empty() ||
         std::ranges::any_of(skin.colours, [](const Colour& colour) { return opaque(colour); });
}

Bounds bounds_of(const BodyInfo& body) {
  Bounds bounds;
  for (const Part& part : body.parts) bounds.add(shape_bounds(part.shape), part.body_from_part);
  return bounds;
}

Bounds bounds_of(const Mesh& mesh) {
  Bounds bounds;
  for (const Vec3& vertex : mesh.vertices) bounds.add(vertex);
  return bounds;
}

}  // namespace wriggle::viewer
