// Finds the impulses of drives, limits, contacts and rows by projected Gauss-Seidel.
//
// A pass walks each tree once, carrying changes of velocity outward and further impulses inward, so
// a body on the ground costs time linear in its links. A constraint with several ends costs time
// linear in their depths. A lane stops, by a mask, as soon as it has converged.
#pragma once

#include "physics/native/acceleration.h"

namespace wriggle::native {

/// Iteration stops when no update changes a speed by more than `speed_tolerance` (m/s), plus
/// `sought_reduction` of the first pass's largest change. The next step starts from here and takes
/// up what is left. Refinement divides both.
inline constexpr double speed_tolerance = 1e-4;
inline constexpr double sought_reduction = 0.03;

/// After so many passes they are accelerated. If the change is then still over `stalled_share` of
/// the first, as under a heavy load on a light body, there may be `patience` times as many.
inline constexpr int plain_passes = 8;
inline constexpr double stalled_share = 0.7;
inline constexpr double least_stall = 2e-3;  // m/s
inline constexpr int patience = 8;

/// m. Weighs a joint's rate against a contact's speed.
inline constexpr double joint_lever = 0.1;

/// What rounding leaves of K in a direction that cannot give.
template <class T>
WRIGGLE_INLINE T rounding_of(const SpatialMatrix<T>& mobility) {
  return mad(T(4 * epsilon<T>), mobility(3, 3) + mobility(4, 4) + mobility(5, 5), T(1e-12));
}

template <class T>
WRIGGLE_INLINE void prepare_lone(Constraint<T>& c, const End<T>& end,
                                 const SpatialMatrix<T>& mobility) {
  const Spatial<T>* j = end.jacobian;
  for (int row = 0; row < c.rows; ++row) c.response[row] = mobility * j[row];
  c.delassus.xx = dot(j[0], c.response[0]);
  if (c.rows == 3) {
    c.delassus = {c.delassus.xx,
                  dot(j[1], c.response[1]),
                  dot(j[2], c.response[2]),
                  dot(j[0], c.response[1]),
                  dot(j[0], c.response[2]),
                  dot(j[1], c.response[2])};
  }
  c.prepare(rounding_of(mobility));
}

template <class T>
WRIGGLE_KERNEL void prepare_spanning(const System<T>& s, const Workspace<T>& w, Constraint<T>& c) {
  const Span<const End<T>> ends{w.ends + c.first_end, c.ends};
  c.delassus = {T(0), T(0), T(0), T(0), T(0), T(0)};
  for (int i = 0; i < ends.size; ++i) {
    for (int j = i; j < ends.size; ++j) {
      if (s.node_index[ends[i].node].tree != s.node_index[ends[j].node].tree) continue;
      add_transfer(s, w, c, ends[i], ends[j]);
    }
  }
  T rigid = T(0);
  for (const End<T>& end : ends) rigid = mad(T(16), rounding_of(w.nodes[end.node].matrix), rigid);
  c.prepare(rigid);
}

/// A limb that touches nothing and is near no limit needs no iterations.
template <class T>
WRIGGLE_KERNEL void plan_sweep(const System<T>& s, const Workspace<T>& w, const TreeIndex& tree) {
  for (int n = tree.first_node; n < tree.end_node; ++n) w.nodes[n].first_child = -1;
  for (int n = tree.end_node - 1; n > tree.first_node; --n) {
    NodeWork<T>& node = w.nodes[n];
    NodeWork<T>& parent = w.nodes[s.node_index[n].parent];
    if (node.first_child >= 0 || node.first_constraint >= 0 || node.law.active()) {
      node.next_sibling = parent.first_child;
      parent.first_child = n;
      node.visited = 1;
    }
    parent.visited |= node.visited;
  }
}

/// Factors the trees and applies the impulses known so far, which at first are the last step's.
template <class T>
WRIGGLE_KERNEL void warm_start(const System<T>& s, const Workspace<T>& w, Span<const int> trees,
                               Span<const int> spanning) {
  for (const int t : trees) {
    const TreeIndex& tree = s.tree_index[t];
    plan_sweep(s, w, tree);
    factor(s, w, tree);
    for (int n = tree.first_node; n < tree.end_node; ++n) {
      NodeWork<T>& node = w.nodes[n];
      Spatial<T> sum = node.load;
      for (int i = node.first_constraint; i >= 0; i = w.constraints[i].next) {
        Constraint<T>& c = w.constraints[i];
        prepare_lone(c, w.ends[c.first_end], node.matrix);
        c.add_to(sum, w.ends[c.first_end].jacobian, c.impulse);
      }
      node.received = sum;
    }
  }
  for (const int i : spanning) {
    Constraint<T>& c = w.constraints[i];
    prepare_spanning(s, w, c);
    for (const End<T>& end : Span<End<T>>{w.ends + c.first_end, c.ends}) {
      c.add_to(w.nodes[end.node].received, end.jacobian, c.impulse);
    }
  }
  for (const int t : trees) gather_impulses(s, w, s.tree_index[t]);
}

/// One pass over a tree, depth first. Returns the largest change in a speed.
template <class T>
WRIGGLE_KERNEL T sweep(const System<T>& s, const Workspace<T>& w, int root, Mask<T> live) {
  NodeWork<T>* const nodes = w.nodes;
  T residual = T(0);
  Spatial<T> change = nodes[root].change;
  const Spatial<T> first_change = change;
  for (int n = root;;) {
    auto received = Spatial<T>::none();
    for (int i = nodes[n].first_constraint; i >= 0; i = w.constraints[i].next) {
      Constraint<T>& c = w.constraints[i];
      const End<T>& end = w.ends[c.first_end];
      if (c.idle(dot(end.jacobian[0], change), live)) continue;
      const Vector<T> more = c.relax(c.speeds(end, change), live, residual);
      c.add_to(change, c.response, more);
      c.add_to(received, end.jacobian, more);
    }

    // From the end of a branch, go back to the last fork that has another.
    int next = nodes[n].first_child;
    while (next < 0 && n != root) {
      NodeWork<T>& node = nodes[n];
      const T along_joint = node.on_joint + dot(s.joint_axes[n], received);
      node.impulse = node.impulse + along_joint;
      received.subtract(along_joint, node.share);
      next = node.next_sibling;
      n = s.node_index[n].parent;
      if (next >= 0) (change = nodes[n].change) += nodes[n].matrix * received;
      received += nodes[n].received;
    }
    if (next < 0) {
      (nodes[root].change = first_change) += nodes[root].matrix * received;
      return residual;
    }

    // Cross the next joint.
    nodes[n].change = change;
    nodes[n].received = received;
    n = next;
    NodeWork<T>& node = nodes[n];
    T rate = node.rate_given(change);
    node.on_joint = T(0);
    if (node.law.active()) {
      const T more = node.on_joint = node.law.relax(s.joints[n], rate, node.joint_mobility, live);
      residual = max(abs(more) * node.joint_mobility * T(joint_lever), residual);
      change.subtract(more, node.recoil);
      rate = mad(more, node.joint_mobility, rate);
    }
    change.add(rate, s.joint_axes[n]);
  }
}

template <class T>
WRIGGLE_KERNEL void relax_spanning(const System<T>& s, const Workspace<T>& w, Constraint<T>& c,
                                   Mask<T> live, T& residual) {
  if (!any(live && c.present)) return;
  const Span<const End<T>> ends{w.ends + c.first_end, c.ends};
  Vector<T> change = zero<T>();
  for (const End<T>& end : ends) change += change_along(s, w, c.rows, end);
  const Vector<T> more = c.relax(change, live, residual);
  if (!any(abs(more.x) + abs(more.y) + abs(more.z) > T(0))) return;
  for (const End<T>& end : ends) {
    auto impulse = Spatial<T>::none();
    c.add_to(impulse, end.jacobian, more);
    apply_impulse(s, w, end.node, impulse);
  }
}

/// Finds each joint's Δq̇ in the lanes that were being `solved`, and returns those of them that have
/// to be solved again.
template <class T>
WRIGGLE_KERNEL Mask<T> spread(const System<T>& s, const Workspace<T>& w, int t, Mask<T> solved) {
  const TreeIndex& tree = s.tree_index[t];
  Mask<T> again = T(0) < T(0);
  const Spatial<T>& found = w.nodes[tree.first_node].change;
  Spatial<T>& kept = w.trees[t].change;
  kept = {select(solved, found.angular, kept.angular), select(solved, found.linear, kept.linear)};
  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    NodeWork<T>& node = w.nodes[n];
    Spatial<T> change = w.nodes[s.node_index[n].parent].change;
    node.rate_change = select(solved, node.rate_given(change), node.rate_change);
    if (s.node_index[n].law == DriveLaw::exact) {
      // What it lacks of  D Δq̇ + U · Δv_parent = u.
      const T needed = mad(node.inertia, node.given_change, dot(node.resistance, change));
      node.law.driven = select(solved, needed - node.impulse, node.law.driven);
    } else {
      again = node.law.overrun(node.rate_change) || again;
    }
    change.add(node.rate_change, s.joint_axes[n]);
    node.change = change;
  }
  return again && solved;
}

