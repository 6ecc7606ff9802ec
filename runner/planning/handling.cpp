#include "runner/planning/handling.h"

#include <wriggle/handling.h>

#include <algorithm>

#include "runner/planning/task.h"
#include "runner/planning/validation.h"

namespace wriggle {
namespace {

const std::string& handled_by(const Goal& goal) {
  return goal.pick.empty() ? goal.place : goal.pick;
}

void check_handling(const Goal& goal) {
  if (!goal.joints.empty() || !goal.body.empty() || (!goal.pick.empty() && !goal.place.empty()))
    throw InvalidParameter("goal", "give just one of 'pick', 'place', 'body' and 'joints'");
  if (!goal.pick.empty() && (goal.point || goal.orientation))
    throw InvalidParameter("goal", "'pick' takes the body where it is; a later `place` moves it");
  if (!goal.place.empty() && !goal.point) throw InvalidParameter("goal", "'place' needs a 'point'");
}

Quat as_it_was_picked(const Itinerary& itinerary, const std::string& body) {
  long step = 0;
  for (const Leg& leg : itinerary.legs()) {
    if (leg.entry->goal.pick == body) step = leg.start;
  }
  Simulation simulation(itinerary.document(), *itinerary.scene().catalogue);
  while (simulation.steps() < step) simulation.step();
  return simulation.world().find(body)->pose().orientation;
}

Grasping::Load load_of(const Itinerary& itinerary, const GoalEntry& entry,
                       const ForwardModel& now) {
  const std::string& name = handled_by(entry.goal);
  const Body* body = now.scene().find(name);
  if (body == nullptr || !body->info().moves || body->info().model == entry.model) {
    throw InvalidParameter(entry.goal.pick.empty() ? "goal.place" : "goal.pick",
                           "expected a body of another model, with a mass");
  }
  Grasping::Load load{.body = body, .standing = body->pose().orientation};
  if (name == body->info().model) {
    load.centre = inverse(body->pose()) * Vec3{now.sensor(name + ".x")(), now.sensor(name + ".y")(),
                                               now.sensor(name + ".z")()};
  }
  if (entry.goal.pick.empty()) load.standing = as_it_was_picked(itinerary, name);
  if (const auto* smart = dynamic_cast<const Smart*>(now.other_model(body->info().model)))
    load.grasps = smart->handling(*body).grasps;
  for (const GoalEntry& later :
       std::span(itinerary.scene().plan.goals).subspan(itinerary.legs().size())) {
    if (later.goal.place == name && later.goal.point && load.destination == nullptr)
      load.destination = &later.goal;
  }
  return load;
}

void slow_down(Plan& plan, double factor) {
  plan.duration *= factor;
  for (std::vector<double>& keyframe : plan.keyframes) keyframe[0] *= factor;
}

/// The manoeuvre begins with the joints that the plan ends on, and may move more.
void append(const Grasping::Manoeuvre& manoeuvre, Plan& plan) {
  Parameters::Rows rows;
  for (const std::vector<double>& keyframe : plan.keyframes) {
    std::vector<double>& row = rows.emplace_back(manoeuvre.keyframes[0]);
    row[0] = keyframe[0];
    for (std::size_t i = 0; i < plan.actuators.size(); ++i) {
      const auto column = std::ranges::find(manoeuvre.actuators, plan.actuators[i]);
      if (column != manoeuvre.actuators.end())
        row[1 + (column - manoeuvre.actuators.begin())] = keyframe[1 + i];
    }
  }
  for (const std::vector<double>& keyframe : std::span(manoeuvre.keyframes).subspan(1))
    rows.emplace_back(keyframe)[0] += plan.duration;
  plan.duration = rows.back()[0];
  plan.keyframes = std::move(rows);
  plan.actuators = manoeuvre.actuators;
}

/// Adds the goal after a `pick` if that places the same body, and returns why it fails.
std::string add_placing(Itinerary& itinerary, const GoalEntry& goal, Progress& progress) {
  const std::vector<GoalEntry>& goals = itinerary.scene().plan.goals;
  if (goal.goal.pick.empty() || itinerary.legs().size() == goals.size()) return {};
  const GoalEntry& next = goals[itinerary.legs().size()];
  if (next.goal.place != goal.goal.pick) return {};
  try {
    const Plan placing = plan_handling(itinerary, next, progress);
    if (!placing.failure.empty()) return "it could then not be placed: " + placing.failure;
    itinerary.add(next, placing);
  } catch (const InvalidParameter&) {
    return {};  // That goal will say so in its turn.
  }
  return {};
}

bool holds_in_other_engine(const Itinerary& itinerary, const SceneView& scene) {
  const auto& world = static_cast<const Engine&>(scene);
  return world.needs_bullet() ||
         validate(itinerary, 1, other_than(world.kind())).arrivals.back().failure.empty();
}

}  // namespace

Plan plan_handling(const Itinerary& itinerary, const GoalEntry& goal, Progress& progress) {
  check_handling(goal.goal);
  const HostTask whole(itinerary, goal, progress);
  const std::unique_ptr<ForwardModel> now = whole.simulate(nullptr, 1);
  const auto* hand = now->capability<Grasping>();
  if (hand == nullptr)
    throw InvalidParameter("model", "`pick` and `place` need a robot with fingers");

  const int most_tried = goal.goal.pick.empty() ? 4 : 12;
  int tried = 0;
  int doubts_left = goal.goal.pick.empty() ? 2 : 3;
  Plan plan;
  std::optional<Plan> best;
  const auto attempt = [&](const Grasping::Manoeuvre& manoeuvre) {
    GoalEntry way = goal;
    way.goal = manoeuvre.start;
    plan = itinerary.scene().plan.planner->plan(HostTask(itinerary, way, progress));
    if (plan.failure.empty()) {
      if (goal.goal.pick.empty()) slow_down(plan, 1.5 + 0.5 * tried);
      append(manoeuvre, plan);
      plan.failure = whole.follow(plan, 1).failure;
    }
    Itinerary ahead = itinerary;
    if (plan.failure.empty()) {
      ahead.add(goal, plan);
      plan.failure = add_placing(ahead, goal, progress);
    }
    if (plan.failure.empty()) {
      const bool agreed = holds_in_other_engine(ahead, now->scene());
      if (agreed || !best) best = plan;
      doubts_left = agreed ? 0 : doubts_left - 1;
    }
    return ++tried == most_tried || doubts_left == 0;
  };
  const std::string hindrance =
      hand->offer(goal.goal, load_of(itinerary, goal, *now), whole.random().split(2), attempt);
  if (best) plan = *best;
  if (tried == 0) plan.failure = hindrance;
  plan.figures.emplace_back("attempts", tried);
  return plan;
}

}  // namespace wriggle
