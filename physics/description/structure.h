// The integer tables of a built scene, which all lanes of a block share. tables.h has the reals.
//
// A *body* is links that are welded together. Its frame is at its centre of mass, along its
// principal axes. A *node* is a tree's root or one degree of freedom. A *geom* is one part of a
// link. Parents come before their children.
#pragma once

#include <wriggle/mechanism.h>

#include "physics/description/real.h"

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
  sensor,  ///< The reading of `first`; only in a sensor's sum.
};
struct TermIndex {
  TermKind kind;
  int first, end;
};
struct LengthIndex {
  int first_term, end_term;
};

/// Each of these six owns rows of `forces`, from `row` on.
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
struct SackIndex {
  int tendon;  ///< Between its poles, which has its viscosity and counts its work.
  int first_ring, end_ring;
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
  // Of other sensors, by the terms from `first` to `end`.
  sum,
  none,  ///< 1 unless the sum is positive.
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
  int first_tendon, end_tendon;  ///< Whose sacks and `work` count too, as does the work of these:
  int first_actuator, end_actuator;

  [[nodiscard]] WRIGGLE_INLINE bool sums() const {
    return kind == SensorKind::sum || kind == SensorKind::none;
  }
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
  Array<SackIndex> sack_index;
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
  visit(a.sack_index, b.sack_index);
  visit(a.friction_index, b.friction_index);
  visit(a.sensor_index, b.sensor_index);
}

}  // namespace wriggle::native
