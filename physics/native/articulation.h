// How a tree answers to impulses, in time linear in its size: the articulated-body recursion
// (Featherstone 2008, section 7.3), and from it the mobility Φ, or inverse inertia, at each node.
//
//     inward:   U = I^A S,   D = S · U + armature,   W = U / D,   I^A_parent += I^A − U Wᵀ
//     outward:  Φ = (1 − S Wᵀ) Φ_parent (1 − W Sᵀ) + S Sᵀ / D
#pragma once

#include "physics/native/workspace.h"

namespace wriggle::native {

/// A body's own spatial inertia, about its tree's origin.
template <class T>
WRIGGLE_INLINE SpatialMatrix<T> spatial_inertia(T mass, const BodyMotion<T>& body) {
  const Vector<T> c = mass * body.offset;
  Symmetric<T> i = body.inertia;
  i.add_point_mass(mass, body.offset);
  const T o = T(0);
  // clang-format off
  return {{i.xx, i.xy, i.xz,    o, -c.z,  c.y,
                 i.yy, i.yz,  c.z,    o, -c.x,
                       i.zz, -c.y,  c.x,    o,
                             mass,    o,    o,
                                   mass,    o,
                                         mass}};
  // clang-format on
}

/// Turns the root's articulated inertia into its mobility, by sweeping on each freedom that it has
/// (Goodnight, 1979).
template <class T>
WRIGGLE_INLINE void invert_root(Root root, SpatialMatrix<T>& matrix) {
  if (root == Root::fixed) return matrix.each([&](int i, int j) { matrix(i, j) = T(0); });
  const unsigned freedoms = root == Root::free      ? 0b111111U
                            : root == Root::planar  ? 0b011100U
                            : root == Root::sliding ? 0b011000U
                                                    : 0U;
  SpatialMatrix<T> a;
  a.each([&](int i, int j) { a(i, j) = matrix(i, j); });
  WRIGGLE_UNROLLED
  for (int k = 0; k < 6; ++k) {
    const T pivot = (freedoms >> k & 1U) != 0 ? T(1) / a(k, k) : T(0);
    T ratios[6];
    WRIGGLE_UNROLLED
    for (int i = 0; i < 6; ++i) ratios[i] = a(i, k) * pivot;
    a.each([&](int i, int j) {
      if (i != k && j != k) a(i, j) = nmad(ratios[i], a(k, j), a(i, j));
    });
    WRIGGLE_UNROLLED
    for (int i = 0; i < 6; ++i) a(i, k) = i == k ? -pivot : ratios[i];
  }
  a.each([&](int i, int j) { matrix(i, j) = -a(i, j); });
}

template <class T>
WRIGGLE_KERNEL void factor(const System<T>& s, const Workspace<T>& w, const TreeIndex& tree) {
  for (int b = tree.first_body; b < tree.end_body; ++b) {
    const BodyIndex& index = s.body_index[b];
    const SpatialMatrix<T> own = spatial_inertia(s.bodies[b].mass, s.motions[b]);
    SpatialMatrix<T>& matrix = w.nodes[index.node].matrix;
    own.each([&](int i, int j) { matrix(i, j) = own(i, j); });
    if (s.fluids.size > 0)
      own.each([&](int i, int j) { matrix(i, j) = matrix(i, j) + w.bodies[b].damping(i, j); });
    for (int k = 1; k < 3 && index.joint == JointKind::ball; ++k) {
      for (T& entry : w.nodes[index.node - k].matrix.entries) entry = T(0);
    }
  }

  for (int n = tree.end_node - 1; n > tree.first_node; --n) {
    NodeWork<T>& node = w.nodes[n];
    SpatialMatrix<T>& parent = w.nodes[s.node_index[n].parent].matrix;
    const Spatial<T> resistance = node.matrix * s.joint_axes[n];
    const T moved = dot(s.joint_axes[n], resistance);
    if (node.law.any_sprung) node.law.damp_unresolved(moved);
    const T inertia = moved + node.law.armature();
    if (s.node_index[n].law == DriveLaw::exact) {
      node.resistance = resistance;
      node.inertia = inertia;
      node.inverse_inertia = T(0);
    } else {
      node.inverse_inertia = T(1) / inertia;
    }
    const Spatial<T> share = node.share = node.inverse_inertia * resistance;
    parent.each([&](int i, int j) {
      parent(i, j) = parent(i, j) + nmad(resistance[i], share[j], node.matrix(i, j));
    });
  }
  invert_root(tree.root, w.nodes[tree.first_node].matrix);

  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    NodeWork<T>& node = w.nodes[n];
    if (node.visited == 0) continue;
    const SpatialMatrix<T>& parent = w.nodes[s.node_index[n].parent].matrix;
    const Spatial<T> axis = s.joint_axes[n];
    const Spatial<T> recoil = node.recoil = parent * node.share;
    node.joint_mobility = node.inverse_inertia + dot(node.share, recoil);
    if (node.law.active()) node.law.prepare(node.joint_mobility);
    Spatial<T> rest = recoil;
    rest.subtract(T(0.5) * node.joint_mobility, axis);
    parent.each([&](int i, int j) {
      node.matrix(i, j) = nmad(axis[i], rest[j], nmad(rest[i], axis[j], parent(i, j)));
    });
  }
}

