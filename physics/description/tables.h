// A built scene as flat tables. Reals may differ by lane: each record of them holds nothing but
// `T`, so a table is copied as plain numbers. Units are SI.
#pragma once

#include "physics/description/algebra.h"
#include "physics/description/structure.h"

namespace wriggle::native {

// Constants.

template <class T>
struct RigidBody {
  T mass;
  Vector<T> moments;
  Quaternion<T> parent_from_body;  ///< With the joint at 0.
  Vector<T> parent_anchor;         ///< The joint, in the parent's frame.
  Vector<T> anchor, axis;          ///< In its own.
  Quaternion<T> body_from_joint;   ///< A ball's three axes.
  T radius;                        ///< Of a ball about its centre that holds its geoms.
};

template <class T>
struct LinkFrame {
  Vector<T> position;  ///< In its body's frame, as are the next three.
  Quaternion<T> orientation;
  Vector<T> ahead;  ///< Its x axis.
  Vector<T> centre;
  T mass;
};

template <class T>
struct Geom {
  Vector<T> position;  ///< In its body's frame.
  Rotation<T> axes;
  Vector<T> half;  ///< Of a box about it; a round shape's radius is `half.x`.
  T radius;        ///< Of a ball about it.
  T inverse_mass;  ///< For a soft contact.
};

template <class T>
struct Term {
  T scale, origin;
  Spatial<T> load;  ///< Of a thrust, in its body's axes.
};

template <class T>
struct LimitLaw {
  T lower, upper;
};

/// A `Softness`, with k and b for its time constant and damping ratio.
template <class T>
struct SoftLaw {
  T stiffness, damping;
  T least, most, per_width, midpoint, power;
  T margin, inverse_mass;
};

template <class T>
struct ContactLaw {
  SoftLaw<T> soft;
  T friction, spinning, rolling, impedance_ratio;
};

template <class T>
struct LoopLaw {
  Quaternion<T> a_from_b;  ///< Of the two bodies.
  T inverse_inertia;
};

template <class T>
struct ActuatorLaw {
  Vector<T> gain, bias;
  T shortest, longest;  ///< Its slack.
  T least, most;
  T blend;  ///< What a step adds to the activation, for a unit lead.
  T least_activation, most_activation;
};

/// A `Medium`'s resistance along or about each principal axis of its link is
/// `viscous + quadratic · |speed|`.
template <class T>
struct MediumLaw {
  Rotation<T> axes;  ///< In the body's frame.
  Vector<T> moments;
  Spatial<T> viscous, quadratic;
  Vector<T> wind;
  T lift;
};

/// Of a `Sack`. Stiffnesses and damping are those of one strip of its nodes.
template <class T>
struct SackLaw {
  T strips, mass;
  T along, hoop;
  T chord, wedge;  ///< A hoop's fibre and the strip's cross-section, for a unit of radius.
  T least_pressure, most_pressure, speed;
  T unfilled;  ///< What a step leaves of the way to the pressure that is sought.
  T axial_drag, radial_drag, tilt_drag;
  T newmark;     ///< The tendon's damping that stands for the fibres' change within a step.
  T own_weight;  ///< The part of its mass that moves with an end's own acceleration.
};

// Settings, which a model or an event may change.

template <class T>
struct Globals {
  Vector<T> gravity;
  Vector<T> shift;  ///< The tables' origin in the world. Lanes keep near it, to spare digits.
  T dt;
  T margin;   ///< The furthest off that any contact acts.
  T running;  ///< 0 in a lane whose rollout is over, which then costs its block no iterations.
};

/// The settings of an `Axis`.
template <class T>
struct JointSettings {
  T target, speed, force, stiffness, damping, max_force, max_speed, max_acceleration;
  T spring_stiffness, spring_damping, spring_rest;
  T lower, upper;
  T armature, dry_friction;
  T fading;  ///< 1 / the speed at no load.
};

template <class T>
struct TendonSettings {
  T target, max_speed, stiffness, damping, least, most;
};

template <class T>
struct FrictionSettings {
  T forward, backward, sideways;
  Vector<T> slope;
};

template <class T>
struct FluidSettings {
  T level, density, viscosity;
  Vector<T> flow;
};

/// A link's `Surface`. Flags are 0 or 1.
template <class T>
struct Material {
  T friction, restitution;
  T directional, forward, backward, sideways;
};

/// How a geom meets a fluid, along or about each of its axes.
template <class T>
struct DragLaw {
  T volume;
  T mass;            ///< Its share of its link's; 0 if no fluid moves it.
  Vector<T> area;    ///< Drag coefficient times frontal area.
  Vector<T> stokes;  ///< m; 6π times the radius of a ball of its volume.
  Vector<T> swept;   ///< m⁵
};

// State.

/// For a tree that floats, `position` and `velocity` are of its centre of mass and `angular` is its
/// angular momentum about that. So nothing but a force from outside can change its momenta. For
/// others they are of the root, and `angular` is its spin.
template <class T>
struct RootState {
  Vector<T> position;
  Quaternion<T> orientation;
  Vector<T> velocity, angular;
};

template <class T>
struct JointState {
  T angle, rate, load, work;
  T set_point, set_speed;
  T limit_impulse, friction_impulse;  ///< The solver's first guess.
};

template <class T>
struct TendonState {
  T rest_length, reeling;  ///< `reeling` is the rate of the first.
  T work;
};

template <class T>
struct ActuatorState {
  T activation, work;
};

template <class T>
struct SackState {
  T activation, rate, pressure, volume, energy;
  T started;
  Vector<T> velocities[2];  ///< Of its poles, in the last step.
};

/// In the plane of a sack's strip: along its axis, and out from it.
template <class T>
struct Meridional {
  T z, r;
};

template <class T>
struct SackRing {
  Meridional<T> place;
  T radius, rest;  ///< At rest: its own, and the length of the fibre from the ring before.
};

template <class T>
struct SensorState {
  Vector<T> point;   ///< On a link, in its body's frame; or where a model set out.
  Vector<T> vector;  ///< An accelerometer's last velocity, or a model's first heading.
  T period;          ///< Since that velocity; 0 before the first step.
};

/// What a contact hands on to the next step.
template <class T>
struct ContactImpulse {
  T normal;
  Vector<T> friction;
};

// Caches, which follow from the state alone.

template <class T>
struct TreeFrame {
  Vector<T> origin;  ///< The root body's centre, about which spatial vectors are taken.
  Vector<T> centre;  ///< Of mass, from the origin.
  T mass;
};

template <class T>
struct BodyMotion {
  Quaternion<T> orientation;
  Rotation<T> axes;
  Vector<T> offset;  ///< From its tree's origin.
  Spatial<T> velocity;
  Symmetric<T> inertia;  ///< About its own centre.
};

/// What Newton's method keeps of a sack's ring. A stiffness is two rows.
template <class T>
struct RingWork {
  Meridional<T> before, force;
  Meridional<T> own[2], fibre[2];  ///< Of the node, and between it and the one before.
};

template <class T, template <class> class Array>
struct Reals {
  Array<RigidBody<T>> bodies;
  Array<LinkFrame<T>> links;
  Array<Geom<T>> geoms;
  Array<Vector<T>> anchors;  ///< Each in its body's frame.
  Array<Term<T>> terms;
  Array<LimitLaw<T>> limits;
  Array<SoftLaw<T>> soft_laws;
  Array<ContactLaw<T>> contact_laws;
  Array<LoopLaw<T>> loops;
  Array<ActuatorLaw<T>> actuators;
  Array<MediumLaw<T>> media;
  Array<SackLaw<T>> sack_laws;

