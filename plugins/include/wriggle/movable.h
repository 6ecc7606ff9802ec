// The capability that sampling planners ask a model for.
#pragma once

#include <wriggle/configuration_space.h>
#include <wriggle/goal.h>
#include <wriggle/shape.h>

#include <functional>
#include <memory>

namespace wriggle {

struct MotionProblem {
  using Path = std::vector<std::vector<double>>;

  struct Joint {
    std::string name{};
    std::string actuator{};       ///< The channel that takes its value.
    double max_speed = 1;         ///< Finite.
    double max_acceleration = 1;  ///< Finite.
  };

  std::unique_ptr<ConfigurationSpace> space{};
  std::vector<double> start{};
  Path goals{};          ///< Valid configurations that meet the goal, the best first.
  std::string reason{};  ///< Why there are no goals, if there are none.

  std::vector<Joint> joints{};
  /// Turns a path from `start` into waypoints of `joints`, between which they move straight.
  std::function<Path(const Path&)> waypoints{};
  /// Optionally, draws the body faintly at some values of `joints`.
  std::function<void(std::span<const double>, Drawing&)> outline{};
};

class Movable {
 public:
  virtual ~Movable() = default;

  /// The problem of reaching `goal` from how the scene stands now, keeping `clearance` metres from
  /// everything where the ends allow it. For a start or a goal that is not valid, it throws
  /// InvalidParameter with a path from the `plan` block, such as "goal.joints.elbow".
  [[nodiscard]] virtual MotionProblem motion_problem(const Goal& goal, double clearance,
                                                     Random random) const = 0;
};

}  // namespace wriggle
