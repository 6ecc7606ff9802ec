#pragma once

#include <optional>

#include "planners/sampling/nodes.h"

namespace wriggle::sampling {

/// Whether an edge runs forward in time, which is the last coordinate, and the others change by at
/// most `speed`, in the space's distance.
[[nodiscard]] bool in_time(const ConfigurationSpace& space, View from, View to, double speed);

/// A rapidly-exploring random tree, or several that share their nodes.
class Tree {
 public:
  /// For a space whose last coordinate is time: edges run forward in it, as `in_time` asks.
  struct Timed {
    double speed;
    bool backward;  ///< Whether the root is the latest node, and not the earliest.
  };

  /// `range` is the longest edge. The search must outlive the tree.
  Tree(Search& search, View root, double range, std::optional<Timed> timed = {});

  void add_root(View root);

  [[nodiscard]] int size() const { return nodes_.size(); }
  [[nodiscard]] View operator[](int node) const { return nodes_[node]; }

  /// Adds one edge from the nearest node toward a sample, if it can, and returns the new node.
  std::optional<int> extend(View sample);

  /// Of those from which an edge may lead to the target.
  [[nodiscard]] std::optional<int> nearest(View target);

  /// Adds edges from a node toward a target for as long as it can, or up to `most`. Returns the
  /// last node if that is the target, which must not be a view of this tree.
  std::optional<int> connect(std::optional<int> from, View target, double most = unlimited);
  std::optional<int> connect(View target) { return connect(nearest(target), target); }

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

  /// The ends of the edge between one of its nodes and a new one, in the order that it is taken.
  [[nodiscard]] std::pair<View, View> edge(View own, View other) const {
    return timed_ && timed_->backward ? std::pair(other, own) : std::pair(own, other);
  }
  std::optional<int> grow(int from, View target, double distance);

  Search* search_;
  double range_;
  std::optional<Timed> timed_;
  bool dear_;
  Nodes nodes_;
  std::vector<Link> links_;
  Configuration next_;
};

}  // namespace wriggle::sampling
