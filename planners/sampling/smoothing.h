#pragma once

#include "planners/sampling/search.h"

namespace wriggle::sampling {

inline constexpr int usual_shortcuts = 100;

/// Shortens a path by `tries` random shortcuts, some of which straighten just one coordinate
/// (Geraerts and Overmars, 2007). The ends stay, and each new edge is passable and confirmed. The
/// search's budget does not apply.
[[nodiscard]] Path smooth(Search& search, Path path, int tries);

}  // namespace wriggle::sampling
