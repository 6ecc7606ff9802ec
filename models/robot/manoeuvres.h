// The moves of an arm at an object: in, close and lift; or lower, open and out.
#pragma once

#include <wriggle/handling.h>

#include "models/robot/planning_scene.h"

namespace wriggle::robot {

/// What drives one variable of the tree.
struct Servo {
  bool by_position;
  double top_speed;
  double target;  ///< Now.
};

/// As `Grasping::offer`.
std::string offer_manoeuvres(const PlanningScene& scene, std::span<const Servo> servos,
                             const Goal& goal, const Grasping::Load& load, Random random,
                             const Grasping::Accept& accept);

}  // namespace wriggle::robot
