#include "planners/sampling/spacetime.h"

#include <algorithm>
#include <array>
#include <optional>

namespace wriggle::sampling {
namespace {

/// Its branches run forward in time from a start, or backward from a goal.
class TimeTree {
 public:
  TimeTree(Search& search, const Configuration& root, bool forward, double speed)
      : search_(search), forward_(forward), speed_(speed), nodes_{root}, parents_{0} {}

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Configuration& newest() const { return nodes_.back(); }

  /// Grows from the nearest node that is in time for `target`, by edges of at most `range`. Returns
  /// how many it has added, and whether the last ends on the target.
  std::pair<int, bool> grow(const Configuration& target, double range, int most) {
    std::optional<std::size_t> from;
    double distance = unlimited;
    search_.charge(size() / 16);
    for (std::size_t i = 0; i < size(); ++i) {
      const double own = search_.space.distance(nodes_[i], target);
      const auto [early, late] = ordered(nodes_[i], target);
      if (own >= distance || !in_time(search_.space, early, late, speed_)) continue;
      distance = own;
      from = i;
    }
    int added = 0;
    for (; from && added < most; distance -= range) {
      Configuration next = target;
      if (distance > range)
        search_.space.interpolate(nodes_[*from], target, range / distance, next);
      const auto [early, late] = ordered(nodes_[*from], next);
      bool valid = false;
      search_.space.check(next, {&valid, 1});
      if (!valid || !search_.passable(early, late) || !search_.confirm(early, late)) break;
      if (search_.show_edge) search_.show_edge(early, late, !forward_);
      parents_.push_back(*from);
      from = size();
      nodes_.push_back(std::move(next));
      ++added;
      if (distance <= range) return {added, true};
    }
    return {added, false};
  }

  /// From the newest node to the root.
  [[nodiscard]] Path branch() const {
    Path path{newest()};
    for (std::size_t i = size() - 1; i > 0; i = parents_[i]) path.push_back(nodes_[parents_[i]]);
    return path;
  }

 private:
  [[nodiscard]] std::pair<View, View> ordered(View own, View other) const {
    return forward_ ? std::pair(own, other) : std::pair(other, own);
  }

  Search& search_;
  bool forward_;
  double speed_;
  Path nodes_;
  std::vector<std::size_t> parents_;
};

}  // namespace

bool in_time(const ConfigurationSpace& space, View from, View to, double speed) {
  const double time = to.back() - from.back();
  return time > 0 &&
         space.distance(from, to) <= time * std::hypot(speed, space.coordinates().back().weight);
}

Path spacetime_rrt(Search& search, const Configuration& start, const Configuration& goal,
                   double speed) {
  if (!in_time(search.space, start, goal, speed)) return {};
  if (search.passable(start, goal) && search.confirm(start, goal)) return {start, goal};

  const double range = search.space.distance(start, goal) / 8;
  std::array trees{TimeTree(search, start, true, speed), TimeTree(search, goal, false, speed)};
  Configuration drawn(search.dimensions());
  Configuration sample(search.dimensions());
  for (std::size_t turn = 0; !search.spent(); ++turn) {
    // Samples stray from the straight way by a little more often than by a lot.
    search.space.sample(search.random, drawn);
    search.space.interpolate(start, goal, search.random.uniform(), sample);
    drawn.back() = sample.back();
    search.space.interpolate(sample, drawn, search.random.uniform(), sample);
    search.charge(1);

    TimeTree& own = trees[turn % 2];
    if (own.grow(sample, range, 2).first == 0 ||
        !trees[1 - turn % 2].grow(own.newest(), range, 1000).second) {
      continue;
    }
    Path path = trees[0].branch();
    std::ranges::reverse(path);
    const Path rest = trees[1].branch();
    path.insert(path.end(), rest.begin() + 1, rest.end());
    return path;
  }
  return {};
}

}  // namespace wriggle::sampling
