// A growing set of configurations that finds nearest neighbours exactly.
#pragma once

#include <array>
#include <utility>

#include "planners/sampling/search.h"

namespace wriggle::sampling {

/// A k-d tree over the space's features, whose leaves are scanned as vectors. Nodes are numbered
/// from 0 as they are added.
class Nodes {
 public:
  explicit Nodes(const ConfigurationSpace& space);

  [[nodiscard]] int size() const { return static_cast<int>(places_.size()); }

  /// Valid until the next `add`.
  [[nodiscard]] View operator[](int node) const {
    return View(values_).subspan(node * dimensions_, dimensions_);
  }

  [[nodiscard]] const ConfigurationSpace& space() const { return *space_; }

  /// Goes on in another space with the same features.
  void move_to(const ConfigurationSpace& space) { space_ = &space; }

  int add(View configuration);

  /// By their features, which is far quicker than by the space.
  [[nodiscard]] double apart(int a, int b) const;

  /// The node keeps its number, but is no longer anyone's neighbour.
  void hide(int node);

  using Filter = std::function<bool(int node)>;

  /// Up to `count` nodes, nearest first, of those that any filter admits. Valid until the next
  /// call.
  [[nodiscard]] std::span<const int> nearest(View configuration, std::size_t count = 1,
                                             Filter admits = {});

  /// How far the first of those is, by their features.
  [[nodiscard]] double to_nearest() const { return std::sqrt(best_[0].first); }

 private:
  static constexpr int leaf_size = 32;
  using Column = std::array<float, leaf_size>;

  struct Cell {
    int leaf = -1;  ///< -1 where the cell is split.
    int feature = 0;
    float split = 0;
    int below = 0;  ///< The cell above the split comes next.
  };
  struct Leaf {
    int count = 0;
    std::array<int, leaf_size> nodes{};
  };
  struct Place {
    int leaf;
    int slot;
  };

  [[nodiscard]] Column* columns(int leaf) { return &columns_[leaf * features_.size()]; }
  void embed(View configuration);
  int add_leaf();
  void split(int cell);
  void visit(int cell, float distance);
  void scan(int leaf);

  const ConfigurationSpace* space_;
  std::size_t dimensions_;
  std::vector<double> values_;
  std::vector<Place> places_;
  std::vector<Cell> cells_;
  std::vector<Leaf> leaves_;
  std::vector<Column> columns_;  ///< For each leaf, one for each feature.

  // The query in progress. Distances are squared.
  std::vector<float> features_;
  std::vector<float> to_cell_;  ///< By feature.
  std::vector<std::pair<float, int>> best_;
  std::vector<int> found_;
  Filter admits_;
};

}  // namespace wriggle::sampling
