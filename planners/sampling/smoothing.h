// Shorter paths, and motions along them that look alive.
#pragma once

#include "planners/sampling/search.h"

namespace wriggle::sampling {

inline constexpr int usual_shortcuts = 100;

/// Shortens a path by `tries` random shortcuts, some of which straighten just one coordinate
/// (Geraerts and Overmars, 2007). The ends stay, and each new edge is passable and confirmed. The
/// search's budget does not apply.
[[nodiscard]] Path smooth(Search& search, Path path, int tries);

/// Rounds off corners as far as obstacles allow. The ends stay, and each new edge is passable and
/// confirmed.
[[nodiscard]] Path round_corners(Search& search, Path path);

/// A configuration for each `period` seconds of a motion along a path, with the least jerk (Flash
/// and Hogan, 1985). A long one has about `speed` at its fastest.
[[nodiscard]] Path ease(const ConfigurationSpace& space, const Path& path, double speed,
                        double period);

}  // namespace wriggle::sampling
