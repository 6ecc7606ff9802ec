// A way for a person across a level floor.
#pragma once

#include "planners/sequencing/footsteps.h"

namespace wriggle::sequencing {

/// It treats the person as an upright capsule, and prefers ways with room for the arms.
class FloorRouter {
 public:
  /// Both must outlive it. The floor is the one that the figure stands on.
  FloorRouter(const PlanningScene& scene, const GroundContact& footing);

  /// Points of a smooth curve, from one place to the other; empty if there is none.
  [[nodiscard]] std::vector<Vec3> route(const Vec3& from, const Vec3& to);

 private:
  /// m beside the capsule, up to as much as is of use. It is 0 where the floor is not level.
  [[nodiscard]] double room_at(const Vec3& place);
  [[nodiscard]] std::vector<Vec3> over_cells(const Vec3& from, const Vec3& to);

  const GroundContact& footing_;
  double scale_;
  double floor_;
  collision::Checker checker_;
};

}  // namespace wriggle::sequencing
