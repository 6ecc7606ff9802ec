// New reaches from example reaches, by radial basis functions (Rose, Sloan and Cohen, 2001).
#pragma once

#include "kinematics/figure/legs.h"

namespace wriggle::figure {

class ReachBlender {
 public:
  /// Each example ends with `hand` on a target of its own. There must be two or more, with
  /// different targets, and they are played on the feet of `start`. Throws std::invalid_argument.
  ReachBlender(const Figure& figure, Posture start, Side hand, std::vector<Clip> examples);

  /// One for each example. They sum to 1, and at an example's own target it has them all.
  [[nodiscard]] std::vector<double> weights(const Vec3& target) const;

  /// A blend is not linear in where the hand ends, so the target that is asked for is shifted until
  /// the hand ends on the one that is meant, or as near as the examples allow.
  [[nodiscard]] Clip reach(const Vec3& target) const;

  [[nodiscard]] const std::vector<Vec3>& targets() const { return targets_; }

 private:
  [[nodiscard]] Posture blend(std::span<const double> weights, double phase) const;
  [[nodiscard]] std::vector<double> basis(const Vec3& place) const;

  const Figure* figure_;
  Posture start_;
  Ankles ankles_;
  int tool_;
  std::vector<Clip> examples_;
  std::vector<Vec3> targets_;
  std::vector<std::vector<double>>
      coefficients_;  ///< For each example, one for each basis function.
};

}  // namespace wriggle::figure
