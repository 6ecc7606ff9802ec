// Finds the impulses of drives, limits, contacts and rows by projected Gauss-Seidel.
//
// Bullet's own multibody solver pays for a pass over the whole tree for each row, applies friction
// along the world's axes and cannot be restored exactly. This one walks each tree once for each
// iteration, carrying impulses inward and changes of velocity outward, so a body on the ground
// costs time linear in its links.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "physics/constraint.h"
#include "physics/joint_law.h"

namespace wriggle {

class Solver {
 public:
  /// `refinement` multiplies the iterations and divides the tolerance.
  Solver(int iterations, int refinement);

  void add(Tree& tree);

  /// Leaves the changes of velocity in the trees' articulations.
  void solve(std::span<Constraint> constraints, double dt);

 private:
  /// A node on a sweep's way round its tree. Only branches with something to relax are visited.
  struct Stop {
    int first_child = -1;
    int next_sibling = -1;
    Spatial change{};     ///< Of the node's motion so far.
    Spatial received{};   ///< The further impulse on its links in this sweep.
    double on_joint = 0;  ///< And on its joint.
  };

  struct Member {
    Tree* tree;
    std::vector<JointLaw> joints{};
    std::vector<Constraint*> on_node{};  ///< The first of each node's constraints with one mover.
    std::vector<Stop> stops{};           ///< For each node.
    bool coupled = false;
  };

  void solve_group(std::span<Member* const> group, std::span<Constraint* const> couplings);
  void start(std::span<Member* const> group, std::span<Constraint* const> couplings);
  static void plan_sweep(Member& member);
  void sweep(Member& member);
  void relax_coupling(Constraint& constraint);

  int iterations_;
  double tolerance_;
  double reduction_;
  double residual_ = 0;
  std::vector<Member> members_;
  std::vector<Member*> coupled_;
  std::vector<Constraint*> couplings_;
};

}  // namespace wriggle
