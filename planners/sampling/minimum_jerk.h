// What makes a path look like a living thing's motion.
#pragma once

#include "planners/sampling/search.h"

namespace wriggle::sampling {

/// Rounds off corners as far as obstacles allow. The ends stay, and each new edge is passable and
/// confirmed.
[[nodiscard]] Path round_corners(Search& search, Path path);

/// A configuration for each `period` seconds of a motion along a path, with the least jerk (Flash
/// and Hogan, 1985). A long one has about `speed` at its fastest.
[[nodiscard]] Path ease(const ConfigurationSpace& space, const Path& path, double speed,
                        double period);

}  // namespace wriggle::sampling
