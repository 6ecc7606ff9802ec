#include "runner/planning/rehearsal.h"

#include <fmt/core.h>

#include "runner/error.h"
#include "runner/planning/goal_gauge.h"

namespace wriggle {
namespace {

class LegWatch {
 public:
  LegWatch(const Simulation& simulation, const Leg& leg)
      : simulation_(&simulation), leg_(leg), gauge_(simulation, *leg.entry) {}

  void sample() {
    const long step = simulation_->steps();
    if (step < leg_.start || step > leg_.end) return;
    trace_.push_back(gauge_.effector().position);
    last_ = gauge_.miss();
    if (step >= leg_.arrival && !(last_.share() < worst_.share())) worst_ = last_;
  }

  /// `stop` says why the simulation ended early, if it did.
  [[nodiscard]] Arrival verdict(const std::string& stop) const {
    if (simulation_->steps() < leg_.end) return {stop, last_.size, trace_};
    const double time = static_cast<double>(leg_.arrival) / simulation_->scene().world.rate;
    std::string failure;
    if (!(worst_.share() <= 1)) {
      failure = fmt::format(
          "followed in Bullet, the plan {} {:.3g} {} from the goal, and the tolerance is {:g}",
          last_.share() <= 1 ? "strays" : "ends", worst_.size, worst_.unit, worst_.tolerance);
    } else if (time > leg_.entry->by + 1 / simulation_->scene().world.rate) {
      failure =
          fmt::format("the plan arrives at {:.4g} s, and not by {:g} s", time, leg_.entry->by);
    }
    return {failure, worst_.size, trace_};
  }

 private:
  const Simulation* simulation_;
  Leg leg_;
  GoalGauge gauge_;
  GoalGauge::Miss last_;
  GoalGauge::Miss worst_;
  std::vector<Vec3> trace_;
};

}  // namespace

Rehearsal rehearse(const Itinerary& itinerary, int refine) {
  Simulation simulation(itinerary.document(refine), *itinerary.scene().catalogue);
  std::vector<LegWatch> watches;
  for (const Leg& leg : itinerary.legs()) watches.emplace_back(simulation, leg);

  Rehearsal rehearsal;
  std::string stop;
  try {
    for (;; simulation.step()) {
      for (LegWatch& watch : watches) watch.sample();
      if (simulation.finished()) break;
    }
    stop = fmt::format("followed in Bullet, the plan is cut off by '{}' at {:.4g} s",
                       simulation.cut_off().value_or(""), simulation.time());
    rehearsal.metrics = simulation.metrics();
  } catch (const Error& error) {
    if (error.status() != Status::diverged) throw;
    stop = error.what();
  }
  for (const LegWatch& watch : watches) rehearsal.arrivals.push_back(watch.verdict(stop));
  return rehearsal;
}

}  // namespace wriggle
