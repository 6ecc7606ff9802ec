// Iterative inverse kinematics for any tree: damped least squares with prioritised tasks, after
// Baerlocher (2001), and the obstacle avoidance of Maciejewski and Klein (1985).
#pragma once

#include <wriggle/random.h>

#include <functional>
#include <optional>

#include "kinematics/joint_tree.h"

namespace wriggle::kinematics {

/// Where a frame should be, in the world.
struct Task {
  int frame = 0;
  std::optional<Vec3> position{};
  std::optional<Quat> orientation{};
  int priority = 0;  ///< A task may use only the freedom that those with lower numbers leave.
};

/// A place where a frame comes near something.
struct Nearness {
  int frame = 0;
  int other_frame = -1;  ///< -1 for scenery.
  Vec3 point{};          ///< On the frame's shape, in the world.
  Vec3 away{};           ///< The unit direction in which that point gains distance.
  double distance = 0;   ///< m; 0 where they overlap
};

struct IkSettings {
  double position_tolerance = 1e-6;  ///< m
  double angle_tolerance = 1e-6;     ///< rad
  int iterations = 100;              ///< For each attempt.

  /// If set, lists all that is nearer than `clearance` in a posture. The solver uses the freedom
  /// that the tasks leave to gain that much room, and accepts no posture with an overlap.
  std::function<std::vector<Nearness>(std::span<const double> values, double clearance)> near{};
  double clearance = 0.02;  ///< m
};

struct IkResult {
  std::vector<double> values{};  ///< Always within the limits.
  bool solved = false;           ///< Every task is met and nothing overlaps.
  std::vector<double> errors{};  ///< For each task: metres plus radians.
};

/// Descends from `start` to a nearby solution, or to the best compromise in order of priority.
IkResult solve_ik(const JointTree& tree, std::span<const Task> tasks, std::span<const double> start,
                  const IkSettings& settings = {});

/// As `solve_ik`, then from random postures until one of `attempts` succeeds.
IkResult search_ik(const JointTree& tree, std::span<const Task> tasks,
                   std::span<const double> start, Random& random, int attempts = 100,
                   const IkSettings& settings = {});

/// Uniform within the limits. A variable without limits stays within π of its value in `around`.
std::vector<double> random_posture(const JointTree& tree, std::span<const double> around,
                                   Random& random);

}  // namespace wriggle::kinematics
