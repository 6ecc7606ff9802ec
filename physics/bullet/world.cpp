#include "physics/bullet/world.h"

#include "physics/bullet/multibody.h"
#include "physics/bullet/rows.h"
#include "physics/description/kinematics.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

/// Each pass is cheaper than the native solver's and gains less, since drives are rows here too.
constexpr int passes_for_each_iteration = 2;
constexpr double speed_tolerance = 1e-4;  // m/s

/// By default the pools take megabytes. What they lack comes from the heap.
btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 64;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 16;
  return info;
}

}  // namespace

BulletParts::BulletParts(const BulletScene& scene) : configuration(small_pools()), solver(scene) {}

BulletWorld::BulletWorld(BulletScene& scene)
    : BulletParts(scene),
      btSoftMultiBodyDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration, &soft_solver),
      scene_(scene),
      contacts_(scene, dispatcher) {
  const native::SolverOptions& options = scene.tables().system().options;
  btContactSolverInfo& info = getSolverInfo();
  info.m_numIterations = passes_for_each_iteration * options.iterations;
  info.m_leastSquaresResidualThreshold = std::pow(speed_tolerance / options.refine, 2);
  // The solver decides these two for each contact.
  info.m_linearSlop = 0;
  info.m_restitutionVelocityThreshold = 0;
  info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  getPairCache()->setOverlapFilterCallback(&contacts_);
  set_gravity(scene.tables().gravity());
}

BulletWorld::~BulletWorld() { getPairCache()->setOverlapFilterCallback(nullptr); }

void BulletWorld::set_gravity(const Vec3& gravity) {
  setGravity(to_bullet(gravity));
  getWorldInfo().m_gravity = to_bullet(gravity);
}

void BulletWorld::removeRigidBody(btRigidBody* body) {
  lost_an_object = lost_an_object || scene_.owner_of(*body) != nullptr;
  btSoftMultiBodyDynamicsWorld::removeRigidBody(body);
}

void BulletWorld::removeCollisionObject(btCollisionObject* object) {
  lost_an_object = lost_an_object || scene_.owner_of(*object) != nullptr;
  btSoftMultiBodyDynamicsWorld::removeCollisionObject(object);
}

void BulletWorld::update_bounds(btCollisionObject& object, double reach) {
  btVector3 low;
  btVector3 high;
  object.getCollisionShape()->getAabb(object.getWorldTransform(), low, high);
  const btVector3 room(reach, reach, reach);
  broadphase.setAabb(object.getBroadphaseHandle(), low - room, high + room, &dispatcher);
}

// Our own kinematic parts are given their velocities, and Bullet works out those of a model's.
void BulletWorld::saveKinematicState(btScalar dt) {
  for (const BulletScene::Tree& tree : scene_.trees()) {
    btRigidBody* body = tree.plain != nullptr ? btRigidBody::upcast(tree.plain) : nullptr;
    if (body != nullptr && body->isKinematicObject()) body->saveKinematicState(dt);
  }
}

void BulletWorld::performDiscreteCollisionDetection() {
  for (const BulletScene::Tree& tree : scene_.trees()) {
    if (tree.plain != nullptr)
      update_bounds(*tree.plain, scene_.owner_of(*tree.plain)->part->reach);
  }
  computeOverlappingPairs();
  contacts_.find(getPairCache()->getOverlappingPairArray(), getDispatchInfo());
}

void BulletWorld::add_impulse(const TableLink& link, const Vec3& point, const Vec3& linear,
                              const Vec3& angular) {
  const Vec3 arm = point - link.system->roots[link.tree()].position;
  impulses_[link.tree()] += {angular + cross(arm, linear), linear};
}

void BulletWorld::add_solved_impulses() {
  const Collisions& collisions = scene_.collisions();
  for (const Contact& contact : collisions.contacts) {
    if (scene_.tables().system().law_between(contact.a, contact.b) >= 0) continue;  // It has rows.
    const Vec3 impulse = contact.impulse.normal * contact.normal + contact.impulse.friction;
    add_impulse(collisions.colliders[contact.a].link, contact.point, impulse);
    add_impulse(collisions.colliders[contact.b].link, contact.point, -impulse);
  }
  for (const BulletRow& row : solver.rows.rows) {
    for (const BulletRow::Term& term : solver.rows.terms_of(row)) {
      add_impulse(*term.link, term.point, row.guess * term.linear, row.guess * term.angular);
    }
  }
}

// Bullet steps a tree in joint coordinates, to first order, so that a body which wriggles would
// swim through empty space. Its centre of mass and momenta are those that the impulses on it
// account for.
void BulletWorld::conserve_momentum(int t, const native::RootState<double>& before) {
  const native::System<double>& s = scene_.tables().system();
  native::RootState<double>& root = s.roots[t];
  root.angular = before.angular + impulses_[t].angular;
  root.velocity = before.velocity + impulses_[t].linear / s.frames[t].mass;
  if (const TreePlan::Root kind = s.tree_index[t].root; kind != TreePlan::Root::free) {
    root.angular = {0, 0, kind == TreePlan::Root::planar ? root.angular.z : 0};
    root.velocity.z = 0;
  }
  root.position = before.position + s.dt() * root.velocity;
  native::update_kinematics(s, t);
}

