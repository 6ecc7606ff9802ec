#include "physics/collision/convex.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/collision/hull.h"

namespace wriggle {
namespace {

using Form = Shape::Kind;

/// All that a shape passes through as it moves along a line.
class Swept final : public btConvexInternalShape {
 public:
  Swept(const btConvexShape& shape, const Vec3& own_way) : shape_(shape), way_(to_bullet(own_way)) {
    m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
    m_collisionMargin = shape.getMargin();
  }
  [[nodiscard]] btVector3 localGetSupportingVertexWithoutMargin(const btVector3& d) const override {
    const btVector3 point = shape_.localGetSupportVertexWithoutMarginNonVirtual(d);
    return d.dot(way_) > 0 ? point + way_ : point;
  }
  void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3* directions,
                                                         btVector3* into,
                                                         int count) const override {
    for (int i = 0; i < count; ++i) into[i] = localGetSupportingVertexWithoutMargin(directions[i]);
  }
  void calculateLocalInertia(btScalar /*mass*/, btVector3& /*inertia*/) const override {}
  [[nodiscard]] const char* getName() const override { return "Swept"; }

 private:
  const btConvexShape& shape_;
  btVector3 way_;
};

const Vec3& furthest(std::span<const Vec3> points, const Vec3& direction) {
  return *std::ranges::max_element(points, {}, [&](const Vec3& p) { return dot(p, direction); });
}

int longest_axis(const Vec3& v) { return to_bullet(v).closestAxis(); }

const Hull::Face* face_toward(const Hull& hull, const Vec3& own) {
  const auto found = std::ranges::max_element(
      hull.faces, {}, [&](const Hull::Face& f) { return dot(f.normal, own); });
  return found != hull.faces.end() ? &*found : nullptr;
}

/// In the part's own frame, as are the next two.
void add_box_face(const Vec3& half, const Vec3& own, Feature& feature) {
  const int axis = longest_axis(own);
  for (const auto& [u, v] : {std::pair(1, 1), {-1, 1}, {-1, -1}, {1, -1}}) {
    Vec3 corner;
    corner[axis] = std::copysign(half[axis], own[axis]);
    corner[(axis + 1) % 3] = u * half[(axis + 1) % 3];
    corner[(axis + 2) % 3] = v * half[(axis + 2) % 3];
    feature.add(corner);
  }
}

void add_cylinder_feature(const Vec3& half, const Vec3& own, Feature& feature) {
  const double lean = std::sqrt(own.x * own.x + own.y * own.y);
  Vec3 spoke = lean > 1e-3 ? half.x / lean * Vec3{own.x, own.y, 0} : Vec3{half.x, 0, 0};
  if (lean > std::abs(own.z)) {
    for (const double z : {-half.z, half.z}) feature.add(spoke + Vec3{0, 0, z});
    return;
  }
  constexpr int sides = 16;
  static const Quat turn = rotation({0, 0, 1}, 2 * pi / sides);
  for (int i = 0; i < sides; ++i, spoke = turn * spoke)
    feature.add(spoke + Vec3{0, 0, std::copysign(half.z, own.z)});
}

void add_hull_face(const Collider& part, const Vec3& own, Feature& feature) {
  const Hull::Face* face = face_toward(part.hull(), own);
  if (face == nullptr) return;
  thread_local std::vector<Vec3> on_face;
  on_face.clear();
  for (const Vec3& vertex : part.hull().vertices) {
    if (dot(vertex, face->normal) > face->offset - 1e-4 * part.thickness) on_face.push_back(vertex);
  }
  for_each_outermost(
      std::span(on_face), face->normal, [](const Vec3& p, const Vec3& u) { return dot(p, u); },
      [&](const Vec3& p) { feature.add(p); });
}

}  // namespace

Convex::Convex(const Collider& whole)
    : part(whole), solid(static_cast<const btConvexShape&>(*whole.solid)) {
  if (part.shape.kind == Form::sphere || part.shape.kind == Form::capsule)
    rounding = part.shape.radius;
}

