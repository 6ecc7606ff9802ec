// One step of the native engine, by semi-implicit Euler:
//
//     begin_step;  apply_fluids;  add_contact for each contact;  add_described_rows;  finish_step.
//
// It allocates nothing, calls nothing virtual and throws nothing. docs/physics.md states the model.
#pragma once

#include "physics/description/fluid.h"
#include "physics/description/kinematics.h"
#include "physics/native/contact_rows.h"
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
    if (index.massive != 0) {
      const Vector<T> acceleration =
          cross_add(spin, cross_add(spin, body.offset, velocity), drift.velocity_at(body.offset));
      spare = {spare.angular - cross_add(spin, body.inertia * spin, body.inertia * drift.angular),
               mad(s.bodies[b].mass, gravity - acceleration, spare.linear)};
    }
    w.nodes[index.node].load =
        dt * Spatial<T>{cross_add(body.offset, spare.linear, spare.angular), spare.linear};
    for (int k = 1; k < 3 && index.joint == JointKind::ball; ++k) {
      w.nodes[index.node - k].load = Spatial<T>::none();
    }
  }
  w.trees[t] = {dt * applied, zero<T>(), 0};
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

/// A step in joint coordinates is only right to first order, which would let a wriggling body swim
/// through empty space. So a floating tree's centre of mass and momenta are integrated themselves.
template <class T>
WRIGGLE_KERNEL void integrate(const System<T>& s, const Workspace<T>& w, int t) {
  const TreeIndex& tree = s.tree_index[t];
  const T dt = s.dt();
  const T per_dt = T(1) / dt;
  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    JointState<T>& joint = s.joints[n];
    const NodeWork<T>& node = w.nodes[n];
    joint.load = node.law.driven * per_dt;
    joint.work =
        joint.work + max(node.law.driven * mad(T(0.5), node.rate_change, joint.rate), T(0));
    joint.rate = joint.rate + node.rate_change;
    joint.angle = mad(dt, joint.rate, joint.angle);
  }
  for (int b = tree.first_body + 1; b < tree.end_body; ++b) {
    if (s.body_index[b].joint != JointKind::ball) continue;
    const JointState<T>* last = &s.joints[s.body_index[b].node];
    const Vector<T> spin = Rotation<T>::of(s.bodies[b].body_from_joint) *
                           Vector<T>{last[-2].rate, last[-1].rate, last[0].rate};
    s.turns[b] = normalized(s.turns[b] * turn_by(spin, dt));
  }

  RootState<T>& root = s.roots[t];
  Vector<T> spin = root.angular;
  if (tree.floats()) {
    const Spatial<T>& impulse = w.trees[t].impulse;
    spin = s.motions[tree.first_body].velocity.angular + w.trees[t].spin_change;
    root.angular += cross_add(impulse.linear, s.frames[t].centre, impulse.angular);
    root.velocity = mad(T(1) / s.frames[t].mass, impulse.linear, root.velocity);
    if (tree.root != Root::free) {
      root.angular = {T(0), T(0), tree.root == Root::planar ? root.angular.z : T(0)};
      root.velocity.z = T(0);
    }
  }
  if (tree.root != Root::fixed) {
    root.position = mad(dt, root.velocity, root.position);
    root.orientation = normalized(turn_by(spin, dt) * root.orientation);
  }
  update_kinematics(s, t);
}

template <class T>
WRIGGLE_KERNEL void finish_step(const System<T>& s, Workspace<T>& w, int phase) {
  for (const int t : s.moving) {
    load_forces(s, w, t);
    start_joints(s, w, t, phase);
  }
  solve(s, w);
  store_impulses(s, w);
  for (const int t : s.moving) integrate(s, w, t);
}

}  // namespace wriggle::native
