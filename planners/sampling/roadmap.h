// A graph of configurations that serves many queries.
#pragma once

#include <string>
#include <string_view>

#include "planners/graph.h"
#include "planners/sampling/nodes.h"

namespace wriggle::sampling {

class Roadmap : public Graph {
 public:
  /// The space must outlive the roadmap.
  explicit Roadmap(const ConfigurationSpace& space) : nodes(space) {}

  Nodes nodes;

  Edge& join(int a, int b) { return add_edge(a, b, nodes.apart(a, b)); }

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
};

}  // namespace wriggle::sampling
