#pragma once

#include "kinematics/collision/checker.h"

namespace wriggle::robot {

/// For `MotionProblem::outline`: a stick between the hinges of each limb, and the edges of each box
/// that moves.
std::function<void(std::span<const double>, Drawing&)> outline_of(
    kinematics::JointTree tree, std::vector<collision::Object> objects);

}  // namespace wriggle::robot
