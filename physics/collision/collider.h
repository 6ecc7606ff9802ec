#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>
#include <BulletCollision/CollisionShapes/btCollisionShape.h>

#include <algorithm>
#include <memory>

#include "physics/collision/height_surface.h"
#include "physics/collision/hull.h"
#include "physics/collision/triangle_mesh.h"
#include "physics/world/link.h"

namespace wriggle {

/// Along the world's axes.
struct Aabb {
  Vec3 low;
  Vec3 high;

  [[nodiscard]] Aabb grown(double by) const {
    return {low - Vec3{by, by, by}, high + Vec3{by, by, by}};
  }
  [[nodiscard]] bool within(double margin, const Aabb& other) const {
    return low.x - other.high.x <= margin && other.low.x - high.x <= margin &&
           low.y - other.high.y <= margin && other.low.y - high.y <= margin &&
           low.z - other.high.z <= margin && other.low.z - high.z <= margin;
  }
  [[nodiscard]] bool holds(const Aabb& other) const {
    return low.x <= other.low.x && low.y <= other.low.y && low.z <= other.low.z &&
           other.high.x <= high.x && other.high.y <= high.y && other.high.z <= high.z;
  }
};

/// One part of a link, with its shape in Bullet.
struct Collider {
  /// m. Added to each part's reach, for what a step's forces may do to its speed.
  static constexpr double least_reach = 1e-3;

  Collider(TableLink& owner, const Part& given, int geom);
  Collider(const Collider&) = delete;
  Collider& operator=(const Collider&) = delete;

  /// Where the part is now; `pose` and the object are only as of the last `follow`.
  [[nodiscard]] Pose current_pose() const { return link.pose_of(body_from_part); }
  void follow() { put(current_pose()); }
  void put(const Pose& place);

  [[nodiscard]] Vec3 own(const Vec3& point) const { return basis.back(point - pose.position); }
  [[nodiscard]] Vec3 in_world(const Vec3& own_point) const {
    return pose.position + basis * own_point;
  }

  /// Follows, and works out how far it may go in a step of `dt`, in which it gains `fall` in speed.
  void look_ahead(double dt, double fall);

  /// How near two parts must be for their contacts to bear on this step.
  [[nodiscard]] double margin_to(const Collider& other) const {
    const double margin = reach + other.reach;
    return link.tree() == other.link.tree() ? std::min(margin, stray + other.stray) : margin;
  }

  /// The surface of a height field, which remembers the ground under this part.
  [[nodiscard]] HeightSurface& surface_of(const HeightField& field) const;

  /// Of a mesh.
  [[nodiscard]] const Hull& hull() const;

  /// A point that is inside it, if it is convex.
  [[nodiscard]] Vec3 centre() const { return in_world(middle_); }

  /// A plane or a height field. It is always the second of a pair.
  [[nodiscard]] bool is_ground() const {
    return shape.kind == Shape::Kind::plane || shape.kind == Shape::Kind::height_field;
  }

  TableLink& link;
  const Part& part;
  const Shape& shape;
  int index;            ///< Of its geom, which orders contacts.
  Pose body_from_part;  ///< In the welded body's frame.
  Vec3 half;            ///< Of a box round the part, about its own origin.
  double radius;        ///< Of a ball round the part, about its own origin.
  double thickness;     ///< Of the least box round it, along the shortest of its own axes.
  std::unique_ptr<TriangleMesh> triangles;  ///< If it is hollow.
  std::unique_ptr<btCollisionShape> solid;
  btCollisionObject object;

  Pose pose;
  Basis basis;
  Aabb bounds;
  long placed_in = 0;  ///< The broadphase's step in which it last looked ahead.
  double reach = 0;    ///< How far any of it might move in this step.
  double stray = 0;    ///< The same, as seen from its tree's root.
  Vec3 travel;         ///< How far its origin is about to move.

 private:
  double arm_;  ///< From the body's centre to the furthest point.
  Vec3 middle_;
  mutable std::unique_ptr<HeightSurface> surface_;
  mutable std::optional<Hull> hull_;
};

}  // namespace wriggle
