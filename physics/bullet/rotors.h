// Armature, which Bullet's multibodies lack. As a row it would converge slowly wherever a rotor
// outweighs its link. So it is folded into each response to an impulse, by Woodbury's identity:
//
//     (M + A)⁻¹ = M⁻¹ − W (A⁻¹ + W_k)⁻¹ Wᵀ,
//
// where W is the columns of M⁻¹ for the joints that have one, and W_k their rows of it.
#pragma once

#include <span>
#include <vector>

#include "physics/bullet/scene.h"

namespace wriggle {

/// Whether a tree's armatures, with the springs and dampers beside them, are folded in. The cost
/// grows with the cube of their number, so a tree with very many keeps them as rows.
bool folds_rotors(const BulletScene::Tree& tree);

class Rotors {
 public:
  /// For one step. Also corrects what Bullet has made of the step's external forces.
  Rotors(const BulletScene::Tree& tree, double dt);

  [[nodiscard]] const btMultiBody* body() const { return body_; }

  /// Turns M⁻¹ f into (M + A)⁻¹ f, in Bullet's order of velocities.
  void slow_down(std::span<double> change) const;

 private:
  btMultiBody* body_;
  std::vector<int> places_;       ///< Of the joints with a rotor, among the velocities.
  std::vector<double> transfer_;  ///< W (A⁻¹ + W_k)⁻¹, column by column.
};

}  // namespace wriggle
