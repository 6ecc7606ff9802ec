// A robot among the other bodies of a scene, frozen as they stand.
#pragma once

#include <wriggle/scene_view.h>

#include "models/robot/robot_file.h"

namespace wriggle::robot {

struct PlanningScene {
  struct Hold {
    int frame;
    int object;            ///< Among `objects`.
    bool pinched = false;  ///< By the fingers of that frame, which then must not move.
  };

  const RobotFile* file = nullptr;
  kinematics::JointTree tree{};  ///< With its root placed in the world.
  std::vector<double> posture{};
  /// The robot's links in order, then the other bodies. One that is held lies in its first holder.
  std::vector<collision::Object> objects{};
  std::vector<Hold> holds{};
  std::vector<const Body*> bodies{};  ///< Of each object but the links, for which it is null.

  /// Appends another model's body. Of terrain, it takes the part that the robot could reach.
  void add(const Body& body, std::string name);

  /// Fixes an object to a frame.
  void take(const Hold& hold, const Pose& frame_from_object);

  /// Takes each loose body that is between two fingers.
  void take_pinched();

  /// For `moving`, which is `tree` with fewer variables.
  [[nodiscard]] collision::Checker checker(const kinematics::JointTree& moving) const;

  /// "'a' touches 'b'" for the first pair that does, or else nothing.
  [[nodiscard]] static std::string contact(collision::Checker& checker,
                                           std::span<const double> state);
};

/// The first frame of the rigid body that `frame` is a part of.
int rigid_root(const kinematics::JointTree& tree, int frame);

/// Whether `link` belongs to the hand that `frame` is a part of: the rigid body of that frame and
/// whatever hangs from it, such as fingers.
bool in_same_hand(const kinematics::JointTree& tree, int link, int frame);

}  // namespace wriggle::robot
