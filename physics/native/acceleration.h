// Nonsmooth nonlinear conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010). What a pass
// of Gauss-Seidel changed counts as a gradient g, and the impulses go on along a direction p:
//
//     β = |g|² / |g_last|²,   λ += β p,   p = β p + g,   with β = 0 where it would exceed 1.
//
// A mass ratio of n then takes about √n passes in place of n.
#pragma once

#include "physics/native/articulation.h"

namespace wriggle::native {

/// Calls `on_joint(n)` for each joint that is iterated, and `on_constraint(c)` for each constraint.
template <class T, class OnJoint, class OnConstraint>
WRIGGLE_INLINE void each_unknown(const System<T>& s, const Workspace<T>& w, Span<const int> trees,
                                 Span<const int> spanning, const OnJoint& on_joint,
                                 const OnConstraint& on_constraint) {
  for (const int t : trees) {
    const TreeIndex& tree = s.tree_index[t];
    for (int n = tree.first_node; n < tree.end_node; ++n) {
      if (n != tree.first_node && w.nodes[n].law.active()) on_joint(n);
      for (int i = w.nodes[n].first_constraint; i >= 0; i = w.constraints[i].next)
        on_constraint(w.constraints[i]);
    }
  }
  for (const int i : spanning) on_constraint(w.constraints[i]);
}

/// Between two passes. `gradient` carries |g|² from call to call, in the norm of kinetic energy.
template <class T>
WRIGGLE_KERNEL void accelerate(const System<T>& s, const Workspace<T>& w, Span<const int> trees,
                               Span<const int> spanning, bool begins, Mask<T> live, T& gradient) {
  const auto impulses_of = [&](int n) {
    return Vector<T>{w.nodes[n].law.driven, s.joints[n].friction_impulse,
                     s.joints[n].limit_impulse};
  };
  T square = T(0);
  const auto weigh = [&](Search<T>& search, const Vector<T>& now, T mobility) {
    if (begins) search = {now, zero<T>()};
    square = mad(dot(now - search.last, now - search.last), mobility, square);
  };
  each_unknown(
      s, w, trees, spanning,
      [&](int n) { weigh(w.nodes[n].search, impulses_of(n), w.nodes[n].joint_mobility); },
      [&](Constraint<T>& c) {
        weigh(c.search, c.impulse, select(c.present, c.delassus.xx, T(0)));
      });
  const T beta = select(live && square < gradient, square / max(gradient, T(1e-36)), T(0));
  gradient = square;
  if (begins) return;

  for (const int t : trees) {
    for (int n = s.tree_index[t].first_node; n < s.tree_index[t].end_node; ++n) {
      w.nodes[n].received = Spatial<T>::none();
      w.nodes[n].on_joint = T(0);
    }
  }
  // Returns the impulses to go on from. The first has bounds; the next pass projects the others.
  const auto go_on = [&](Search<T>& search, const Vector<T>& now, T lower, T upper) {
    Vector<T> next = mad(beta, search.direction, now);
    next.x = select(beta > T(0), clamp(next.x, lower, upper), now.x);
    search = {next, next - search.last};
    return next;
  };
  each_unknown(
      s, w, trees, spanning,
      [&](int n) {
        NodeWork<T>& node = w.nodes[n];
        const Vector<T> now = impulses_of(n);
        const Vector<T> next = go_on(node.search, now, -node.law.most, node.law.most);
        node.law.driven = next.x;
        s.joints[n].friction_impulse = next.y;
        s.joints[n].limit_impulse = next.z;
        node.on_joint = (next.x - now.x) + (next.y - now.y) + (next.z - now.z);
      },
      [&](Constraint<T>& c) {
        const Vector<T> next = go_on(c.search, c.impulse, c.lower, c.upper);
        for (const End<T>& end : Span<End<T>>{w.ends + c.first_end, c.ends}) {
          c.add_to(w.nodes[end.node].received, end.jacobian, next - c.impulse);
        }
        c.impulse = next;
      });
  for (const int t : trees) {
    const TreeIndex& tree = s.tree_index[t];
    for (int n = tree.end_node - 1; n > tree.first_node; --n) {
      NodeWork<T>& node = w.nodes[n];
      const T along_joint = node.on_joint + dot(s.joint_axes[n], node.received);
      node.impulse = node.impulse + along_joint;
      node.received.subtract(along_joint, node.share);
      w.nodes[s.node_index[n].parent].received += node.received;
    }
    NodeWork<T>& root = w.nodes[tree.first_node];
    root.change += root.matrix * root.received;
  }
}

}  // namespace wriggle::native
