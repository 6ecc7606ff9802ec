#include "physics/tree.h"

#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <stdexcept>

namespace wriggle {
namespace {

using Root = TreePlan::Root;

/// Nothing that Wriggle models moves this fast (m/s or rad/s) unless its numerics have failed.
constexpr double absurd_speed = 1e6;
constexpr double absurd_value = 1e30;  ///< In any unit, for what a state holds.

Vec3 velocity_of_centre(const TreeLink& link) {
  return link.motion.linear() + cross(link.motion.angular(), link.offset);
}

Vec3 unit(int axis) {
  Vec3 v;
  v[axis] = 1;
  return v;
}

}  // namespace

void TreeLink::apply_force(const Vec3& force, const Vec3& point) {
  if (tree->body() == nullptr) return;
  applied.force += force;
  applied.torque += cross(point - centre_of_mass(), force);
}

void TreeLink::apply_torque(const Vec3& torque) {
  if (tree->body() != nullptr) applied.torque += torque;
}

void TreeLink::set_velocity(const Vec3& velocity, const Vec3& spin) {
  if (index == 0) tree->set_root_velocity(velocity, spin);
}

void Tree::set_root_velocity(const Vec3& velocity, const Vec3& spin) {
  if (root_ == Root::guided) {
    links[0].motion = spatial(spin, velocity);
  } else if (floats()) {
    const bool flat = root_ == Root::planar;
    body_->setBaseVel(to_bullet(flat ? Vec3{velocity.x, velocity.y, 0} : velocity));
    body_->setBaseOmega(to_bullet(flat ? Vec3{0, 0, spin.z} : spin));
    move_links();
  }
}

void Tree::shift(const Vec3& offset) {
  origin_ += offset;
  if (body_) body_->setBasePos(to_bullet(origin_));
}

bool Tree::diverged() const {
  double speed = 0;
  for (const TreeLink& link : links) speed += dot(link.motion, link.motion);
  return !(speed < absurd_speed * absurd_speed) || !std::isfinite(dot(origin_, origin_));
}

void Tree::refresh() {
  place_links();
  move_links();
  read_axes();
}

// Everything is placed relative to the root, so shifting a tree changes no cache.
void Tree::place_links() {
  if (body_) {
    origin_ = from_bullet(body_->getBasePos());
    links[0].orientation = inverse(from_bullet(body_->getWorldToBaseRot()));
  }
  for (TreeLink& link : links) {
    const btMultibodyLink* joint = link.index > 0 ? &body_->getLink(link.index - 1) : nullptr;
    if (joint != nullptr) {
      link.orientation =
          links[link.parent].orientation * inverse(from_bullet(joint->m_cachedRotParentToThis));
    }
    const Basis turn = link.basis = Basis(link.orientation);
    link.inertia = rotated(link.moments, turn);
    if (joint == nullptr) continue;
    link.offset = links[link.parent].offset + turn * from_bullet(joint->m_cachedRVector);

    const int count = static_cast<int>(link.joint.size());
    const Vec3 anchor = link.offset + turn * link.hinge.anchor;
    for (int k = 0; k < count; ++k) {
      const Vec3 axis =
          turn * (count == 1 ? link.hinge.axis : link.centre_from_link.orientation * unit(k));
      articulation.nodes[link.node - count + 1 + k].motion =
          link.hinge.kind == JointPlan::Kind::slider ? spatial({}, axis)
                                                     : spatial(axis, cross(anchor, axis));
    }
  }
}

// Bullet turns a ball joint about the centre frame's axes; ours are the link's own.
Vec3 Tree::rates_of(const TreeLink& link) const {
  const btScalar* rates = body_->getJointVelMultiDof(link.index - 1);
  if (link.joint.size() == 1) return {rates[0], 0, 0};
  return link.link_from_centre.orientation * Vec3{rates[0], rates[1], rates[2]};
}

void Tree::move_links() {
  if (!body_) return;
  links[0].motion = spatial(from_bullet(body_->getBaseOmega()), from_bullet(body_->getBaseVel()));
  for (TreeLink& link : std::span(links).subspan(1)) {
    link.motion = links[link.parent].motion;
    if (link.joint.empty()) continue;
    const int count = static_cast<int>(link.joint.size());
    const Vec3 rates = rates_of(link);
    for (int k = 0; k < count; ++k) {
      const int node = link.node - count + 1 + k;
      link.motion.add(rates[k], articulation.nodes[node].motion);
      link.joint[k].rate = rates[k];
    }
  }
}

void Tree::read_axes() {
  for (TreeLink& link : links) {
    if (link.joint.empty()) continue;
    const btScalar* q = body_->getJointPosMultiDof(link.index - 1);
    const Vec3 angles = link.joint.size() == 1 ? Vec3{q[0], 0, 0}
                                               : link.link_from_centre.orientation *
                                                     rotation_vector({q[0], q[1], q[2], q[3]});
    for (int k = 0; Axis & axis : link.joint) axis.angle = angles[k++];
  }
}

Spatial Tree::momentum() const {
  Vec3 angular;
  Vec3 linear;
  for (const TreeLink& link : links) {
    const Vec3 own = link.description.mass * velocity_of_centre(link);
    linear += own;
    angular += link.inertia * link.spin() + cross(link.offset, own);
  }
  return spatial(angular, linear);
}

Vec3 Tree::centre_offset() const {
  Vec3 moment;
  for (const TreeLink& link : links) moment += link.description.mass * link.offset;
  return moment / mass_;
}

// Newton and Euler's equations, for the accelerations that the links have while no joint's rate
// changes. Seen from a frame that moves with the root's centre, the root itself has none.
void Tree::load_forces(double dt, const Vec3& gravity) {
  if (!body_) return;
  if (floats()) momentum_ = momentum();
  for (Articulation::Node& node : articulation.nodes) node.load = {};
  const Vec3 pull = felt(gravity);
  const Vec3 root_velocity = links[0].motion.linear();
  for (TreeLink& link : links) {
    const Vec3 spin = link.spin();
    const Vec3 velocity = link.motion.linear() - root_velocity;
    if (link.index > 0) {
      const TreeLink& parent = links[link.parent];
      const Vec3 parent_velocity = parent.motion.linear() - root_velocity;
      link.drift = parent.drift;
      link.drift += spatial(cross(parent.spin(), spin),
                            cross(parent.spin(), velocity) + cross(parent_velocity, spin));
    }
    const Vec3 turning = link.drift.angular();
    const Vec3 acceleration = link.drift.linear() + cross(turning, link.offset) +
                              cross(spin, velocity + cross(spin, link.offset));

    const double mass = link.description.mass;
    const Vec3 force = link.applied.force + mass * pull;
    const Vec3 torque = link.applied.torque;
    momentum_.add(dt, spatial(torque + cross(link.offset, force), force));
    const Vec3 spare_force = force - mass * acceleration;
    const Vec3 spare_torque = torque - link.inertia * turning - cross(spin, link.inertia * spin);
    articulation.nodes[link.node].load.add(
        dt, spatial(spare_torque + cross(link.offset, spare_force), spare_force));
    link.applied = {};
  }
}

void Tree::load_inertias() {
  for (Articulation::Node& node : articulation.nodes) node.inertia = {};
  for (const TreeLink& link : links) {
    const double m = link.description.mass;
    const Vec3 c = m * link.offset;
    Tensor turning = link.inertia;
    add_point_mass(turning, m, link.offset);
    articulation.nodes[link.node].inertia += {{{
        spatial(turning[0], {0, -c.z, c.y}),
        spatial(turning[1], {c.z, 0, -c.x}),
        spatial(turning[2], {-c.y, c.x, 0}),
        spatial({0, c.z, -c.y}, {m, 0, 0}),
        spatial({-c.z, 0, c.x}, {0, m, 0}),
        spatial({c.y, -c.x, 0}, {0, 0, m}),
    }}};
  }
}

void Tree::integrate(double dt) {
  if (root_ == Root::guided) {
    TreeLink& link = links[0];
    origin_ += dt * link.motion.linear();
    if (const double spin = norm(link.spin()); spin > 0) {
      link.orientation = normalized(rotation(link.spin() / spin, spin * dt) * link.orientation);
    }
    place_links();
  }
  if (!body_) return;

  const Spatial& change = articulation.nodes[0].change;
  body_->setBaseOmega(body_->getBaseOmega() + to_bullet(change.angular()));
  body_->setBaseVel(body_->getBaseVel() + to_bullet(change.linear()));
  for (const TreeLink& link : links) {
    if (link.joint.empty()) continue;
    const int count = static_cast<int>(link.joint.size());
    Vec3 more;
    for (int k = 0; k < count; ++k)
      more[k] = articulation.nodes[link.node - count + 1 + k].rate_change;
    if (count == 3) more = link.centre_from_link.orientation * more;
    btScalar* rates = body_->getJointVelMultiDof(link.index - 1);
    for (int k = 0; k < count; ++k) rates[k] += more[k];
  }

  const Vec3 centre_before = floats() ? centre_offset() : Vec3{};
  body_->stepPositionsMultiDof(dt);
  if (floats()) {
    conserve_momentum(centre_before, dt);
    read_axes();
  } else {
    refresh();
  }
}

// A step in joint coordinates is only right to first order, which lets a wriggling body swim
// through empty space. So move the whole tree to where its momentum takes its centre of mass, and
// give it back the momentum that the forces from outside account for.
void Tree::conserve_momentum(const Vec3& centre_before, double dt) {
  const bool flat = root_ == Root::planar;
  Vec3 linear = momentum_.linear();
  const Vec3 angular = momentum_.angular() - cross(centre_before, linear);
  if (flat) linear.z = 0;
  const Vec3 centre_after = origin_ + centre_before + dt / mass_ * linear;

  place_links();
  move_links();
  const Vec3 centre = centre_offset();
  origin_ = centre_after - centre;
  body_->setBasePos(to_bullet(origin_));

  Tensor locked{};
  for (const TreeLink& link : links) {
    for (std::size_t row = 0; row < 3; ++row) locked[row] += link.inertia[row];
    add_point_mass(locked, link.description.mass, link.offset - centre);
  }
  const Spatial now = momentum();
  const Vec3 lost = angular - (now.angular() - cross(centre, now.linear()));
  const btMatrix3x3 tensor(to_bullet(locked[0]), to_bullet(locked[1]), to_bullet(locked[2]));
  const Vec3 spin =
      flat ? Vec3{0, 0, lost.z / locked[2].z} : from_bullet(tensor.inverse() * to_bullet(lost));
  const Vec3 velocity = (linear - now.linear()) / mass_ - cross(spin, centre);
  set_root_velocity(links[0].motion.linear() + velocity, links[0].spin() + spin);
}

void Tree::account(Totals& totals, const Vec3& gravity) const {
  for (const TreeLink& link : links) {
    const double mass = link.description.mass;
    const Vec3 centre = link.centre_of_mass();
    const Vec3 velocity = velocity_of_centre(link);
    const Vec3 turning = link.inertia * link.spin();
    totals.mass += mass;
    totals.moment += mass * centre;
    totals.momentum += mass * velocity;
    totals.angular_momentum += turning + mass * cross(centre, velocity);
    totals.energy += (mass * dot(velocity, velocity) + dot(link.spin(), turning)) / 2;
    totals.energy -= mass * dot(felt(gravity), centre);
  }
  for (const Axis& axis : axes) {
    const double stretch = axis.angle - axis.spring.rest;
    totals.energy += axis.spring.stiffness * stretch * stretch / 2;
    totals.work += axis.work;
  }
}

// One list for the whole tree: the root, each link's joint and touch, then each axis's memory.
void Tree::state(State& state) {
  if (!body_ && root_ == Root::fixed) {
    state.add("touch", links[0].normal_force);
    return;
  }
  Quat& turn = links[0].orientation;
  std::vector<double*> places{&origin_.x, &origin_.y, &origin_.z, &turn.x,
                              &turn.y,    &turn.z,    &turn.w};
  Vec3 spin = links[0].motion.angular();
  Vec3 velocity = links[0].motion.linear();
  places.insert(places.end(), {&spin.x, &spin.y, &spin.z, &velocity.x, &velocity.y, &velocity.z});
  for (TreeLink& link : links) {
    places.push_back(&link.normal_force);
    if (link.joint.empty()) continue;
    btMultibodyLink& joint = body_->getLink(link.index - 1);
    btScalar* rates = body_->getJointVelMultiDof(link.index - 1);
    for (int k = 0; k < joint.m_posVarCount; ++k) places.push_back(&joint.m_jointPos[k]);
    for (int k = 0; k < joint.m_dofCount; ++k) places.push_back(&rates[k]);
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    places.insert(places.end(),
                  {&memory[i].set_point, &memory[i].limit_impulse, &axes[i].load, &axes[i].work});
  }

  std::vector<double> values(places.size());
  std::ranges::transform(places, values.begin(), [](const double* place) { return *place; });
  state.add("tree", values);
  if (!state.loading()) return;
  if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < absurd_value; })) {
    throw std::invalid_argument("the place or the motion of a body is impossible");
  }
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = values[i];
  links[0].motion = spatial(spin, velocity);
  if (body_) {
    body_->setBasePos(to_bullet(origin_));
    body_->setWorldToBaseRot(to_bullet(inverse(turn)));
    body_->setBaseOmega(to_bullet(spin));
    body_->setBaseVel(to_bullet(velocity));
    for (int i = 0; i < body_->getNumLinks(); ++i) body_->getLink(i).updateCacheMultiDof();
  }
  refresh();
}

}  // namespace wriggle
