// A graph of configurations that serves many queries.
#pragma once

#include <string>
#include <string_view>

#include "planners/sampling/nodes.h"

namespace wriggle::sampling {

class Roadmap {
 public:
  struct Edge {
    enum class Status { unchecked, passable, confirmed, blocked };

    int a = 0;
    int b = 0;
    double length = 0;
    Status status = Status::unchecked;

    [[nodiscard]] int other(int node) const { return node == a ? b : a; }
  };

  /// The space must outlive the roadmap.
  explicit Roadmap(const ConfigurationSpace& space) : nodes(space), space_(&space) {}

  Nodes nodes;  ///< Add to them with `add_node`.
  std::vector<Edge> edges;

  /// Goes on in another space of the same body.
  void move_to(const ConfigurationSpace& space);

  int add_node(View configuration);
  Edge& add_edge(int a, int b);
  [[nodiscard]] std::span<const int> edges_at(int node) const { return edges_at_[node]; }

  /// Blocks a node's edges, and keeps it from getting new ones.
  void block_node(int node);

  /// The nodes that edges which are not blocked lead to from `sources`, those included.
  [[nodiscard]] std::vector<int> reachable(std::span<const int> sources) const;

  struct Route {
    std::vector<int> edges;
    bool found = false;
    std::size_t expanded = 0;  ///< Nodes that the search went through.
  };

  /// The shortest way to any of the goals over edges that are not blocked, by A*.
  [[nodiscard]] Route shortest_route(int start, std::span<const int> goals) const;

  /// The nodes and the edges that are not blocked, as text.
  [[nodiscard]] std::string save() const;

  /// Adds what `save` wrote for the same coordinates to an empty roadmap. Obstacles may have moved
  /// since, so the edges are unchecked. Throws std::runtime_error, naming `file` and the line.
  void load(std::string_view text, std::string_view file);

 private:
  const ConfigurationSpace* space_;
  std::vector<std::vector<int>> edges_at_;
};

}  // namespace wriggle::sampling
