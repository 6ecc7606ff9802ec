// The postures that put a link at its goal.
#pragma once

#include <wriggle/movable.h>

#include "kinematics/collision/checker.h"
#include "kinematics/jacobian_ik.h"

namespace wriggle::robot {

/// Several different postures that meet `task`, the nearest to `start` first. They are analytical
/// where the tree is a limb and the task a whole pose. With a `checker` they are free, and keep
/// `clearance` where they can.
MotionProblem::Path goal_postures(const kinematics::JointTree& tree, const kinematics::Task& task,
                                  double tolerance, std::span<const double> start,
                                  collision::Checker* checker, double clearance, Random random);

}  // namespace wriggle::robot
