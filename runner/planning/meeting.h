#pragma once

#include "runner/host.h"
#include "runner/planning/itinerary.h"

namespace wriggle {

/// The plan for a goal that is a body, by any planner. It is asked for the place where the body
/// will be at some time, and the model waits there. That time is put off until the model can be
/// there first.
Plan plan_meeting(const Itinerary& itinerary, const GoalEntry& goal, Progress& progress);

}  // namespace wriggle
