// What a URDF and an SRDF file say, in the forms that simulation and planning need.
#pragma once

#include <algorithm>
#include <set>

#include "formats/urdf.h"
#include "kinematics/collision/checker.h"
#include "kinematics/joint_tree.h"

namespace wriggle::robot {

/// A frame for each link, with the root at the origin. A mimic joint has no variable of its own. A
/// spherical joint `J` has the variables `J_x`, `J_y` and `J_z`.
kinematics::JointTree joint_tree(const urdf::Robot& description);

/// Each variable at 0, or at its limit nearest to 0.
std::vector<double> rest_posture(const kinematics::JointTree& tree);

struct RobotFile {
  /// `srdf` may be empty. Throws FormatError.
  RobotFile(const std::filesystem::path& urdf, const std::filesystem::path& srdf);

  /// Whether two links, given by index, are allowed to touch.
  [[nodiscard]] bool may_touch(int a, int b) const { return allowed.contains(std::minmax(a, b)); }

  urdf::Robot description;
  kinematics::JointTree tree;
  std::vector<collision::Object> links;

  /// Neighbours across a joint, and the pairs that the SRDF file lists or, without one, that touch
  /// in the rest posture. The lower index comes first.
  std::set<std::pair<int, int>> allowed;
};

}  // namespace wriggle::robot
