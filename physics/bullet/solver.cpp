#include "physics/bullet/solver.h"

#include <BulletCollision/NarrowPhaseCollision/btPersistentManifold.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "physics/description/tolerances.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

constexpr double fastest_recovery = 0.5;  // m/s
constexpr double sought_reduction = 0.01;

Surface surface_of(const btCollisionObject& object, const BulletScene::Owner& owner) {
  if (!owner.plain) return owner.part->link.surface();
  return {.friction = object.getFriction(), .restitution = object.getRestitution()};
}

/// One side of a row.
struct Side {
  const BulletScene::Tree* tree = nullptr;
  std::vector<btScalar> jacobian{};  ///< As Bullet orders a multibody's: spin, velocity, joints.
};

}  // namespace

void BulletSolver::fold_rotors(btMultiBodySolverConstraint& row) {
  double lost = 0;
  for (const auto& [body, first] :
       {std::pair(row.m_multiBodyA, row.m_jacAindex), {row.m_multiBodyB, row.m_jacBindex}}) {
    const auto rotors = std::ranges::find(rotors_, body, &Rotors::body);
    if (rotors == rotors_.end()) continue;
    const std::span change(&m_data.m_deltaVelocitiesUnitImpulse[first], 6 + body->getNumDofs());
    const btScalar* jacobian = &m_data.m_jacobians[first];
    lost += std::inner_product(change.begin(), change.end(), jacobian, 0.0);
    rotors->slow_down(change);
    lost -= std::inner_product(change.begin(), change.end(), jacobian, 0.0);
  }
  const double scale = 1 / std::max(1 - lost * row.m_jacDiagABInv, 1e-12);
  for (btScalar* term : {&row.m_jacDiagABInv, &row.m_rhs, &row.m_rhsPenetration, &row.m_cfm})
    *term *= scale;
}

// Solving a row whose bounds are both that impulse applies it.
void BulletSolver::start_from(btMultiBodySolverConstraint& row, double impulse) {
  fold_rotors(row);
  row.m_appliedImpulse = 0;
  if (impulse == 0 || row.m_jacDiagABInv == 0) return;
  const btScalar lower = std::exchange(row.m_lowerLimit, impulse);
  const btScalar upper = std::exchange(row.m_upperLimit, impulse);
  resolveSingleConstraintRowGeneric(row);
  row.m_lowerLimit = lower;
  row.m_upperLimit = upper;
}

