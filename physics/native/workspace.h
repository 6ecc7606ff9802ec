// What one step works out and the next does not need. The host hands in the memory.
#pragma once

#include <cstddef>

#include "physics/native/constraint.h"
#include "physics/native/joint_law.h"

namespace wriggle::native {

/// A node in Featherstone's articulated-body recursion; articulation.h has the equations.
template <class T>
struct NodeWork {
  Spatial<T> share;   ///< W = U / D: what a unit joint impulse takes from the parent.
  T inverse_inertia;  ///< 1 / D: of the joint, with its parent held still.
  T impulse;          ///< u: all that acts on the joint, from this node and beyond.
  T given_change;     ///< Of an exact drive, whose 1 / D is 0.

  // The solver's way round the tree. It visits only branches with something to relax.
  Spatial<T> change;    ///< Of the node's motion so far.
  Spatial<T> received;  ///< The further impulse on its bodies in this pass.
  T on_joint;           ///< And on its joint.
  int first_child, next_sibling;
  int first_constraint;  ///< Of those with one end, which is here.
  int visited;           ///< Whether it needs its mobility.

  Spatial<T> recoil;  ///< Φ_parent W
  T joint_mobility;   ///< Of the joint, in the whole tree.
  JointLaw<T> law;

  /// The articulated inertia I^A on the way in, and the mobility Φ on the way out.
  SpatialMatrix<T> matrix;
  Spatial<T> load;  ///< The step's impulse on this node's body, but for constraints.
  T rate_change;

  Spatial<T> resistance;  ///< U, kept only for an exact drive, as is D.
  T inertia;
  Search<T> search;  ///< For its drive, dry friction and limit.

  /// The part of an impulse on this node's bodies that its parent feels: p − W (S · p).
  [[nodiscard]] WRIGGLE_INLINE Spatial<T> pass_up(const Spatial<T>& axis, Spatial<T> p) const {
    p.subtract(dot(axis, p), share);
    return p;
  }
  /// Δq̇ = u / D − W · Δv_parent
  [[nodiscard]] WRIGGLE_INLINE T rate_given(const Spatial<T>& parent_change) const {
    return mad(impulse, inverse_inertia, given_change) - dot(share, parent_change);
  }
};

template <class T>
struct BodyWork {
  Spatial<T> drift;          ///< Its acceleration at steady rates of the joints.
  T reach;                   ///< In lanes: how far any of it might move in this step.
  T jolt;                    ///< The part of that which is for being struck.
  Vector<T> low, high;       ///< And the bounds of the run of bodies that it begins.
  SpatialMatrix<T> damping;  ///< In a fluid: h times its resistance, which acts as an inertia.
};

template <class T>
struct TreeWork {
  Spatial<T> impulse;  ///< From outside, about its origin.
  Spatial<T> change;   ///< Of its root's motion.
  int coupled;         ///< Whether a constraint with several ends holds it.
};

/// How many of each a step may need.
struct Capacity {
  int trees, bodies, nodes, constraints, ends;
};

template <class T>
struct Workspace {
  TreeWork<T>* trees;
  BodyWork<T>* bodies;
  NodeWork<T>* nodes;
  Constraint<T>* constraints;
  End<T>* ends;
  int* island;    ///< Trees.
  int* spanning;  ///< The constraints with several ends.
  int constraint_count, end_count, spanning_count;
  int first_loop;  ///< Among the constraints.

  static constexpr std::size_t alignment = 64;

  static WRIGGLE_KERNEL std::size_t bytes(const Capacity& most) {
    return most.trees * (sizeof(TreeWork<T>) + sizeof(int)) + most.bodies * sizeof(BodyWork<T>) +
           most.nodes * sizeof(NodeWork<T>) +
           most.constraints * (sizeof(Constraint<T>) + sizeof(int)) + most.ends * sizeof(End<T>);
  }

  /// `memory` has that many bytes and that alignment, and any content.
  static WRIGGLE_KERNEL Workspace in(void* memory, const Capacity& most) {
    Workspace w{};
    // Constraints hold pointers, and so come first: a GPU faults on one that is not aligned.
    static_assert(alignof(TreeWork<T>) == alignof(T) && alignof(BodyWork<T>) == alignof(T) &&
                  alignof(NodeWork<T>) == alignof(T) && alignof(End<T>) == alignof(T));
    w.constraints = static_cast<Constraint<T>*>(memory);
    w.trees = reinterpret_cast<TreeWork<T>*>(w.constraints + most.constraints);
    w.bodies = reinterpret_cast<BodyWork<T>*>(w.trees + most.trees);
    w.nodes = reinterpret_cast<NodeWork<T>*>(w.bodies + most.bodies);
    w.ends = reinterpret_cast<End<T>*>(w.nodes + most.nodes);
    w.island = reinterpret_cast<int*>(w.ends + most.ends);
    w.spanning = w.island + most.trees;
    return w;
  }
};

}  // namespace wriggle::native
