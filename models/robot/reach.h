// From a goal to a planning problem: which joints move, in what space, and to which configurations.
#pragma once

#include <wriggle/movable.h>

#include "models/robot/planning_scene.h"

namespace wriggle::robot {

/// As `Movable::motion_problem`, but of the problem's joints it gives only the names.
MotionProblem pose_problem(const PlanningScene& scene, const Goal& goal, double clearance,
                           Random random);

/// The frame at the end of the longest chain of joints, grippers apart: the last one that is fixed
/// to that chain's last link.
int usual_tip(const kinematics::JointTree& tree);

/// A variable's index. Throws InvalidParameter at the key `PREFIX.NAME` if there is none of that
/// name or if `value` lies beyond its limits.
int checked_variable(const RobotFile& file, const std::string& prefix, const std::string& name,
                     double value);

/// A link's index. Throws InvalidParameter at `key` if there is none of that name.
int checked_link(const RobotFile& file, const std::string& key, const std::string& name);

}  // namespace wriggle::robot
