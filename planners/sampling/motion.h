// From a problem to a timed motion: search, smooth, time and draw.
#pragma once

#include <wriggle/movable.h>
#include <wriggle/shape.h>

#include "planners/sampling/smoothing.h"
#include "planners/sampling/timing.h"

namespace wriggle::sampling {

/// What all sampling planners let a scene set.
struct MotionSettings {
  Rules rules;
  double clearance = 0.005;  ///< m
  int shortcuts = usual_shortcuts;

  void declare(Parameters& parameters);
};

struct Motion {
  Path waypoints;  ///< Of the problem's joints; empty if no path was found.
  Path path;       ///< The same, in the space.
  Trajectory trajectory;
  double length = 0;  ///< In the space's distance.
  std::size_t checks = 0;
  Drawing drawing;  ///< The trees or the roadmap, and what the motion sweeps.
};

/// The curves that the space's markers follow.
void draw_path(const ConfigurationSpace& space, const Path& path, Drawing& drawing);

using Method = std::function<Path(Search&, const Query&)>;

/// The problem must have a goal.
[[nodiscard]] Motion plan_motion(MotionProblem& problem, const Method& method,
                                 const MotionSettings& settings, Random random);

}  // namespace wriggle::sampling
