// The space of an object that several hands carry together (Yamane, Kuffner and Hodgins, 2004).
#pragma once

#include <wriggle/configuration_space.h>

#include "kinematics/collision/checker.h"
#include "kinematics/limb.h"

namespace wriggle::robot {

/// A configuration is the object's position, its yaw, pitch and roll from how it starts, and each
/// elbow's swivel. Analytical inverse kinematics gives the joints, so the hands never leave the
/// object. Each limb keeps the branch that it starts on.
class CarrySpace final : public ConfigurationSpace {
 public:
  struct Hand {
    kinematics::Limb limb;
    Pose base_from_world;
    Pose object_from_tip;
    kinematics::Limb::Posture start;
  };

  /// The joints are those of each hand's limb in turn, as the checker's variables must be. The
  /// coordinates' ranges reach somewhat beyond both poses of the object.
  CarrySpace(std::vector<Hand> hands, collision::Checker checker, const Pose& start,
             const Pose& goal);

  [[nodiscard]] collision::Checker& checker() { return checker_; }

  /// The configuration with the object at `pose` and the elbows as they start.
  [[nodiscard]] std::vector<double> configuration_at(const Pose& pose) const;

  /// Empty if a hand cannot reach within the limits.
  [[nodiscard]] std::vector<double> joints(View configuration) const;

  /// Appends waypoints of the joints, so close that moving straight between them keeps the hands
  /// within 0.1 mm of their grips. `waypoints` must end with the joints at `from`. Returns false
  /// where a hand cannot follow.
  bool follow(View from, View to, std::vector<std::vector<double>>& waypoints) const;

  [[nodiscard]] std::span<const Coordinate> coordinates() const override { return coordinates_; }
  void check(View batch, std::span<bool> valid) override;
  [[nodiscard]] bool valid_in_steps(View from, View to, std::size_t steps) override;
  [[nodiscard]] bool valid_throughout(View from, View to) override;
  [[nodiscard]] std::size_t checks() const override { return checker_.checks() + solved_; }
  [[nodiscard]] std::vector<Vec3> markers(View configuration) const override;

 private:
  [[nodiscard]] Pose pose_of(View configuration) const;
  [[nodiscard]] bool keeps_grips(View joints, const Pose& object) const;

  std::vector<Hand> hands_;
  collision::Checker checker_;
  Quat start_orientation_;
  std::vector<Coordinate> coordinates_;
  std::size_t solved_ = 0;  ///< Configurations whose joints were sought.
};

}  // namespace wriggle::robot
