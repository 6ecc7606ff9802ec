// Chooses where to stand.
#pragma once

#include "kinematics/figure/reacher.h"
#include "planners/sequencing/footsteps.h"

namespace wriggle::sequencing {

/// A reach that has to be possible, with things where they will be by then.
struct Demand {
  PlanningScene scene;
  HandGoals goals;
  std::vector<std::size_t> handled{};
};

struct Stance {
  std::optional<Feet> feet;  ///< None for where it stands.
  double effort = 0;         ///< Of the hardest reach, and of getting there.
};

/// Where it stands, if all the demands can be met there.
std::optional<Stance> placement_here(const std::vector<Demand>& demands, Random& random);

/// Those of `count` stances round the goals from which they can.
std::vector<Stance> placements_nearby(const std::vector<Demand>& demands,
                                      const GroundContact& footing, int count, Random& random);

}  // namespace wriggle::sequencing