  Array<Material<T>> materials;  ///< For each link.
  Array<DragLaw<T>> drag;        ///< For each geom, if there is a fluid.

  Array<Globals<T>> globals;               ///< One.
  Array<JointSettings<T>> joint_settings;  ///< For each node.
  Array<TendonSettings<T>> tendon_settings;
  Array<T> inputs;  ///< For each actuator.
  Array<T> sack_commands;
  Array<FrictionSettings<T>> frictions;
  Array<FluidSettings<T>> fluids;
  Array<Spatial<T>> loads;  ///< For each body: torque and force at its centre, for the next step.

  Array<RootState<T>> roots;
  Array<JointState<T>> joints;  ///< For each node.
  Array<Quaternion<T>> turns;   ///< For each body: its ball joint, in its own frame.
  Array<TendonState<T>> tendons;
  Array<ActuatorState<T>> activations;
  Array<SackState<T>> sacks;
  Array<SackRing<T>> rings;
  Array<T> forces;  ///< Of limits, actuators, loops, tendons, sacks and ground friction.
  Array<T> touch;   ///< For each link: the last step's normal forces.
  Array<SensorState<T>> sensors;

  Array<TreeFrame<T>> frames;
  Array<BodyMotion<T>> motions;
  Array<Spatial<T>> joint_axes;  ///< For each node: the motion for a unit rate.
  /// For each geom, if there is a fluid: this step's drag for a unit speed about and along its
  /// axes.
  Array<Spatial<T>> resistances;
  Array<RingWork<T>> ring_work;
};

void each_constant_table(auto& a, auto& b, const auto& visit) {
  visit(a.bodies, b.bodies);
  visit(a.links, b.links);
  visit(a.geoms, b.geoms);
  visit(a.anchors, b.anchors);
  visit(a.terms, b.terms);
  visit(a.limits, b.limits);
  visit(a.soft_laws, b.soft_laws);
  visit(a.contact_laws, b.contact_laws);
  visit(a.loops, b.loops);
  visit(a.actuators, b.actuators);
  visit(a.media, b.media);
  visit(a.sack_laws, b.sack_laws);
}
void each_surface_table(auto& a, auto& b, const auto& visit) {
  visit(a.materials, b.materials);
  visit(a.drag, b.drag);
}
void each_settings_table(auto& a, auto& b, const auto& visit) {
  visit(a.globals, b.globals);
  visit(a.joint_settings, b.joint_settings);
  visit(a.tendon_settings, b.tendon_settings);
  visit(a.inputs, b.inputs);
  visit(a.sack_commands, b.sack_commands);
  visit(a.frictions, b.frictions);
  visit(a.fluids, b.fluids);
  visit(a.loads, b.loads);
}
void each_state_table(auto& a, auto& b, const auto& visit) {
  visit(a.roots, b.roots);
  visit(a.joints, b.joints);
  visit(a.turns, b.turns);
  visit(a.tendons, b.tendons);
  visit(a.activations, b.activations);
  visit(a.sacks, b.sacks);
  visit(a.rings, b.rings);
  visit(a.forces, b.forces);
  visit(a.touch, b.touch);
  visit(a.sensors, b.sensors);
}
void each_real_table(auto& a, auto& b, const auto& visit) {
  each_constant_table(a, b, visit);
  each_surface_table(a, b, visit);
  each_settings_table(a, b, visit);
  each_state_table(a, b, visit);
  visit(a.frames, b.frames);
  visit(a.motions, b.motions);
  visit(a.joint_axes, b.joint_axes);
  visit(a.resistances, b.resistances);
  visit(a.ring_work, b.ring_work);
}

struct SolverOptions {
  int iterations = 30;  ///< The most passes in a step.
  int refine = 1;       ///< Steps in each of the scene's.
  /// Whether a tree that touches no other is solved alone, so that distant bodies cannot change its
  /// result. Lanes would have to agree on who touches whom.
  int islands = 1;
};

/// What the kernel works on: pointers to all the tables.
template <class T>
struct System : Structure<Span>, Reals<T, Span> {
  SolverOptions options;

