#include "physics/collider.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btStaticPlaneShape.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/mass.h"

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

Collider::Collider(TreeLink& owner, const Part& part, int number)
    : link(owner),
      shape(part.shape),
      index(number),
      centre_from_part(inverse(owner.link_from_centre) * part.body_from_part),
      half(half_extents(shape)),
      radius(shape.kind == Shape::Kind::plane ? unlimited : norm(half)),
      solid(solid_of(shape)) {
  object.setCollisionShape(solid.get());
  object.setUserPointer(this);
  follow();
}

void Collider::follow() {
  pose = current_pose();
  object.setWorldTransform(to_bullet(pose));
}

}  // namespace wriggle
