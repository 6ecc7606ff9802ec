// A walk over given footfalls. Each foot lands on its heel, stays put, and leaves from its toes.
#pragma once

#include "kinematics/figure/legs.h"

namespace wriggle::figure {

struct Footfall {
  Side side;
  Foot foot;
};

struct WalkStyle {
  double step_length;  ///< m
  double step_time;    ///< s
  /// A recorded stride from one heel strike of the right foot to the next, for the trunk and the
  /// arms. Without one they swing by formulas.
  Clip stride{};
  double spread = 0;  ///< rad by which the arms swing further out.
};

WalkStyle generated_style(const Figure& figure, double speed);

/// From the middle of a recorded walk. Throws std::invalid_argument if it has no whole stride.
WalkStyle recorded_style(const Figure& figure, const Clip& walk);

/// From standing as in `still` to standing on the last two footfalls. Their sides take turns. An
/// arm that `carries` does not swing.
Clip walk_over(const Figure& figure, const Posture& still, std::span<const Footfall> footfalls,
               const WalkStyle& style, const std::array<bool, 2>& carries = {});

/// Straight ahead, from standing at `start` to standing `distance` further on.
Clip generated_walk(const Figure& figure, const Foot& start, double distance, double speed);

/// Rises from 0 to 1 with the least jerk, and is level outside.
inline double eased(double t) {
  return t <= 0 ? 0 : t >= 1 ? 1 : t * t * t * (10 + t * (6 * t - 15));
}

}  // namespace wriggle::figure
