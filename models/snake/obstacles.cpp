#include "models/snake/obstacles.h"

#include <algorithm>
#include <utility>

namespace wriggle {
namespace {

constexpr double most_squares_each_way = 64;

Vec3 left_of(const Vec3& direction) { return {-direction.y, direction.x, 0}; }

/// From the nearest point of the obstacle's rectangle to `point`; from inside, the way out.
Gap gap_to(const Obstacle& obstacle, const Vec3& point) {
  const Vec3 arm = point - obstacle.centre;
  const Vec3 x = std::copysign(1.0, dot(arm, obstacle.direction)) * obstacle.direction;
  const Vec3 y = std::copysign(1.0, dot(arm, left_of(x))) * left_of(x);
  const double beyond_x = dot(arm, x) - obstacle.half_x;
  const double beyond_y = dot(arm, y) - obstacle.half_y;
  if (beyond_x <= 0 || beyond_y <= 0)
    return beyond_x > beyond_y ? Gap{x, beyond_x} : Gap{y, beyond_y};
  const double distance = std::sqrt(beyond_x * beyond_x + beyond_y * beyond_y);
  return {(1 / distance) * (beyond_x * x + beyond_y * y), distance};
}

}  // namespace

Scenery obstacles_of(const SceneView& scene, const Body& head) {
  Scenery scenery;
  if (head.info().parts.empty()) return scenery;
  for (const Body* body : scene.bodies()) {
    if (body->info().model == head.info().model) continue;
    for (const auto& [shape, body_from_part, colour] : body->info().parts) {
      const Pose pose = body->pose() * body_from_part;
      const bool upright = (pose.orientation * Vec3{0, 0, 1}).z > 1 - 1e-6;
      if (upright && shape.kind == Shape::Kind::plane) continue;
      const bool box = shape.kind == Shape::Kind::box;
      const double height = box                                   ? shape.size.z
                            : shape.kind == Shape::Kind::cylinder ? shape.length
                                                                  : 0;
      if (!upright || !(std::abs(pose.position.z - head.pose().position.z) < height / 2))
        scenery.unknown = body;
      scenery.known.push_back({{pose.position.x, pose.position.y, 0},
                               pose.orientation * Vec3{1, 0, 0},
                               box ? shape.size.x / 2 : 0,
                               box ? shape.size.y / 2 : 0,
                               box ? 0 : shape.radius});
    }
  }
  return scenery;
}

// The end of a lone link has a quarter of its mass, and two links meet at each end.
Obstacles::Obstacles(std::vector<Obstacle> all, const SnakeSettings& snake, double dt)
    : all_(std::move(all)),
      half_length_(snake.link_length / 2),
      thickness_(snake.thickness()),
      dt_(dt),
      damping_(snake.link_mass / 4 / dt),
      friction_(snake.law == SnakeSettings::Law::coulomb ? snake.friction
                                                         : DirectionalFriction{0, 0, 0}) {
  if (all_.empty()) return;
  const auto extent = [&](const Obstacle& o) {
    const double c = std::abs(o.direction.x);
    const double s = std::abs(o.direction.y);
    const double margin = o.radius + half_length_ + thickness_;
    return Vec3{c * o.half_x + s * o.half_y + margin, s * o.half_x + c * o.half_y + margin, 0};
  };
  Vec3 far = corner_ = all_[0].centre;
  for (const Obstacle& obstacle : all_) {
    for (const int axis : {0, 1}) {
      corner_[axis] = std::min(corner_[axis], obstacle.centre[axis] - extent(obstacle)[axis]);
      far[axis] = std::max(far[axis], obstacle.centre[axis] + extent(obstacle)[axis]);
    }
  }
  const Vec3 size = far - corner_;
  side_ = std::max(half_length_, std::max(size.x, size.y) / most_squares_each_way);
  columns_ = static_cast<int>(size.x / side_) + 1;
  rows_ = static_cast<int>(size.y / side_) + 1;

  std::vector<std::pair<int, std::uint32_t>> entries;
  for (std::uint32_t i = 0; i < all_.size(); ++i) {
    const Vec3 low = (all_[i].centre - extent(all_[i]) - corner_) / side_;
    const Vec3 high = (all_[i].centre + extent(all_[i]) - corner_) / side_;
    for (int row = static_cast<int>(low.y); row <= high.y && row < rows_; ++row) {
      for (int column = static_cast<int>(low.x); column <= high.x && column < columns_; ++column)
        entries.emplace_back(row * columns_ + column, i);
    }
  }
  std::ranges::sort(entries);
  for (const auto& [square, obstacle] : entries) {
    firsts_.resize(square + 1, near_.size());
    near_.push_back(obstacle);
  }
  firsts_.resize(columns_ * rows_ + 1, near_.size());
}

Vec3 Obstacles::push(const Rod& rod, Grips& grips) const {
  Tally tally{rod, std::exchange(grips, {}), grips};
  const Vec3 place = (1 / side_) * (rod.centre - corner_);
  if (!(place.x >= 0 && place.y >= 0 && place.x < columns_ && place.y < rows_)) return {};
  const int square = static_cast<int>(place.y) * columns_ + static_cast<int>(place.x);

  for (std::uint32_t i = firsts_[square]; i < firsts_[square + 1]; ++i) {
    const Obstacle& o = all_[near_[i]];
    const double reach = o.radius + thickness_;
    if (gap_to(o, rod.centre).distance > reach + half_length_) continue;

    // A link touches with one of its ends, or with its side against a corner or a peg.
    for (const double end : {-half_length_, half_length_})
      add_contact(end, gap_to(o, rod.centre + end * rod.direction), reach, tally);
    for (int corner = 0; corner < (o.half_x > 0 ? 4 : 1); ++corner) {
      const Vec3 arm = o.centre - rod.centre + (corner % 2 == 0 ? 1 : -1) * o.half_x * o.direction +
                       (corner < 2 ? 1 : -1) * o.half_y * left_of(o.direction);
      const double along = dot(arm, rod.direction);
      const double across = dot(arm, left_of(rod.direction));
      if (std::abs(along) < half_length_)
        add_contact(along, {std::copysign(1.0, -across) * left_of(rod.direction), std::abs(across)},
                    reach, tally);
    }
  }
  return tally.push;
}

void Obstacles::add_contact(double along, const Gap& gap, double reach, Tally& tally) const {
  const Rod& rod = tally.rod;
  const auto& [normal, distance] = gap;
  if (distance >= reach) return;
  const Vec3 arm = along * rod.direction - thickness_ * normal;
  const Vec3 velocity = rod.velocity + rod.spin * left_of(arm);
  const double pressure =
      damping_ * std::max(0.0, (reach - distance) / dt_ - dot(velocity, normal));
  const Vec3 ahead = std::copysign(1.0, cross(normal, rod.direction).z) * left_of(normal);
  const std::size_t half = along < 0 ? 0 : 1;
  const double friction = std::clamp(tally.before[half] - damping_ * dot(velocity, ahead),
                                     -friction_.forward * pressure, friction_.backward * pressure);
  tally.grips[half] = (tally.before[half] + friction) / 2;
  const Vec3 force = pressure * normal + friction * ahead;
  tally.push += force + cross(arm, force);
}

}  // namespace wriggle
