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

/// What is folded into a tree. The cost grows with the cube of their number, so a tree with very
/// many keeps them as rows.
struct Folding {
  bool rotors;   ///< Armatures, with the springs beside them.
  bool dampers;  ///< After the solve, for `ContactRules::damping_last`.
};
Folding folding_of(const BulletScene::Tree& tree);

class Rotors {
 public:
  /// For one step. Also corrects what Bullet has made of the step's external forces.
  Rotors(const BulletScene::Tree& tree, double dt);

  /// After the solve: damps the step's change in velocity implicitly, if that comes last.
  void damp() const;

  [[nodiscard]] const btMultiBody* body() const { return body_; }

  /// Turns M⁻¹ f into (M + A)⁻¹ f, in Bullet's order of velocities.
  void slow_down(std::span<double> change) const;

 private:
  /// Inertias on some joints, and the rates that they would have alone.
  struct Added {
    std::vector<int> places;  ///< Among the velocities.
    std::vector<double> inertias;
    std::vector<double> rates;
  };

  /// Brings the velocities to what they are with it, and returns its transfer.
  std::vector<double> fold(const Added& added) const;

  btMultiBody* body_;
  Added rotors_;
  Added dampers_;
  std::vector<double> transfer_;  ///< W (A⁻¹ + W_k)⁻¹, column by column.
};

}  // namespace wriggle
