// From the changes of velocity that the solver has found to the next state.
#pragma once

#include "physics/description/kinematics.h"
#include "physics/native/workspace.h"

namespace wriggle::native {

/// rad or m in a step. A tree with a faster joint is kept from gaining energy by `take_back_gain`.
/// A drive or a spring calms a joint, so one that has either is watched later.
inline constexpr double fastest_free_turn = 0.01;
inline constexpr double fastest_held_turn = 0.25;

/// The centrifugal, Coriolis and gyroscopic torque and force at a body's centre, in a frame that
/// moves steadily by `frame`.
template <class T>
WRIGGLE_INLINE Spatial<T> inertial_load(const System<T>& s, const Workspace<T>& w, int b,
                                        const Vector<T>& frame) {
  const BodyMotion<T>& body = s.motions[b];
  const Spatial<T>& drift = w.bodies[b].drift;
  const Vector<T>& spin = body.velocity.angular;
  const Vector<T> acceleration =
      cross_add(spin, cross_add(spin, body.offset, body.velocity.linear - frame),
                drift.velocity_at(body.offset));
  return {-cross_add(spin, body.inertia * spin, body.inertia * drift.angular),
          -s.bodies[b].mass * acceleration};
}

/// Sets each node's `change` from the root's and the joints'.
template <class T>
WRIGGLE_KERNEL void spread_changes(const System<T>& s, const Workspace<T>& w, int t) {
  const TreeIndex& tree = s.tree_index[t];
  w.nodes[tree.first_node].change = w.trees[t].change;
  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    (w.nodes[n].change = w.nodes[s.node_index[n].parent].change)
        .add(w.nodes[n].rate_change, s.joint_axes[n]);
  }
}

/// Twice a body's kinetic energy, if it moved by `motion`.
template <class T>
WRIGGLE_INLINE T twice_energy(const System<T>& s, int b, const Spatial<T>& motion,
                              const Vector<T>& frame) {
  const Vector<T> velocity = motion.velocity_at(s.motions[b].offset) - frame;
  return mad(s.bodies[b].mass, dot(velocity, velocity),
             dot(motion.angular, s.motions[b].inertia * motion.angular));
}

/// Twice the kinetic energy that a tree should have after the step. Inertial loads do no work, so
/// that is what it has at the new speeds in the old posture, less the work that they seemed to do.
template <class T>
WRIGGLE_KERNEL T energy_due(const System<T>& s, const Workspace<T>& w, int t,
                            const Vector<T>& frame) {
  T due = T(0);
  for (int b = s.tree_index[t].first_body; b < s.tree_index[t].end_body; ++b) {
    const Spatial<T>& change = w.nodes[s.body_index[b].node].change;
    Spatial<T> motion = s.motions[b].velocity;
    motion.add(T(0.5), change);
    const T power =
        dot(inertial_load(s, w, b, frame),
            Spatial<T>{motion.angular, motion.velocity_at(s.motions[b].offset) - frame});
    motion.add(T(0.5), change);
    due = due + nmad(T(2) * s.dt(), power, twice_energy(s, b, motion, frame));
  }
  return due;
}

/// Inertial loads are explicit, so a chain that whips would gain energy without bound. Its joints
/// are slowed until the gain is gone, which leaves its momenta as they are.
template <class T>
WRIGGLE_KERNEL void take_back_gain(const System<T>& s, int t, const Vector<T>& frame, T due,
                                   Mask<T> live) {
  const TreeIndex& tree = s.tree_index[t];
  T has = T(0);
  for (int b = tree.first_body; b < tree.end_body; ++b)
    has = has + twice_energy(s, b, s.motions[b].velocity, frame);
  const Vector<T> drifting = s.roots[t].velocity - frame;
  const T inner = nmad(s.frames[t].mass, dot(drifting, drifting), has);
  live = live && has - due > T(1e-5) * inner && inner > T(0);
  if (!any(live)) return;
  const T scale = select(live, sqrt(max(T(1) - (has - due) / max(inner, T(1e-36)), T(0))), T(1));
  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    if (s.node_index[n].law != DriveLaw::exact) s.joints[n].rate = scale * s.joints[n].rate;
  }
  update_kinematics(s, t);
}