void BulletSolver::add_contact(btPersistentManifold& manifold, btManifoldPoint& point,
                               const btContactSolverInfo& info) {
  auto* object_a = const_cast<btCollisionObject*>(manifold.getBody0());
  auto* object_b = const_cast<btCollisionObject*>(manifold.getBody1());
  const TableLink& a = scene_.owner_of(*object_a)->part->link;
  const TableLink& b = scene_.owner_of(*object_b)->part->link;
  const Surface on_a = surface_of(*object_a, *scene_.owner_of(*object_a));
  const Surface on_b = surface_of(*object_b, *scene_.owner_of(*object_b));
  const Vec3 normal = from_bullet(point.m_normalWorldOnB);
  const Vec3 place = from_bullet(point.m_positionWorldOnA);
  const Vec3 velocity = a.velocity_at(place) - b.velocity_at(place);
  const double dt = info.m_timeStep;

  const double size =
      std::min(scene_.owner_of(*object_a)->part->radius, scene_.owner_of(*object_b)->part->radius);
  point.setDistance(point.getDistance() + native::contact_slop(size) / 2);
  point.m_combinedFriction = std::min(on_a.friction, on_b.friction);
  const double slowest = native::slowest_bounce(dt * dot(scene_.tables().gravity(), normal),
                                                point.m_appliedImpulse > 0);
  if (-dot(velocity, normal) > std::max(slowest, point.getDistance() / dt)) {
    point.m_combinedRestitution = std::max(on_a.restitution, on_b.restitution);
    if (point.m_combinedRestitution > 0) point.setDistance(0);
  }
  point.setDistance(std::max(point.getDistance(), -fastest_recovery * dt / info.m_erp2));

  // Impulses are on `a`, so `b` slides forward when `a` slides backward over it.
  const std::optional<DirectionalFriction>& ways =
      on_a.directional ? on_a.directional : on_b.directional;
  const Vec3 ahead = !ways              ? velocity
                     : on_a.directional ? a.pose().orientation * Vec3{1, 0, 0}
                                        : b.pose().orientation * Vec3{-1, 0, 0};
  const Vec3 level = ahead - dot(ahead, normal) * normal;
  const Vec3 along = norm(level) > 1e-3 ? normalized(level) : native::perpendicular_to(normal);
  const btVector3 last_friction = point.m_lateralFrictionDir1;
  const double last_normal = point.m_appliedImpulse;
  point.m_lateralFrictionDir1 = to_bullet(along);
  point.m_lateralFrictionDir2 = to_bullet(cross(normal, along));
  if (ways) point.m_combinedFriction = ways->sideways;

  const int index = m_multiBodyNormalContactConstraints.size();
  btMultiBodySolverConstraint& row = m_multiBodyNormalContactConstraints.expand();
  const auto fill_side = [&](btCollisionObject& object, btMultiBody*& body, int& link,
                             int& solver_body) {
    const btMultiBodyLinkCollider* collider = btMultiBodyLinkCollider::upcast(&object);
    body = collider != nullptr ? collider->m_multiBody : nullptr;
    link = collider != nullptr ? collider->m_link : -1;
    solver_body = collider != nullptr ? -1 : getOrInitSolverBody(object, dt);
  };
  fill_side(*object_a, row.m_multiBodyA, row.m_linkA, row.m_solverBodyIdA);
  fill_side(*object_b, row.m_multiBodyB, row.m_linkB, row.m_solverBodyIdB);
  row.m_originalContactPoint = &point;
  row.m_frictionIndex = m_multiBodyFrictionContactConstraints.size();
  btScalar relaxation = 1;
  setupMultiBodyContactConstraint(row, point.m_normalWorldOnB, 0, point, info, relaxation, false);
  start_from(row, last_normal);
  for (const btVector3& direction : {point.m_lateralFrictionDir1, point.m_lateralFrictionDir2}) {
    start_from(addMultiBodyFrictionConstraint(direction, 0, &manifold, index, point, object_a,
                                              object_b, relaxation, info),
               last_friction.dot(direction));
  }
  if (ways) ratchets_.push_back({row.m_frictionIndex, ways->backward, ways->forward});
}

