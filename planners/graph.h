// The edges of a roadmap, whatever its nodes stand for.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace wriggle {

/// Nodes are numbered from 0, and edges go both ways.
class Graph {
 public:
  struct Edge {
    enum class Status { unchecked, passable, confirmed, blocked };

    int a = 0;
    int b = 0;
    double length = 0;
    Status status = Status::unchecked;

    [[nodiscard]] int other(int node) const { return node == a ? b : a; }
  };

  std::vector<Edge> edges;  ///< Add to them with `add_edge`.

  Edge& add_edge(int a, int b, double length) {
    edges_at_.resize(std::max<std::size_t>(edges_at_.size(), std::max(a, b) + 1));
    for (const int end : {a, b}) edges_at_[end].push_back(static_cast<int>(edges.size()));
    return edges.emplace_back(Edge{a, b, length});
  }

  [[nodiscard]] std::span<const int> edges_at(int node) const {
    return node < std::ssize(edges_at_) ? edges_at_[node] : std::span<const int>();
  }

  /// Over edges that are not blocked.
  [[nodiscard]] std::vector<int> neighbours(int node) const {
    std::vector<int> found;
    for (const int edge : edges_at(node)) {
      if (edges[edge].status != Edge::Status::blocked) found.push_back(edges[edge].other(node));
    }
    return found;
  }

 private:
  std::vector<std::vector<int>> edges_at_;
};

}  // namespace wriggle
