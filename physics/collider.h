#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>
#include <BulletCollision/CollisionShapes/btCollisionShape.h>

#include <memory>

#include "physics/tree.h"

namespace wriggle {

/// One part of a link, as a Bullet collision object whose user pointer leads back here.
struct Collider {
  Collider(TreeLink& owner, const Part& part, int number);
  Collider(const Collider&) = delete;
  Collider& operator=(const Collider&) = delete;

  /// Where the part is now; `pose` and the object are only as of the last `follow`.
  [[nodiscard]] Pose current_pose() const { return link.centre() * centre_from_part; }
  void follow();

  /// A plane or a height field. It is always the second of a pair.
  [[nodiscard]] bool is_ground() const {
    return shape.kind == Shape::Kind::plane || shape.kind == Shape::Kind::height_field;
  }

  TreeLink& link;
  const Shape& shape;
  int index;  ///< In the order of building, which orders contacts.
  Pose centre_from_part;
  Vec3 half;      ///< Of a box round the part, about its own origin.
  double radius;  ///< Of a ball round the part, about its own origin.
  std::unique_ptr<btCollisionShape> solid;
  btCollisionObject object;

  Pose pose;
  double reach = 0;  ///< How far any of it might move in this step.
  Vec3 travel;       ///< How far its origin is about to.
};

}  // namespace wriggle