int BulletSolver::add_row(BulletRow& row, double dt) {
  // Terms on one tree are summed, so that Bullet sees how they act on each other.
  std::array<Side, 2> sides;
  std::vector<btScalar> part;
  double speed = 0;
  for (const BulletRow::Term& term : rows.terms_of(row)) {
    const TableLink& link = *term.link;
    const BulletScene::Tree& tree = scene_.trees()[link.tree()];
    if (!link.yields() || tree.kinematic) {
      speed += term.axis >= 0 ? term.scale * link.joint[term.axis].rate
                              : dot(term.linear, link.velocity_at(term.point)) +
                                    dot(term.angular, link.spin());
      continue;
    }
    Side& side = sides[sides[0].tree == nullptr || sides[0].tree == &tree ? 0 : 1];
    if (side.tree != nullptr && side.tree != &tree) {
      throw std::runtime_error("in Bullet, a tendon can join two trees that move, and no more");
    }
    side.tree = &tree;
    side.jacobian.resize(6 + (tree.body ? tree.body->getNumDofs() : 0));
    const int index = link.index - tree.links[0].index - 1;
    if (term.axis >= 0) {
      Vec3 unit;
      unit[term.axis] = term.scale;
      if (link.joint.size() == 3) unit = inverse(link.inertia.link_from_centre.orientation) * unit;
      for (int k = 0; k < std::ssize(link.joint); ++k)
        side.jacobian[6 + tree.body->getLink(index).m_dofOffset + k] += unit[k];
    } else if (tree.body) {
      part.resize(side.jacobian.size());
      tree.body->fillConstraintJacobianMultiDof(
          index, to_bullet(term.point), to_bullet(term.angular), to_bullet(term.linear),
          part.data(), m_data.scratch_r, m_data.scratch_v, m_data.scratch_m);
      std::ranges::transform(side.jacobian, part, side.jacobian.begin(), std::plus());
    } else {
      const Vec3 torque = term.angular + cross(term.point - link.centre_of_mass(), term.linear);
      for (int k = 0; k < 3; ++k) {
        side.jacobian[k] += torque[k];
        side.jacobian[3 + k] += term.linear[k];
      }
    }
  }

  btMultiBodySolverConstraint made{};
  double response = 0;
  const auto fill = [&](const Side& side, btMultiBody*& body, int& velocities, int& jacobian,
                        int& solver_body, btVector3& linear, btVector3& angular,
                        btVector3& turning) {
    linear = angular = turning = btVector3(0, 0, 0);
    if (side.tree == nullptr) return;
    const std::vector<btScalar>& j = side.jacobian;
    if (btRigidBody* rigid = side.tree->body ? nullptr : btRigidBody::upcast(side.tree->plain)) {
      solver_body = getOrInitSolverBody(*rigid, dt);
      const btSolverBody& moving = m_tmpSolverBodyPool[solver_body];
      angular = {j[0], j[1], j[2]};
      linear = {j[3], j[4], j[5]};
      turning = rigid->getInvInertiaTensorWorld() * angular * rigid->getAngularFactor();
      response += rigid->getInvMass() * linear.length2() + turning.dot(angular);
      speed += linear.dot(moving.m_linearVelocity + moving.m_externalForceImpulse) +
               angular.dot(moving.m_angularVelocity + moving.m_externalTorqueImpulse);
      return;
    }
    body = side.tree->body.get();
    const int count = static_cast<int>(j.size());
    if (body->getCompanionId() < 0) {
      body->setCompanionId(m_data.m_deltaVelocities.size());
      m_data.m_deltaVelocities.resize(m_data.m_deltaVelocities.size() + count);
    }
    velocities = body->getCompanionId();
    jacobian = m_data.m_jacobians.size();
    for (const btScalar entry : j) {
      m_data.m_jacobians.push_back(entry);
      m_data.m_deltaVelocitiesUnitImpulse.push_back(0);
    }
    btScalar* change = &m_data.m_deltaVelocitiesUnitImpulse[jacobian];
    body->calcAccelerationDeltasMultiDof(j.data(), change, m_data.scratch_r, m_data.scratch_v);
    response += std::inner_product(j.begin(), j.end(), change, 0.0);
    speed += std::inner_product(j.begin(), j.end(), body->getVelocityVector(), 0.0);
  };
  fill(sides[0], made.m_multiBodyA, made.m_deltaVelAindex, made.m_jacAindex, made.m_solverBodyIdA,
       made.m_contactNormal1, made.m_relpos1CrossNormal, made.m_angularComponentA);
  fill(sides[1], made.m_multiBodyB, made.m_deltaVelBindex, made.m_jacBindex, made.m_solverBodyIdB,
       made.m_contactNormal2, made.m_relpos2CrossNormal, made.m_angularComponentB);
  if (!(response > 1e-12)) {
    row.guess = row.compliance > 0 ? std::clamp((row.target - speed) / row.compliance,
                                                row.impulse.min, row.impulse.max)
                                   : 0;
    return -1;
  }

  made.m_jacDiagABInv = 1 / (response + row.compliance);
  made.m_cfm = row.compliance * made.m_jacDiagABInv;
  made.m_rhs = (row.target - speed) * made.m_jacDiagABInv;
  made.m_lowerLimit = row.impulse.min;
  made.m_upperLimit = row.impulse.max;
  start_from(made, std::clamp(row.guess, row.impulse.min, row.impulse.max));
  m_multiBodyNonContactConstraints.push_back(made);
  return m_multiBodyNonContactConstraints.size() - 1;
}

