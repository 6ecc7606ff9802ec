// From the state to where each body is and how it moves.
#pragma once

#include "physics/description/tables.h"

namespace wriggle::native {

/// The mass, momenta and inertia of a whole tree, about its origin.
template <class T>
struct Composite {
  T mass;
  Vector<T> moment;
  Spatial<T> momentum;
  Symmetric<T> inertia;

  WRIGGLE_INLINE void add(T own, const BodyMotion<T>& body) {
    const Vector<T> linear = own * body.velocity.velocity_at(body.offset);
    mass = mass + own;
    moment = mad(own, body.offset, moment);
    momentum += {cross_add(body.offset, linear, body.inertia * body.velocity.angular), linear};
    inertia.add(T(1), body.inertia);
    inertia.add_point_mass(own, body.offset);
  }
};

template <class T>
WRIGGLE_INLINE Composite<T> composite_of(const System<T>& s, const TreeIndex& tree) {
  Composite<T> sum{T(0), zero<T>(), Spatial<T>::none(), {T(0), T(0), T(0), T(0), T(0), T(0)}};
  for (int b = tree.first_body; b < tree.end_body; ++b) {
    if (s.body_index[b].massive != 0) sum.add(s.bodies[b].mass, s.motions[b]);
  }
  return sum;
}

/// Part by part, since a compiler copies so large a record as a whole by a slow string instruction.
template <class T>
WRIGGLE_INLINE void set_motion(const System<T>& s, int b, const Quaternion<T>& orientation,
                               const Rotation<T>& axes, const Vector<T>& offset,
                               const Spatial<T>& velocity) {
  BodyMotion<T>& motion = s.motions[b];
  motion.orientation = orientation;
  motion.axes.x = axes.x;
  motion.axes.y = axes.y;
  motion.axes.z = axes.z;
  motion.offset = offset;
  motion.velocity = velocity;
  motion.inertia = Symmetric<T>::of(s.bodies[b].moments, axes);
}

/// Places a body on its parent, and adds its joint's motion to the parent's: v = v_parent + S q̇.
template <class T>
WRIGGLE_INLINE void place_on_parent(const System<T>& s, int b) {
  const BodyIndex& index = s.body_index[b];
  const RigidBody<T>& body = s.bodies[b];
  const BodyMotion<T>& parent = s.motions[index.parent];
  const JointState<T>& joint = s.joints[index.node];

  Quaternion<T> orientation = parent.orientation * body.parent_from_body;
  if (index.joint == JointKind::hinge) {
    orientation = orientation * turn_about(body.axis, joint.angle);
  } else if (index.joint == JointKind::ball) {
    orientation = orientation * s.turns[b];
  }
  const auto axes = Rotation<T>::of(orientation);
  Vector<T> anchor = parent.axes.times_plus(body.parent_anchor, parent.offset);
  Spatial<T> velocity = parent.velocity;
  const auto add_freedom = [&](int node, const Spatial<T>& motion) {
    s.joint_axes[node] = motion;
    velocity.add(s.joints[node].rate, motion);
  };
  const auto add_turning = [&](int node, const Vector<T>& axis) {
    add_freedom(node, {axis, cross(anchor, axis)});
  };
  if (index.joint == JointKind::hinge) {
    add_turning(index.node, axes * body.axis);
  } else if (index.joint == JointKind::slider) {
    add_freedom(index.node, {zero<T>(), axes * body.axis});
    anchor = mad(joint.angle, s.joint_axes[index.node].linear, anchor);
  } else {
    const auto own = Rotation<T>::of(orientation * body.body_from_joint);
    add_turning(index.node - 2, own.x);
    add_turning(index.node - 1, own.y);
    add_turning(index.node, own.z);
    const Vector<T> angles =
        rotation_vector_of<T>(inverse(body.body_from_joint) * s.turns[b] * body.body_from_joint);
    for (int k = 0; k < 3; ++k) s.joints[index.node - 2 + k].angle = component(angles, k);
  }
  set_motion(s, b, orientation, axes, anchor - axes * body.anchor, velocity);
}

/// Sets a tree's bodies as if its root moved by `velocity`, and lay at `offset` from the origin.
template <class T>
WRIGGLE_KERNEL void place_bodies(const System<T>& s, int t, const Spatial<T>& velocity,
                                 const Vector<T>& offset = zero<T>()) {
  const TreeIndex& tree = s.tree_index[t];
  const auto axes = Rotation<T>::of(s.roots[t].orientation);
  set_motion(s, tree.first_body, s.roots[t].orientation, axes, offset, velocity);
  for (int b = tree.first_body + 1; b < tree.end_body; ++b) place_on_parent(s, b);
}

/// How far the sliders that a fixed tree begins with have carried it. Its origin goes along, since
/// inertias about a distant point would lose their digits.
template <class T>
WRIGGLE_INLINE Vector<T> travel_of(const System<T>& s, int t) {
  const TreeIndex& tree = s.tree_index[t];
  Vector<T> travel = zero<T>();
  Quaternion<T> orientation = s.roots[t].orientation;
  for (int b = tree.first_body + 1; b < tree.end_body && tree.root == Root::fixed; ++b) {
    const BodyIndex& index = s.body_index[b];
    if (index.joint != JointKind::slider || index.parent != b - 1) break;
    orientation = orientation * s.bodies[b].parent_from_body;
    travel =
        mad(s.joints[index.node].angle, Rotation<T>::of(orientation) * s.bodies[b].axis, travel);
  }
  return travel;
}

/// Brings a tree's caches up to its state. A floating root's motion is whatever gives the tree its
/// momenta: with L_q and p_q the momenta of the joints' motion alone, about the centre of mass,
///
///     ω = I_locked⁻¹ (L − L_q),    v_centre = v − p_q / m.
template <class T>
WRIGGLE_KERNEL void update_kinematics(const System<T>& s, int t) {
  const TreeIndex& tree = s.tree_index[t];
  const RootState<T>& root = s.roots[t];
  if (!tree.floats()) {
    const Vector<T> travel = travel_of(s, t);
    s.frames[t] = {root.position + travel, zero<T>(), T(0)};
    place_bodies(s, t, Spatial<T>{root.angular, root.velocity}, -travel);
    return;
  }
  place_bodies(s, t, Spatial<T>::none());
  Composite<T> whole = composite_of(s, tree);
  const T per_mass = T(1) / whole.mass;
  const Vector<T> centre = per_mass * whole.moment;
  whole.inertia.add_point_mass(-whole.mass, centre);
  const Vector<T> owed =
      cross_add(centre, whole.momentum.linear, root.angular - whole.momentum.angular);

  Spatial<T> rigid = Spatial<T>::none();
  if (tree.root == Root::free) rigid.angular = whole.inertia.solve(owed);
  if (tree.root == Root::planar) rigid.angular.z = owed.z / whole.inertia.zz;
  rigid.linear =
      cross_add(centre, rigid.angular, nmad(per_mass, whole.momentum.linear, root.velocity));
  if (tree.root != Root::free) rigid.linear.z = T(0);
  for (int b = tree.first_body; b < tree.end_body; ++b) s.motions[b].velocity += rigid;
  s.frames[t] = {root.position - centre, centre, whole.mass};
}

template <class T>
WRIGGLE_INLINE Vector<T> anchor_place(const System<T>& s, int anchor) {
  return s.place(s.anchor_body[anchor], s.anchors[anchor]);
}

template <class T>
WRIGGLE_KERNEL T tendon_length(const System<T>& s, const TendonIndex& tendon) {
  T length = T(0);
  for (int i = tendon.first_anchor + 1; i < tendon.end_anchor; ++i) {
    length = length + norm(anchor_place(s, i) - anchor_place(s, i - 1));
  }
  return length;
}

template <class T>
WRIGGLE_INLINE Vector<T> gravity_on(Root root, Vector<T> gravity) {
  if (root == Root::planar || root == Root::sliding) gravity.z = T(0);
  return gravity;
}

/// Nothing that Wriggle models moves this fast (m/s or rad/s) unless its numerics have failed.
inline constexpr double absurd_speed = 1e6;

/// The lanes in which a tree's motion is still finite.
template <class T>
WRIGGLE_KERNEL Mask<T> sound(const System<T>& s, int t) {
  const TreeIndex& tree = s.tree_index[t];
  const Spatial<T>& velocity = s.motions[tree.first_body].velocity;
  T speeds = dot(velocity, velocity);
  for (int n = tree.first_node + 1; n < tree.end_node; ++n) {
    speeds = mad(s.joints[n].rate, s.joints[n].rate, speeds);
  }
  return speeds < T(absurd_speed * absurd_speed) && norm(s.frames[t].origin) < T(huge);
}

}  // namespace wriggle::native
