#pragma once

#include "bench/planning/bullet_checker.h"

namespace wriggle::bench {

/// OMPL's RRTConnect over Bullet, then its own simplifier. A `range` of 0 leaves OMPL's default.
Attempt plan_with_ompl(BulletChecker& checker, const Problem& problem, double step, double range);

}  // namespace wriggle::bench
