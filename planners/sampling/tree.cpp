#include "planners/sampling/tree.h"

namespace wriggle::sampling {

bool in_time(const ConfigurationSpace& space, View from, View to, double speed) {
  const double time = to.back() - from.back();
  return time > 0 &&
         space.distance(from, to) <= time * std::hypot(speed, space.coordinates().back().weight);
}

Tree::Tree(Search& search, View root, double range, std::optional<Timed> timed)
    : search_(&search),
      range_(range),
      timed_(timed),
      dear_(search.has_dear_nodes()),
      nodes_(search.space),
      next_(search.dimensions()) {
  add_root(root);
}

void Tree::add_root(View root) {
  nodes_.add(root);
  links_.emplace_back();
}

std::optional<int> Tree::nearest(View target) {
  if (!timed_) return nodes_.nearest(target)[0];
  search_->charge(size() / 16);
  const std::span found = nodes_.nearest(target, 1, [&, speed = timed_->speed](int node) {
    const auto [early, late] = edge(nodes_[node], target);
    return in_time(search_->space, early, late, speed);
  });
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::optional<int> Tree::grow(int from, View target, double distance) {
  if (distance > range_) {
    search_->space.interpolate(nodes_[from], target, range_ / distance, next_);
    target = next_;
  }
  // The test of an edge leaves out where it begins.
  bool valid = true;
  if (timed_ && timed_->backward) search_->space.check(target, {&valid, 1});
  const auto [begin, end] = edge(nodes_[from], target);
  if (!valid || !search_->passable(begin, end)) return std::nullopt;
  links_.push_back({.parent = from});
  return nodes_.add(target);
}

// A node that has run into an obstacle heeds only samples near it. That is the adaptive dynamic
// domain of Jaillet, Yershova, LaValle and Siméon (2005). It slows an arm's trees, whose checks
// cost little more than a sample.
std::optional<int> Tree::extend(View sample) {
  constexpr double first_domain = 1.1;  // ranges
  constexpr double adaptation = 0.02;
  const std::optional<int> near = nearest(sample);
  if (!near) return {};
  const int from = *near;
  if (dear_ && nodes_.to_nearest() > links_[from].domain) {
    links_[from].domain *= 1 + adaptation / 100;
    search_->charge(1);
    return {};
  }
  const std::optional<int> added =
      grow(from, sample, search_->space.distance(nodes_[from], sample));
  double& domain = links_[from].domain;
  domain = added                 ? domain * (1 + adaptation)
           : domain == unlimited ? first_domain * range_
                                 : std::max(range_, domain * (1 - adaptation));
  return added;
}

std::optional<int> Tree::connect(std::optional<int> from, View target, double most) {
  const int before = size();
  for (std::optional<int> at = from; at && size() - before < most;) {
    const double distance = search_->space.distance(nodes_[*at], target);
    at = grow(*at, target, distance);
    if (distance <= range_) return at;
    if (search_->spent()) break;
  }
  return std::nullopt;
}

bool Tree::confirm(int node) {
  std::vector<int> branch;
  for (; links_[node].parent >= 0 && !links_[node].confirmed; node = links_[node].parent) {
    branch.push_back(node);
  }
  for (; !branch.empty(); branch.pop_back()) {
    Link& link = links_[branch.back()];
    const auto [begin, end] = edge(nodes_[link.parent], nodes_[branch.back()]);
    link.confirmed = search_->confirm(begin, end);
    if (link.confirmed) continue;

    // Children come after their parents, so one pass reaches them all.
    search_->note_jump();
    link.cut = true;
    for (int later = branch.back(); later < size(); ++later) {
      const int parent = links_[later].parent;
      if (parent >= 0 && links_[parent].cut) links_[later].cut = true;
      if (links_[later].cut) nodes_.hide(later);
    }
    return false;
  }
  return true;
}

Path Tree::path_from(int node) const {
  Path path;
  for (; node >= 0; node = links_[node].parent) {
    path.emplace_back(nodes_[node].begin(), nodes_[node].end());
  }
  return path;
}

void Tree::show(bool from_goal) const {
  if (!search_->show_edge) return;
  for (int node = 0; node < size(); ++node) {
    const Link& link = links_[node];
    if (link.parent >= 0 && !link.cut) {
      search_->show_edge(nodes_[link.parent], nodes_[node], from_goal);
    }
  }
}

}  // namespace wriggle::sampling
