// A robot's hand as two opposing jaws, and the grasps that a shape offers them.
#pragma once

#include <wriggle/handling.h>

#include "models/robot/planning_scene.h"

namespace wriggle::robot {

/// Its fingers move together, from a closure of 0, where they are open, to 1. In its tool frame
/// they point along x and close along y.
class Gripper {
 public:
  /// The fingers are whatever moves on the rigid body of `link`. The planning scene must outlive
  /// it. Throws InvalidParameter unless there are two or more.
  Gripper(const PlanningScene& scene, int link);

  int hand;  ///< A frame.
  std::vector<int> variables;

  /// Of `variables`.
  [[nodiscard]] std::vector<double> values_at(double closure) const;

  /// m between the fingertips.
  [[nodiscard]] double gap(double closure) const;
  [[nodiscard]] double closure_for(double width) const;

  /// With its origin midway between the very ends of the fingers.
  [[nodiscard]] Pose hand_from_tool(double closure) const;

 private:
  [[nodiscard]] std::vector<Pose> frames_at(std::span<const double> values) const;
  [[nodiscard]] std::vector<Vec3> tips_at(std::span<const double> values) const;
  [[nodiscard]] Range jaws(std::span<const Pose> frames) const;

  const PlanningScene* scene_;
  std::vector<int> tips_;       ///< The last link of each finger.
  std::vector<bool> upper_;     ///< Whether each is on the side of +y.
  std::vector<Range> strokes_;  ///< Of each variable, from open to closed.
  Quat hand_from_axes_;
};

struct Grasp {
  Pose object_from_tool;  ///< With its origin at the middle of what is held.
  double width;           ///< m
  double depth;           ///< m from that middle back to the object's near side.
};

/// Antipodal grasps across each of an object's parts, from all sides, that are at most `widest`.
/// With `given` grasps it returns just those. Either way, each comes with the hand both ways up.
std::vector<Grasp> grasps_of(const collision::Object& object,
                             std::span<const Handling::Grasp> given, double widest);

}  // namespace wriggle::robot