template <class T>
WRIGGLE_KERNEL void solve_island(const System<T>& s, const Workspace<T>& w, Span<const int> trees,
                                 Span<const int> spanning) {
  const T finer = T(1.0 / s.options.refine);
  for (Mask<T> unsolved = s.globals[0].running > T(0);;) {
    warm_start(s, w, trees, spanning);
    T enough = T(speed_tolerance) * finer;
    Mask<T> live = unsolved;
    Mask<T> stalled = T(0) < T(0);
    T first = T(0);
    T gradient = T(0);
    for (int pass = 0; pass < patience * s.options.iterations && any(live); ++pass) {
      if (pass >= plain_passes)
        accelerate(s, w, trees, spanning, pass == plain_passes, live, gradient);
      T residual = T(0);
      // To and fro, so that a pile's weight gets down and its support up equally fast.
      for (int k = 0; k < spanning.size; ++k) {
        const int i = spanning[pass % 2 == 0 || pass >= plain_passes ? k : spanning.size - 1 - k];
        relax_spanning(s, w, w.constraints[i], live, residual);
      }
      for (const int t : trees)
        residual = max(sweep(s, w, s.tree_index[t].first_node, live), residual);
      if (pass == 0) enough = mad(first = residual, T(sought_reduction) * finer, enough);
      if (pass + 1 == plain_passes)
        stalled = residual > max(T(stalled_share) * first, T(least_stall));
      live = live && residual > enough;
      if (pass + 1 >= s.options.iterations) live = live && stalled;
    }

    Mask<T> again = T(0) < T(0);
    for (const int t : trees) again = spread(s, w, t, unsolved) || again;
    unsolved = again;
    if (!any(unsolved)) return;
    for (const int t : trees) {
      const TreeIndex& tree = s.tree_index[t];
      for (int n = tree.first_node + 1; n < tree.end_node; ++n) w.nodes[n].law.survey();
    }
  }
}

