#pragma once

#include <span>

#include "planners/best_first.h"
#include "planners/channel/ground_map.h"

namespace wriggle::channel {

struct Steering {
  double heading = 0;  ///< rad, at the start.
  double radius = 0;   ///< m, of the tightest turn; 0 for a vehicle that turns on the spot.
};

/// A way forward to the cell `goal` with no tighter turn, or none. `to_go` is each cell's cost from
/// there for a vehicle that turns on the spot.
std::vector<Vec3> turning_way(const GroundMap& map, const Vec3& start, const Steering& steering,
                              int goal, const BestFirst& to_go);

}  // namespace wriggle::channel
