// The impulses that one degree of freedom gets in one step from its spring, drive, dry friction and
// limits.
#pragma once

#include "physics/description/set_points.h"

namespace wriggle::native {

/// A spring or a drive gives the impulse  h f − a Δq̇,  with f its force now and
///
///     a = h (damping + h stiffness / 4).
///
/// Damping is thus backward Euler. Stiffness is Newmark's average acceleration (β = 1/4), which is
/// as stable but adds no damping that would depend on the step. Being linear in Δq̇, they are folded
/// into the joint's inertia and cost no iterations. Only a drive at or near its force limit is
/// iterated instead.
template <class T>
struct JointLaw {
  T spring_impulse, spring_inertia;  ///< The latter with the armature.
  T swing, added_damping;  ///< h² stiffness of the spring, and h times what `damp_unresolved` adds.
  T drive_impulse, drive_inertia;
  T most, driven;  ///< The drive's limit, and its impulse so far.
  T most_friction;
  T least_change, most_change;  ///< What the limits allow.
  T limit_softness;
  T fade;  ///< What the drive's limit loses with each unit of rate.
  T drive_gain, effective_mass, limit_mass, fade_gain;
  Mask<T> iterated, near_limit, rubs;
  bool any_iterated, any_near_limit, any_rubs, any_fades, any_sprung;

  /// Moves the set point on. `elapsed` is the time since the scene's step began.
  /// `soft` is the law of its limits, or null.
  WRIGGLE_INLINE void start(DriveLaw law, const SoftLaw<T>* soft, const JointSettings<T>& j,
                            JointState<T>& joint, T dt, T per_dt, T elapsed) {
    const T quarter = T(0.25) * dt;
    spring_impulse =
        dt * nmad(j.spring_damping, joint.rate, j.spring_stiffness * (j.spring_rest - joint.angle));
    spring_inertia = mad(dt, mad(quarter, j.spring_stiffness, j.spring_damping), j.armature);
    swing = dt * dt * j.spring_stiffness;
    added_damping = T(0);
    any_sprung = any(swing > T(0));
    drive_impulse = dt * drive_force(law, j, joint, dt, elapsed);
    drive_inertia = dt * mad(quarter, j.stiffness, j.damping);
    most = j.max_force * dt;
    driven = clamp(joint.load * dt, -most, most);
    fade = min(most, T(huge)) * j.fading;
    any_fades = any(fade > T(0));
    iterated = abs(driven) >= T(0.9) * most || fade > T(0);
    most_friction = j.dry_friction * dt;
    rubs = most_friction > T(0);
    joint.friction_impulse = clamp(joint.friction_impulse, -most_friction, most_friction);

    const T above = joint.angle - j.lower;
    const T below = j.upper - joint.angle;
    limit_softness = T(0);
    if (soft != nullptr) {
      soften(*soft, above, below, joint, dt);
    } else {
      // A joint may move up to a limit in one step, and comes back from beyond it in several.
      const auto speed_over = [per_dt](T room) { return max(room, T(0.2) * room) * per_dt; };
      least_change = -speed_over(above) - joint.rate;
      most_change = speed_over(below) - joint.rate;
      near_limit = abs(joint.limit_impulse) > T(0) ||
                   min(above, below) < mad(dt + dt, abs(joint.rate), T(1e-3));
    }
    if (law == DriveLaw::exact) {
      iterated = near_limit = rubs = T(0) < T(0);
      drive_impulse = drive_inertia = T(0);
    }
    any_rubs = any(rubs);
    survey();
  }

  /// A soft limit acts only once the joint is within its margin.
  WRIGGLE_INLINE void soften(const SoftLaw<T>& law, T above, T below, JointState<T>& joint, T dt) {
    const T room = min(above, below) - law.margin;
    near_limit = room < T(0);
    joint.limit_impulse = select(near_limit, joint.limit_impulse, T(0));
    least_change = T(-huge);
    most_change = T(huge);
    if (!any(near_limit)) return;
    const auto [stiffness, give] = impedance_at(law, min(room, T(0)));
    const T back = -dt * stiffness * room;
    const T damped = -dt * law.damping * joint.rate;
    least_change = select(near_limit && above < below, damped + back, least_change);
    most_change = select(near_limit && !(above < below), damped - back, most_change);
    limit_softness = give * law.inverse_mass;
  }

