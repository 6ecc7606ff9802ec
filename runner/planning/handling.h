#pragma once

#include "runner/host.h"
#include "runner/planning/itinerary.h"

namespace wriggle {

/// The plan for a goal `pick` or `place`. The model offers manoeuvres at the object, the scene's
/// planner finds the way to each, and the first that works in the engine is taken. A grasp has to
/// work for a `place` that follows it, too.
Plan plan_handling(const Itinerary& itinerary, const GoalEntry& goal, Progress& progress);

}  // namespace wriggle
