// A tree of frames whose poses follow from a list of joint values.
#pragma once

#include <wriggle/parameters.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle::kinematics {

/// One value that the tree depends on: radians where it turns, metres where it slides.
struct Variable {
  std::string name{};
  Range limits{};
  bool wraps = false;  ///< A full turn brings the tree back to where it was.
};

struct Frame {
  /// A ball takes three variables in a row, which form a rotation vector.
  enum class Joint { fixed, hinge, slider, ball };

  std::string name{};
  int parent = -1;  ///< An earlier frame, or -1 for the world.
  Pose parent_from_joint{};
  Joint joint = Joint::fixed;
  Vec3 axis{0, 0, 1};  ///< A unit vector in this frame.
  int variable = -1;
  /// A hinge or slider stands at `gain · variable + offset`, so several may share a variable.
  double gain = 1;
  double offset = 0;

  [[nodiscard]] int variable_count() const {
    return joint == Joint::fixed ? 0 : joint == Joint::ball ? 3 : 1;
  }
  [[nodiscard]] Pose parent_from_frame(std::span<const double> values) const;
};

/// How a point fixed in a frame moves for each unit of one variable, in the world's axes.
struct Twist {
  Vec3 linear{};
  Vec3 angular{};
};

struct JointTree {
  std::vector<Frame> frames{};
  std::vector<Variable> variables{};

  /// An index, or -1.
  [[nodiscard]] int find_variable(std::string_view name) const;

  /// Whether `frame` is `ancestor` or hangs from it.
  [[nodiscard]] bool descends(int frame, int ancestor) const;

  /// world_from_frame, for each frame.
  [[nodiscard]] std::vector<Pose> poses(std::span<const double> values) const;

  /// The Jacobian of the world point `point` of `frame`: a column for each variable.
  [[nodiscard]] std::vector<Twist> jacobian(std::span<const double> values,
                                            std::span<const Pose> poses, int frame,
                                            const Vec3& point) const;

  /// The same frames with only the variables `kept`, in that order. The others stay at `values`. A
  /// ball's three variables are kept together or not at all.
  [[nodiscard]] JointTree restricted(std::span<const int> kept,
                                     std::span<const double> values) const;
};

/// The inverse of `rotation_vector`.
Quat from_rotation_vector(const Vec3& vector);

/// The rotation that takes x along `x`, and z as near to `z` as that allows.
Quat facing(const Vec3& x, const Vec3& z);

/// The angle that differs from `angle` by whole turns and lies nearest to `near`.
inline double nearest_turn(double angle, double near) {
  return angle + 2 * pi * std::round((near - angle) / (2 * pi));
}

}  // namespace wriggle::kinematics
