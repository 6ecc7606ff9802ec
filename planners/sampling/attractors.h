// Attractor-guided planning (Jiang and Kallmann, 2007): the corners of earlier solutions lead the
// trees of a like task.
#pragma once

#include <string>
#include <string_view>

#include "planners/sampling/search.h"

namespace wriggle::sampling {

/// The fewest of a path's waypoints that keep straight lines within `tolerance` of the others
/// (Douglas and Peucker, 1973). The ends are among them.
[[nodiscard]] Path fit_lines(const ConfigurationSpace& space, const Path& path, double tolerance);

class TaskDatabase {
 public:
  /// Each is a start, the attractors and a goal.
  std::vector<Path> tasks;

  /// Tries the attractors of the most similar tasks, and then plain RRT-Connect on the same trees.
  /// Returns an empty path once the budget is spent.
  [[nodiscard]] Path plan(Search& search, const Query& query, double range) const;

  /// Keeps a smoothed solution. It replaces that of a task with much the same ends.
  void learn(const ConfigurationSpace& space, const Path& path);

  [[nodiscard]] std::string save(const ConfigurationSpace& space) const;

  /// Throws std::runtime_error, naming `file` and the line.
  void load(const ConfigurationSpace& space, std::string_view text, std::string_view file);
};

}  // namespace wriggle::sampling
