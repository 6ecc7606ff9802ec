#include "runner/planning/handling.h"

#include <wriggle/handling.h>

#include <algorithm>

#include "runner/planning/task.h"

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

std::string failure_of_next(Itinerary itinerary, const GoalEntry& goal, const Plan& plan,
                            Progress& progress) {
  itinerary.add(goal, plan);
  const std::vector<GoalEntry>& goals = itinerary.scene().plan.goals;
  if (goal.goal.pick.empty() || itinerary.legs().size() == goals.size()) return {};
  const GoalEntry& next = goals[itinerary.legs().size()];
  if (next.goal.place != goal.goal.pick) return {};
  try {
    const std::string failure = plan_handling(itinerary, next, progress).failure;
    return failure.empty() ? "" : "it could then not be placed: " + failure;
  } catch (const InvalidParameter&) {
    return {};  // That goal will say so in its turn.
  }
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
  Plan plan;
  const auto attempt = [&](const Grasping::Manoeuvre& manoeuvre) {
    GoalEntry way = goal;
    way.goal = manoeuvre.start;
    plan = itinerary.scene().plan.planner->plan(HostTask(itinerary, way, progress));
    if (plan.failure.empty()) {
      append(manoeuvre, plan);
      plan.failure = whole.follow(plan, 1).failure;
    }
    if (plan.failure.empty()) plan.failure = failure_of_next(itinerary, goal, plan, progress);
    return ++tried == most_tried || plan.failure.empty();
  };
  const std::string hindrance =
      hand->offer(goal.goal, load_of(itinerary, goal, *now), whole.random().split(2), attempt);
  if (tried == 0) plan.failure = hindrance;
  plan.figures.emplace_back("attempts", tried);
  return plan;
}

}  // namespace wriggle
