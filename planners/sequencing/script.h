// What the humanoid's planners share.
#pragma once

#include <wriggle/planner.h>

#include "kinematics/figure/planning_scene.h"

namespace wriggle::sequencing {

using namespace figure;

/// A motion that is put together frame by frame.
struct Script {
  static constexpr double period = 1.0 / 60;  ///< s

  Parameters::Rows frames{};  ///< A posture, and then whether each hand holds.
  std::array<bool, 2> holding{};
  Drawing drawing{};
  std::size_t checks = 0;
  int careful_walks = 0;  ///< Those in static balance.

  void add(const Posture& posture);
  [[nodiscard]] Plan plan(const Figure& figure) const;
};

/// The planning scene of the model that is planned for. Throws InvalidParameter unless that is a
/// humanoid.
PlanningScene planning_scene_of(const ForwardModel& model);

/// Throws InvalidParameter unless the figure stands in a valid posture.
void check_start(const PlanningScene& scene);

/// The number of a thing, by `MODEL` or `MODEL.BODY`. Throws InvalidParameter at `key`.
std::size_t find_thing(const PlanningScene& scene, const SceneView& world, const std::string& name,
                       const std::string& key);

void add_task(Registry& registry);
void add_spacetime_rrt(Registry& registry);
void add_reach_blend(Registry& registry);

}  // namespace wriggle::sequencing
