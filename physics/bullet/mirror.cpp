#include "physics/bullet/mirror.h"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletSoftBody/btSoftBodySolvers.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "physics/native/world.h"

namespace wriggle {
namespace {

/// Contacts are kept by `Collisions`, so Bullet's pools, megabytes by default, stay empty.
btDefaultCollisionConstructionInfo small_pools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 4;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 4;
  return info;
}

/// Bullet's frame of a link is at its centre of mass, along its principal axes.
Pose tree_from_centre(const NativeLink& link) {
  return link.tree_from_link * link.inertia.link_from_centre;
}

void set_up_link(btMultiBody& body, int i, const NativeLink& link, const NativeLink& parent) {
  const Pose centre_from_tree = inverse(tree_from_centre(link));
  const JointPlan& joint = link.joint_plan;
  const double mass = link.info().mass;
  const btVector3 moments = to_bullet(link.inertia.moments);
  const btQuaternion turn =
      to_bullet(centre_from_tree.orientation * tree_from_centre(parent).orientation);
  const btVector3 axis = to_bullet(centre_from_tree.orientation * normalized(joint.axis));
  const btVector3 to_pivot = to_bullet(inverse(tree_from_centre(parent)) * joint.anchor);
  const btVector3 from_pivot = to_bullet(-(centre_from_tree * joint.anchor));
  const int above = link.parent - 1;
  switch (joint.kind) {
    case JointPlan::Kind::hinge:
      return body.setupRevolute(i, mass, moments, above, turn, axis, to_pivot, from_pivot);
    case JointPlan::Kind::slider:
      return body.setupPrismatic(i, mass, moments, above, turn, axis, to_pivot, from_pivot, false);
    case JointPlan::Kind::ball:
      return body.setupSpherical(i, mass, moments, above, turn, to_pivot, from_pivot);
    case JointPlan::Kind::fixed:
      return body.setupFixed(i, mass, moments, above, turn, to_pivot, from_pivot);
  }
}

void follow_links(btMultiBody& body, std::span<const NativeLink> links) {
  const Pose base = links[0].pose() * links[0].inertia.link_from_centre;
  body.setBasePos(to_bullet(base.position));
  body.setWorldToBaseRot(to_bullet(inverse(base.orientation)));
  body.setBaseVel(to_bullet(links[0].velocity_at(base.position)));
  body.setBaseOmega(to_bullet(links[0].spin()));
  for (int i = 0; const NativeLink& link : links.subspan(1)) {
    const std::span<const Axis> axes = link.joint;
    if (axes.size() == 1) {
      body.setJointPos(i, axes[0].angle);
      body.setJointVel(i, axes[0].rate);
    } else if (axes.size() == 3) {
      const Quat centre_from_link = inverse(link.inertia.link_from_centre.orientation);
      const Quat q = native::turn_by(
          centre_from_link * Vec3{axes[0].angle, axes[1].angle, axes[2].angle}, 1.0);
      const Vec3 rates = centre_from_link * Vec3{axes[0].rate, axes[1].rate, axes[2].rate};
      body.setJointPosMultiDof(i, std::array{q.x, q.y, q.z, q.w}.data());
      body.setJointVelMultiDof(i, std::array{rates.x, rates.y, rates.z}.data());
    }
    ++i;
  }
}

}  // namespace

struct BulletMirror::Parts {
  btDefaultCollisionConfiguration configuration{small_pools()};
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btMultiBodyConstraintSolver solver;
  btSoftMultiBodyDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

BulletMirror::BulletMirror() = default;
BulletMirror::~BulletMirror() = default;

btSoftMultiBodyDynamicsWorld& BulletMirror::world() { return parts_->world; }
btCollisionWorld& BulletMirror::collision_world() { return parts_->world; }

void BulletMirror::begin_mirroring(const Vec3& gravity) {
  parts_ = std::make_unique<Parts>();
  set_gravity(gravity);
}

void BulletMirror::set_gravity(const Vec3& gravity) {
  if (!mirrors()) return;
  world().setGravity(to_bullet(gravity));
  world().getWorldInfo().m_gravity = to_bullet(gravity);
}

void BulletMirror::add(std::span<const NativeLink> tree) {
  Tree& added = trees_.emplace_back(Tree{tree, nullptr});
  const NativeLink& root = tree[0];
  if (tree.size() == 1 && !root.yields()) return;
  added.body = std::make_unique<btMultiBody>(static_cast<int>(tree.size()) - 1, root.info().mass,
                                             to_bullet(root.inertia.moments), !root.yields(), false);
  for (int i = 0; const NativeLink& link : tree.subspan(1)) {
    set_up_link(*added.body, i++, link, tree[link.parent]);
  }
  added.body->finalizeMultiDof();
  follow_links(*added.body, tree);
  world().addMultiBody(added.body.get());
}

void BulletMirror::follow() {
  for (const auto& [links, body] : trees_) {
    if (body) follow_links(*body, links);
  }
}

void BulletMirror::step_soft_bodies(double dt) {
  if (!mirrors()) return;
  const btSoftBodyArray& bodies = world().getSoftBodyArray();
  for (int i = 0; i < bodies.size(); ++i) {
    btSoftBody& body = *bodies[i];
    if (!body.isActive()) continue;
    body.predictMotion(dt);
    body.solveConstraints();
    body.integrateMotion();
  }
}

void BulletMirror::check_contents() const {
  if (!mirrors()) return;
  const btSoftMultiBodyDynamicsWorld& held = parts_->world;
  const auto own = std::ranges::count_if(trees_, [](const Tree& t) { return t.body != nullptr; });
  if (held.getNumConstraints() > 0 || held.getNumMultiBodyConstraints() > 0 ||
      held.getNumMultibodies() != own || held.getNonStaticRigidBodies().size() > 0) {
    throw std::invalid_argument(
        "it put a rigid body or a constraint straight into Bullet; use World::add, so that it is "
        "solved and saved with the rest");
  }
}

btSoftMultiBodyDynamicsWorld& bullet_world(World& world) {
  return static_cast<NativeWorld&>(world).bullet().world();
}

const btMultiBody* bullet_body(const Link& link) {
  const auto& own = static_cast<const NativeLink&>(link);
  return own.world->bullet().body_of(own.tree());
}

}  // namespace wriggle
