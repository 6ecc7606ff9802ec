// Bullet's world, as the Bullet engine steps it. What it overrides is there to fix the order of
// contacts, to keep them where a snapshot can reach, and to hand the solver the description's rows.
#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletSoftBody/btDefaultSoftBodySolver.h>
#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <wriggle/bullet.h>

#include <functional>
#include <vector>

#include "physics/bullet/contacts.h"
#include "physics/bullet/solver.h"

namespace wriggle {

/// Whether Bullet moves it and lets it touch things, as opposed to a law of a model's own.
inline bool meets_others(const btSoftBody& body) {
  return body.isActive() && body.m_cfg.collisions != 0;
}

/// Steps stock soft bodies as Bullet does, and the others by their own laws.
class SoftSolver final : public btDefaultSoftBodySolver {
 public:
  void predictMotion(btScalar dt) override {
    if (laws) laws(dt);
    btDefaultSoftBodySolver::predictMotion(dt);
  }

  std::function<void(double dt)> laws;
};

/// What a world is made from; a base class, so that it is there before the world.
struct BulletParts {
  explicit BulletParts(const BulletScene& scene);

  btSoftBodyRigidBodyCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  BulletSolver solver;
  SoftSolver soft_solver;
};

class BulletWorld final : public BulletParts, public btSoftMultiBodyDynamicsWorld {
 public:
  explicit BulletWorld(BulletScene& scene);
  ~BulletWorld() override;

  /// One refined step of the Bullet engine, from the tables and back into them.
  void step(int phase);
  /// Beside the native engine, moves the stock soft bodies, which meet nothing there.
  void step_soft_bodies(double dt);

  void set_gravity(const Vec3& gravity);
  void update_bounds(btCollisionObject& object, double reach);
  [[nodiscard]] const btAlignedObjectArray<btActionInterface*>& actions() const {
    return m_actions;
  }

  void removeRigidBody(btRigidBody* body) override;
  void removeCollisionObject(btCollisionObject* object) override;

  bool lost_an_object = false;  ///< Whether a model has removed one that a tree shows.

 private:
  void performDiscreteCollisionDetection() override;
  void calculateSimulationIslands() override {}
  void saveKinematicState(btScalar dt) override;
  void solveConstraints(btContactSolverInfo& info) override;
  void apply_loads();
  void add_impulse(const TableLink& link, const Vec3& point, const Vec3& linear,
                   const Vec3& angular = {});
  void add_solved_impulses();
  void conserve_momentum(int tree, const native::RootState<double>& before);
  void read_trees();

  BulletScene& scene_;
  BulletContacts contacts_;
  int phase_ = 0;
  std::vector<native::Spatial<double>> impulses_;  ///< On each tree, about its centre of mass.
};

}  // namespace wriggle