void BulletWorld::apply_loads() {
  const native::System<double>& s = scene_.tables().system();
  impulses_.assign(s.roots.size, {});
  for (const int t : s.moving) {
    const auto& [links, body, plain, kinematic] = scene_.trees()[t];
    const Vec3 unfelt =
        s.globals[0].gravity - native::gravity_on<double>(links[0].root(), s.globals[0].gravity);
    for (int i = -1; const TableLink& link : links) {
      // The first of welded links takes their load.
      const native::Spatial<double> load = std::exchange(s.loads[link.body], {});
      add_impulse(link, s.centre_of(link.body), s.dt() * load.linear, s.dt() * load.angular);
      add_impulse(link, link.centre_of_mass(),
                  s.dt() * link.info().mass * (s.globals[0].gravity - unfelt));
      const btVector3 force = to_bullet(load.linear - link.info().mass * unfelt);
      const btVector3 torque = to_bullet(
          load.angular + cross(s.centre_of(link.body) - link.centre_of_mass(), load.linear));
      if (btRigidBody* rigid = plain != nullptr ? btRigidBody::upcast(plain) : nullptr) {
        rigid->applyCentralForce(force);
        rigid->applyTorque(torque);
      } else if (body && !kinematic) {
        i < 0 ? body->addBaseForce(force) : body->addLinkForce(i, force);
        i < 0 ? body->addBaseTorque(torque) : body->addLinkTorque(i, torque);
      }
      ++i;
    }
  }
}

// All in one group. Bullet's islands would need each link to have just one collision object.
void BulletWorld::solveConstraints(btContactSolverInfo& info) {
  TableWorld& tables = scene_.tables();
  tables.gather_forces();
  apply_loads();
  solveExternalForces(info);

  std::vector<btCollisionObject*> bodies;
  for (int i = 0; i < m_collisionObjects.size(); ++i) {
    if (btRigidBody::upcast(m_collisionObjects[i]) != nullptr)
      bodies.push_back(m_collisionObjects[i]);
  }
  for (int i = 0; i < m_multiBodies.size(); ++i) m_multiBodies[i]->setCompanionId(-1);
  const auto first = [](auto& array) { return array.size() > 0 ? &array[0] : nullptr; };
  describe_rows(scene_, phase_, solver.rows);
  solver.solveMultiBodyGroup(
      bodies.data(), static_cast<int>(bodies.size()), contacts_.manifolds.data(),
      static_cast<int>(contacts_.manifolds.size()), first(m_constraints), m_constraints.size(),
      first(m_multiBodyConstraints), m_multiBodyConstraints.size(), info, nullptr, &dispatcher);
  solver.report_rows();
  for (int i = 0; i < m_multiBodies.size(); ++i) m_multiBodies[i]->processDeltaVeeMultiDof2();
  solver.damp();
  contacts_.keep_impulses(solver.rows);
  add_solved_impulses();
}

void BulletWorld::read_trees() {
  TableWorld& tables = scene_.tables();
  const native::System<double>& s = tables.system();
  for (const int t : s.moving) {
    const auto& [links, body, plain, kinematic] = scene_.trees()[t];
    const native::TreeIndex& index = s.tree_index[t];
    if (plain != nullptr) {
      const btTransform& place = plain->getWorldTransform();
      TreeBase base{{from_bullet(place.getOrigin()), from_bullet(place.getRotation())}};
      if (const btRigidBody* rigid = btRigidBody::upcast(plain)) {
        base = {base.centre, from_bullet(rigid->getAngularVelocity()),
                from_bullet(rigid->getLinearVelocity())};
      }
      tables.set_tree(t, base);
    } else if (!body) {
      native::RootState<double>& root = s.roots[t];
      root.position += s.dt() * root.velocity;
      root.orientation = normalized(native::turn_by(root.angular, s.dt()) * root.orientation);
      native::update_kinematics(s, t);
    } else {
      if (kinematic) body->stepPositionsMultiDof(s.dt());
      const std::vector<native::JointState<double>> before(s.joints.data + index.first_node,
                                                           s.joints.data + index.end_node);
      TreeBase base = read_multibody(*body, links);
      if (index.root == TreePlan::Root::planar || index.root == TreePlan::Root::sliding) {
        // Rows keep it from leaving its plane, and this takes away what little they let through.
        const Pose was = links[0].pose() * links[0].inertia.link_from_centre;
        const double turn = index.root == TreePlan::Root::planar ? s.dt() * base.spin.z : 0;
        base.centre.position.z = was.position.z;
        base.centre.orientation = normalized(rotation({0, 0, 1}, turn) * was.orientation);
      }
      const native::RootState<double> root = s.roots[t];
      tables.set_tree(t, base);
      // A model's own constraints and soft bodies give impulses that are not known here.
      if (index.floats() && !tables.needs_bullet()) conserve_momentum(t, root);
      for (int n = index.first_node + 1; n < index.end_node; ++n) {
        native::JointState<double>& joint = s.joints[n];
        const double mean_rate = (before[n - index.first_node].rate + joint.rate) / 2;
        joint.work += std::max(0.0, joint.load * mean_rate * s.dt());
      }
    }
  }
}

void BulletWorld::step(int phase) {
  const native::System<double>& s = scene_.tables().system();
  phase_ = phase;
  // A kinematic tree moves at the speeds that it has been given, from the start of the step.
  bool set_out = false;
  for (const int t : s.moving) {
    if (!scene_.trees()[t].kinematic) continue;
    for (int n = s.tree_index[t].first_node + 1; n < s.tree_index[t].end_node; ++n) {
      s.joints[n].rate = s.joint_settings[n].speed;
    }
    native::update_kinematics(s, t);
    set_out = true;
  }
  if (set_out) {
    scene_.tables().read_tables();
    scene_.place();
  }
  stepSimulation(s.dt(), 0);
  read_trees();
  getWorldInfo().m_sparsesdf.GarbageCollect();
}

void BulletWorld::step_soft_bodies(double dt) {
  for (int i = 0; i < getSoftBodyArray().size(); ++i) {
    btSoftBody& body = *getSoftBodyArray()[i];
    if (!body.isActive()) continue;
    body.predictMotion(dt);
    body.solveConstraints();
    body.integrateMotion();
  }
}

}  // namespace wriggle
