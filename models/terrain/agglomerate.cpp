#include "models/terrain/agglomerate.h"

#include <stdexcept>
#include <utility>

#include "physics/collision/height_surface.h"

namespace wriggle::terrain {
namespace {

// In radii.
constexpr double spacing = 1.1;  // Balls overlap, so that the surface has no holes.
constexpr double tie_reach = 2;  // Between neighbours.
constexpr double bucket_side = 3;
constexpr double wandering = 3;  // The farthest from home that a ball is still found.

/// Discs that are dropped at random and may not overlap jam at this share of a plane.
constexpr double jammed = 0.547;

}  // namespace

void Soil::declare(Parameters& p) {
  const auto add = [&](const char* name, double& value, const char* help, const char* unit) {
    p.add(name, value, help, {.unit = unit, .limits = {0, 1e12}, .usual = {0, 5 * value}});
  };
  add("strength", strength, "The pressure at which the surface begins to give way.", "Pa");
  add("hardening", hardening, "How that pressure grows as it sinks.", "Pa/m");
  add("cohesion", cohesion, "How strongly neighbours hold each other.", "Pa");
  add("damping", damping, "Against any motion of the balls.", "Pa·s/m");
  p.add("stiffness", stiffness, "Before it gives way.", {.unit = "Pa/m", .limits = {1, 1e12}});
  p.add("density", density, "Of the layer of balls.", {.unit = "kg/m³", .limits = {1, 1e5}});
  p.add("friction", friction, "On the surface, and within the soil.",
        {.limits = {0, 1e4}, .usual = {0, 1.5}});
}

double Agglomerate::count_for(const HeightField& field, double radius) {
  return jammed * field.size().x * field.size().y / (pi * std::pow(spacing * radius / 2, 2));
}

Agglomerate::Agglomerate(const HeightField& field, const Pose& world_from_field, double radius,
                         const Soil& soil, Random random)
    : radius_(radius), soil_(soil) {
  constexpr double throws_for_each = 12;
  const Vec3 half = field.size() / 2;
  const Vec3 along = world_from_field.orientation * Vec3{half.x, 0, 0};
  const Vec3 across = world_from_field.orientation * Vec3{0, half.y, 0};
  for (int axis = 0; axis < 2; ++axis) {
    const double reach = std::abs(along[axis]) + std::abs(across[axis]);
    corner_[axis] = world_from_field.position[axis] - reach;
    sides_[axis] = 1 + static_cast<std::size_t>(2 * reach / (bucket_side * radius));
  }
  buckets_.resize(sides_[0] * sides_[1]);

  HeightSurface surface(field);
  for (auto left = std::lround(throws_for_each * count_for(field, radius)); left >= 0; --left) {
    const double x = random.uniform(-half.x, half.x);
    const HeightSurface::Spot spot = *surface.at(x, random.uniform(-half.y, half.y));
    const Vec3 centre = world_from_field * (spot.point - radius * spot.normal);
    bool room = true;
    each_around(centre, spacing * radius, [&](int other) {
      const Vec3 apart = balls_[other].home - centre;
      room = room && dot(apart, apart) >= spacing * spacing * radius * radius;
    });
    if (!room) continue;
    buckets_[bucket_index(centre.y, 1) * sides_[0] + bucket_index(centre.x, 0)].push_back(
        static_cast<int>(balls_.size()));
    balls_.push_back({centre});
  }

  area_ = 4 * half.x * half.y / static_cast<double>(balls_.size());
  mass_ = soil.density * area_ * 2 * radius;
  anchoring_ = {area_ * soil.stiffness, area_ * soil.damping};
  tying_ = {area_ * soil.stiffness / 8, 0, area_ * soil.cohesion};
  tie_neighbours();
}

std::size_t Agglomerate::bucket_index(double place, int axis) const {
  // Unlike std::clamp, this gives an index for a body that has diverged to NaN.
  const double bucket = std::max(0.0, (place - corner_[axis]) / (bucket_side * radius_));
  return static_cast<std::size_t>(std::min(bucket, static_cast<double>(sides_[axis] - 1)));
}

template <class Visit>
void Agglomerate::each_around(const Vec3& point, double reach, const Visit& visit) const {
  const std::size_t left = bucket_index(point.x - reach, 0);
  const std::size_t right = bucket_index(point.x + reach, 0);
  const std::size_t far = bucket_index(point.y + reach, 1);
  for (std::size_t row = bucket_index(point.y - reach, 1); row <= far; ++row) {
    for (std::size_t column = left; column <= right; ++column) {
      for (const int ball : buckets_[row * sides_[0] + column]) visit(ball);
    }
  }
}

void Agglomerate::tie_neighbours() {
  for (int a = 0; a < std::ssize(balls_); ++a) {
    each_around(balls_[a].home, tie_reach * radius_, [&](int b) {
      const double length = norm(balls_[a].home - balls_[b].home);
      if (b <= a || length > tie_reach * radius_) return;
      for (const int end : {a, b}) balls_[end].ties.push_back(static_cast<int>(ties_.size()));
      ties_.push_back({a, b, length});
    });
  }
}

const std::vector<int>& Agglomerate::near(const Vec3& point, double reach) {
  found_.clear();
  each_around(point, reach + wandering * radius_, [&](int ball) {
    const Vec3 apart = balls_[ball].position - point;
    if (dot(apart, apart) <= reach * reach) found_.push_back(ball);
  });
  return found_;
}

void Agglomerate::wake(int ball) {
  if (!std::exchange(balls_[ball].awake, true)) awake_.push_back(ball);
  if (!std::exchange(balls_[ball].disturbed, true)) disturbed_.push_back(ball);
}

// Downward it bears more as it sinks (Bekker, 1956); sideways, more as it is pressed (Coulomb).
Vec3 Agglomerate::anchor_force(Ball& ball) const {
  Connector law = anchoring_;
  const double sinkage = std::max(0.0, ball.home.z - ball.position.z);
  law.strength = area_ * (soil_.strength + soil_.hardening * sinkage);
  const double upward = -law.strain(ball.anchor.z, ball.position.z);

  const Vec3 sideways{ball.position.x - ball.anchor.x, ball.position.y - ball.anchor.y, 0};
  if (norm(sideways) == 0) return {0, 0, upward};
  law.strength += soil_.friction * std::max(0.0, upward);
  double slid = 0;
  const double tension = law.strain(slid, norm(sideways));
  ball.anchor += slid * normalized(sideways);
  return Vec3{0, 0, upward} - tension * normalized(sideways);
}

// Each ball's step is implicit in its own motion, which is stable at any stiffness.
double Agglomerate::compliance(int ball, double dt) const {
  const auto ties = static_cast<double>(balls_[ball].ties.size());
  return 1 / (mass_ / dt + anchoring_.impedance(dt) + ties * tying_.impedance(dt));
}

void Agglomerate::accelerate(double dt) {
  for (const int index : awake_) {
    Ball& ball = balls_[index];
    Vec3 force = anchor_force(ball) + mass_ / dt * ball.velocity;
    for (const int number : ball.ties) {
      Tie& tie = ties_[number];
      const Vec3 span = balls_[tie.a == index ? tie.b : tie.a].position - ball.position;
      if (const double length = norm(span); length > 0) {
        force += tying_.strain(tie.rest, length) / length * span;
      }
    }
    ball.velocity = compliance(index, dt) * force;
  }
}

void Agglomerate::push(int ball, const Vec3& force, double dt) {
  balls_[ball].velocity += compliance(ball, dt) * force;
}

void Agglomerate::advance(double dt) {
  for (const int index : awake_) {
    balls_[index].position += dt * balls_[index].velocity;
    balls_[index].awake = false;
  }
  awake_.clear();
}

// Only disturbed balls are listed: each one's number, whether it is awake, its vectors and its
// ties.
void Agglomerate::state(State& state) {
  std::vector<double> values;
  for (const int index : disturbed_) {
    const Ball& ball = balls_[index];
    values.insert(values.end(), {1.0 * index, ball.awake ? 1.0 : 0.0});
    for (const Vec3& v : {ball.position, ball.anchor, ball.velocity}) {
      values.insert(values.end(), {v.x, v.y, v.z});
    }
    for (const int tie : ball.ties) values.push_back(ties_[tie].rest);
  }
  state.add_list("balls", values);
  if (state.loading()) restore(values);
}

void Agglomerate::restore(const std::vector<double>& values) {
  for (const int index : disturbed_) {
    Ball& ball = balls_[index];
    ball = {.home = ball.home, .ties = std::move(ball.ties)};
    for (const int number : ball.ties) {
      Tie& tie = ties_[number];
      tie.rest = norm(balls_[tie.a].home - balls_[tie.b].home);
    }
  }
  disturbed_.clear();
  awake_.clear();
  for (auto next = values.begin(); next != values.end();) {
    const bool known = *next >= 0 && *next < static_cast<double>(balls_.size());
    const int index = known ? static_cast<int>(*next) : 0;
    Ball& ball = balls_[index];
    if (!known || values.end() - next < 11 + std::ssize(ball.ties)) {
      throw std::invalid_argument("it has other balls in its ground");
    }
    ball.disturbed = true;
    disturbed_.push_back(index);
    if (next[1] != 0) wake(index);
    next += 2;
    for (Vec3* v : {&ball.position, &ball.anchor, &ball.velocity}) {
      *v = {next[0], next[1], next[2]};
      next += 3;
    }
    for (const int tie : ball.ties) ties_[tie].rest = *next++;
  }
}

}  // namespace wriggle::terrain