/// Lists the constraints by the nodes that they act on.
template <class T>
WRIGGLE_KERNEL void sort_constraints(const System<T>& s, Workspace<T>& w) {
  for (int i = 0; i < w.constraint_count; ++i) {
    Constraint<T>& c = w.constraints[i];
    if (c.ends == 1) {
      NodeWork<T>& node = w.nodes[w.ends[c.first_end].node];
      c.next = node.first_constraint;
      node.first_constraint = i;
    } else if (c.ends > 1) {
      w.spanning[w.spanning_count++] = i;
      for (const End<T>& end : Span<End<T>>{w.ends + c.first_end, c.ends}) {
        w.nodes[end.node].visited = w.trees[s.node_index[end.node].tree].coupled = 1;
      }
    }
  }
}

/// Leaves the impulses in the constraints, and the changes of velocity in the nodes and trees.
template <class T>
WRIGGLE_KERNEL void solve(const System<T>& s, const Workspace<T>& w) {
  int together = 0;
  for (const int& t : s.moving) {
    if (s.tree_index[t].root == Root::guided) continue;
    if (w.trees[t].coupled != 0 || s.options.islands == 0) {
      w.island[together++] = t;
    } else {
      solve_island(s, w, {&t, 1}, {});
    }
  }
  if (together > 0) solve_island(s, w, {w.island, together}, {w.spanning, w.spanning_count});
}

}  // namespace wriggle::native
