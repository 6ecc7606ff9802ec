#include "physics/tree.h"

#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <wriggle/bullet.h>

#include <algorithm>

namespace wriggle {
namespace {

using Root = TreePlan::Root;

/// Nothing that Wriggle models moves this fast (m/s or rad/s) unless its numerics have failed.
constexpr double absurd_speed = 1e6;

Vec3 velocity_of_centre(const TreeLink& link) {
  return link.motion.linear() + cross(link.motion.angular(), link.offset);
}

Vec3 unit(int axis) {
  Vec3 v;
  v[axis] = 1;
  return v;
}

}  // namespace

Vec3 TreeLink::centre_of_mass() const { return tree->origin() + offset; }

Vec3 TreeLink::velocity_at(const Vec3& point) const {
  return motion.linear() + cross(motion.angular(), point - tree->origin());
}

void TreeLink::apply_force(const Vec3& force, const Vec3& point) {
  btMultiBody* body = tree->body();
  if (body == nullptr) return;
  index == 0 ? body->addBaseForce(to_bullet(force))
             : body->addLinkForce(index - 1, to_bullet(force));
  apply_torque(cross(point - centre_of_mass(), force));
}

void TreeLink::apply_torque(const Vec3& torque) {
  btMultiBody* body = tree->body();
  if (body == nullptr) return;
  const btVector3 amount = to_bullet(torque);
  index == 0 ? body->addBaseTorque(amount) : body->addLinkTorque(index - 1, amount);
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
    if (link.index > 0) {
      const TreeLink& parent = links[link.parent];
      const btMultibodyLink& cached = body_->getLink(link.index - 1);
      link.orientation = parent.orientation * inverse(from_bullet(cached.m_cachedRotParentToThis));
      link.offset = parent.offset + link.orientation * from_bullet(cached.m_cachedRVector);
    }
    link.inertia = rotated(link.moments, link.orientation);

    const int count = static_cast<int>(link.joint.size());
    const Vec3 anchor = link.offset + link.orientation * link.hinge.anchor;
    for (int k = 0; k < count; ++k) {
      const Vec3 axis =
          link.orientation *
          (count == 1 ? link.hinge.axis : inverse(link.link_from_centre.orientation) * unit(k));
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
      memory[node - 1].free_rate = rates[k];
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
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i].rate = memory[i].free_rate;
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

void Tree::accelerate(double dt, const Vec3& gravity, Scratch& scratch) {
  if (!body_) return;
  if (floats()) momentum_ = momentum();
  const Vec3 pull = felt(gravity);
  body_->addBaseForce(to_bullet(links[0].description.mass * pull));
  momentum_.add(dt,
                spatial(from_bullet(body_->getBaseTorque()), from_bullet(body_->getBaseForce())));
  for (const TreeLink& link : std::span(links).subspan(1)) {
    btMultibodyLink& loads = body_->getLink(link.index - 1);
    loads.m_appliedForce += to_bullet(link.description.mass * pull);
    const Vec3 force = from_bullet(loads.m_appliedForce);
    momentum_.add(dt,
                  spatial(from_bullet(loads.m_appliedTorque) + cross(link.offset, force), force));
  }
  body_->computeAccelerationsArticulatedBodyAlgorithmMultiDof(
      dt, scratch.numbers, scratch.vectors, scratch.matrices, false, false, false);
  body_->clearForcesAndTorques();
  if (root_ == Root::planar) {
    set_root_velocity(from_bullet(body_->getBaseVel()), from_bullet(body_->getBaseOmega()));
  } else {
    move_links();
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
    if (count == 3) more = inverse(link.link_from_centre.orientation) * more;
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
  for (double& part : links[0].motion) places.push_back(&part);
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
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = values[i];
  if (body_) {
    body_->setBasePos(to_bullet(origin_));
    body_->setWorldToBaseRot(to_bullet(inverse(turn)));
    body_->setBaseOmega(to_bullet(links[0].motion.angular()));
    body_->setBaseVel(to_bullet(links[0].motion.linear()));
    for (int i = 0; i < body_->getNumLinks(); ++i) body_->getLink(i).updateCacheMultiDof();
  }
  refresh();
}

}  // namespace wriggle
