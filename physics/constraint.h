// A contact or a row, as the solver sees it: up to three directions at one point, solved together.
#pragma once

#include <array>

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

  /// What `amounts` along the directions come to at an end.
  [[nodiscard]] Spatial combined(const End& end, const Triple& amounts) const {
    Spatial sum{};
    for (int i = 0; i < size; ++i) sum.add(amounts[i], end.directions[i]);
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

}  // namespace wriggle
