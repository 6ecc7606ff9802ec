// A rapidly exploring random tree whose nodes are snapshots (LaValle and Kuffner, 2001).
#pragma once

#include <optional>

#include "planners/forward/search.h"

namespace wriggle::forward {

/// `goal_bias` is the share of the tree's growth that is toward the goal. Draws the tree.
std::optional<Plan> rrt(Search& search, double goal_bias, Drawing& drawing);

}  // namespace wriggle::forward