  WRIGGLE_INLINE void survey() {
    any_iterated = any(iterated);
    any_near_limit = any(near_limit);
  }

  /// Whether `relax` has anything to do.
  [[nodiscard]] WRIGGLE_INLINE bool active() const {
    return any_iterated || any_near_limit || any_rubs;
  }

  /// A spring that swings by θ in a step would overshoot by about θ² / 8. Beyond θ = 1/4 it tends
  /// to backward Euler, just enough that it does not. `inertia` is that of all that it moves.
  WRIGGLE_INLINE void damp_unresolved(T inertia) {
    const T own = inertia + nmad(T(0.25), swing, spring_inertia);
    const T beyond = max(nmad(T(0.06), own, swing), T(0));
    added_damping = T(0.75) * swing * beyond / mad(T(4), own, beyond + T(1 / huge));
  }

  [[nodiscard]] WRIGGLE_INLINE T armature() const {
    return spring_inertia + added_damping + select(iterated, T(0), drive_inertia);
  }

  /// The impulse on the joint so far, but for what `armature` stands for.
  [[nodiscard]] WRIGGLE_INLINE T impulse(const JointState<T>& joint) const {
    return nmad(added_damping, joint.rate, spring_impulse) +
           select(iterated, driven, drive_impulse) + (joint.limit_impulse + joint.friction_impulse);
  }

  WRIGGLE_INLINE void prepare(T mobility) {
    drive_gain = T(1) / mad(drive_inertia, mobility, T(1));
    effective_mass = T(1) / max(mobility, T(1 / huge));
    if (any_near_limit) limit_mass = T(1) / max(mobility + limit_softness, T(1 / huge));
    if (any_fades) fade_gain = T(1) / mad(fade, mobility, T(1));
  }

  /// One Gauss-Seidel update of the lanes that are `live`, given Δq̇ so far. Returns the further
  /// impulse.
  WRIGGLE_INLINE T relax(JointState<T>& joint, T change, T mobility, Mask<T> live) {
    T more = T(0);
    const auto move = [&](T& held, Mask<T> moves, T to) {
      const T next = select(moves && live, to, held);
      more = more + (next - held);
      change = mad(next - held, mobility, change);
      held = next;
    };
    if (any_iterated) {
      const T lacking = nmad(drive_inertia, change, drive_impulse) - driven;
      T lowest = -most;
      T highest = most;
      if (any_fades) {
        // The limit is that at the step's end, so a light joint cannot overshoot its top speed.
        const T lost = fade * nmad(driven, mobility, joint.rate + change);
        lowest = clamp((lowest - lost) * fade_gain, lowest, T(0));
        highest = clamp((highest - lost) * fade_gain, T(0), highest);
      }
      move(driven, iterated, clamp(mad(lacking, drive_gain, driven), lowest, highest));
    }
    if (any_rubs) {
      const T stopping = nmad(joint.rate + change, effective_mass, joint.friction_impulse);
      move(joint.friction_impulse, rubs, clamp(stopping, -most_friction, most_friction));
    }
    if (any_near_limit) {
      const T unstopped = nmad(joint.limit_impulse, mobility, change);
      move(joint.limit_impulse, near_limit,
           (clamp(unstopped, least_change, most_change) - unstopped) * limit_mass);
    }
    return more;
  }

  /// The lanes in which the solution has taken a folded drive past its limit, or the joint past a
  /// limit that was thought far. The joint is then active, and they must be solved again.
  WRIGGLE_INLINE Mask<T> overrun(T change) {
    const T wanted = nmad(drive_inertia, change, drive_impulse);
    const Mask<T> stopped = !near_limit && (change < least_change || change > most_change);
    const Mask<T> saturated = !iterated && abs(wanted) > most;
    driven = select(iterated, driven, clamp(wanted, -most, most));
    near_limit = near_limit || stopped;
    iterated = iterated || saturated;
    return stopped || saturated;
  }
};

}  // namespace wriggle::native
