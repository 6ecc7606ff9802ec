// A robot among the other bodies of a scene, frozen as they stand.
#pragma once

#include "models/robot/robot_file.h"

namespace wriggle::robot {

struct Situation {
  struct Hold {
    int frame;
    int object;  ///< Among `objects`.
  };

  const RobotFile* file = nullptr;
  kinematics::JointTree tree{};  ///< With its root placed in the world.
  std::vector<double> posture{};
  /// The robot's links in order, then the other bodies. One that is held lies in its first holder.
  std::vector<collision::Object> objects{};
  std::vector<Hold> holds{};

  /// For `moving`, which is `tree` with fewer variables.
  [[nodiscard]] collision::Checker checker(const kinematics::JointTree& moving) const;

  /// "'a' touches 'b'" for the first pair that does, or else nothing.
  [[nodiscard]] static std::string contact(collision::Checker& checker,
                                           std::span<const double> state);
};

/// Whether `link` belongs to the hand that `frame` is a part of: the rigid body of that frame and
/// whatever hangs from it, such as fingers.
bool in_same_hand(const kinematics::JointTree& tree, int link, int frame);

}  // namespace wriggle::robot
