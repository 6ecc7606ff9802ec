// Whole-body inverse kinematics. The arms are solved exactly; the trunk, the clavicles and the
// elbows' swivel are searched for the least effort.
#pragma once

#include <wriggle/random.h>

#include <functional>

#include "kinematics/figure/control_layer.h"
#include "kinematics/figure/validity_checker.h"

namespace wriggle::figure {

/// For a hand's tool.
struct HandGoal {
  Vec3 point{};
  std::optional<Quat> orientation{};
};
using HandGoals = std::array<std::optional<HandGoal>, 2>;

class Reacher {
 public:
  /// What the hands' goals leave open: the trunk's four coordinates; and for each arm its
  /// clavicle's two, its swivel, and three turns of a hand whose orientation is free.
  using Manner = std::array<double, 16>;

  struct Reach {
    Manner manner{};
    Configuration configuration{};
    double effort = 0;
    double shortfall = 0;  ///< 0 if the hands are on their goals and the arms within their limits.
  };

  /// An arm without a goal hangs, unless it holds something. The layer must outlive this.
  Reacher(const ControlLayer& layer, const PlanningScene& scene);

  [[nodiscard]] Reach attempt(const Manner& manner, const HandGoals& goals) const;

  /// The easiest valid reach that `starts` descents find, and that `accept` agrees to.
  [[nodiscard]] std::optional<Reach> search(
      const HandGoals& goals, ValidityChecker& validity, Random& random, int starts = 4,
      const std::function<bool(const Reach&)>& accept = {}) const;

 private:
  void solve_arm(Side side, const HandGoal& goal, std::span<double> posture, Reach& reach) const;

  const ControlLayer* layer_;
  std::array<bool, 2> busy_;
  std::array<unsigned, 2> branches_{};
};

}  // namespace wriggle::figure
