// From contacts to the solver's constraints.
#pragma once

#include "physics/description/tolerances.h"
#include "physics/native/rows.h"

namespace wriggle::native {

/// m/s. Contacts are found before they close, so overlap is rare. What there is beyond the slop is
/// undone by a part in each step, but never so fast that bodies are thrown.
inline constexpr double fastest_recovery = 0.5;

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

template <class T>
WRIGGLE_KERNEL void add_rigid_contact(const System<T>& s, Workspace<T>& w, int link_a, int link_b,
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
}

/// Rows that resist spinning and rolling, within bounds that follow from the last step's load.
template <class T>
WRIGGLE_KERNEL void add_twist_rows(const System<T>& s, Workspace<T>& w, int body_a, int body_b,
                                   int law_number, const Constraint<T>& contact,
                                   const Vector<T>& slip) {
  const ContactLaw<T>& law = s.contact_laws[law_number];
  const Vector<T> spin =
      contact.axes.back(s.motions[body_a].velocity.angular - s.motions[body_b].velocity.angular);
  for (int k = 0; k < s.contact_law_index[law_number].dimension - 3; ++k) {
    const T arm = max(k == 0 ? law.spinning : law.rolling, T(1e-5));
    const Vector<T> axis = k == 0 ? contact.axes.x : k == 1 ? contact.axes.y : contact.axes.z;
    Constraint<T>& c = new_constraint(w, 1, contact.present);
    c.upper = twist_arm(law, contact.sideways, k, contact.impulse, slip, spin) * contact.impulse.x;
    c.lower = -c.upper;
    c.softness = contact.slip_softness * contact.sideways * contact.sideways / (arm * arm);
    attach_load(s, w, body_a, s.origin_of(body_a), zero<T>(), axis);
    attach_load(s, w, body_b, s.origin_of(body_b), zero<T>(), -axis);
    c.wanted.x = s.dt() * law.soft.damping * c.wanted.x;
  }
}

template <class T>
WRIGGLE_KERNEL void add_soft_contact(const System<T>& s, Workspace<T>& w, int a, int b,
                                     int law_number, const ContactPoint<T>& at, Mask<T> present,
                                     ContactImpulse<T>& memory) {
  const ContactLawIndex& index = s.contact_law_index[law_number];
  const ContactLaw<T>& law = s.contact_laws[law_number];
  present = present && at.distance < law.soft.margin;
  if (!any(present)) {
    memory = {T(0), zero<T>()};
    return;
  }
  Constraint<T>& c = new_constraint(w, index.dimension == 1 ? 1 : 3, present);
  c.link_a = s.geom_index[a].link;
  c.link_b = s.geom_index[b].link;
  c.contact = &memory;
  c.lower = T(0);
  c.axes.x = at.normal;
  c.axes.y = first_tangent(s, a, b, at.normal);
  c.axes.z = cross(at.normal, c.axes.y);

  const int body_a = s.geom_index[a].body;
  const int body_b = s.geom_index[b].body;
  const Vector<T> point = nmad(T(0.5) * at.distance, at.normal, at.point);
  attach(s, w, body_a, point, c.axes);
  attach(s, w, body_b, point, Rotation<T>{-c.axes.x, -c.axes.y, -c.axes.z});
  const T depth = max(law.soft.margin - at.distance, T(0));
  const auto [stiffness, give] = impedance_at(law.soft, depth);
  const Vector<T> slip = c.wanted;
  c.wanted = (s.dt() * law.soft.damping) * slip;
  c.wanted.x = mad(s.dt() * stiffness, depth, c.wanted.x);
  const T mu = c.sideways = s.soft_friction(a, b, law);
  c.softness =
      edge_softness(index, law, mu, give * (s.geoms[a].inverse_mass + s.geoms[b].inverse_mass));
  c.impulse.x = select(present, max(memory.normal, T(0)), T(0));
  if (index.dimension == 1) return;

  // The first guess has to lie in the cone.
  c.cone = index.elliptic != 0 ? Cone::elliptic : Cone::pyramid;
  const T y = dot(memory.friction, c.axes.y);
  const T z = dot(memory.friction, c.axes.z);
  const T size = index.elliptic != 0 ? sqrt(mad(y, y, z * z)) : abs(y) + abs(z);
  const T scale = min(mu * c.impulse.x / max(size, T(1 / huge)), T(1));
  c.impulse = {c.impulse.x, scale * y, scale * z};
  if (index.elliptic == 0 && index.dimension == 3) return;
  c.slip_softness =
      max(c.softness / (index.elliptic != 0 ? law.impedance_ratio : T(2) * mu * mu), T(1e-12));
  if (index.dimension > 3) add_twist_rows(s, w, body_a, body_b, law_number, c, slip);
}

/// A contact between two geoms, in the lanes where it is `present`. `memory` holds the first guess,
/// and will receive the impulses found.
template <class T>
WRIGGLE_INLINE void add_contact(const System<T>& s, Workspace<T>& w, int a, int b,
                                const ContactPoint<T>& at, Mask<T> present,
                                ContactImpulse<T>& memory) {
  if (const int law = s.law_between(a, b); law >= 0) {
    add_soft_contact(s, w, a, b, law, at, present, memory);
  } else {
    add_rigid_contact(s, w, s.geom_index[a].link, s.geom_index[b].link, at, present, memory);
  }
}

}  // namespace wriggle::native
