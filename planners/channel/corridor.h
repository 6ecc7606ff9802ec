// The geometric half of the paper's plan: a safe channel, and subgoals along it.
#pragma once

#include "planners/channel/turning.h"

namespace wriggle::channel {

struct Corridor {
  std::vector<Vec3> subgoals;  ///< From the start to the goal, both included. Empty for no way.
  std::vector<Vec3> walls;     ///< The centres of the balls that bound it.
  double wall_radius = 0;
  double width = 0;  ///< m from the line of subgoals to either side, where the ground allows.
  double length = 0;

  /// How far along the subgoals a place is, at or after the leg `leg`, which is moved on to it.
  struct Progress {
    double along;
    double aside;
  };
  Progress progress(const Vec3& place, std::size_t& leg) const;
  [[nodiscard]] Vec3 place_at(double along) const;
};

/// The cheapest way by A*, pulled straight wherever that costs no more. It ends at `goal`, or else
/// at the best open place within `tolerance` of it.
Corridor find_corridor(const GroundMap& map, const Vec3& start, const Vec3& goal, double tolerance,
                       const Steering& steering = {});

inline double flat_distance(const Vec3& a, const Vec3& b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

}  // namespace wriggle::channel
