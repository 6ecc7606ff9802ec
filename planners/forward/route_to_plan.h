// From a route that a search has found to a plan that a single run confirms.
#pragma once

#include <optional>

#include "planners/forward/search.h"

namespace wriggle::forward {

/// Goes straight to the commands of several of `waypoints` at once, the last among them, and keeps
/// the farthest move after which the body looks as it did there. Returns its index too.
struct Leap {
  const Moment* moment;
  std::size_t index;
};
std::optional<Leap> leap(Search& search, const Moment& from,
                         std::span<const Moment* const> waypoints);

/// A slow move, for going far.
Move long_move(const Search& search, const Command& command);

/// Cuts the wandering out of the route to `end`, aims its last move so that the body comes to rest
/// on the goal, and follows it in a single run. What misses there is repaired there. `foreseen` is
/// the tip's path as the planner expected it, if that is not just what it simulated.
std::optional<Plan> plan_from(Search& search, const Moment& end,
                              const std::vector<Vec3>& foreseen = {});

/// The route to a moment as it is, for showing a search that failed.
Plan attempt_at(const Search& search, const Moment& end);

}  // namespace wriggle::forward
