// From contacts, couplings, loops, tendons and ground friction to the solver's constraints.
#pragma once

#include "physics/description/kinematics.h"
#include "physics/description/tolerances.h"
#include "physics/native/workspace.h"

namespace wriggle::native {

/// Contacts are found before they close, so overlap is rare. What there is beyond the slop is
/// undone by a part in each step (Baumgarte), but never so fast that bodies are thrown.
inline constexpr double error_reduction = 0.2;
inline constexpr double fastest_recovery = 0.5;  // m/s

/// A constraint with no ends yet, which wants nothing and has no bounds.
template <class T>
WRIGGLE_INLINE Constraint<T>& new_constraint(Workspace<T>& w, int rows, Mask<T> present) {
  Constraint<T>& c = w.constraints[w.constraint_count++];
  c.rows = rows;
  c.first_end = w.end_count;
  c.ends = 0;
  c.present = present;
  c.impulse = c.wanted = zero<T>();
  c.softness = c.regularizer = T(0);
  c.lower = T(-huge);
  c.upper = T(huge);
  c.link_a = c.link_b = -1;
  c.contact = nullptr;
  c.force = nullptr;
  return c;
}

/// Lets the newest constraint act on a body at `point`, along the first `rows` of `directions`. The
/// speeds that the point has already are taken off `wanted`.
template <class T>
WRIGGLE_INLINE void attach(const System<T>& s, Workspace<T>& w, int body, const Vector<T>& point,
                           const Rotation<T>& directions) {
  const BodyIndex& index = s.body_index[body];
  if (index.moves == 0) return;
  Constraint<T>& c = w.constraints[w.constraint_count - 1];
  const Vector<T> arm = point - s.origin_of(body);
  c.wanted = c.wanted - directions.back(s.motions[body].velocity.velocity_at(arm));
  if (index.yields == 0) return;
  End<T>& end = w.ends[w.end_count++];
  ++c.ends;
  end.node = index.node;
  end.jacobian[0] = Spatial<T>::force_at(arm, directions.x);
  if (c.rows == 1) return;
  end.jacobian[1] = Spatial<T>::force_at(arm, directions.y);
  end.jacobian[2] = Spatial<T>::force_at(arm, directions.z);
}

template <class T>
WRIGGLE_INLINE void attach(const System<T>& s, Workspace<T>& w, int body, const Vector<T>& point,
                           const Vector<T>& direction) {
  attach(s, w, body, point, Rotation<T>{direction, zero<T>(), zero<T>()});
}

/// A row whose force lies within bounds, and starts from that of the last step.
template <class T>
WRIGGLE_INLINE Constraint<T>& new_row(const System<T>& s, Workspace<T>& w, T* force,
                                      T least = T(-huge), T most = T(huge)) {
  Constraint<T>& c = new_constraint(w, 1, s.globals[0].running > T(0));
  c.lower = least * s.dt();
  c.upper = most * s.dt();
  c.force = force;
  if (force != nullptr) c.impulse.x = clamp(*force * s.dt(), c.lower, c.upper);
  return c;
}

template <class T>
struct ContactPoint {
  Vector<T> point;
  Vector<T> normal;  ///< From the second link to the first.
  T distance;        ///< Negative where they overlap.
};

/// The normal speed that a hard contact has to leave. `approach` is the speed of closing now.
template <class T>
WRIGGLE_INLINE T separation_speed(T distance, T approach, T restitution, T slowest, T slop,
                                  Mask<T> loaded, T per_dt) {
  // A contact that bears weight is not chased within the slop: that would keep a pile rocking.
  const T closing = -max(distance - select(loaded, slop, T(0)), T(0)) * per_dt;
  const T recovering =
      clamp(T(error_reduction) * (-distance - slop) * per_dt, T(0), T(fastest_recovery));
  const Mask<T> bounces = restitution > T(0) && approach > max(slowest, distance * per_dt);
  return select(bounces, restitution * approach, closing + recovering);
}

/// The law of MuJoCo's manual ("Solver parameters"), with r the distance and d(r) the impedance:
///
///     a_ref = −b v − k r,   b = 2 / (d_max τ),   k = d / (d_max τ ζ)²,   R = K (1 − d) / d.
template <class T>
WRIGGLE_KERNEL void soften(Constraint<T>& c, const Material<T>& a, const Material<T>& b, T distance,
                           T approach, T dt) {
  const Mask<T> soft = a.soft + b.soft > T(0);
  const T weight = a.soft / max(a.soft + b.soft, T(1));
  const auto mean = [weight](T of_a, T of_b) { return mad(weight, of_a - of_b, of_b); };
  const T most = mean(a.most_impedance, b.most_impedance);
  const T least = mean(a.least_impedance, b.least_impedance);
  const T x = clamp(-distance / mean(a.width, b.width), T(0), T(1));
  const T rise = select(x < T(0.5), T(2) * x * x, nmad(T(2) * (T(1) - x), T(1) - x, T(1)));
  const T impedance = clamp(mad(rise, most - least, least), T(1e-4), T(0.9999));
  const T time = most * max(mean(a.time_constant, b.time_constant), dt + dt);
  const T swing = time * mean(a.damping_ratio, b.damping_ratio);
  const T acceleration = T(2) * approach / time - impedance * distance / (swing * swing);
  c.wanted.x = select(soft, dt * acceleration, c.wanted.x);
  c.regularizer = select(soft, (T(1) - impedance) / impedance, T(0));
  c.present = c.present && (!soft || distance < T(0));
}

/// A contact between two links, in the lanes where it is `present`. `memory` holds the first guess,
/// and will receive the impulses found.
template <class T>
WRIGGLE_KERNEL void add_contact(const System<T>& s, Workspace<T>& w, int link_a, int link_b,
                                const ContactPoint<T>& at, Mask<T> present,
                                ContactImpulse<T>& memory) {
  Constraint<T>& c = new_constraint(w, 3, present);
  c.link_a = link_a;
  c.link_b = link_b;
  c.contact = &memory;
  c.lower = T(0);

  // Friction is a cone, or else a box along and across the link whose surface is directional.
  const Material<T>& a = s.materials[link_a];
  const Material<T>& b = s.materials[link_b];
  const int body_a = s.link_body[link_a];
  const int body_b = s.link_body[link_b];
  Vector<T> along = perpendicular_to(at.normal);
  c.sideways = min(a.friction, b.friction);
  c.directional = a.directional + b.directional > T(0);
  if (any(c.directional)) {
    // Impulses are on `a`, so `b` slides forward when `a` slides backward over it.
    const Mask<T> of_a = a.directional > T(0);
    const Vector<T> ahead = select(of_a, s.motions[body_a].axes * s.links[link_a].ahead,
                                   -(s.motions[body_b].axes * s.links[link_b].ahead));
    const Vector<T> level = nmad(dot(ahead, at.normal), at.normal, ahead);
    c.forward = select(of_a, a.forward, b.forward);
    c.backward = select(of_a, a.backward, b.backward);
    c.sideways = select(c.directional, select(of_a, a.sideways, b.sideways), c.sideways);
    c.directional = c.directional && dot(level, level) > T(1e-6);
    along = select(c.directional, direction_of(level, along), along);
  }
  c.any_directional = any(c.directional && present);
  c.any_round = any(!c.directional && present);

  c.axes = {at.normal, along, cross(at.normal, along)};
  c.impulse = {memory.normal, dot(memory.friction, c.axes.y), dot(memory.friction, c.axes.z)};
  attach(s, w, body_a, at.point, c.axes);
  attach(s, w, body_b, at.point, Rotation<T>{-c.axes.x, -c.axes.y, -c.axes.z});
  const T approach = c.wanted.x;
  const auto size_of = [&](int body) {
    return s.body_index[body].yields != 0 ? s.bodies[body].radius : T(huge);
  };
  const Mask<T> loaded = memory.normal > T(0);
  c.wanted.x =
      approach +
      separation_speed(at.distance, approach, max(a.restitution, b.restitution),
                       slowest_bounce(s.dt() * dot(s.globals[0].gravity, at.normal), loaded),
                       contact_slop(min(size_of(body_a), size_of(body_b))), loaded, T(1) / s.dt());
  if (any(a.soft + b.soft > T(0))) soften(c, a, b, at.distance, approach, s.dt());
}

/// Adds `scale` times a joint's rate to the newest row. That is the motion of its node less that of
/// the parent, along the joint's axis.
template <class T>
WRIGGLE_INLINE void attach_joint(const System<T>& s, Workspace<T>& w, int node, T scale) {
  Constraint<T>& c = w.constraints[w.constraint_count - 1];
  Spatial<T> along = scale * s.joint_axes[node];
  if (s.node_index[node].slides == 0) along.linear = zero<T>();
  c.wanted.x = nmad(scale, s.joints[node].rate, c.wanted.x);
  for (int side = 0; side < 2; ++side, ++c.ends) {
    End<T>& end = w.ends[w.end_count++];
    end.node = side == 0 ? node : s.node_index[node].parent;
    end.jacobian[0] = T(side == 0 ? 1 : -1) * along;
  }
}

template <class T>
WRIGGLE_KERNEL void add_coupling(const System<T>& s, Workspace<T>& w, int i) {
  const CouplingIndex& index = s.coupling_index[i];
  const CouplingLaw<T>& law = s.couplings[i];
  const T error =
      s.joints[index.follower].angle - mad(law.gain, s.joints[index.leader].angle, law.offset);
  new_row(s, w, &s.forces[index.row]).wanted.x = T(-error_reduction) * error / s.dt();
  attach_joint(s, w, index.follower, T(1));
  attach_joint(s, w, index.leader, -law.gain);
}

/// Three rows along the first body's axes. Both ends act at one point, so they make no torque.
template <class T>
WRIGGLE_KERNEL void add_loop(const System<T>& s, Workspace<T>& w, const LoopIndex& loop) {
  const int a = s.anchor_body[loop.first_anchor];
  const int b = s.anchor_body[loop.first_anchor + 1];
  const Vector<T> point = anchor_place(s, loop.first_anchor);
  const Vector<T> gap = anchor_place(s, loop.first_anchor + 1) - point;
  const Rotation<T>& axes = s.motions[a].axes;
  for (int k = 0; k < 3; ++k) {
    const Vector<T> direction = k == 0 ? axes.x : k == 1 ? axes.y : axes.z;
    new_row(s, w, &s.forces[loop.row + k]).wanted.x =
        T(error_reduction) * dot(gap, direction) / s.dt();
    attach(s, w, a, point, direction);
    attach(s, w, b, point, -direction);
  }
}

/// The row's speed is that of shortening, and its force is tension. A spring is implicit in the
/// same way as a joint's.
template <class T>
WRIGGLE_KERNEL void add_tendon(const System<T>& s, Workspace<T>& w, int i) {
  const TendonIndex& index = s.tendon_index[i];
  const TendonSettings<T>& settings = s.tendon_settings[i];
  TendonState<T>& state = s.tendons[i];
  const T dt = s.dt();
  const T tension = s.forces[index.row];
  Constraint<T>& c = new_row(s, w, &s.forces[index.row], settings.least, settings.most);

  T length = T(0);
  Vector<T> point = anchor_place(s, index.first_anchor);
  Vector<T> behind = zero<T>();
  for (int a = index.first_anchor; a < index.end_anchor; ++a) {
    const Vector<T> next = a + 1 < index.end_anchor ? anchor_place(s, a + 1) : point;
    const Vector<T> onward = direction_of(next - point, zero<T>());
    attach(s, w, s.anchor_body[a], point, onward - behind);
    length = length + norm(next - point);
    point = next;
    behind = onward;
  }

  const T speed = -c.wanted.x;
  const T shortening = -state.reeling * dt;
  const T error = length - state.rest_length;
  const T stretch = error + shortening;
  state.rest_length = state.rest_length - shortening;
  const Mask<T> hard = settings.stiffness > T(huge);
  const Mask<T> slack = error < T(0) && !(settings.least < T(0));
  const T k = select(hard, T(1), settings.stiffness);
  const T compliance = T(1) / mad(T(0.25) * dt, k, settings.damping);
  const T rigid = mad(select(slack, T(1), T(error_reduction)), error, shortening) / dt;
  c.wanted.x = select(hard, rigid, compliance * k * mad(T(0.25) * dt, speed, stretch)) - speed;
  c.softness = select(hard, T(0), compliance / dt);
  c.present = c.present && (hard || !slack);
  const T spring_work = k * shortening * nmad(T(0.5), shortening, stretch);
  state.work =
      state.work + max(select(hard, select(abs(shortening) > T(0), tension * speed * dt, T(0)),
                              select(slack, T(0), spring_work)),
                       T(0));
  if (c.ends == 0) {
    const T alone = clamp(c.wanted.x * dt / compliance, c.lower, c.upper);
    c.impulse.x = select(hard || slack, T(0), alone);
  }
}

/// Two rows with bounds. A smoothed force would be cheaper, but it does not converge, and evolution
/// finds gaits that live on the error.
template <class T>
WRIGGLE_KERNEL void add_ground_friction(const System<T>& s, Workspace<T>& w, int i) {
  const FrictionIndex& index = s.friction_index[i];
  const FrictionSettings<T>& settings = s.frictions[i];
  const LinkFrame<T>& link = s.links[index.link];
  const int body = s.link_body[index.link];
  const Vector<T> centre = s.place(body, link.centre);
  const auto axes = Rotation<T>::of(s.motions[body].orientation * link.orientation);
  const T weight = link.mass * max(-s.globals[0].gravity.z, T(0));
  for (int k = 0; k < 2; ++k) {
    const Vector<T> direction = k == 0 ? axes.x : axes.y;
    const T onward = k == 0 ? settings.forward : settings.sideways;
    const T back = k == 0 ? settings.backward : settings.sideways;
    const T rise = dot(settings.slope, direction);
    T* force = &s.forces[index.row + k];
    Constraint<T>& c = index.viscous != 0 ? new_row(s, w, force)
                                          : new_row(s, w, force, -max(onward + rise, T(0)) * weight,
                                                    max(back - rise, T(0)) * weight);
    attach(s, w, body, centre, direction);
    if (index.needs_touch != 0) c.present = c.present && s.touch[index.link] > T(0);
    if (index.viscous == 0) continue;
    const T coefficient = select(c.wanted.x < T(0), onward, back);
    c.present = c.present && coefficient > T(0);
    c.softness = T(1) / max(coefficient * s.dt(), T(1 / huge));
  }
}

template <class T>
WRIGGLE_KERNEL void add_described_rows(const System<T>& s, Workspace<T>& w) {
  for (int i = 0; i < s.friction_index.size; ++i) add_ground_friction(s, w, i);
  for (int i = 0; i < s.tendon_index.size; ++i) add_tendon(s, w, i);
  for (const LoopIndex& loop : s.loop_index) add_loop(s, w, loop);
  for (int i = 0; i < s.coupling_index.size; ++i) add_coupling(s, w, i);
}

/// What a step needs for the described rows, and for so many other constraints of two ends.
template <class T>
WRIGGLE_KERNEL Capacity capacity_for(const System<T>& s, int others) {
  return {s.tree_index.size, s.body_index.size, s.node_index.size, others + s.forces.size,
          2 * others + 4 * s.forces.size + s.anchor_body.size};
}

}  // namespace wriggle::native
