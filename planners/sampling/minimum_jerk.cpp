#include <algorithm>

#include "planners/sampling/smoothing.h"

namespace wriggle::sampling {
namespace {

/// The same path, with edges of about `longest` at most.
Path divided(const ConfigurationSpace& space, const Path& path, double longest) {
  Path result{path[0]};
  for (std::size_t i = 1; i < path.size(); ++i) {
    const double count = std::ceil(space.distance(path[i - 1], path[i]) / longest);
    for (int k = 1; k < count; ++k) {
      space.interpolate(path[i - 1], path[i], k / count, result.emplace_back(path[i].size()));
    }
    result.push_back(path[i]);
  }
  return result;
}

}  // namespace

// Each waypoint in turn is drawn toward the middle of its neighbours, on ever finer paths.
Path round_corners(Search& search, Path path) {
  const ConfigurationSpace& space = search.space;
  const double whole = length(space, path);
  if (path.size() < 3 || whole == 0) return path;
  Configuration middle(search.dimensions());
  Configuration moved(search.dimensions());
  for (const double pieces : {12, 30, 70}) {
    path = divided(space, path, whole / pieces);
    for (int sweep = 0; sweep < 3; ++sweep) {
      for (std::size_t i = 1; i + 1 < path.size(); ++i) {
        const double before = space.distance(path[i - 1], path[i]);
        const double span = before + space.distance(path[i], path[i + 1]);
        if (span == 0) continue;
        space.interpolate(path[i - 1], path[i + 1], before / span, middle);
        space.interpolate(path[i], middle, 0.6, moved);
        if (space.distance(moved, path[i]) > 2e-3 * span && search.passable(path[i - 1], moved) &&
            search.passable(moved, path[i + 1]) && search.confirm(path[i - 1], moved) &&
            search.confirm(moved, path[i + 1])) {
          path[i] = moved;
        }
      }
    }
  }
  return path;
}

Path ease(const ConfigurationSpace& space, const Path& path, double speed, double period) {
  const double rough = length(space, path);
  if (rough == 0) return {path.front(), path.back()};
  const Path fine = divided(space, path, rough / 100);
  std::vector<double> covered{0};
  for (std::size_t i = 1; i < fine.size(); ++i) {
    covered.push_back(covered.back() + space.distance(fine[i - 1], fine[i]));
  }
  const double frames = std::ceil((0.35 + 1.4 * covered.back() / speed) / period);
  Path result{path.front()};
  for (int frame = 1; frame < frames; ++frame) {
    const double t = frame / frames;
    const double along = covered.back() * t * t * t * (10 + t * (6 * t - 15));
    const auto i = std::upper_bound(covered.begin(), covered.end() - 1, along) - covered.begin();
    space.interpolate(fine[i - 1], fine[i],
                      (along - covered[i - 1]) / (covered[i] - covered[i - 1]),
                      result.emplace_back(path[0].size()));
  }
  result.push_back(path.back());
  return result;
}

}  // namespace wriggle::sampling
