#include "models/soft/surroundings.h"

#include <BulletCollision/CollisionShapes/btConvexShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/bullet/soft_law.h"
#include "physics/collision/collider.h"
#include "physics/collision/height_surface.h"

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

std::vector<Carrier> carriers_for(std::span<Obstacle> obstacles, const Pose& world_from_frame,
                                  std::vector<Carrier> carriers) {
  for (Obstacle& obstacle : obstacles) {
    if (!obstacle.link->info().moves) continue;
    const auto found = std::ranges::find(carriers, obstacle.link,
                                         [](const Carrier& carrier) { return &carrier.link(); });
    obstacle.carrier = static_cast<int>(found - carriers.begin());
    if (found == carriers.end()) carriers.emplace_back(*obstacle.link, world_from_frame);
  }
  return carriers;
}

Surroundings::Surroundings(World& world, const Pose& world_from_frame)
    : world_(&world), frame_from_world_(inverse(world_from_frame)) {}

void Surroundings::list_parts() const {
  parts_.clear();
  for (const Collider* collider : colliders_of(*world_)) {
    if (!collider->link.surface().solid) continue;
    Entry& entry = parts_.emplace_back(Obstacle{.link = &collider->link,
                                                .shape = &collider->shape,
                                                .solid = collider->solid.get(),
                                                .triangles = collider->triangles.get(),
                                                .radius = collider->radius},
                                       collider->part.body_from_part);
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

}  // namespace wriggle
