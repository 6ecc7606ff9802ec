#include "physics/soft/surroundings.h"

#include <BulletCollision/CollisionShapes/btConvexShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/collision/collider.h"
#include "physics/collision/height_surface.h"
#include "physics/soft/distance-inl.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

/// To the plane that touches the surface below the point.
Obstacle::Gap field_gap(const HeightField& field, const Vec3& point) {
  const std::optional<HeightSurface::Spot> spot = HeightSurface(field).at(point.x, point.y);
  if (!spot) return {};
  return {dot(point - spot->point, spot->normal), spot->normal};
}

Obstacle::Gap hull_gap(const btConvexShape& hull, const btVector3& point) {
  btGjkEpaSolver2::sResults found;
  const double distance =
      btGjkEpaSolver2::SignedDistance(point, 0, &hull, btTransform::getIdentity(), found);
  if (!(std::abs(distance) < 1e9) || !(found.normal.length2() > 0.5)) return {};
  return {distance, from_bullet(found.normal)};
}

const Hull* simple_hull_of(const Collider& part) {
  constexpr std::size_t most_faces = 64;
  if (!part.shape.mesh || part.triangles) return nullptr;
  const std::size_t faces = part.hull().faces.size();
  return faces >= 4 && faces <= most_faces ? &part.hull() : nullptr;
}

void place(Obstacle& obstacle, const Pose& frame_from_part) {
  obstacle.frame_from_part = frame_from_part;
  obstacle.centre = frame_from_part.position;
  obstacle.axes = {frame_from_part.orientation * Vec3{1, 0, 0},
                   frame_from_part.orientation * Vec3{0, 1, 0},
                   frame_from_part.orientation * Vec3{0, 0, 1}};
}

}  // namespace

bool Obstacle::primitive() const { return shape->kind <= Shape::Kind::capsule; }

Obstacle::Gap Obstacle::mesh_gap(const Vec3& point, double reach) const {
  if (!shape->field && !(norm(point - centre) < radius + reach)) return {};
  const Vec3 own = inverse(frame_from_part) * point;
  if (triangles != nullptr) {
    // A point that has gone in is still found.
    const auto near = triangles->distance_to(own, 2 * reach + radius / 200);
    return near ? Gap{near->distance, frame_from_part.orientation * near->normal} : Gap{};
  }
  const Gap gap = shape->field
                      ? field_gap(*shape->field, own)
                      : hull_gap(*static_cast<const btConvexShape*>(solid), to_bullet(own));
  return {gap.distance, frame_from_part.orientation * gap.normal};
}

HWY_ATTR Obstacle::Gap Obstacle::gap(const Vec3& point, double reach) const {
  using One = HWY_NAMESPACE::Distance<hwy::HWY_NAMESPACE::CappedTag<double, 1>>;
  const One to(*this, One::all(point), One::all(reach));
  return {hwy::HWY_NAMESPACE::GetLane(to.distance), One::first(to.normal)};
}

Surroundings::Surroundings(World& world, const Pose& world_from_frame)
    : world_(&world), frame_from_world_(inverse(world_from_frame)) {}

void Surroundings::list_parts() const {
  parts_.clear();
  for (const Collider& collider : static_cast<TableWorld*>(world_)->collisions().colliders) {
    // Soil bears links by its own forces, and soft bodies as firm ground.
    if (!collider.link.surface().solid && !collider.shape.field) continue;
    Entry& entry = parts_.emplace_back(Obstacle{.link = &collider.link,
                                                .part = collider.index,
                                                .shape = &collider.shape,
                                                .solid = collider.solid.get(),
                                                .triangles = collider.triangles.get(),
                                                .hull = simple_hull_of(collider),
                                                .radius = collider.radius},
                                       collider.part.body_from_part);
    place(entry.obstacle, frame_from_world_ * entry.obstacle.link->pose() * entry.body_from_part);
  }
  links_listed_ = world_->links().size();
}

std::vector<Obstacle> Surroundings::near(const Vec3& centre, double radius, double dt) const {
  if (links_listed_ != world_->links().size()) list_parts();
  std::vector<Obstacle> found;
  for (auto& [obstacle, body_from_part] : parts_) {
    if (const Link& link = *obstacle.link; link.info().moves) {
      const Pose pose = link.pose() * body_from_part;
      place(obstacle, frame_from_world_ * pose);
      const double arm = obstacle.radius < unlimited ? obstacle.radius : 0;
      obstacle.speed = norm(link.velocity_at(pose.position)) + norm(link.spin()) * arm;
    }
    const Vec3 offset = centre - obstacle.centre;
    const double gap = obstacle.shape->kind == Shape::Kind::plane ? dot(offset, obstacle.axes[2])
                                                                  : norm(offset) - obstacle.radius;
    if (obstacle.shape->field || gap < radius + obstacle.speed * dt) found.push_back(obstacle);
  }
  return found;
}

// The ball comes down from above by as much as it is clear each time, which cannot overshoot.
double Surroundings::rest_height(const Vec3& centre, double radius, std::string_view ground) const {
  if (links_listed_ != world_->links().size()) list_parts();
  double highest = -unlimited;
  for (const auto& [obstacle, body_from_part] : parts_) {
    if (obstacle.link->info().model != ground) continue;
    const bool endless = obstacle.shape->field || obstacle.shape->kind == Shape::Kind::plane;
    const double span = obstacle.radius + radius;
    Vec3 point{centre.x, centre.y, endless ? centre.z : obstacle.centre.z + span};
    for (int i = 0; i < 1000 && (endless || point.z > obstacle.centre.z - span); ++i) {
      const Obstacle::Gap gap = obstacle.gap(point, 3 * span);
      const double clear = gap.distance - radius;
      if (gap.normal == Vec3{} || (endless && !(gap.normal.z > 0))) break;
      point.z -= endless ? clear / gap.normal.z : clear;
      if (std::abs(clear) > 1e-9) continue;
      highest = std::max(highest, point.z - centre.z);
      break;
    }
  }
  return highest;
}

}  // namespace wriggle
