// Trees of joints for tests.
#pragma once

#include <wriggle/random.h>

#include "kinematics/joint_tree.h"

namespace wriggle::kinematics {

inline Vec3 random_vector(Random& random) {
  return {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
}

inline Pose random_pose(Random& random, double spread) {
  return {spread * random_vector(random), from_rotation_vector(3 * random_vector(random))};
}

/// Hangs a frame from the last one, and returns it.
inline Frame& append(JointTree& tree, Frame::Joint joint, const Pose& parent_from_joint,
                     const Vec3& axis = {0, 0, 1}, Range limits = {-3, 3}) {
  Frame& frame = tree.frames.emplace_back(
      Frame{"", static_cast<int>(tree.frames.size()) - 1, parent_from_joint, joint, axis});
  if (joint != Frame::Joint::fixed) frame.variable = static_cast<int>(tree.variables.size());
  tree.variables.resize(tree.variables.size() + frame.variable_count(), {"", limits});
  return frame;
}

/// Every kind of joint, at odd angles, with a branch that mimics the first hinge.
inline JointTree odd_tree(Random& random) {
  using enum Frame::Joint;
  JointTree tree;
  for (const Frame::Joint joint : {fixed, hinge, slider, fixed, ball, hinge}) {
    append(tree, joint, random_pose(random, 0.3), normalized(random_vector(random)),
           joint == slider ? Range{-0.3, 0.3} : Range{-3, 3});
  }
  tree.frames.push_back({"", 2, random_pose(random, 0.3), hinge, {0, 0, -1}, 0, -1.5, 0.2});
  return tree;
}

}  // namespace wriggle::kinematics
