#include "planners/sampling/search.h"

#include <wriggle/spaces.h>

#include <algorithm>
#include <utility>

namespace wriggle::sampling {

Search::Search(ConfigurationSpace& searched, const Rules& rules, Random stream)
    : space(searched),
      random(stream),
      rules_(rules),
      drawn_(dimensions()),
      before_(searched.checks()) {}

double Search::extent() const {
  double sum = 0;
  for (const Coordinate& coordinate : space.coordinates()) {
    sum += std::pow(coordinate.weight * (coordinate.range.max - coordinate.range.min), 2);
  }
  return std::sqrt(sum);
}

bool Search::has_dear_nodes() const { return dynamic_cast<const Lifelike*>(&space) != nullptr; }

View Search::sample() {
  const std::size_t size = dimensions();
  if (taken_ == ahead_.size()) {
    if (ahead_.empty()) ahead_.resize((has_dear_nodes() ? 16 : 1) * size);
    for (std::size_t first = 0; first < ahead_.size(); first += size) {
      space.sample(random, std::span(ahead_).subspan(first, size));
    }
    space.prefetch(ahead_);
    taken_ = 0;
  }
  return View(ahead_).subspan(std::exchange(taken_, taken_ + size), size);
}

void Search::sample_near(View centre, double radius, std::span<double> result) {
  space.sample(random, drawn_);
  const double distance = radius * std::exp2(-random.uniform(0, 4));
  space.interpolate(centre, drawn_, std::min(1.0, distance / space.distance(centre, drawn_)),
                    result);
}

bool Search::proves_all() const {
  constexpr int jumps_tolerated = 3;
  return rules_.edges == EdgeCheck::continuous || jumps_ > jumps_tolerated;
}

bool Search::passable(View from, View to) {
  // Steps come first in any case: they find most obstacles for far less than a proof does.
  const double steps = std::max(1.0, std::ceil(space.distance(from, to) / rules_.step));
  return space.valid_in_steps(from, to, static_cast<std::size_t>(steps)) &&
         (!proves_all() || space.valid_throughout(from, to));
}

bool Search::confirm(View from, View to) {
  return rules_.edges != EdgeCheck::final_path || space.valid_throughout(from, to);
}

double length(const ConfigurationSpace& space, const Path& path) {
  double sum = 0;
  for (std::size_t i = 1; i < path.size(); ++i) sum += space.distance(path[i - 1], path[i]);
  return sum;
}

}  // namespace wriggle::sampling
