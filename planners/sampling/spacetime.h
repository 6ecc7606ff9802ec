// A bidirectional RRT that is monotone in time (Shapiro, Kallmann and Faloutsos, 2007).
#pragma once

#include "planners/sampling/search.h"

namespace wriggle::sampling {

/// The space's last coordinate is time, and every edge that it is asked about runs forward in it.
/// The others change by at most `speed`, in the space's distance. Empty once the budget is spent.
[[nodiscard]] Path spacetime_rrt(Search& search, const Configuration& start,
                                 const Configuration& goal, double speed);

/// Whether an edge runs forward in time and within a speed.
[[nodiscard]] bool in_time(const ConfigurationSpace& space, View from, View to, double speed);

}  // namespace wriggle::sampling
