// From a goal to a planning problem: which joints move, in what space, and to which configurations.
#pragma once

#include <wriggle/movable.h>

#include "kinematics/collision/checker.h"
#include "kinematics/jacobian_ik.h"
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

/// Several different postures that meet `task`, the nearest to `start` first. They are analytical
/// where the tree is a limb and the task a whole pose. With a `checker` they are free, and keep
/// `clearance` where they can.
MotionProblem::Path goal_postures(const kinematics::JointTree& tree, const kinematics::Task& task,
                                  double tolerance, std::span<const double> start,
                                  collision::Checker* checker, double clearance, Random random);

/// For `MotionProblem::outline`: a stick between the hinges of each limb, and the edges of each box
/// that moves.
std::function<void(std::span<const double>, Drawing&)> outline_of(
    kinematics::JointTree tree, std::vector<collision::Object> objects);

}  // namespace wriggle::robot