  [[nodiscard]] WRIGGLE_INLINE T dt() const { return this->globals[0].dt; }
  [[nodiscard]] WRIGGLE_INLINE const Vector<T>& origin_of(int body) const {
    return this->frames[body_index[body].tree].origin;
  }
  /// Where a point of a body's frame is.
  [[nodiscard]] WRIGGLE_INLINE Vector<T> place(int body, const Vector<T>& point) const {
    const BodyMotion<T>& motion = this->motions[body];
    return origin_of(body) + motion.axes.times_plus(point, motion.offset);
  }
  [[nodiscard]] WRIGGLE_INLINE Vector<T> centre_of(int body) const {
    return origin_of(body) + this->motions[body].offset;
  }
  /// Whether two geoms are under the same contact rules.
  [[nodiscard]] WRIGGLE_INLINE bool peers(int a, int b) const {
    return b >= geom_index[a].first_peer && b < geom_index[a].end_peer;
  }
  /// The contact law of two geoms, or `never_touch` or `rigid_contact`.
  [[nodiscard]] WRIGGLE_INLINE int law_between(int a, int b) const {
    const GeomIndex& first = geom_index[a];
    const GeomIndex& second = geom_index[b];
    if (peers(a, b)) return pair_laws[first.first_pair + b - first.first_peer];
    if (body_index[second.body].moves == 0) return first.law;
    return body_index[first.body].moves == 0 ? second.law : rigid_contact;
  }
  /// Of two geoms under a law.
  [[nodiscard]] WRIGGLE_INLINE T soft_friction(int a, int b, const ContactLaw<T>& law) const {
    const T own = peers(a, b) ? law.friction
                              : min(this->materials[geom_index[a].link].friction,
                                    this->materials[geom_index[b].link].friction);
    return max(own, T(1e-5));
  }
  /// Of the body's point that is at `point`.
  [[nodiscard]] WRIGGLE_INLINE Vector<T> velocity_at(int body, const Vector<T>& point) const {
    return this->motions[body].velocity.velocity_at(point - origin_of(body));
  }
};

}  // namespace wriggle::native
