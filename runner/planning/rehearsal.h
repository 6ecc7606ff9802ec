// Following plans in Bullet, to see whether they arrive.
#pragma once

#include "runner/planning/itinerary.h"

namespace wriggle {

struct Rehearsal {
  std::vector<Arrival> arrivals;  ///< One for each leg.
  Value metrics;                  ///< At the end; null if the simulation diverged.
};

[[nodiscard]] Rehearsal rehearse(const Itinerary& itinerary, int refine = 1);

}  // namespace wriggle
