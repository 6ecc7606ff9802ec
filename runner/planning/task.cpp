#include "runner/planning/task.h"

#include <algorithm>

#include "runner/planning/forward_model.h"
#include "runner/planning/goal_gauge.h"
#include "runner/planning/validation.h"
#include "runner/scene/description.h"

namespace wriggle {

bool HostTask::model_takes(std::string_view key) const {
  const Scene& scene = itinerary_.scene();
  const Value type =
      describe_plugin(*scene.catalogue->find(scene.models[scene.index_of(entry_.model)].type));
  return std::ranges::any_of(type["parameters"].items(),
                             [&](const Value& known) { return known["name"].text() == key; });
}

double HostTask::time_allowed() const {
  return entry_.by -
         static_cast<double>(itinerary_.start_of(entry_)) / itinerary_.scene().world.rate;
}

Random HostTask::random() const {
  return itinerary_.scene().random("plan").split(itinerary_.legs().size());
}

Itinerary HostTask::with(const Plan& plan) const {
  Itinerary longer = itinerary_;
  longer.add(entry_, plan);
  return longer;
}

std::unique_ptr<ForwardModel> HostTask::simulate(const Plan* plan, int refine) const {
  return make_forward_model(
      plan != nullptr ? with(*plan).document(refine) : itinerary_.document(refine),
      *itinerary_.scene().catalogue, entry_, itinerary_.start_of(entry_), plan == nullptr);
}

Arrival HostTask::follow(const Plan& plan, int refine) const {
  return validate(with(plan), refine).arrivals.back();
}

Vec3 HostTask::goal_point(double time) const {
  if (entry_.goal.body.empty()) return Task::goal_point(time);
  const Scene& scene = itinerary_.scene();
  Simulation simulation(itinerary_.document(), *scene.catalogue);
  while (simulation.steps() < itinerary_.start_of(entry_) + scene.steps_in(time)) simulation.step();
  return *GoalGauge(simulation, entry_).target();
}

std::unique_ptr<Convoy> HostTask::convoy(
    std::span<const std::unique_ptr<ForwardModel>> members) const {
  return make_convoy(members);
}

void HostTask::report(double fraction_done, std::string_view status) const {
  progress_.update((static_cast<double>(itinerary_.legs().size()) + fraction_done) /
                       static_cast<double>(itinerary_.scene().plan.goals.size()),
                   status);
}

}  // namespace wriggle
