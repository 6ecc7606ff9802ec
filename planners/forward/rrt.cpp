#include "planners/forward/rrt.h"

#include <algorithm>

#include "planners/forward/descent.h"
#include "planners/forward/route_to_plan.h"

namespace wriggle::forward {
namespace {

constexpr Colour branch_colour{0.55F, 0.6F, 0.65F};

/// Each try from a node makes it seem this part farther away, so that a dead end near the goal does
/// not take all the growth.
constexpr double weariness = 0.3;

struct Node {
  const Moment* moment;
  int tries = 0;
};

}  // namespace

std::optional<Plan> rrt(Search& search, double goal_bias, Drawing& drawing) {
  const double lookahead = search.settings.move / 2;
  std::vector<Node> tree{{&search.start()}};
  const auto grow = [&](const Moment& moment) {
    tree.push_back({&moment});
    drawing.lines.push_back({moment.before->tip, moment.tip, branch_colour});
  };

  while (!search.exhausted()) {
    const bool homing = search.random.uniform() < goal_bias;
    const Vec3 target = homing ? search.goal : search.somewhere();
    Node& near = *std::ranges::min_element(tree, {}, [&](const Node& node) {
      return (norm(node.moment->ahead(lookahead) - target) + search.tolerance) *
             (1 + weariness * node.tries);
    });
    ++near.tries;
    const Moment* now = near.moment;

    // Toward the goal a branch grows for as long as it gains; elsewhere, by one move.
    Descent descent(search, {.lookahead = lookahead}, target);
    do {
      const Moment* next = &descent.advance(*now);
      if (next != now) grow(*next);
      now = next;
    } while (homing && !descent.stuck() && !search.arrived(*now) && !search.exhausted());
    if (!homing || search.miss(*now) > search.tolerance) continue;
    if (std::optional<Plan> plan = plan_from(search, *now)) return plan;
  }
  return {};
}

}  // namespace wriggle::forward
