// One step of the native engine, by semi-implicit Euler:
//
//     begin_step;  apply_fluids;  apply_sacks;  add_contact for each contact;
//     add_described_rows;  finish_step.
//
// It allocates nothing, calls nothing virtual and throws nothing. docs/physics.md states the model.
#pragma once

#include "physics/description/fluid.h"
#include "physics/description/kinematics.h"
#include "physics/native/contact_rows.h"
#include "physics/native/integration.h"
#include "physics/native/rows.h"
#include "physics/native/solver.h"

namespace wriggle::native {

/// Newton and Euler's equations, for the accelerations that the bodies have while no joint's rate
/// changes. Seen from a frame that moves with the root's centre, the root itself has none.
template <class T>
WRIGGLE_KERNEL void load_forces(const System<T>& s, const Workspace<T>& w, int t) {
  const TreeIndex& tree = s.tree_index[t];
  const T dt = s.dt();
  const Vector<T> gravity = gravity_on<T>(tree.root, s.globals[0].gravity);
  const Vector<T> root_velocity = s.motions[tree.first_body].velocity.linear;
  auto applied = Spatial<T>::force_at(s.frames[t].centre, s.frames[t].mass * gravity);
  for (int b = tree.first_body; b < tree.end_body; ++b) {
    const BodyIndex& index = s.body_index[b];
    const BodyMotion<T>& body = s.motions[b];
    const Vector<T>& spin = body.velocity.angular;
    const Vector<T> velocity = body.velocity.linear - root_velocity;

    // a = a_parent + v_parent × v
    auto drift = Spatial<T>::none();
    if (index.parent >= 0) {
      const Spatial<T>& parent = s.motions[index.parent].velocity;
      drift = w.bodies[index.parent].drift;
      drift = {cross_add(parent.angular, spin, drift.angular),
               cross_add(parent.angular, velocity,
                         cross_add(parent.linear - root_velocity, spin, drift.linear))};
    }
    w.bodies[b].drift = drift;

    Spatial<T> spare = s.loads[b];
    s.loads[b] = Spatial<T>::none();
    applied += {cross_add(body.offset, spare.linear, spare.angular), spare.linear};
    if (index.massive != 0) spare.linear = mad(s.bodies[b].mass, gravity, spare.linear);
    if (index.massive != 0 && tree.end_body > tree.first_body + 1)
      spare += inertial_load(s, w, b, root_velocity);
    w.nodes[index.node].load =
        dt * Spatial<T>{cross_add(body.offset, spare.linear, spare.angular), spare.linear};
    for (int k = 1; k < 3 && index.joint == JointKind::ball; ++k) {
      w.nodes[index.node - k].load = Spatial<T>::none();
    }
  }
  w.trees[t] = {dt * applied, Spatial<T>::none(), 0};
}

/// Drag is backward Euler:  (M + h C) Δv = h (f − C v).
template <class T>
WRIGGLE_KERNEL void load_damping(const System<T>& s, const Workspace<T>& w) {
  for (int b = 0; b < s.bodies.size; ++b) {
    for (T& entry : w.bodies[b].damping.entries) entry = T(0);
  }
  for (int g = 0; g < s.resistances.size; ++g) {
    const int b = s.geom_index[g].body;
    if (s.body_index[b].yields == 0) continue;
    const BodyMotion<T>& body = s.motions[b];
    const Rotation<T> axes = body.axes * s.geoms[g].axes;
    const Vector<T> centre = body.axes.times_plus(s.geoms[g].position, body.offset);
    const Spatial<T> held = s.dt() * s.resistances[g];
    SpatialMatrix<T>& sum = w.bodies[b].damping;
    for (int k = 0; k < 3; ++k) {
      const Vector<T>& axis = k == 0 ? axes.x : k == 1 ? axes.y : axes.z;
      const auto along = Spatial<T>::force_at(centre, axis);
      const Spatial<T> scaled = component(held.linear, k) * along;
      const Vector<T> about = component(held.angular, k) * axis;
      sum.each([&](int i, int j) {
        sum(i, j) = mad(scaled[i], along[j], sum(i, j));
        if (j < 3) sum(i, j) = mad(component(about, i), component(axis, j), sum(i, j));
      });
    }
  }
}

template <class T>
WRIGGLE_KERNEL void start_joints(const System<T>& s, const Workspace<T>& w, int t, int phase) {
  const TreeIndex& tree = s.tree_index[t];
  const T dt = s.dt();
  const T per_dt = T(1) / dt;
  for (int n = tree.first_node; n < tree.end_node; ++n) {
    NodeWork<T>& node = w.nodes[n];
    node.first_constraint = -1;
    node.visited = 0;
    if (n == tree.first_node) continue;
    const DriveLaw law = s.node_index[n].law;
    const int soft = s.node_index[n].soft_limits;
    node.law.start(law, soft < 0 ? nullptr : &s.soft_laws[soft], s.joint_settings[n], s.joints[n],
                   dt, per_dt, T(phase) * dt);
    if (tree.damps_last != 0) {
      node.law.spring_inertia = mad(T(0.25) * dt * dt, s.joint_settings[n].spring_stiffness,
                                    s.joint_settings[n].armature);
    }
    node.rate_change = T(0);
    node.given_change =
        law == DriveLaw::exact ? s.joint_settings[n].speed - s.joints[n].rate : T(0);
  }
}

/// Hands the impulses found to the trees, to the links' touch and to the next step.
template <class T>
WRIGGLE_KERNEL void store_impulses(const System<T>& s, const Workspace<T>& w) {
  const T per_dt = T(1) / s.dt();
  for (T& touch : s.touch) touch = T(0);
  for (const Constraint<T>& c : Span<Constraint<T>>{w.constraints, w.constraint_count}) {
    for (const End<T>& end : Span<End<T>>{w.ends + c.first_end, c.ends}) {
      c.add_to(w.trees[s.node_index[end.node].tree].impulse, end.jacobian, c.impulse);
    }
    const T force = c.impulse.x * per_dt;
    if (c.link_a >= 0) s.touch[c.link_a] = s.touch[c.link_a] + force;
    if (c.link_b >= 0) s.touch[c.link_b] = s.touch[c.link_b] + force;
    for (int k = 0; k < c.rows && c.force != nullptr; ++k) {
      c.force[k] = component(c.impulse, k) * per_dt;
    }
    if (c.contact != nullptr) {
      *c.contact = {c.impulse.x, mad(c.impulse.y, c.axes.y, c.impulse.z * c.axes.z)};
    }
  }
}

/// J̇ v of a body and its `point`, at the rates that the solver has found: their acceleration while
/// those stay the same.
template <class T>
WRIGGLE_KERNEL Spatial<T> drift_at(const System<T>& s, const Workspace<T>& w, int body,
                                   const Vector<T>& point) {
  const int t = s.body_index[body].tree;
  const int root = s.tree_index[t].first_body;
  const auto joint_motion = [&](int b) {
    auto motion = Spatial<T>::none();
    const BodyIndex& index = s.body_index[b];
    for (int n = index.node - (index.joint == JointKind::ball ? 2 : 0); n <= index.node; ++n)
      motion.add(s.joints[n].rate + w.nodes[n].rate_change, s.joint_axes[n]);
    return motion;
  };
  Spatial<T> velocity{s.motions[root].velocity.angular, zero<T>()};
  if (s.tree_index[t].floats()) velocity.angular += w.trees[t].change.angular;
  for (int b = body; b != root; b = s.body_index[b].parent) velocity += joint_motion(b);

  // Each joint adds  v_parent × v_joint.
  auto drift = Spatial<T>::none();
  Spatial<T> above = velocity;
  for (int b = body; b != root; b = s.body_index[b].parent) {
    const Spatial<T> own = joint_motion(b);
    above.subtract(T(1), own);
    drift += {cross(above.angular, own.angular),
              cross_add(above.angular, own.linear, cross(above.linear, own.angular))};
  }
  const Vector<T> arm = point - s.origin_of(body);
  return {drift.angular,
          cross_add(velocity.angular, velocity.velocity_at(arm), drift.velocity_at(arm))};
}

/// A step takes each end of a loop along an arc, and so by  h²/2 · J̇ v  off its row's straight
/// line. This asks rigid loops to make up for that, as SHAKE does. Returns whether there are any.
template <class T>
WRIGGLE_KERNEL bool follow_arcs(const System<T>& s, const Workspace<T>& w) {
  bool found = false;
  Constraint<T>* rows = w.constraints + w.first_loop;
  for (const LoopIndex& loop : s.loop_index) {
    for (int side = 0; side < 2 && loop.soft < 0; ++side) {
      const int a = loop.first_anchor;
      const Spatial<T> off = (T(side == 0 ? -0.5 : 0.5) * s.dt()) *
                             drift_at(s, w, s.anchor_body[a + side], anchor_place(s, a));
      const Rotation<T>& axes = s.motions[s.anchor_body[a]].axes;
      rows[0].wanted += axes.back(off.linear);
      if (loop.welds != 0) rows[1].wanted += axes.back(off.angular);
      found = true;
    }
    rows += 1 + loop.welds;
  }
  return found;
}

/// Takes the impulses found as given, and finds the motion anew with damping in the inertias.
template <class T>
WRIGGLE_KERNEL void damp(const System<T>& s, const Workspace<T>& w, int t) {
  const TreeIndex& tree = s.tree_index[t];
  for (int n = tree.first_node; n < tree.end_node; ++n) {
    NodeWork<T>& node = w.nodes[n];
    node.visited = 0;
    node.received = node.load;
    if (n == tree.first_node) continue;
    node.law.spring_inertia =
        mad(s.dt(), s.joint_settings[n].spring_damping, node.law.spring_inertia);
  }
  for (const Constraint<T>& c : Span<Constraint<T>>{w.constraints, w.constraint_count}) {
    for (const End<T>& end : Span<End<T>>{w.ends + c.first_end, c.ends}) {
      if (s.node_index[end.node].tree == t)
        c.add_to(w.nodes[end.node].received, end.jacobian, c.impulse);
    }
  }
  factor(s, w, tree);
  gather_impulses(s, w, tree);
  spread(s, w, t, s.globals[0].running > T(0));
}

template <class T>
WRIGGLE_KERNEL void finish_step(const System<T>& s, Workspace<T>& w, int phase) {
  for (const int t : s.moving) {
    load_forces(s, w, t);
    start_joints(s, w, t, phase);
  }
  if (s.fluids.size > 0) load_damping(s, w);
  sort_constraints(s, w);
  solve(s, w);
  if (follow_arcs(s, w)) solve(s, w);
  for (const int t : s.moving) {
    if (s.tree_index[t].damps_last != 0) damp(s, w, t);
  }
  store_impulses(s, w);
  for (const int t : s.moving) integrate(s, w, t);
}

}  // namespace wriggle::native
