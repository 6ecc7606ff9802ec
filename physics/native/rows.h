// From limits, actuators, loops, tendons and ground friction to the solver's constraints.
#pragma once

#include "physics/description/lengths.h"
#include "physics/native/workspace.h"

namespace wriggle::native {

/// The part of a rigid constraint's error that one step undoes (Baumgarte). A loop's is larger,
/// since each step along an arc opens it anew.
inline constexpr double error_reduction = 0.2;
inline constexpr double loop_error_reduction = 0.8;

/// A constraint with no ends yet, which wants nothing and has no bounds.
template <class T>
WRIGGLE_INLINE Constraint<T>& new_constraint(Workspace<T>& w, int rows, Mask<T> present) {
  Constraint<T>& c = w.constraints[w.constraint_count++];
  c.rows = rows;
  c.first_end = w.end_count;
  c.ends = 0;
  c.present = present;
  c.impulse = c.wanted = zero<T>();
  c.cone = Cone::coulomb;
  c.softness = T(0);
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

/// The same for one row that also has a torque.
template <class T>
WRIGGLE_INLINE void attach_load(const System<T>& s, Workspace<T>& w, int body,
                                const Vector<T>& point, const Vector<T>& force,
                                const Vector<T>& torque) {
  if (s.body_index[body].moves == 0) return;
  attach(s, w, body, point, force);
  Constraint<T>& c = w.constraints[w.constraint_count - 1];
  c.wanted.x = c.wanted.x - dot(torque, s.motions[body].velocity.angular);
  if (s.body_index[body].yields != 0) w.ends[w.end_count - 1].jacobian[0].angular += torque;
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

/// Makes the newest row's speed the rate of a length.
template <class T>
WRIGGLE_KERNEL LengthAndRate<T> attach_length(const System<T>& s, Workspace<T>& w,
                                              const LengthIndex& index) {
  const T length = follow_length(
      s, index, [&](int node, T scale) { attach_joint(s, w, node, scale); },
      [&](int body, const Vector<T>& point, const Vector<T>& force, const Vector<T>& torque) {
        attach_load(s, w, body, point, force, torque);
      });
  return {length, -w.constraints[w.constraint_count - 1].wanted.x};
}

/// One row, for the nearer end of the range.
template <class T>
WRIGGLE_KERNEL void add_limit(const System<T>& s, Workspace<T>& w, int i) {
  const LimitIndex& index = s.limit_index[i];
  const LimitLaw<T>& law = s.limits[i];
  const T dt = s.dt();
  Constraint<T>& c = new_row(s, w, &s.forces[index.row]);
  const auto [length, rate] = attach_length(s, w, index.length);
  const Mask<T> holds = law.lower >= law.upper;
  const Mask<T> low = holds || length - law.lower < law.upper - length;
  const T sign = select(low, T(1), T(-1));
  T room = min(select(low, length - law.lower, law.upper - length), T(1e9));
  c.lower = select(low && !holds, T(0), c.lower);
  c.upper = select(low, c.upper, T(0));
  c.impulse.x = clamp(c.impulse.x, c.lower, c.upper);
  if (index.soft < 0) {
    const T part = select(holds || room < T(0), T(error_reduction), T(1));
    c.wanted.x = -sign * part * room / dt - rate;
    return;
  }
  const SoftLaw<T>& soft = s.soft_laws[index.soft];
  room = room - soft.margin;
  const auto [stiffness, give] = impedance_at(soft, room);
  c.present = c.present && (holds || room < T(0));
  c.wanted.x = -dt * mad(soft.damping, rate, sign * stiffness * room);
  c.softness = give * soft.inverse_mass;
}

/// Where nothing in its law opposes motion, the row's bounds meet at its force.
template <class T>
WRIGGLE_KERNEL void add_actuator(const System<T>& s, Workspace<T>& w, int i) {
  const ActuatorIndex& index = s.actuator_index[i];
  Constraint<T>& c = new_row(s, w, &s.forces[index.row], s.actuators[i].least, s.actuators[i].most);
  const auto [force, inertia] = step_actuator(s, i, attach_length(s, w, index.length));
  const Mask<T> given = inertia < T(1e-12);
  const T impulse = clamp(force * s.dt(), c.lower, c.upper);
  c.softness = select(given, T(0), T(1) / max(inertia, T(1e-12)));
  c.wanted.x = force * s.dt() * c.softness;
  c.lower = select(given, impulse, c.lower);
  c.upper = select(given, impulse, c.upper);
  if (c.ends == 0) c.impulse.x = impulse;
  c.impulse.x = clamp(c.impulse.x, c.lower, c.upper);
}

/// Three rows along the first body's axes, and for a weld three about them. Both ends of a rigid
/// loop act at one point, so they make no torque.
template <class T>
WRIGGLE_KERNEL void add_loop(const System<T>& s, Workspace<T>& w, int i) {
  const LoopIndex& loop = s.loop_index[i];
  const int bodies[2] = {s.anchor_body[loop.first_anchor], s.anchor_body[loop.first_anchor + 1]};
  const Rotation<T>& axes = s.motions[bodies[0]].axes;
  const T dt = s.dt();
  for (int turn = 0; turn <= loop.welds; ++turn) {
    Constraint<T>& c = new_constraint(w, 3, s.globals[0].running > T(0));
    c.cone = Cone::block;
    c.force = &s.forces[loop.row + 3 * turn];
    c.impulse = dt * Vector<T>{c.force[0], c.force[1], c.force[2]};
    for (int side = 0; side < 2; ++side) {
      const T sign = T(side == 0 ? 1 : -1);
      const Rotation<T> ways{sign * axes.x, sign * axes.y, sign * axes.z};
      if (turn == 0) {
        attach(s, w, bodies[side], anchor_place(s, loop.first_anchor + (loop.soft < 0 ? 0 : side)),
               ways);
        continue;
      }
      c.wanted = c.wanted - ways.back(s.motions[bodies[side]].velocity.angular);
      if (s.body_index[bodies[side]].yields == 0) continue;
      ++c.ends;
      w.ends[w.end_count++] = {{{ways.x, zero<T>()}, {ways.y, zero<T>()}, {ways.z, zero<T>()}},
                               s.body_index[bodies[side]].node};
    }
    const Vector<T> error = axes.back(loop_error(s, i, turn != 0));
    if (loop.soft < 0) {
      c.wanted = mad(T(loop_error_reduction) / dt, error, c.wanted);
      continue;
    }
    const SoftLaw<T>& soft = s.soft_laws[loop.soft];
    const auto [stiffness, give] = impedance_at(soft, norm(error));
    c.wanted = mad(dt * stiffness, error, (dt * soft.damping) * c.wanted);
    c.softness = give * (turn == 0 ? soft.inverse_mass : s.loops[i].inverse_inertia);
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

  const T length =
      follow_path(s, index.first_anchor, index.end_anchor, T(-1),
                  [&](int body, const Vector<T>& point, const Vector<T>& force,
                      const Vector<T>& /*torque*/) { attach(s, w, body, point, force); });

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
  for (int i = 0; i < s.actuator_index.size; ++i) add_actuator(s, w, i);
  w.first_loop = w.constraint_count;
  for (int i = 0; i < s.loop_index.size; ++i) add_loop(s, w, i);
  for (int i = 0; i < s.limit_index.size; ++i) add_limit(s, w, i);
}

/// What a step needs for the described rows, and for so many other constraints of two ends.
template <class T>
WRIGGLE_KERNEL Capacity capacity_for(const System<T>& s, int others) {
  int twists = 0;
  for (const ContactLawIndex& law : s.contact_law_index) {
    if (law.dimension - 3 > twists) twists = law.dimension - 3;
  }
  others *= 1 + twists;
  return {s.tree_index.size, s.body_index.size, s.node_index.size, others + s.forces.size,
          2 * others + 2 * s.forces.size + s.anchor_body.size + 6 * s.term_index.size};
}

}  // namespace wriggle::native