/// Takes in the impulses on all nodes at once. Each node's `received` holds that on its body.
template <class T>
WRIGGLE_KERNEL void gather_impulses(const System<T>& s, const Workspace<T>& w,
                                    const TreeIndex& tree) {
  for (int n = tree.end_node - 1; n > tree.first_node; --n) {
    NodeWork<T>& node = w.nodes[n];
    Spatial<T> passed = node.received;
    node.impulse = node.law.impulse(s.joints[n]) + dot(s.joint_axes[n], passed);
    passed.subtract(node.impulse, node.share);
    if (s.node_index[n].law == DriveLaw::exact) passed.subtract(node.given_change, node.resistance);
    w.nodes[s.node_index[n].parent].received += passed;
  }
  NodeWork<T>& root = w.nodes[tree.first_node];
  root.change = root.matrix * root.received;
}

/// Takes in one more impulse, in time linear in the node's depth.
template <class T>
WRIGGLE_KERNEL void apply_impulse(const System<T>& s, const Workspace<T>& w, int n, Spatial<T> p) {
  for (; s.node_index[n].parent >= 0; n = s.node_index[n].parent) {
    const T along_joint = dot(s.joint_axes[n], p);
    w.nodes[n].impulse = w.nodes[n].impulse + along_joint;
    p.subtract(along_joint, w.nodes[n].share);
  }
  w.nodes[n].change += w.nodes[n].matrix * p;
}

/// The speeds that the impulses so far give along a constraint's rows at one end. The rows are
/// carried inward as impulses would be, which by symmetry needs no way back out.
template <class T>
WRIGGLE_KERNEL Vector<T> change_along(const System<T>& s, const Workspace<T>& w, int rows,
                                      const End<T>& end) {
  T sums[3] = {T(0), T(0), T(0)};
  Spatial<T> carried[3];
  for (int row = 0; row < rows; ++row) carried[row] = end.jacobian[row];
  int n = end.node;
  for (; s.node_index[n].parent >= 0; n = s.node_index[n].parent) {
    const NodeWork<T>& node = w.nodes[n];
    const T own_change = mad(node.impulse, node.inverse_inertia, node.given_change);
    for (int row = 0; row < rows; ++row) {
      const T along_joint = dot(s.joint_axes[n], carried[row]);
      sums[row] = mad(along_joint, own_change, sums[row]);
      carried[row].subtract(along_joint, node.share);
    }
  }
  for (int row = 0; row < rows; ++row) sums[row] = sums[row] + dot(carried[row], w.nodes[n].change);
  return {sums[0], sums[1], sums[2]};
}

/// K += J_a Φ_ab J_bᵀ, and its transpose too unless the ends are the same. They are of one tree.
template <class T>
WRIGGLE_KERNEL void add_transfer(const System<T>& s, const Workspace<T>& w, Constraint<T>& c,
                                 const End<T>& first, const End<T>& second) {
  // Two branches meet only in their common ancestor.
  End<T> a = first;
  End<T> b = second;
  while (a.node != b.node) {
    End<T>& deeper = a.node > b.node ? a : b;
    for (int row = 0; row < c.rows; ++row) {
      deeper.jacobian[row] =
          w.nodes[deeper.node].pass_up(s.joint_axes[deeper.node], deeper.jacobian[row]);
    }
    deeper.node = s.node_index[deeper.node].parent;
  }
  Vector<T> k[3] = {zero<T>(), zero<T>(), zero<T>()};
  for (int row = 0; row < c.rows; ++row)
    k[row] = c.speeds(b, w.nodes[a.node].matrix * a.jacobian[row]);
  c.delassus.add(T(&first == &second ? 0.5 : 1),
                 {k[0].x + k[0].x, k[1].y + k[1].y, k[2].z + k[2].z, k[0].y + k[1].x,
                  k[0].z + k[2].x, k[1].z + k[2].y});
}

}  // namespace wriggle::native
