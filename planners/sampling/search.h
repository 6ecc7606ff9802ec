// What the sampling planners share: the question, the budget and the rules for edges.
#pragma once

#include <wriggle/configuration_space.h>

#include <functional>
#include <vector>

namespace wriggle::sampling {

using View = ConfigurationSpace::View;
using Configuration = std::vector<double>;
using Path = std::vector<Configuration>;

/// From `start` to any of the `goals`, the best first. All are valid, and there is at least one
/// goal.
struct Query {
  Configuration start;
  std::vector<Configuration> goals;
};

enum class EdgeCheck {
  steps,       ///< In steps only, which may jump a thin obstacle.
  final_path,  ///< In steps while searching; then the path is proven free throughout.
  continuous,  ///< Every edge is proven free throughout.
};

struct Rules {
  double step = 1.0 / 32;  ///< The longest step along an edge, in the space's distance.
  EdgeCheck edges = EdgeCheck::final_path;
  std::size_t budget = 10'000'000;  ///< Checks, after which a planner gives up.
};

/// One use of a space, which must outlive it.
class Search {
 public:
  Search(ConfigurationSpace& searched, const Rules& rules, Random stream);

  ConfigurationSpace& space;
  Random random;

  /// If set, a planner ends by showing it each edge of its trees or its roadmap.
  std::function<void(View from, View to, bool from_goal)> show_edge;

  [[nodiscard]] std::size_t dimensions() const { return space.coordinates().size(); }

  /// The length of the diagonal of the coordinates' ranges.
  [[nodiscard]] double extent() const;

  /// Whether configurations stand for whole postures, which cost more than the checks of an edge.
  [[nodiscard]] bool has_dear_nodes() const;

  /// Draws a configuration, which is valid as a view until the next call.
  [[nodiscard]] View sample();

  /// Draws a configuration between a sixteenth of `radius` and all of it away from `centre`.
  void sample_near(View centre, double radius, std::span<double> result);

  /// The test for an edge that may join a tree or a roadmap. `from` is known to be valid.
  [[nodiscard]] bool passable(View from, View to);

  /// The test for a passable edge that is to be part of the answer.
  [[nodiscard]] bool confirm(View from, View to);

  /// Counts work that checks nothing against the budget, so that every search ends in good time.
  void charge(std::size_t checks) { charged_ += checks; }
  [[nodiscard]] bool spent() const { return space.checks() - before_ + charged_ >= rules_.budget; }

  /// Steps have let a blocked edge into a path. Where that keeps happening the obstacles are thin,
  /// and from then on every edge is proven.
  void note_jump() { ++jumps_; }

 private:
  [[nodiscard]] bool proves_all() const;

  Rules rules_;
  Configuration drawn_;
  std::vector<double> ahead_;  ///< Samples, of which `sample` has handed out `taken_` numbers.
  std::size_t taken_ = 0;
  std::size_t before_;
  std::size_t charged_ = 0;
  int jumps_ = 0;
};

[[nodiscard]] double length(const ConfigurationSpace& space, const Path& path);

}  // namespace wriggle::sampling
