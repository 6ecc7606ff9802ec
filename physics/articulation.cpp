#include "physics/articulation.h"

#include <utility>

namespace wriggle {
namespace {

using Node = Articulation::Node;

/// Frees the node's joint in `inertia`, which becomes what the parent feels.
void release(Node& node, SpatialMatrix& inertia) {
  const Spatial resistance = inertia * node.motion;
  node.inverse_inertia = 1 / (dot(node.motion, resistance) + node.armature);
  node.share = {};
  node.share.add(node.inverse_inertia, resistance);
  inertia.add_outer(-1, resistance, node.share);
}

/// Turns `mobility` from the parent's into the node's: (1 − S Wᵀ) Φ (1 − W Sᵀ) + S Sᵀ / D.
void extend(Node& node, SpatialMatrix& mobility) {
  node.parent_recoil = mobility * node.share;
  node.joint_mobility = node.inverse_inertia + dot(node.share, node.parent_recoil);
  Spatial rest = node.parent_recoil;
  rest.add(-node.joint_mobility, node.motion);
  mobility.add_outer(-1, node.motion, rest);
  mobility.add_outer(-1, node.parent_recoil, node.motion);
}

}  // namespace

int Articulation::add_node(int parent) {
  const int index = static_cast<int>(nodes.size());
  const int sibling = std::exchange(nodes[parent].first_child, index);
  nodes.push_back({.parent = parent, .next_sibling = sibling});
  return index;
}

void Articulation::factor() {
  for (std::size_t i = nodes.size() - 1; i > 0; --i) {
    release(nodes[i], nodes[i].inertia);
    nodes[nodes[i].parent].inertia += nodes[i].inertia;
  }
  factor_root();
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    nodes[i].mobility = nodes[nodes[i].parent].mobility;
    extend(nodes[i], nodes[i].mobility);
  }
}

// Inverts the root's inertia within its freedoms, by Gauss-Jordan sweeps. The matrix is positive
// definite, so there is no pivoting.
void Articulation::factor_root() {
  SpatialMatrix& inverse = nodes[0].mobility;
  inverse = {};
  for (const int i : root_freedoms_) {
    for (const int j : root_freedoms_) inverse[i][j] = nodes[0].inertia[i][j];
  }
  for (const int k : root_freedoms_) {
    const double pivot = 1 / std::exchange(inverse[k][k], 1);
    for (double& entry : inverse[k]) entry *= pivot;
    const Spatial row = inverse[k];
    for (const int i : root_freedoms_) {
      if (i != k) inverse[i].add(-std::exchange(inverse[i][k], 0), row);
    }
  }
}

void Articulation::gather() {
  for (std::size_t i = nodes.size() - 1; i > 0; --i) {
    Node& node = nodes[i];
    node.impulse += dot(node.motion, node.push);
    node.push.add(-node.impulse, node.share);
    nodes[node.parent].push += node.push;
  }
  nodes[0].change = nodes[0].mobility * nodes[0].push;
}

void Articulation::apply(int node, Spatial impulse) {
  for (; node > 0; node = nodes[node].parent) {
    nodes[node].impulse += dot(nodes[node].motion, impulse);
    impulse = nodes[node].pass_up(impulse);
  }
  nodes[0].change += nodes[0].mobility * impulse;
}

Spatial Articulation::change_at(int node) const {
  if (node == 0) return nodes[0].change;
  Spatial change = change_at(nodes[node].parent);
  change.add(nodes[node].rate_given(change), nodes[node].motion);
  return change;
}

void Articulation::spread() {
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    Node& node = nodes[i];
    node.change = nodes[node.parent].change;
    node.rate_change = node.rate_given(node.change);
    node.change.add(node.rate_change, node.motion);
  }
}

double Articulation::coupling(int a, Spatial on_a, int b, Spatial at_b) const {
  // Two branches meet only in their common ancestor.
  while (a != b) {
    int& deeper = a > b ? a : b;
    Spatial& carried = a > b ? on_a : at_b;
    carried = nodes[deeper].pass_up(carried);
    deeper = nodes[deeper].parent;
  }
  return dot(at_b, nodes[a].mobility * on_a);
}

}  // namespace wriggle