void BulletSolver::convertContacts(btPersistentManifold** manifolds, int count,
                                   const btContactSolverInfo& info) {
  rotors_.clear();
  for (const BulletScene::Tree& tree : scene_.trees()) {
    if (const auto [rotors, dampers] = folding_of(tree); rotors || dampers)
      rotors_.emplace_back(tree, info.m_timeStep);
  }
  btMultiBodyConstraintSolver::convertContacts(nullptr, 0, info);  // The models' own constraints.
  for (int i = 0; i < m_multiBodyNonContactConstraints.size(); ++i)
    fold_rotors(m_multiBodyNonContactConstraints[i]);
  ratchets_.clear();
  for (btPersistentManifold* manifold : std::span(manifolds, count)) {
    // Soft contacts are among the rows.
    const bool rigid = scene_.tables().system().law_between(
                           scene_.owner_of(*manifold->getBody0())->part->index,
                           scene_.owner_of(*manifold->getBody1())->part->index) < 0;
    for (int i = 0; i < manifold->getNumContacts() && rigid; ++i)
      add_contact(*manifold, manifold->getContactPoint(i), info);
  }
  solver_rows_.clear();
  for (BulletRow& row : rows.rows) solver_rows_.push_back(add_row(row, info.m_timeStep));
}

// Each tangent may take what the one before leaves of the cone. The first lies along the slip.
void BulletSolver::bound_soft_friction() {
  const auto row_at = [&](std::size_t i) {
    return solver_rows_[i] < 0 ? nullptr : &m_multiBodyNonContactConstraints[solver_rows_[i]];
  };
  const auto impulse_at = [&](std::size_t i) {
    return row_at(i) != nullptr ? double{row_at(i)->m_appliedImpulse} : 0;
  };
  for (std::size_t i = 0; i + 2 < rows.rows.size(); ++i) {
    if (rows.rows[i].friction > 0 || rows.rows[i + 1].friction == 0) continue;
    const double limit = rows.rows[i + 1].friction * impulse_at(i);
    for (const std::size_t k : {i + 1, i + 2}) {
      if (row_at(k) == nullptr) continue;
      const double other = k == i + 1 ? 0 : impulse_at(i + 1);
      row_at(k)->m_upperLimit = std::sqrt(std::max(limit * limit - other * other, 0.0));
      row_at(k)->m_lowerLimit = -row_at(k)->m_upperLimit;
    }
  }
}

// Bullet's friction is a cone for all contacts or a box for all. Where any surface is directional
// it is a box, which for the others lies along their slip.
btScalar BulletSolver::solveSingleIteration(int iteration, btCollisionObject** bodies,
                                            int body_count, btPersistentManifold** manifolds,
                                            int manifold_count, btTypedConstraint** constraints,
                                            int constraint_count, const btContactSolverInfo& info,
                                            btIDebugDraw* drawer) {
  btContactSolverInfo chosen = info;
  if (!ratchets_.empty()) chosen.m_solverMode |= SOLVER_DISABLE_IMPLICIT_CONE_FRICTION;
  for (const auto& [index, positive, negative] : ratchets_) {
    btMultiBodySolverConstraint& row = m_multiBodyFrictionContactConstraints[index];
    const btScalar pushing = row.m_appliedImpulse != 0 ? btScalar(row.m_appliedImpulse) : row.m_rhs;
    row.m_friction = pushing > 0 ? positive : negative;
  }
  bound_soft_friction();
  const btScalar residual = btMultiBodyConstraintSolver::solveSingleIteration(
      iteration, bodies, body_count, manifolds, manifold_count, constraints, constraint_count,
      chosen, drawer);
  // In a box, Bullet leaves friction as it is once the normal impulse is gone.
  for (int i = 0; i < m_multiBodyFrictionContactConstraints.size() && !ratchets_.empty(); ++i) {
    btMultiBodySolverConstraint& row = m_multiBodyFrictionContactConstraints[i];
    if (row.m_appliedImpulse == 0 ||
        m_multiBodyNormalContactConstraints[row.m_frictionIndex].m_appliedImpulse > 0)
      continue;
    row.m_lowerLimit = row.m_upperLimit = 0;
    resolveSingleConstraintRowGeneric(row);
  }
  // Bullet stops below a fixed residual. The next step starts from here, so a part of the first is
  // enough.
  if (iteration == 0) first_residual_ = residual;
  return residual < std::pow(sought_reduction / scene_.tables().refinement(), 2) * first_residual_
             ? 0
             : residual;
}

void BulletSolver::report_rows() {
  for (std::size_t i = 0; BulletRow & row : rows.rows) {
    if (const int index = solver_rows_[i++]; index >= 0)
      row.guess = m_multiBodyNonContactConstraints[index].m_appliedImpulse;
    if (row.result != nullptr) *row.result += row.gain * row.guess;
  }
}

}  // namespace wriggle
