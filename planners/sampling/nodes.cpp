#include "planners/sampling/nodes.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace wriggle::sampling {
namespace {

constexpr float far = std::numeric_limits<float>::infinity();

}  // namespace

Nodes::Nodes(const ConfigurationSpace& space)
    : space_(&space), dimensions_(space.coordinates().size()) {}

void Nodes::embed(View configuration) {
  features_.clear();
  space_->embed(configuration, features_);
}

int Nodes::add_leaf() {
  leaves_.emplace_back();
  columns_.resize(leaves_.size() * features_.size());
  return static_cast<int>(leaves_.size()) - 1;
}

int Nodes::add(View configuration) {
  embed(configuration);
  if (cells_.empty()) cells_.push_back({.leaf = add_leaf()});
  int cell = 0;
  while (cells_[cell].leaf < 0 || leaves_[cells_[cell].leaf].count == leaf_size) {
    if (cells_[cell].leaf >= 0) split(cell);
    cell = cells_[cell].below + (features_[cells_[cell].feature] < cells_[cell].split ? 0 : 1);
  }
  const int leaf = cells_[cell].leaf;
  const int slot = leaves_[leaf].count++;
  leaves_[leaf].nodes[slot] = size();
  for (std::size_t f = 0; f < features_.size(); ++f) columns(leaf)[f][slot] = features_[f];
  places_.push_back({leaf, slot});
  values_.insert(values_.end(), configuration.begin(), configuration.end());
  return size() - 1;
}

double Nodes::apart(int a, int b) const {
  const auto feature = [&](int node, std::size_t f) {
    return columns_[places_[node].leaf * features_.size() + f][places_[node].slot];
  };
  double sum = 0;
  for (std::size_t f = 0; f < features_.size(); ++f) {
    const double gap = feature(a, f) - feature(b, f);
    sum += gap * gap;
  }
  return std::sqrt(sum);
}

void Nodes::hide(int node) { leaves_[places_[node].leaf].nodes[places_[node].slot] = -1; }

/// Halves a full leaf at the median of its widest feature.
void Nodes::split(int cell) {
  const std::array halves{cells_[cell].leaf, add_leaf()};
  const Leaf full = std::exchange(leaves_[halves[0]], {});
  const std::vector<Column> old(columns(halves[0]), columns(halves[0]) + features_.size());
  const auto widest = std::ranges::max_element(old, {}, [](const Column& column) {
    return std::ranges::max(column) - std::ranges::min(column);
  });
  std::array<int, leaf_size> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int slot) { return std::pair((*widest)[slot], slot); });

  for (int rank = 0; rank < leaf_size; ++rank) {
    const int leaf = halves[2 * rank / leaf_size];
    const int slot = leaves_[leaf].count++;
    const int node = leaves_[leaf].nodes[slot] = full.nodes[order[rank]];
    for (std::size_t f = 0; f < old.size(); ++f) columns(leaf)[f][slot] = old[f][order[rank]];
    if (node >= 0) places_[node] = {leaf, slot};
  }
  cells_[cell] = {.feature = static_cast<int>(widest - old.begin()),
                  .split = (*widest)[order[leaf_size / 2]],
                  .below = static_cast<int>(cells_.size())};
  for (const int leaf : halves) cells_.push_back({.leaf = leaf});
}

std::span<const int> Nodes::nearest(View configuration, std::size_t count, Filter admits) {
  admits_ = std::move(admits);
  embed(configuration);
  to_cell_.assign(features_.size(), 0);
  best_.assign(count, {far, -1});
  if (!cells_.empty()) visit(0, 0);
  found_.clear();
  for (const auto& [distance, node] : best_) {
    if (node >= 0) found_.push_back(node);
  }
  return found_;
}

/// The distance to a cell is updated one feature at a time (Arya and Mount, 1993).
void Nodes::visit(int cell, float distance) {
  const Cell& here = cells_[cell];
  if (here.leaf >= 0) return scan(here.leaf);
  const float beyond = features_[here.feature] - here.split;
  visit(here.below + (beyond < 0 ? 0 : 1), distance);
  const float before = to_cell_[here.feature];
  distance += beyond * beyond - before;
  if (distance >= best_.back().first) return;
  to_cell_[here.feature] = beyond * beyond;
  visit(here.below + (beyond < 0 ? 1 : 0), distance);
  to_cell_[here.feature] = before;
}

void Nodes::scan(int leaf) {
  Column distances{};
  for (std::size_t f = 0; f < features_.size(); ++f) {
    const Column& column = columns(leaf)[f];
    const float feature = features_[f];
    for (int slot = 0; slot < leaf_size; ++slot) {
      distances[slot] += (column[slot] - feature) * (column[slot] - feature);
    }
  }
  for (int slot = 0; slot < leaves_[leaf].count; ++slot) {
    if (distances[slot] >= best_.back().first || leaves_[leaf].nodes[slot] < 0) continue;
    if (admits_ && !admits_(leaves_[leaf].nodes[slot])) continue;
    best_.back() = {distances[slot], leaves_[leaf].nodes[slot]};
    for (std::size_t i = best_.size() - 1; i > 0 && best_[i] < best_[i - 1]; --i) {
      std::swap(best_[i], best_[i - 1]);
    }
  }
}

}  // namespace wriggle::sampling
