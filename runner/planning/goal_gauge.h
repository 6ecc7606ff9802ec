// How far a model is from a goal.
#pragma once

#include <functional>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

class GoalGauge {
 public:
  struct Miss {
    double size = 0;
    double tolerance = 1;
    const char* unit = "m";

    [[nodiscard]] double share() const { return size / tolerance; }
  };

  /// Both must outlive it. Throws InvalidParameter for a joint or a link that there is not.
  GoalGauge(const Simulation& simulation, const GoalEntry& entry);

  [[nodiscard]] Pose effector() const { return effector_(); }

  /// Where the goal's point or body is now.
  [[nodiscard]] std::optional<Vec3> target() const { return target_(); }

  /// Of the part of the goal that is furthest from its tolerance.
  [[nodiscard]] Miss miss() const;

 private:
  const Goal* goal_;
  std::function<Pose()> effector_;
  std::function<std::optional<Vec3>()> target_;
  std::vector<const ChannelEntry*> joints_;
};

}  // namespace wriggle
