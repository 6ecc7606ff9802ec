// Analytical inverse kinematics for arms and legs of seven degrees of freedom, by the swivel angle
// (Tolani, Goswami and Badler, 2000), which can be found automatically (Kallmann, 2008).
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "kinematics/joint_tree.h"

namespace wriggle::kinematics {

/// A shoulder, an elbow hinge and a wrist; or a hip, a knee and an ankle. Shoulder and wrist are
/// each a ball joint, or three hinges whose axes meet in a point, in any order and at any angles.
class Limb {
 public:
  using Angles = std::array<double, 7>;

  /// Which of the limb's solutions for one pose is meant.
  struct Posture {
    /// The elbow's angle about the line from shoulder to wrist; 0 where it points along the pole.
    double swivel = 0;
    /// One bit each for the two ways to bend the elbow, the shoulder and the wrist.
    unsigned branch = 0;
  };
  static constexpr unsigned branches = 8;

  /// The limb made of the last seven variables above the frame `tip`, if they form one. Poses and
  /// the `pole` are given in the frame `base()`. Swivel is undefined where the wrist lies along the
  /// pole from the shoulder, so choose a direction in which the limb seldom points.
  static std::optional<Limb> find(const JointTree& tree, int tip, const Vec3& pole = {0, 0, -1});

  /// The frame that the shoulder hangs from; -1 for the world.
  [[nodiscard]] int base() const { return base_; }

  /// The tree's variables that `Angles` stand for.
  [[nodiscard]] const std::array<int, 7>& variables() const { return variables_; }

  /// The exact angles, or none if the pose is out of reach. Of angles a full turn apart it gives
  /// those nearest the middle of the limits, but they may lie outside.
  [[nodiscard]] std::optional<Angles> solve(const Pose& base_from_tip,
                                            const Posture& posture) const;

  /// Turns the elbow both ways from the swivel of `preferred`, a degree at a time, to the first
  /// solution that is within the limits and that `accept`, such as a collision check, agrees to.
  [[nodiscard]] std::optional<Angles> search(
      const Pose& base_from_tip, const Posture& preferred,
      const std::function<bool(const Angles&)>& accept = {}) const;

  /// The posture for which `solve` gives these angles back.
  [[nodiscard]] Posture posture_of(const Angles& angles) const;

  [[nodiscard]] Pose base_from_tip(const Angles& angles) const;
  [[nodiscard]] bool within_limits(const Angles& angles) const;

 private:
  /// A shoulder or wrist, in the base's frame with all angles at 0.
  struct Sphere {
    Vec3 centre{};
    std::array<Vec3, 3> axes{};
    bool ball = false;  ///< The angles are a rotation vector along the axes, not three turns.

    [[nodiscard]] Quat turn(const double* angles) const;
    bool split(const Quat& turn, bool other_way, double* angles) const;
  };

  [[nodiscard]] Vec3 bent_wrist(double elbow) const;
  [[nodiscard]] Vec3 elbow_direction(const Vec3& reach, double elbow) const;
  [[nodiscard]] Vec3 zero_swivel(const Vec3& direction) const;

  int base_ = -1;
  std::array<int, 7> variables_{};
  std::array<Range, 7> limits_{};
  Sphere shoulder_;
  Sphere wrist_;
  Vec3 elbow_point_;
  Vec3 elbow_axis_;
  double straight_ = 0;  ///< The elbow's angle at the longest reach.
  Pose base_from_resting_tip_;
  Vec3 pole_;
};

}  // namespace wriggle::kinematics
