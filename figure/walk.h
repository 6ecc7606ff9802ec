#pragma once

#include "figure/legs.h"

namespace wriggle::figure {

/// A walk straight ahead, from standing at `start` to standing `distance` further on. Each foot
/// lands on its heel, stays put, and leaves from its toes.
Clip generated_walk(const Figure& figure, const Foot& start, double distance, double speed);

/// Rises from 0 to 1 with the least jerk, and is level outside.
inline double eased(double t) {
  return t <= 0 ? 0 : t >= 1 ? 1 : t * t * t * (10 + t * (6 * t - 15));
}

}  // namespace wriggle::figure
