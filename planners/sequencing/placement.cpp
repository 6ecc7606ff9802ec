#include "planners/sequencing/placement.h"

#include <algorithm>

namespace wriggle::sequencing {
namespace {

std::optional<double> hardest_reach(const std::vector<Demand>& demands,
                                    const std::optional<Feet>& feet, int starts, Random& random) {
  double hardest = 0;
  for (const Demand& demand : demands) {
    const Figure& figure = *demand.scene.figure;
    const ControlLayer layer = feet ? ControlLayer(figure, *feet, demand.scene.posture)
                                    : ControlLayer(figure, demand.scene.posture);
    ValidityChecker validity(demand.scene, layer.feet(), {.handled = demand.handled});
    const auto reach = Reacher(layer, demand.scene).search(demand.goals, validity, random, starts);
    if (!reach) return {};
    hardest = std::max(hardest, reach->effort);
  }
  return hardest;
}

/// Whether it can stand there at ease, with room to spare, before and after.
bool has_room(const std::vector<Demand>& demands, const Feet& feet) {
  return std::ranges::all_of(
      std::array{&demands.front(), &demands.back()}, [&](const Demand* demand) {
        PlanningScene empty_handed = demand->scene;
        empty_handed.held = {};
        ValidityChecker validity(empty_handed, {});
        const int frames = static_cast<int>(empty_handed.figure->objects.size());
        validity.checker.keep_clear(0.04);
        validity.checker.excuse([&](int a, int b) {
          return std::max(a, b) < frames || std::min(a, b) >= empty_handed.figure->legs[left].shin;
        });
        return validity.valid(standing(*empty_handed.figure, feet));
      });
}

}  // namespace

std::optional<Stance> placement_here(const std::vector<Demand>& demands, Random& random) {
  const std::optional<double> effort = hardest_reach(demands, {}, 3, random);
  return effort ? std::optional(Stance{{}, *effort}) : std::nullopt;
}

std::vector<Stance> placements_nearby(const std::vector<Demand>& demands,
                                      const GroundContact& footing, int count, Random& random) {
  const Figure& figure = *demands[0].scene.figure;
  const Foot now = middle_of(feet_of(figure, demands[0].scene.posture));
  std::vector<HandGoal> goals;
  for (const Demand& demand : demands) {
    for (const std::optional<HandGoal>& goal : demand.goals) {
      if (goal) goals.push_back(*goal);
    }
  }
  Vec3 centre;
  Vec3 ahead;
  for (const HandGoal& goal : goals) {
    centre += goal.point / static_cast<double>(goals.size());
    ahead += goal.orientation ? *goal.orientation * Vec3{1, 0, 0}
                              : 0.1 * normalized(goal.point - now.place);
  }

  std::vector<Stance> found;
  for (int i = 0; i < count; ++i) {
    // It faces the goals, from the side that the hand comes from or, now and then, from any other.
    const double heading = std::atan2(ahead.y, ahead.x) + (i % 4 == 3 ? 2 : 0.4) * random.normal();
    const Vec3 offset{random.uniform(0.35, 0.85), random.uniform(-0.4, 0.4), 0};
    Vec3 place = centre - about_z(heading) * (figure.scale * offset);
    place.z = now.place.z;
    const std::optional<Feet> feet = footing.settle(feet_at(figure, {place, heading}));
    if (!feet || !has_room(demands, *feet)) continue;
    if (const std::optional<double> effort = hardest_reach(demands, feet, 1, random)) {
      const double turn = std::abs(std::remainder(heading - now.heading, 2 * pi));
      found.push_back({feet, *effort + 0.5 + 0.2 * norm(place - now.place) + 0.2 * turn});
    }
  }
  return found;
}

}  // namespace wriggle::sequencing
