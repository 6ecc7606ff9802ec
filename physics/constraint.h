// A contact or a row, as the solver sees it: up to three directions at one point, solved together.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "physics/narrowphase.h"
#include "physics/tree.h"

namespace wriggle {

class Constraint {
 public:
  using Triple = std::array<double, 3>;

  /// One end. `directions` are impulses about the origin of the link's tree.
  struct End {
    TreeLink* link;
    std::array<Spatial, 3> directions;

    [[nodiscard]] Articulation& articulation() const { return link->tree->articulation; }
  };

  Constraint(Contact& contact, TreeLink& link_a, TreeLink& link_b, double dt);
  Constraint(const Row& row, double dt);

  /// Finds how the ends give way, once their articulations are factored.
  void prepare();

  /// One Gauss-Seidel update. Takes how much the speeds along the directions have changed so far,
  /// and returns the further impulses. Raises `residual` to the change in speed that they make.
  Triple relax(Triple change, double& residual);

  /// What a motion of an end comes to along the directions.
  [[nodiscard]] Triple speeds(const End& end, const Spatial& motion) const {
    const auto& [first, second, third] = end.directions;
    if (size == 1) return {dot(first, motion), 0, 0};
    return {dot(first, motion), dot(second, motion), dot(third, motion)};
  }

  /// The sum of `amounts` of an end's directions, or of the responses.
  [[nodiscard]] Spatial combined(const std::array<Spatial, 3>& units, const Triple& amounts) const {
    Spatial sum = amounts[0] * units[0];
    if (size == 1) return sum;
    sum.add(amounts[1], units[1]);
    sum.add(amounts[2], units[2]);
    return sum;
  }

  /// Hands the impulses found to the trees and to the contact or row.
  void finish(double dt);

  int size;
  int movers = 0;  ///< How many of `ends` can be moved; those come first.
  std::array<End, 2> ends;
  std::array<Spatial, 3> responses;  ///< Of the first end, to unit impulses.
  Triple impulse{};
  Constraint* next = nullptr;  ///< Of those with one mover, on the same node.

 private:
  /// As std::clamp, but without a branch to mispredict.
  static double confined(double value, double least, double most) {
    return std::min(std::max(value, least), most);
  }

  void attach(TreeLink* link, const Vec3& point, double sign);
  [[nodiscard]] std::array<double, 2> friction_given(const Triple& change) const;

  std::array<Vec3, 3> axes_;
  Triple wanted_{};              ///< The change in speed that satisfies each direction.
  std::array<Triple, 3> gives_;  ///< Speed along one direction for an impulse along another.
  Triple steps_;                 ///< Impulse for a unit of speed; 0 where nothing gives.
  double slip_step_;

  // The first direction.
  Range bounds_;
  double softness_ = 0;

  // The other two.
  bool directional_ = false;
  DirectionalFriction friction_;

  Contact* contact_ = nullptr;
  double* result_ = nullptr;
};

// These are the solver's inner loop.

inline std::array<double, 2> Constraint::friction_given(const Triple& change) const {
  const double push = impulse[0];
  const double slip_along = wanted_[1] - change[1];
  const double slip_across = wanted_[2] - change[2];
  const double limit = friction_.sideways * push;

  double along = impulse[1] + slip_along * steps_[1];
  if (directional_) along = confined(along, -friction_.forward * push, friction_.backward * push);
  double across = impulse[2] + (slip_across - gives_[1][2] * (along - impulse[1])) * steps_[2];
  if (directional_) return {along, confined(across, -limit, limit)};
  if (along * along + across * across <= limit * limit) return {along, across};

  // Sliding. With one step length for both directions, friction settles exactly against the slip.
  along = impulse[1] + slip_along * slip_step_;
  across = impulse[2] + slip_across * slip_step_;
  const double size_squared = along * along + across * across;
  const double scale = size_squared > limit * limit ? limit / std::sqrt(size_squared) : 1;
  return {scale * along, scale * across};
}

[[gnu::always_inline]] inline Constraint::Triple Constraint::relax(Triple change,
                                                                   double& residual) {
  Triple more{};
  const auto move_to = [&](int i, double value) {
    more[i] = value - std::exchange(impulse[i], value);
    residual = std::max(residual, std::abs(more[i]) * gives_[i][i]);
  };
  const double error = wanted_[0] - change[0] - softness_ * impulse[0];
  move_to(0, confined(impulse[0] + error * steps_[0], bounds_.min, bounds_.max));
  if (size == 1) return more;

  change[1] += gives_[0][1] * more[0];
  change[2] += gives_[0][2] * more[0];
  const auto [along, across] = impulse[0] > 0 ? friction_given(change) : std::array{0.0, 0.0};
  move_to(1, along);
  move_to(2, across);
  return more;
}

}  // namespace wriggle
