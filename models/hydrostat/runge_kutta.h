// The paper's integrator, as a reference for the kernel's own.
#pragma once

#include "models/hydrostat/tissue.h"

namespace wriggle::hydrostat {

/// One frame by fourth-order Runge-Kutta with step doubling: each step is also taken in two halves,
/// and shrinks until the two results differ by less than `tolerance` metres. `step` carries the
/// length that was found from frame to frame; 0 starts afresh. Throws if no step is short enough.
void advance_by_runge_kutta(Tissue<double>& tissue, double tolerance, double& step);

}  // namespace wriggle::hydrostat
