// From a path to a motion in time.
#pragma once

#include "planners/sampling/search.h"

namespace wriggle::sampling {

/// What one joint can do. Both are finite and above 0.
struct Pace {
  double speed = 1;
  double acceleration = 1;
};

/// Samples between which the joints move evenly.
struct Trajectory {
  std::vector<double> times;  ///< s, rising from 0
  Path values;
};

/// The quickest motion from rest to rest along straight lines between the waypoints, sampled at
/// each of them and at least every `period` seconds. It never leaves those lines, so it slows for a
/// corner until no joint's speed jumps by more than its acceleration gives in one period.
[[nodiscard]] Trajectory time_path(const Path& path, std::span<const Pace> paces, double period);

}  // namespace wriggle::sampling
