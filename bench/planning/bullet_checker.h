// The peer and the judge: collision checks by a plain btCollisionWorld.
#pragma once

#include "bench/planning/problems.h"

namespace wriggle::bench {

/// It has a dynamic AABB tree, a filter for the pairs that may touch, and shapes without margins.
class BulletChecker {
 public:
  struct Piece {
    int object;
    int frame;  ///< -1 for the world.
    Part part;
  };

  /// The tree must outlive the checker.
  BulletChecker(const kinematics::JointTree& tree, const std::vector<Piece>& pieces,
                const std::function<bool(int a, int b)>& may_touch);
  BulletChecker(const robot::RobotFile& robot, const Problem& problem);
  ~BulletChecker();

  /// Stops at the first pair that overlaps.
  [[nodiscard]] bool is_free(sampling::View state) { return overlap(state, true) == 0; }

  /// m; that of the deepest overlap, or 0.
  [[nodiscard]] double depth(sampling::View state) { return overlap(state, false); }

 private:
  double overlap(sampling::View state, bool stop_at_first);

  struct World;
  std::unique_ptr<World> world_;
};

}  // namespace wriggle::bench
