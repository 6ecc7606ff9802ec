#pragma once

#include <optional>

#include "planners/sampling/nodes.h"

namespace wriggle::sampling {

/// A rapidly-exploring random tree, or several that share their nodes.
class Tree {
 public:
  /// `range` is the longest edge. The search must outlive the tree.
  Tree(Search& search, View root, double range);

  void add_root(View root);

  [[nodiscard]] int size() const { return nodes_.size(); }
  [[nodiscard]] View operator[](int node) const { return nodes_[node]; }

  /// Adds one edge from the nearest node toward a sample, if it can, and returns the new node.
  std::optional<int> extend(View sample);

  /// Adds edges from a node toward a target for as long as it can. Returns the last node
  /// if that is the target, which must not be a view of this tree.
  std::optional<int> connect(int from, View target);
  std::optional<int> connect(View target) { return connect(nodes_.nearest(target)[0], target); }

  /// Confirms each edge from the root to a node. The first to fail is cut off with all beyond it.
  bool confirm(int node);

  /// From the node to its root.
  [[nodiscard]] Path path_from(int node) const;

  void show(bool from_goal) const;

 private:
  struct Link {
    int parent = -1;
    bool confirmed = false;
    bool cut = false;
    double domain = unlimited;  ///< How far away a sample may be.
  };

  std::optional<int> grow(int from, View target, double distance);

  Search* search_;
  double range_;
  bool dear_;
  Nodes nodes_;
  std::vector<Link> links_;
  Configuration next_;
};

}  // namespace wriggle::sampling
