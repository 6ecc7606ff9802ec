// Following plans in a single run, to see whether they arrive.
#pragma once

#include "runner/host.h"
#include "runner/planning/itinerary.h"

namespace wriggle {

struct Validation {
  std::vector<Arrival> arrivals;  ///< One for each leg.
  Value metrics;                  ///< At the end; null if the simulation diverged.
  /// For each leg, or empty: where its model first presses on scenery that it did not start on.
  std::vector<std::string> touches{};
  EngineKind engine = EngineKind::native;
  bool has_other_engine = true;
};

[[nodiscard]] Validation validate(const Itinerary& itinerary, int refine = 1,
                                  EngineKind engine = EngineKind::either);

/// The plan for a goal that is a body, by any planner. It is asked for the place where the body
/// will be at some time, and the model waits there. That time is put off until the model can be
/// there first.
Plan plan_meeting(const Itinerary& itinerary, const GoalEntry& goal, Progress& progress);

}  // namespace wriggle
