// Bullet's multibody solver. Its iterations are its own. This only sets its rows up: contacts with
// our surfaces' laws and friction directions, and the description's rows, all warm-started.
#pragma once

#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>

#include <vector>

#include "physics/bullet/rotors.h"
#include "physics/bullet/rows.h"

namespace wriggle {

class BulletSolver final : public btMultiBodyConstraintSolver {
 public:
  explicit BulletSolver(const BulletScene& scene) : scene_(scene) {}

  /// After a solve, hands each row's impulse to its `result`.
  void report_rows();

  /// Once the multibodies have their new velocities.
  void damp() const {
    for (const Rotors& rotors : rotors_) rotors.damp();
  }

  BulletRows rows;  ///< For the next solve.

 private:
  /// A friction row whose coefficient depends on which way it pushes.
  struct Ratchet {
    int row;
    double positive, negative;
  };

  void convertContacts(btPersistentManifold** manifolds, int count,
                       const btContactSolverInfo& info) override;
  btScalar solveSingleIteration(int iteration, btCollisionObject** bodies, int body_count,
                                btPersistentManifold** manifolds, int manifold_count,
                                btTypedConstraint** constraints, int constraint_count,
                                const btContactSolverInfo& info, btIDebugDraw* drawer) override;

  void add_contact(btPersistentManifold& manifold, btManifoldPoint& point,
                   const btContactSolverInfo& info);
  [[nodiscard]] int add_row(BulletRow& row, double dt);
  void bound_soft_friction();
  void fold_rotors(btMultiBodySolverConstraint& row);
  void start_from(btMultiBodySolverConstraint& row, double impulse);

  const BulletScene& scene_;
  std::vector<Rotors> rotors_;
  std::vector<Ratchet> ratchets_;
  std::vector<int> solver_rows_;  ///< For each of `rows`; -1 if nothing yields to it.
  double first_residual_ = 0;
};

}  // namespace wriggle
