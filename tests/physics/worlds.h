// For tests that build worlds by hand.
#pragma once

#include <gmock/gmock.h>
#include <wriggle/mechanism.h>

#include "physics/world_lanes.h"

namespace wriggle {

inline constexpr double gravity = 9.81;

inline Shape ball(double radius) { return {.kind = Shape::Kind::sphere, .radius = radius}; }
inline Shape block(const Vec3& size) { return {.kind = Shape::Kind::box, .size = size}; }

/// A point mass, with just enough inertia to turn.
inline LinkPlan bob(const Vec3& at, double mass, int parent = -1, const JointPlan& joint = {}) {
  return {.name = "bob",
          .tree_from_link = {at},
          .mass = mass,
          .inertia = Inertia{{}, 1e-6 * mass * Vec3{1, 1, 1}},
          .parent = parent,
          .joint = joint};
}

inline Link* add_solid(World& world, const Shape& shape, const Pose& pose, double mass,
                       const Surface& surface = {}, const Vec3& velocity = {}) {
  return world.add(TreePlan{
      .root = mass > 0 ? TreePlan::Root::free : TreePlan::Root::fixed,
      .placement = {pose, velocity},
      .links = {{.name = "body", .parts = {{shape}}, .mass = mass, .surface = surface}}})[0];
}

inline std::vector<Link*> add_fixed_tree(World& world, std::vector<LinkPlan> links) {
  links.insert(links.begin(), LinkPlan{.name = "base"});
  return world.add(TreePlan{.root = TreePlan::Root::fixed, .links = links});
}

/// Where a test steps its world.
enum class Stepper { single, lanes, bullet };

inline void run(Engine& world, int steps, Stepper stepper = Stepper::single) {
  if (stepper == Stepper::lanes) {
    const std::unique_ptr<WorldLanes> lanes = make_world_lanes(world);
    lanes->load(3, world);
    lanes->advance(steps);
    EXPECT_FALSE(lanes->diverged(3));
    return lanes->show(3, world);
  }
  for (int i = 0; i < steps; ++i) {
    world.collide();
    world.advance();
  }
}

}  // namespace wriggle
