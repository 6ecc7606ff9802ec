#include "planners/sampling/smoothing.h"

#include <algorithm>
#include <utility>

namespace wriggle::sampling {
namespace {

class Smoother {
 public:
  Smoother(Search& search, Path& path) : search_(search), space_(search.space), path_(path) {}

  /// Joins each waypoint to the farthest one that it can see.
  void skip_waypoints() {
    for (std::size_t from = 0; from + 2 < path_.size(); ++from) {
      for (std::size_t to = path_.size() - 1; to > from + 1; --to) {
        if (!is_free({path_[from], path_[to]})) continue;
        path_.erase(path_.begin() + from + 1, path_.begin() + to);
        break;
      }
    }
  }

  /// Takes out of the whole path whatever a coordinate does beyond going from start to goal.
  void calm_coordinates() {
    for (std::size_t i = 0; i < search_.dimensions() && path_.size() > 2; ++i) {
      Path calmer = straightened(path_, i);
      if (length(space_, calmer) < length(space_, path_) && is_free(calmer)) {
        path_ = std::move(calmer);
      }
    }
  }

  void try_shortcut() {
    // A gain too small to see is not worth its checks or its two new waypoints.
    constexpr double least_gain = 0.004;
    const double whole = length(space_, path_);
    const auto [near, far] =
        std::minmax({search_.random.uniform(0, whole), search_.random.uniform(0, whole)});
    const auto [first, from] = locate(near);
    const auto [last, to] = locate(far);
    if (first == last) return;

    Path stretch{from};
    stretch.insert(stretch.end(), path_.begin() + first + 1, path_.begin() + last + 1);
    stretch.push_back(to);
    const Path shorter = search_.random.uniform() < 0.5
                             ? Path{from, to}
                             : straightened(stretch, search_.random.below(search_.dimensions()));
    if (length(space_, stretch) - length(space_, shorter) < least_gain * whole) return;
    if (!is_free(shorter)) return;
    const auto gap = path_.erase(path_.begin() + first + 1, path_.begin() + last + 1);
    path_.insert(gap, shorter.begin(), shorter.end());
  }

 private:
  /// The edge that lies at a distance along the path, and the configuration there.
  [[nodiscard]] std::pair<std::size_t, Configuration> locate(double distance) const {
    for (std::size_t edge = 0;; ++edge) {
      const double size = space_.distance(path_[edge], path_[edge + 1]);
      if (distance < size || edge + 2 == path_.size()) {
        Configuration there(search_.dimensions());
        space_.interpolate(path_[edge], path_[edge + 1], distance < size ? distance / size : 1,
                           there);
        return {edge, there};
      }
      distance -= size;
    }
  }

  /// The same waypoints, with one coordinate changing evenly from the first to the last.
  [[nodiscard]] Path straightened(const Path& stretch, std::size_t coordinate) const {
    const double whole = length(space_, stretch);
    Path result = stretch;
    Configuration even(search_.dimensions());
    double covered = 0;
    for (std::size_t i = 1; i + 1 < stretch.size() && whole > 0; ++i) {
      covered += space_.distance(stretch[i - 1], stretch[i]);
      space_.interpolate(stretch.front(), stretch.back(), covered / whole, even);
      result[i][coordinate] = even[coordinate];
    }
    return result;
  }

  bool is_free(const Path& stretch) {
    for (const auto test : {&Search::passable, &Search::confirm}) {
      for (std::size_t i = 1; i < stretch.size(); ++i) {
        if (!(search_.*test)(stretch[i - 1], stretch[i])) return false;
      }
    }
    return true;
  }

  Search& search_;
  ConfigurationSpace& space_;
  Path& path_;
};

}  // namespace

Path smooth(Search& search, Path path, int tries) {
  if (tries == 0) return path;
  Smoother smoother(search, path);
  smoother.skip_waypoints();
  smoother.calm_coordinates();
  for (int i = 0; i < tries && path.size() > 2; ++i) smoother.try_shortcut();
  smoother.skip_waypoints();
  return path;
}

}  // namespace wriggle::sampling
