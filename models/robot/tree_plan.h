#pragma once

#include <wriggle/world.h>

#include "models/robot/robot_file.h"

namespace wriggle::robot {

/// The robot's links for the world, starting at `posture`. A link without <inertial> gets a mass
/// from its shapes, and one that moves without any mass gets a trace of it.
std::vector<LinkPlan> link_plans(const RobotFile& file, std::span<const double> posture,
                                 const Surface& surface);

}  // namespace wriggle::robot
