#include "physics/collision/collider.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btStaticPlaneShape.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/description/mass.h"

namespace wriggle {
namespace {

std::unique_ptr<btCollisionShape> solid_of(const Shape& shape) {
  const Vec3 half = half_extents(shape);
  // Bullet rounds edges by a margin, which is 4 cm unless told otherwise.
  const auto sharpened = [&](std::unique_ptr<btCollisionShape> solid) {
    solid->setMargin(std::min({1e-3, half.x / 10, half.y / 10, half.z / 10}));
    return solid;
  };
  switch (shape.kind) {
    case Shape::Kind::plane:
      return std::make_unique<btStaticPlaneShape>(btVector3(0, 0, 1), 0);
    case Shape::Kind::height_field:  // Bullet needs only its bounds.
      return std::make_unique<btBoxShape>(to_bullet(half + Vec3{0, 0, 1}));
    case Shape::Kind::box:
      return sharpened(std::make_unique<btBoxShape>(to_bullet(half)));
    case Shape::Kind::sphere:
      return std::make_unique<btSphereShape>(shape.radius);
    case Shape::Kind::cylinder:
      return sharpened(std::make_unique<btCylinderShapeZ>(to_bullet(half)));
    case Shape::Kind::capsule:
      return std::make_unique<btCapsuleShapeZ>(shape.radius, shape.length);
    case Shape::Kind::mesh:
      break;
  }
  auto hull = std::make_unique<btConvexHullShape>();
  for (const Vec3& vertex : shape.mesh->vertices) hull->addPoint(to_bullet(vertex), false);
  hull->setMargin(0);  // A hull's margin would lie outside it.
  hull->recalcLocalAabb();
  return hull;
}

}  // namespace

Collider::Collider(TableLink& owner, const Part& given, int geom)
    : link(owner),
      part(given),
      shape(given.shape),
      index(geom),
      body_from_part(owner.body_from_link() * given.body_from_part),
      half(half_extents(shape)),
      radius(bounding_radius(shape)),
      thickness(2 * std::min({half.x, half.y, half.z})),
      triangles(shape.hollow ? std::make_unique<TriangleMesh>(*shape.mesh) : nullptr),
      solid(triangles ? triangles->make_shape() : solid_of(shape)),
      arm_(norm(body_from_part.position) + (shape.kind == Shape::Kind::plane ? 0 : radius)) {
  if (shape.mesh) {
    for (const Vec3& vertex : shape.mesh->vertices)
      middle_ += vertex / std::ssize(shape.mesh->vertices);
  }
  object.setCollisionShape(solid.get());
  follow();
}

void Collider::put(const Pose& place) {
  pose = place;
  const auto& [x, y, z] = basis = Basis::of(pose.orientation);
  object.getWorldTransform().getBasis().setValue(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z);
  object.getWorldTransform().setOrigin(to_bullet(pose.position));

  const auto size = [](const Vec3& v) { return Vec3{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
  if (shape.kind == Shape::Kind::sphere || shape.kind == Shape::Kind::capsule) {
    const Vec3 along = (half.z - shape.radius) * size(z);
    bounds = Aabb{pose.position - along, pose.position + along}.grown(shape.radius);
    return;
  }
  btVector3 low;
  btVector3 high;
  solid->getAabb(object.getWorldTransform(), low, high);
  bounds = {from_bullet(low), from_bullet(high)};
}

void Collider::look_ahead(double dt, double fall) {
  follow();
  const Vec3 velocity = link.motion().velocity.velocity_at(link.motion().offset);
  const double beyond_centre =
      least_reach + link.system->globals[0].margin + (norm(link.spin()) * arm_ + fall) * dt;
  reach = beyond_centre + norm(velocity) * dt;
  stray = beyond_centre + norm(velocity - link.root_motion().velocity.linear) * dt;
  travel = dt * link.velocity_at(pose.position);
}

const Hull& Collider::hull() const {
  if (!hull_) hull_ = convex_hull(shape.mesh->vertices);
  return *hull_;
}

HeightSurface& Collider::surface_of(const HeightField& field) const {
  if (!surface_ || &surface_->field() != &field) surface_ = std::make_unique<HeightSurface>(field);
  return *surface_;
}

}  // namespace wriggle
