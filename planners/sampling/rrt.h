// Planners that grow trees for one query. Each returns an empty path once the budget is spent.
#pragma once

#include "planners/sampling/tree.h"

namespace wriggle::sampling {

inline constexpr double usual_goal_bias = 0.5;

/// The longest edge of a tree where none is given.
[[nodiscard]] double usual_range(const Search& search);

/// One tree from the start, which draws the share `goal_bias` of its samples near a goal (LaValle,
/// 1998).
[[nodiscard]] Path rrt(Search& search, const Query& query, double range, double goal_bias);

/// A tree from each end. Whenever one grows, the other runs toward its new node (Kuffner and
/// LaValle, 2000).
[[nodiscard]] Path rrt_connect(Search& search, const Query& query, double range);

/// The same for a space whose last coordinate is time, with edges that are `in_time` (Shapiro,
/// Kallmann and Faloutsos, 2007).
[[nodiscard]] Path spacetime_rrt(Search& search, const Configuration& start,
                                 const Configuration& goal, double speed);

// The parts of `rrt_connect`, for planners that have a better idea to try first.

/// The straight way to the first goal, if that is free.
[[nodiscard]] Path direct_path(Search& search, const Query& query);

/// From the start, and from the goals.
using TreePair = std::array<Tree, 2>;

/// Runs the other tree toward a node of `trees[side]`, and returns the path if they meet.
[[nodiscard]] Path join(TreePair& trees, std::size_t side, int node);
[[nodiscard]] Path grow_together(Search& search, const Query& query, TreePair& trees);

}  // namespace wriggle::sampling
