#include "physics/articulation.h"

namespace wriggle {
namespace {

using Node = Articulation::Node;

const SpatialMatrix unit_motions{{spatial({1, 0, 0}, {}), spatial({0, 1, 0}, {}),
                                  spatial({0, 0, 1}, {}), spatial({}, {1, 0, 0}),
                                  spatial({}, {0, 1, 0}), spatial({}, {0, 0, 1})}};

/// Frees the node's joint, and adds the inertia that the parent then feels to the parent's.
void release(Node& node, SpatialMatrix& parent) {
  const Spatial resistance = node.inertia * node.motion;
  node.inverse_inertia = 1 / (dot(node.motion, resistance) + node.armature);
  const Spatial share = node.share = node.inverse_inertia * resistance;
  for (std::size_t i = 0; i < 6; ++i) {
    Spatial row = parent[i];
    (row += node.inertia[i]).add(-resistance[i], share);
    parent[i] = row;
  }
}

/// Finds the node's mobility from its parent's: (1 − S Wᵀ) Φ (1 − W Sᵀ) + S Sᵀ / D.
void extend(Node& node, const SpatialMatrix& parent) {
  const Spatial motion = node.motion;
  const Spatial recoil = node.parent_recoil = parent * node.share;
  node.joint_mobility = node.inverse_inertia + dot(node.share, recoil);
  Spatial rest = recoil;
  rest.add(-node.joint_mobility, motion);
  for (std::size_t i = 0; i < 6; ++i) {
    Spatial row = parent[i];
    row.add(-recoil[i], motion);
    row.add(-motion[i], rest);
    node.mobility[i] = row;
  }
}

}  // namespace

int Articulation::add_node(int parent) {
  nodes.push_back({.parent = parent});
  return static_cast<int>(nodes.size()) - 1;
}

void Articulation::factor() {
  for (std::size_t i = nodes.size() - 1; i > 0; --i)
    release(nodes[i], nodes[nodes[i].parent].inertia);
  factor_root();
  for (std::size_t i = 1; i < nodes.size(); ++i) extend(nodes[i], nodes[nodes[i].parent].mobility);
}

// The root's freedoms are joints to the world, released one after the other. Each is along an axis,
// which spares the products with its motion.
void Articulation::factor_root() {
  SpatialMatrix inertia = nodes[0].inertia;
  SpatialMatrix mobility{};
  SpatialMatrix motions = unit_motions;  // Of each freedom, with those before it left free.
  for (std::size_t k = 0; k < 6; ++k) {
    if (!root_freedoms_[k]) continue;
    const double give = 1 / inertia[k][k];
    const Spatial yield = give * motions[k];
    for (std::size_t i = 0; i <= k; ++i) mobility[i].add(motions[k][i], yield);
    for (std::size_t i = k + 1; i < 6; ++i) {
      const double share = give * inertia[k][i];
      inertia[i].add(-share, inertia[k]);
      motions[i].add(-share, motions[k]);
    }
  }
  nodes[0].mobility = mobility;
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
