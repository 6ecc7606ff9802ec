// The open list and the tree of A* (Hart, Nilsson and Raphael, 1968), for every graph that is
// searched.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <queue>
#include <vector>

namespace wriggle {

/// Nodes are numbered from 0, and may be made as the search goes. The caller expands each node
/// that `next` hands out by offering its neighbours.
class BestFirst {
 public:
  /// Whether `offer` would take this cost, which spares working out an estimate.
  [[nodiscard]] bool improves(int node, double cost_so_far) const {
    return cost_so_far < cost(node) && (node >= std::ssize(visits_) || !visits_[node].closed);
  }

  /// `via` is the caller's name for the step that leads there, such as the parent; −1 for a start.
  void offer(int node, double cost_so_far, int via = -1, double estimate = 0) {
    if (!improves(node, cost_so_far)) return;
    if (node >= std::ssize(visits_)) visits_.resize(node + 1);
    visits_[node] = {cost_so_far, via};
    open_.emplace(cost_so_far + estimate, node);
  }

  /// Closes the open node with the least cost and estimate, the lowest of equals.
  std::optional<int> next() {
    while (!open_.empty()) {
      const int node = open_.top().second;
      open_.pop();
      if (visits_[node].closed) continue;
      visits_[node].closed = true;
      return node;
    }
    return {};
  }

  /// Infinite for a node that has not been reached.
  [[nodiscard]] double cost(int node) const {
    return node < std::ssize(visits_) ? visits_[node].cost : Visit().cost;
  }
  [[nodiscard]] int via(int node) const {
    return node < std::ssize(visits_) ? visits_[node].via : -1;
  }

  /// From a start to the node, where each `via` is a parent.
  [[nodiscard]] std::vector<int> path_to(int node) const {
    std::vector<int> path;
    for (; node >= 0; node = via(node)) path.push_back(node);
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Visit {
    double cost = std::numeric_limits<double>::infinity();
    int via = -1;
    bool closed = false;
  };
  using Entry = std::pair<double, int>;

  std::vector<Visit> visits_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace wriggle
