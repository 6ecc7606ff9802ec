#pragma once

#include <wriggle/world.h>

#include "models/robot/robot_file.h"

namespace wriggle::robot {

/// The robot's links for the world, starting at `posture`. If the file gives no mass at all,
/// links get one from their shapes. One that moves without any mass gets a trace of it.
std::vector<LinkPlan> link_plans(const RobotFile& file, std::span<const double> posture,
                                 const Surface& surface);

}  // namespace wriggle::robot
