// Where a plan has to take a model.
#pragma once

#include <wriggle/parameters.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace wriggle {

/// Values for some joints, or else a place for a link. It is reached, at rest, once the model has
/// kept within the tolerances for `hold` seconds.
struct Goal {
  std::vector<std::pair<std::string, double>> joints{};
  std::string link{};  ///< Empty for the model's own choice.
  std::optional<Vec3> point{};
  std::optional<Quat> orientation{};
  double tolerance = 0.01;        ///< m
  double angle_tolerance = 0.02;  ///< rad
  double hold = 0.5;              ///< s
  /// A body to go to, which may move. `point` is then where it is as the model sets out.
  std::string body{};
  /// A body to take up with the hand `link`, or to set down with its centre at `point`. The host
  /// breaks these down, and asks a planner only for the joint goals on the way.
  std::string pick{};
  std::string place{};
};

/// A capability of a model that knows best which part of it a goal means. Without it, that is the
/// body `link`; or else the channels `tip_x`, `tip_y` and `tip_z`; or else the centre of mass.
class Aimed {
 public:
  virtual ~Aimed() = default;

  /// Where that part is now. Throws InvalidParameter, with a path from the `plan` block, for a goal
  /// that means nothing to the model.
  [[nodiscard]] virtual Pose effector(const Goal& goal) const = 0;
};

}  // namespace wriggle
