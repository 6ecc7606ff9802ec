// Getting somewhere at a walk, where the floor is level and there is room.
#pragma once

#include "kinematics/figure/walk.h"
#include "planners/sequencing/footsteps.h"

namespace wriggle::sequencing {

/// As `step_to`, but not in static balance. False if no walk that it tries is free.
bool walk_to(PlanningScene& scene, const GroundContact& footing, const Feet& goal,
             const WalkStyle& style, Script& script);

/// The script has a walk on one side of the frame `junction`, and a motion over planted feet on the
/// other. This plays up to `most` frames of each at once, as many as stay valid.
void overlap(const PlanningScene& scene, std::size_t junction, std::size_t most, Script& script);

}  // namespace wriggle::sequencing
