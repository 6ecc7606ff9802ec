#include <fmt/format.h>

#include "runner/planning/task.h"
#include "runner/planning/validation.h"

namespace wriggle {

Plan plan_meeting(const Itinerary& itinerary, const GoalEntry& goal, Progress& progress) {
  constexpr int most_tries = 8;
  const HostTask whole(itinerary, goal, progress);
  GoalEntry place = goal;
  place.goal.body.clear();
  place.goal.hold = std::max(goal.goal.hold, Goal().hold);
  Plan plan;
  double when = 0;
  for (int tries = 0; tries < most_tries && when <= whole.time_allowed(); ++tries) {
    place.goal.point = whole.goal_point(when);
    plan = itinerary.scene().plan.planner->plan(HostTask(itinerary, place, progress));
    if (!plan.failure.empty()) {
      plan.failure =
          fmt::format("where '{}' is at {:.3g} s, {}", goal.goal.body, when, plan.failure);
      if (whole.goal_point(when + 1 + tries) == place.goal.point) break;
      when += 1 + tries;
      continue;
    }
    plan.duration = std::max(plan.duration, when);
    plan.failure = whole.follow(plan, 1).failure;
    if (plan.failure.empty()) break;
    when = 1.15 * plan.duration + 0.1;
  }
  return plan;
}

}  // namespace wriggle
