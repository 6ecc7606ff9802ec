// A built scene as flat tables. Integers are structure, which all lanes of a block share. Reals may
// differ by lane: each record of them holds nothing but `T`, so a table is copied as plain numbers.
//
// A *body* is links that are welded together. Its frame is at its centre of mass, along its
// principal axes. A *node* is a tree's root or one degree of freedom. A *geom* is one part of a
// link. Parents come before their children. Units are SI.
#pragma once

#include <wriggle/mechanism.h>

#include "physics/description/algebra.h"

namespace wriggle::native {

using Root = TreePlan::Root;
using JointKind = JointPlan::Kind;
using DriveLaw = Axis::Drive::Law;
using ShapeKind = Shape::Kind;
using Dynamics = Actuator::Dynamics;

template <class U>
struct Span {
  U* data = nullptr;
  int size = 0;

  WRIGGLE_INLINE U& operator[](int i) const { return data[i]; }
  [[nodiscard]] WRIGGLE_INLINE U* begin() const { return data; }
  [[nodiscard]] WRIGGLE_INLINE U* end() const { return data + size; }
};

// Structure.

struct TreeIndex {
  Root root;
  int first_body, end_body;
  int first_node, end_node;
  int damps_last;  ///< See `ContactRules`.

  [[nodiscard]] WRIGGLE_INLINE bool floats() const {
    return root != Root::fixed && root != Root::guided;
  }
};

struct BodyIndex {
  int tree;
  int parent;  ///< -1 for a root.
  JointKind joint;
  int node;     ///< The last of its joint's.
  int massive;  ///< 0 for a body that only carries a joint.
  int yields;   ///< Whether an impulse moves it.
  int moves;    ///< It may be guided.
};

struct NodeIndex {
  int tree;
  int parent;  ///< -1 for a root.
  int slides;
  DriveLaw law;
  int soft_limits;  ///< A soft law, or -1.
};

struct GeomIndex {
  ShapeKind kind;
  int link, body;
  int first_peer, end_peer;  ///< The geoms that share its contact rules, if it has any.
  int first_pair;            ///< Its row of `pair_laws`.
  int law;                   ///< Of its contacts with other scenery.
};

/// In place of a contact law.
inline constexpr int never_touch = -1;
inline constexpr int rigid_contact = -2;

struct ContactLawIndex {
  int dimension, elliptic;
};

enum class TermKind {
  joint,   ///< The node `first`, to the power `end`.
  swing,   ///< The whole angle of the ball whose nodes begin at `first`.
  path,    ///< Over those anchors.
  thrust,  ///< At the anchor `first`.
};
struct TermIndex {
  TermKind kind;
  int first, end;
};
struct LengthIndex {
  int first_term, end_term;
};

/// Each of these five owns rows of `forces`, from `row` on.
struct LimitIndex {
  LengthIndex length;
  int soft;  ///< A soft law, or -1.
  int row;
};
struct ActuatorIndex {
  LengthIndex length;
  Dynamics dynamics;
  int row;
};
struct LoopIndex {
  int first_anchor;  ///< Of two.
  int welds;
  int soft;
  int row;
};
struct TendonIndex {
  int first_anchor, end_anchor;
  int row;
};
struct FrictionIndex {
  int link;
  int viscous, needs_touch;
  int row;
};

enum class SensorKind {
  // Of the node `first`.
  angle,
  rate,
  load,
  // Of the link `first`.
  touch,
  position,
  orientation,
  spin,
  acceleration,
  velocity,
  length,  ///< Of the terms from `first` to `end`.
  force,   ///< Of the row `first`.
  // Of the trees from `first` to `end`.
  centre,
  distance,
  advance,
  speed,
  work,
};

struct SensorIndex {
  SensorKind kind;
  int first, end;
  int axis;
  int first_tendon, end_tendon;  ///< Whose `work` counts too, as does that of these:
  int first_actuator, end_actuator;
};

template <template <class> class Array>
struct Structure {
  Array<TreeIndex> tree_index;
  Array<int> moving;  ///< The trees that are not scenery.
  Array<BodyIndex> body_index;
  Array<NodeIndex> node_index;
  Array<int> link_body;
  Array<GeomIndex> geom_index;
  Array<int> anchor_body;
  Array<int> pair_laws;
  Array<ContactLawIndex> contact_law_index;
  Array<TermIndex> term_index;
  Array<LimitIndex> limit_index;
  Array<ActuatorIndex> actuator_index;
  Array<int> medium_link;
  Array<LoopIndex> loop_index;
  Array<TendonIndex> tendon_index;
  Array<FrictionIndex> friction_index;
  Array<SensorIndex> sensor_index;
};

/// Calls `visit` on each table of `a` with its twin in `b`.
void each_structure_table(auto& a, auto& b, const auto& visit) {
  visit(a.tree_index, b.tree_index);
  visit(a.moving, b.moving);
  visit(a.body_index, b.body_index);
  visit(a.node_index, b.node_index);
  visit(a.link_body, b.link_body);
  visit(a.geom_index, b.geom_index);
  visit(a.anchor_body, b.anchor_body);
  visit(a.pair_laws, b.pair_laws);
  visit(a.contact_law_index, b.contact_law_index);
  visit(a.term_index, b.term_index);
  visit(a.limit_index, b.limit_index);
  visit(a.actuator_index, b.actuator_index);
  visit(a.medium_link, b.medium_link);
  visit(a.loop_index, b.loop_index);
  visit(a.tendon_index, b.tendon_index);
  visit(a.friction_index, b.friction_index);
  visit(a.sensor_index, b.sensor_index);
}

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

  Array<Material<T>> materials;  ///< For each link.
  Array<DragLaw<T>> drag;        ///< For each geom, if there is a fluid.

  Array<Globals<T>> globals;               ///< One.
  Array<JointSettings<T>> joint_settings;  ///< For each node.
  Array<TendonSettings<T>> tendon_settings;
  Array<T> inputs;  ///< For each actuator.
  Array<FrictionSettings<T>> frictions;
  Array<FluidSettings<T>> fluids;
  Array<Spatial<T>> loads;  ///< For each body: torque and force at its centre, for the next step.

  Array<RootState<T>> roots;
  Array<JointState<T>> joints;  ///< For each node.
  Array<Quaternion<T>> turns;   ///< For each body: its ball joint, in its own frame.
  Array<TendonState<T>> tendons;
  Array<ActuatorState<T>> activations;
  Array<T> forces;  ///< Of the rows of limits, actuators, loops, tendons and ground friction.
  Array<T> touch;   ///< For each link: the last step's normal forces.
  Array<SensorState<T>> sensors;

  Array<TreeFrame<T>> frames;
  Array<BodyMotion<T>> motions;
  Array<Spatial<T>> joint_axes;  ///< For each node: the motion for a unit rate.
  /// For each geom, if there is a fluid: this step's drag for a unit speed about and along its
  /// axes.
  Array<Spatial<T>> resistances;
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
