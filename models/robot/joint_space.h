#pragma once

#include <wriggle/configuration_space.h>
#include <wriggle/spaces.h>

#include "kinematics/collision/checker.h"

namespace wriggle::robot {

/// Distance in a robot's spaces is in radians. A slide counts as the turn that would move a point
/// 25 cm from its axis as far.
inline constexpr double radians_per_metre = 4;

/// The space of a tree's variables, in which a configuration is valid where nothing touches.
class JointSpace final : public ConfigurationSpace, public Coverable {
 public:
  /// Each variable wraps or has limits. The origins of the frames `tips` are the markers.
  JointSpace(kinematics::JointTree tree, collision::Checker checker, std::vector<int> tips = {});

  [[nodiscard]] collision::Checker& checker() { return checker_; }

  [[nodiscard]] std::span<const Coordinate> coordinates() const override { return coordinates_; }
  void check(View batch, std::span<bool> valid) override { checker_.check(batch, valid); }
  [[nodiscard]] bool valid_in_steps(View from, View to, std::size_t steps) override;
  [[nodiscard]] bool valid_throughout(View from, View to) override;
  [[nodiscard]] std::size_t checks() const override { return checker_.checks(); }
  [[nodiscard]] std::vector<Vec3> markers(View configuration) const override;
  void cover(View configuration, std::vector<Ball>& balls) const override;
  [[nodiscard]] bool occupied(const Ball& ball) const override;
  [[nodiscard]] std::vector<Ball> obstacles() const override;

 private:
  [[nodiscard]] View unwrapped(View from, View to);

  kinematics::JointTree tree_;
  collision::Checker checker_;
  std::vector<int> tips_;
  std::vector<Coordinate> coordinates_;
  std::vector<double> end_;
};

}  // namespace wriggle::robot
