#pragma once

#include "bench/planning/problems.h"

namespace wriggle::bench {

/// OMPL's RRTConnect, with the samples and the steps of a space of ours, and then perhaps its own
/// simplifier. A `range` of 0 leaves OMPL's default.
Attempt plan_with_ompl(const ConfigurationSpace& ours,
                       const std::function<bool(sampling::View)>& valid,
                       const sampling::Query& query, double step, double range, bool simplify);

}  // namespace wriggle::bench
