// Sums of joint angles and path lengths, and the laws that act along them.
#pragma once

#include "physics/description/kinematics.h"

namespace wriggle::native {

/// Calls `on_body(body, point, force, torque)` with the derivative of `scale` times a path's length
/// at each of its anchors, and returns that length.
template <class T, class OnBody>
WRIGGLE_INLINE T follow_path(const System<T>& s, int first, int end, T scale,
                             const OnBody& on_body) {
  T length = T(0);
  Vector<T> point = anchor_place(s, first);
  Vector<T> behind = zero<T>();
  for (int a = first; a < end; ++a) {
    const Vector<T> next = a + 1 < end ? anchor_place(s, a + 1) : point;
    const Vector<T> onward = direction_of(next - point, zero<T>());
    on_body(s.anchor_body[a], point, scale * (behind - onward), zero<T>());
    length = length + norm(next - point);
    point = next;
    behind = onward;
  }
  return length;
}

/// Returns a length, and hands each part of its Jacobian to `on_joint(node, scale)` or `on_body`.
template <class T, class OnJoint, class OnBody>
WRIGGLE_KERNEL T follow_length(const System<T>& s, const LengthIndex& length,
                               const OnJoint& on_joint, const OnBody& on_body) {
  T sum = T(0);
  for (int i = length.first_term; i < length.end_term; ++i) {
    const TermIndex& index = s.term_index[i];
    const Term<T>& term = s.terms[i];
    if (index.kind == TermKind::joint) {
      const T angle = s.joints[index.first].angle - term.origin;
      T slope = term.scale;
      for (int k = 1; k < index.end; ++k) slope = slope * angle;
      on_joint(index.first, T(index.end) * slope);
      sum = mad(slope, angle, sum);
    } else if (index.kind == TermKind::swing) {
      const JointState<T>* ball = &s.joints[index.first];
      const Vector<T> turn{ball[0].angle, ball[1].angle, ball[2].angle};
      const Vector<T> axis = direction_of(turn, zero<T>());
      for (int k = 0; k < 3; ++k) on_joint(index.first + k, term.scale * component(axis, k));
      sum = mad(term.scale, norm(turn), sum);
    } else if (index.kind == TermKind::path) {
      sum = mad(term.scale, follow_path(s, index.first, index.end, term.scale, on_body), sum);
    } else {
      const int body = s.anchor_body[index.first];
      const Rotation<T>& axes = s.motions[body].axes;
      on_body(body, anchor_place(s, index.first), axes * term.load.linear,
              axes * term.load.angular);
    }
  }
  return sum;
}

template <class T>
struct LengthAndRate {
  T length, rate;
};

template <class T>
WRIGGLE_KERNEL LengthAndRate<T> measure(const System<T>& s, const LengthIndex& index) {
  T rate = T(0);
  const T length = follow_length(
      s, index, [&](int node, T scale) { rate = mad(scale, s.joints[node].rate, rate); },
      [&](int body, const Vector<T>& point, const Vector<T>& force, const Vector<T>& torque) {
        rate = rate + dot(force, s.velocity_at(body, point)) +
               dot(torque, s.motions[body].velocity.angular);
      });
  return {length, rate};
}

/// The law of MuJoCo's manual ("Solver parameters"). A soft constraint with the error r and the
/// speed v seeks the acceleration  −b v − k d r,  and has the softness  R = (1 − d) / d · A,  where
/// A is its typical inverse mass and d the impedance at that depth.
template <class T>
struct Impedance {
  T stiffness;  ///< k d
  T give;       ///< (1 − d) / d
};

template <class T>
WRIGGLE_KERNEL Impedance<T> impedance_at(const SoftLaw<T>& law, T depth) {
  const T x = min(abs(depth) * law.per_width, T(1));
  const Mask<T> low = x <= law.midpoint;
  T arc = select(low, x, T(1) - x);
  const T ratio = arc / select(low, law.midpoint, T(1) - law.midpoint);
  for (T n = T(1); any(n < law.power); n = n + T(1)) arc = select(n < law.power, arc * ratio, arc);
  const T d = mad(select(low, arc, T(1) - arc), law.most - law.least, law.least);
  return {law.stiffness * d, (T(1) - d) / d};
}

/// The softness of a contact's normal, or of each edge of its pyramid. `give` is R for a contact
/// without friction. The pyramid's is scaled so that it yields to a load as MuJoCo's does.
template <class T>
WRIGGLE_INLINE T edge_softness(const ContactLawIndex& index, const ContactLaw<T>& law, T friction,
                               T give) {
  if (index.dimension == 1 || index.elliptic != 0) return give;
  const T squared = friction * friction;
  return T(4.0 / (index.dimension - 1)) * mad(squared, squared, squared) * give /
         law.impedance_ratio;
}

/// The most torque for a unit of normal force, about a contact's axis number `k`. It shares one
/// cone with sliding, so it has what the last `impulse` left of that, or its part of the motion.
/// All are in the contact's axes.
template <class T>
WRIGGLE_INLINE T twist_arm(const ContactLaw<T>& law, T friction, int k, const Vector<T>& impulse,
                           const Vector<T>& slip, const Vector<T>& spin) {
  const Vector<T> rubbing{law.spinning * spin.x, law.rolling * spin.y, law.rolling * spin.z};
  const T sliding = friction * friction * mad(slip.y, slip.y, slip.z * slip.z);
  const T share = abs(component(rubbing, k)) / sqrt(dot(rubbing, rubbing) + sliding + T(1e-30));
  const T grip = max(friction * impulse.x, T(1e-15));
  const T used = min(mad(impulse.y, impulse.y, impulse.z * impulse.z) / (grip * grip), T(1));
  return (k == 0 ? law.spinning : law.rolling) * max(share, sqrt(T(1) - used));
}

/// Of a soft contact. On a plane, a capsule's pyramid lies along it.
template <class T>
WRIGGLE_INLINE Vector<T> first_tangent(const System<T>& s, int a, int b, const Vector<T>& normal) {
  if (s.geom_index[a].kind != ShapeKind::capsule || s.geom_index[b].kind != ShapeKind::plane)
    return perpendicular_to(normal);
  const Vector<T> axis = s.motions[s.geom_index[a].body].axes * s.geoms[a].axes.z;
  const Vector<T> level = nmad(dot(axis, normal), normal, axis);
  const T size = norm(level);
  const Mask<T> upright = size < T(1e-4);
  const Vector<T> along = (T(1) / max(size, T(1e-4))) * level;
  return any(upright) ? select(upright, perpendicular_to(normal), along) : along;
}

/// An actuator gives the impulse  h force − inertia · Δv,  as a joint's drive does.
template <class T>
struct Effort {
  T force, inertia;
};

/// Moves the activation on, and counts the last step's work.
template <class T>
WRIGGLE_KERNEL Effort<T> step_actuator(const System<T>& s, int i, const LengthAndRate<T>& now) {
  const ActuatorIndex& index = s.actuator_index[i];
  const ActuatorLaw<T>& law = s.actuators[i];
  ActuatorState<T>& state = s.activations[i];
  const T dt = s.dt();
  const T input = s.inputs[i];
  const T activation = index.dynamics == Dynamics::none ? input : state.activation;
  if (index.dynamics == Dynamics::filter || index.dynamics == Dynamics::integrator) {
    const T lead = index.dynamics == Dynamics::filter ? input - activation : input;
    state.activation =
        clamp(mad(law.blend, lead, activation), law.least_activation, law.most_activation);
  }
  if (index.dynamics != Dynamics::passive) {
    state.work = state.work + max(s.forces[index.row] * now.rate * dt, T(0));
  }
  const T stretch = now.length - clamp(now.length, law.shortest, law.longest);
  const Mask<T> slack = now.length > law.shortest && now.length < law.longest;
  const Vector<T> terms = mad(activation, law.gain, law.bias);
  const T stiffness = select(slack, T(0), max(-terms.y, T(0)));
  return {mad(terms.z, now.rate, mad(terms.y, stretch, terms.x)),
          dt * mad(T(0.25) * dt, stiffness, max(-terms.z, T(0)))};
}

/// What is left to close of a loop, in the world's axes: from its first anchor to its second, or
/// the turn that would bring its first body to the second.
template <class T>
WRIGGLE_INLINE Vector<T> loop_error(const System<T>& s, int loop, bool turn) {
  const int a = s.loop_index[loop].first_anchor;
  if (!turn) return anchor_place(s, a + 1) - anchor_place(s, a);
  const Quaternion<T> held = s.motions[s.anchor_body[a]].orientation * s.loops[loop].a_from_b;
  return rotation_vector_of<T>(s.motions[s.anchor_body[a + 1]].orientation * inverse(held));
}

}  // namespace wriggle::native
