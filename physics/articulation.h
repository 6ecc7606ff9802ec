// How a tree of joints answers to impulses, in time linear in its size: Featherstone's
// articulated-body recursion, and from it the mobility (inverse inertia) felt at each link.
#pragma once

#include <bitset>
#include <vector>

#include "physics/spatial.h"

namespace wriggle {

class Articulation {
 public:
  /// Node 0 is the root. Each other node is one degree of freedom and the links just beyond it.
  struct Node {
    int parent = -1;

    // Given before `factor`.
    Spatial motion{};         ///< Of the links, for a unit rate of the joint.
    double armature = 0;      ///< Inertia of the joint alone, from implicit springs and drives.
    Spatial load{};           ///< The step's impulse on this node's links, but for constraints.
    SpatialMatrix inertia{};  ///< Of this node's links; `factor` adds those beyond.

    // Found by `factor`.
    Spatial share{};             ///< What a unit joint impulse takes from the parent.
    Spatial parent_recoil{};     ///< The parent's mobility times `share`.
    double inverse_inertia = 0;  ///< Of the joint, with its parent held still.
    double joint_mobility = 0;   ///< Of the joint, in the whole tree.
    SpatialMatrix mobility{};

    // The impulses applied so far.
    double impulse = 0;  ///< All that acts on the joint from this node and beyond.
    Spatial push{};      ///< Input to `gather`: the impulse on this node's links.

    // Found by `spread`.
    Spatial change{};
    double rate_change = 0;

    /// The part of an impulse on this node's links that its parent feels.
    [[nodiscard]] Spatial pass_up(Spatial impulse_on_links) const {
      impulse_on_links.add(-dot(motion, impulse_on_links), share);
      return impulse_on_links;
    }
    [[nodiscard]] double rate_given(const Spatial& parent_change) const {
      return impulse * inverse_inertia - dot(share, parent_change);
    }
  };

  /// `root_freedoms` are the components of a spatial motion in which the root can move.
  explicit Articulation(std::bitset<6> root_freedoms) : root_freedoms_(root_freedoms) {}

  int add_node(int parent);

  /// Whether impulses on the node move anything.
  [[nodiscard]] bool mobile(int node) const { return node > 0 || root_freedoms_.any(); }

  void factor();

  /// Takes in every node's `push` and `impulse` at once.
  void gather();

  /// Takes in one more impulse, in time linear in the node's depth.
  void apply(int node, Spatial impulse);

  /// The change of a node's motion from all impulses so far, in time linear in its depth.
  [[nodiscard]] Spatial change_at(int node) const;

  /// Sets every node's `change` and `rate_change`.
  void spread();

  /// The speed that `at_b` measures on node `b` after the impulse `on_a` on node `a`.
  [[nodiscard]] double coupling(int a, Spatial on_a, int b, Spatial at_b) const;

  std::vector<Node> nodes{1};  ///< Parents come before their children.

 private:
  void factor_root();

  std::bitset<6> root_freedoms_;
};

}  // namespace wriggle
