#pragma once

#include <span>

#include "kinematics/collision/kernel.h"

namespace wriggle::collision {

/// Sets each pair's `rate` to a bound on how fast its distance changes while the state goes
/// straight from `from` to `to` in one unit of time, and returns the highest.
float bound_rates(Tables& tables, std::span<const double> from, std::span<const double> to);

}  // namespace wriggle::collision
