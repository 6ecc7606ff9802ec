// How the set points of drives, the rest lengths of tendons and the activations of sacks follow
// their targets.
#pragma once

#include "physics/description/sensors.h"

namespace wriggle::native {

/// Once in each step of the scene: how fast a tracking or rolling set point is to move.
template <class T>
WRIGGLE_INLINE void lead_set_point(DriveLaw law, const JointSettings<T>& settings,
                                   JointState<T>& joint, T period) {
  if (law == DriveLaw::tracking) {
    const T stride = settings.max_speed * period;
    const T change = clamp(settings.target - joint.set_point, -stride, stride);
    joint.set_point = joint.set_point + change;
    joint.set_speed = change / period;
  } else if (law == DriveLaw::rolling) {
    const T most = settings.max_acceleration * period;
    joint.set_speed = joint.set_speed + clamp(settings.speed - joint.set_speed, -most, most);
  }
}

/// Moves the set point on by a refined step, and returns the drive's force now, before its limit.
/// `elapsed` is the time since the scene's step began.
template <class T>
WRIGGLE_INLINE T drive_force(DriveLaw law, const JointSettings<T>& j, JointState<T>& joint, T dt,
                             T elapsed) {
  T set_point = joint.set_point;
  T speed = joint.set_speed;
  if (law == DriveLaw::tracking) {
    set_point = mad(elapsed, speed, set_point);
  } else if (law == DriveLaw::rolling) {
    const T lead = j.max_force / max(j.stiffness, T(1 / huge));
    joint.set_point = set_point =
        clamp(mad(dt, speed, set_point), joint.angle - lead, joint.angle + lead);
  } else {
    const T stride = j.max_speed * dt;
    joint.set_point = set_point = set_point + clamp(j.target - set_point, -stride, stride);
    speed = j.speed;
  }
  return mad(j.stiffness, set_point - joint.angle, mad(j.damping, speed - joint.rate, j.force));
}

/// `phase` counts the refined steps since the scene's step began.
template <class T>
WRIGGLE_KERNEL void begin_step(const System<T>& s, int phase) {
  if (phase != 0) return;
  const T period = s.dt() * T(s.options.refine);
  latch_accelerometers(s, period);
  for (int i = 0; i < s.tendons.size; ++i) {
    const TendonSettings<T>& settings = s.tendon_settings[i];
    s.tendons[i].reeling = clamp((settings.target - s.tendons[i].rest_length) / period,
                                 -settings.max_speed, settings.max_speed);
  }
  for (int i = 0; i < s.sacks.size; ++i) {
    const T most = s.sack_laws[i].speed;
    s.sacks[i].rate = clamp((s.sack_commands[i] - s.sacks[i].activation) / period, -most, most);
  }
  for (const int t : s.moving) {
    for (int n = s.tree_index[t].first_node + 1; n < s.tree_index[t].end_node; ++n) {
      lead_set_point(s.node_index[n].law, s.joint_settings[n], s.joints[n], period);
    }
  }
}

}  // namespace wriggle::native
