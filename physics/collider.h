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

  TreeLink& link;
  const Shape& shape;
  int index;  ///< In the order of building, which orders contacts.
  Pose centre_from_part;
  double radius;  ///< Of a ball round the part, about its own origin.
  std::unique_ptr<btCollisionShape> solid;
  btCollisionObject object;

  Pose pose;
  double reach = 0;  ///< How far any of it might move in this step.
};

}  // namespace wriggle