/// A lone body's orientation after `dt` at its angular momentum L. Its energy is split (Dullweber,
/// Leimkuhler and McLachlan, 1997) about its middle moment I_m, and each term is a plain rotation:
///
///     |L|² / 2 I_m + Σ (1 / I_k − 1 / I_m) L_k² / 2.
///
/// That is symplectic, and exact at any spin if two moments are equal.
template <class T>
WRIGGLE_KERNEL Quaternion<T> turned_freely(const RootState<T>& root, const Vector<T>& moments,
                                           T dt) {
  const T per_middle =
      T(1) / clamp(moments.z, min(moments.x, moments.y), max(moments.x, moments.y));
  Quaternion<T> turned = root.orientation;
  Vector<T> own = Rotation<T>::of(turned).back(root.angular);
  for (int i = 0; i < 5; ++i) {
    const int k = i < 3 ? i : 4 - i;
    const T rate = (T(1) / component(moments, k) - per_middle) * component(own, k);
    if (!any(abs(rate) > T(0))) continue;
    const Vector<T> axis{T(k == 0 ? 1 : 0), T(k == 1 ? 1 : 0), T(k == 2 ? 1 : 0)};
    const Quaternion<T> turn = turn_about(axis, T(k == 2 ? 1 : 0.5) * dt * rate);
    turned = turned * turn;
    own = Rotation<T>::of(turn).back(own);
  }
  return turn_by(per_middle * root.angular, dt) * turned;
}

/// A step in joint coordinates is only right to first order, which would let a wriggling body swim
/// through empty space. So a floating tree's centre of mass and momenta are integrated themselves.
template <class T>
WRIGGLE_KERNEL void integrate(const System<T>& s, const Workspace<T>& w, int t) {
  const TreeIndex& tree = s.tree_index[t];
  const T dt = s.dt();
  const T per_dt = T(1) / dt;
  Mask<T> whips = T(0) < T(0);
  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    JointState<T>& joint = s.joints[n];
    const NodeWork<T>& node = w.nodes[n];
    joint.load = node.law.driven * per_dt;
    joint.work =
        joint.work + max(node.law.driven * mad(T(0.5), node.rate_change, joint.rate), T(0));
    joint.rate = joint.rate + node.rate_change;
    joint.angle = mad(dt, joint.rate, joint.angle);
    const Mask<T> held = node.law.spring_inertia + node.law.drive_inertia > T(0);
    whips =
        whips || abs(joint.rate) * dt > select(held, T(fastest_held_turn), T(fastest_free_turn));
  }
  for (int b = tree.first_body + 1; b < tree.end_body; ++b) {
    if (s.body_index[b].joint != JointKind::ball) continue;
    const JointState<T>* last = &s.joints[s.body_index[b].node];
    const Vector<T> spin = Rotation<T>::of(s.bodies[b].body_from_joint) *
                           Vector<T>{last[-2].rate, last[-1].rate, last[0].rate};
    s.turns[b] = normalized(s.turns[b] * turn_by(spin, dt));
  }

  // Slowing the joints would also take from their rotors, whose energy is not counted.
  for (int n = tree.first_node + 1; n < tree.end_node && any(whips); ++n) {
    whips = whips && !(s.joint_settings[n].armature > T(0));
  }
  if (any(whips) || s.fluids.size > 0) spread_changes(s, w, t);
  for (int b = tree.first_body; b < tree.end_body && s.fluids.size > 0 && tree.floats(); ++b) {
    w.trees[t].impulse.subtract(T(1), w.bodies[b].damping * w.nodes[s.body_index[b].node].change);
  }
  const Vector<T> frame = s.motions[tree.first_body].velocity.linear;
  const T due = any(whips) ? energy_due(s, w, t, frame) : T(0);

  RootState<T>& root = s.roots[t];
  Vector<T> spin = root.angular;
  if (tree.floats()) {
    const Spatial<T>& impulse = w.trees[t].impulse;
    spin = s.motions[tree.first_body].velocity.angular + w.trees[t].change.angular;
    root.angular += cross_add(impulse.linear, s.frames[t].centre, impulse.angular);
    root.velocity = mad(T(1) / s.frames[t].mass, impulse.linear, root.velocity);
    if (tree.root != Root::free) {
      root.angular = {T(0), T(0), tree.root == Root::planar ? root.angular.z : T(0)};
      root.velocity.z = T(0);
    }
  }
  if (tree.root != Root::fixed) {
    root.position = mad(dt, root.velocity, root.position);
    const bool lone = tree.root == Root::free && tree.end_body == tree.first_body + 1;
    root.orientation = normalized(lone ? turned_freely(root, s.bodies[tree.first_body].moments, dt)
                                       : turn_by(spin, dt) * root.orientation);
  }
  update_kinematics(s, t);
  if (any(whips)) take_back_gain(s, t, frame, due, whips);
}

}  // namespace wriggle::native
