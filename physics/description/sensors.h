// The readings of the table of sensors.
#pragma once

#include "physics/description/lengths.h"

namespace wriggle::native {

/// Roll, pitch or yaw.
template <class T>
WRIGGLE_INLINE T euler_angle(const Quaternion<T>& q, int axis) {
  const auto r = Rotation<T>::of(q);
  if (axis == 0) return arc_tangent(r.y.z, r.z.z);
  if (axis == 1) return arc_tangent(-r.x.z, sqrt(mad(r.y.z, r.y.z, r.z.z * r.z.z)));
  return arc_tangent(r.x.y, r.x.x);
}

template <class T>
WRIGGLE_INLINE Vector<T> sensor_velocity(const System<T>& s, int i) {
  const BodyMotion<T>& body = s.motions[s.link_body[s.sensor_index[i].first]];
  return body.velocity.velocity_at(body.axes.times_plus(s.sensors[i].point, body.offset));
}

/// At the start of a step of the scene, so that a bump reads the same however the world is refined.
template <class T>
WRIGGLE_KERNEL void latch_accelerometers(const System<T>& s, T period) {
  for (int i = 0; i < s.sensor_index.size; ++i) {
    if (s.sensor_index[i].kind != SensorKind::acceleration) continue;
    s.sensors[i].vector = sensor_velocity(s, i);
    s.sensors[i].period = period;
  }
}

template <class T>
WRIGGLE_KERNEL T read_link(const System<T>& s, int i) {
  const SensorIndex& index = s.sensor_index[i];
  const SensorState<T>& sensor = s.sensors[i];
  const int body = s.link_body[index.first];
  if (index.kind == SensorKind::position) {
    return component(s.place(body, sensor.point) + s.globals[0].shift, index.axis);
  }
  const Quaternion<T> orientation = s.motions[body].orientation * s.links[index.first].orientation;
  if (index.kind == SensorKind::orientation) return euler_angle<T>(orientation, index.axis);
  Vector<T> felt = s.motions[body].velocity.angular;
  if (index.kind == SensorKind::velocity) felt = sensor_velocity(s, i);
  if (index.kind == SensorKind::acceleration) {
    const T rate = select(sensor.period > T(0), T(1) / sensor.period, T(0));
    felt = rate * (sensor_velocity(s, i) - sensor.vector) - s.globals[0].gravity;
  }
  return component(Rotation<T>::of(orientation).back(felt), index.axis);
}

/// The mass of some trees and sacks, and the place and the velocity of their centre of mass.
template <class T>
struct MassCentre {
  T mass;
  Vector<T> position, velocity;
};

template <class T>
WRIGGLE_KERNEL MassCentre<T> mass_centre(const System<T>& s, const SensorIndex& model) {
  MassCentre<T> sum{T(0), zero<T>(), zero<T>()};
  const auto add = [&sum](T mass, const Vector<T>& position, const Vector<T>& velocity) {
    sum = {sum.mass + mass, mad(mass, position, sum.position), mad(mass, velocity, sum.velocity)};
  };
  for (int t = model.first; t < model.end; ++t) {
    const TreeIndex& tree = s.tree_index[t];
    if (tree.floats()) add(s.frames[t].mass, s.roots[t].position, s.roots[t].velocity);
    for (int b = tree.first_body; b < tree.end_body && !tree.floats(); ++b) {
      add(s.bodies[b].mass, s.centre_of(b), s.motions[b].velocity.velocity_at(s.motions[b].offset));
    }
  }
  for (int i = 0; i < s.sack_index.size; ++i) {
    const int tendon = s.sack_index[i].tendon;
    if (tendon < model.first_tendon || tendon >= model.end_tendon) continue;
    for (int a = s.tendon_index[tendon].first_anchor; a < s.tendon_index[tendon].end_anchor; ++a) {
      const Vector<T> pole = anchor_place(s, a);
      add(T(0.5) * s.sack_laws[i].mass, pole, s.velocity_at(s.anchor_body[a], pole));
    }
  }
  return {sum.mass, (T(1) / sum.mass) * sum.position, (T(1) / sum.mass) * sum.velocity};
}

template <class T>
WRIGGLE_KERNEL T read_model(const System<T>& s, int i) {
  const SensorIndex& index = s.sensor_index[i];
  if (index.kind == SensorKind::work) {
    T work = T(0);
    for (int t = index.first; t < index.end; ++t) {
      for (int n = s.tree_index[t].first_node; n < s.tree_index[t].end_node; ++n)
        work = work + s.joints[n].work;
    }
    for (int t = index.first_tendon; t < index.end_tendon; ++t) work = work + s.tendons[t].work;
    for (int a = index.first_actuator; a < index.end_actuator; ++a)
      work = work + s.activations[a].work;
    return work;
  }
  const MassCentre<T> centre = mass_centre(s, index);
  if (index.kind == SensorKind::speed) return norm(centre.velocity);
  if (index.kind == SensorKind::centre) {
    return component(centre.position + s.globals[0].shift, index.axis);
  }
  Vector<T> moved = centre.position - s.sensors[i].point;
  moved.z = T(0);
  return index.kind == SensorKind::distance ? norm(moved) : dot(moved, s.sensors[i].vector);
}

template <class T>
WRIGGLE_KERNEL T read_directly(const System<T>& s, int i) {
  const SensorIndex& index = s.sensor_index[i];
  if (index.kind == SensorKind::angle) return s.joints[index.first].angle;
  if (index.kind == SensorKind::rate) return s.joints[index.first].rate;
  if (index.kind == SensorKind::load) return s.joints[index.first].load;
  if (index.kind == SensorKind::touch) return s.touch[index.first];
  if (index.kind == SensorKind::force) return s.forces[index.first];
  if (index.kind == SensorKind::length) return measure(s, {index.first, index.end}).length;
  return index.kind < SensorKind::centre ? read_link(s, i) : read_model(s, i);
}

template <class T>
WRIGGLE_KERNEL T read_sensor(const System<T>& s, int i) {
  const SensorIndex& index = s.sensor_index[i];
  if (!index.sums()) return read_directly(s, i);
  T sum = T(0);
  for (int k = index.first; k < index.end; ++k)
    sum = mad(s.terms[k].scale, read_directly(s, s.term_index[k].first) - s.terms[k].origin, sum);
  return index.kind == SensorKind::sum ? sum : select(sum > T(0), T(0), T(1));
}

}  // namespace wriggle::native