Convex::Convex(const Collider& mesh, const btConvexShape& shape,
               const std::array<Vec3, 3>& own_corners)
    : part(mesh), solid(shape), rounding(shape.getMargin()), triangle(own_corners) {
  for (Vec3& corner : *triangle) corner = mesh.in_world(corner);
}

Vec3 Convex::support(const Vec3& direction) const {
  if (triangle) return furthest(*triangle, direction) + rounding * direction;
  const Vec3 own = part.basis.back(direction);
  const Vec3& half = part.half;
  switch (part.shape.kind) {
    case Form::mesh:
      return part.in_world(furthest(part.shape.mesh->vertices, own));
    case Form::box:
      return part.in_world({std::copysign(half.x, own.x), std::copysign(half.y, own.y),
                            std::copysign(half.z, own.z)});
    case Form::cylinder: {
      const double scale = half.x / std::sqrt(own.x * own.x + own.y * own.y + 1e-30);
      return part.in_world({scale * own.x, scale * own.y, std::copysign(half.z, own.z)});
    }
    default:
      return part.pose.position + std::copysign(half.z - half.x, own.z) * part.basis.z +
             rounding * direction;
  }
}

std::optional<Vec3> Convex::face_normal(const Vec3& direction) const {
  if (triangle) {
    const auto& [a, b, c] = *triangle;
    const Vec3 normal = normalized(cross(b - a, c - a));
    return dot(normal, direction) < 0 ? -normal : normal;
  }
  if (rounding > 0) return {};
  const Vec3 own = part.basis.back(direction);
  if (part.shape.kind == Form::mesh) {
    const Hull::Face* face = face_toward(part.hull(), own);
    return face != nullptr ? std::optional(part.basis * face->normal) : std::nullopt;
  }
  const int axis = part.shape.kind == Form::box ? longest_axis(own) : 2;
  Vec3 outward;
  outward[axis] = std::copysign(1, own[axis]);
  return part.basis * outward;
}

Feature Convex::feature(const Vec3& direction) const {
  Feature found;
  found.normal = face_normal(direction).value_or(direction);
  if (triangle) {
    for (const Vec3& corner : *triangle) found.add(corner + rounding * direction);
    return found;
  }
  const Vec3 own = part.basis.back(direction);
  if (part.shape.kind == Form::box) add_box_face(part.half, own, found);
  if (part.shape.kind == Form::cylinder) add_cylinder_feature(part.half, own, found);
  if (part.shape.kind == Form::mesh) add_hull_face(part, own, found);
  if (part.shape.kind == Form::capsule) {
    for (const double end : {-0.5, 0.5})
      found.add(Vec3{0, 0, end * part.shape.length} + rounding * own);
  }
  for (Vec3& point : std::span(found.points.data(), found.count)) point = part.in_world(point);
  if (found.count == 0) found.add(support(direction));
  return found;
}

Vec3 Convex::velocity_at(const Vec3& point) const {
  if (!part.link.info().moves) return {};
  const Form form = part.shape.kind;
  Vec3 spin = form == Form::sphere ? Vec3{} : part.link.spin();
  if (form == Form::cylinder || form == Form::capsule)
    spin -= dot(spin, part.basis.z) * part.basis.z;
  return part.link.velocity_at(part.pose.position) + cross(spin, point - part.pose.position);
}

std::optional<Gap> nearest(const Convex& a, const Convex& b, const Vec3& shift, const Vec3& sweep) {
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver penetration;
  const Swept swept(a.solid, a.part.basis.back(sweep));
  btGjkPairDetector detector(sweep == Vec3{} ? &a.solid : &swept, &b.solid, &simplex, &penetration);
  btGjkPairDetector::ClosestPointInput input;
  input.m_transformA = a.part.object.getWorldTransform();
  input.m_transformA.getOrigin() += to_bullet(shift);
  input.m_transformB = b.part.object.getWorldTransform();
  btPointCollector result;
  detector.getClosestPoints(input, result, nullptr);
  if (!result.m_hasResult) return {};
  const Vec3 normal = from_bullet(result.m_normalOnBInWorld);
  return Gap{from_bullet(result.m_pointInWorld) + result.m_distance * normal, normal,
             result.m_distance};
}

}  // namespace wriggle
