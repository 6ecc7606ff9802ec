#include "runner/planning/validation.h"

#include <fmt/format.h>

#include <set>

#include "runner/document/path.h"
#include "runner/error.h"
#include "runner/planning/goal_gauge.h"

namespace wriggle {
namespace {

std::string followed(const Simulation& simulation) {
  return fmt::format("followed in {}, ", in_words(simulation.world().kind()));
}

class LegWatch {
 public:
  LegWatch(const Simulation& simulation, const Leg& leg)
      : simulation_(&simulation), leg_(leg), gauge_(simulation, *leg.entry) {}

  void sample(const Excess& intrusion) {
    const long step = simulation_->steps();
    if (step < leg_.start || step > leg_.end) return;
    trace_.push_back(gauge_.effector().position);
    watch_scenery(intrusion);
    last_ = gauge_.miss();
    watch_load();
    if (step >= leg_.arrival && !(last_.share() < worst_.share())) worst_ = last_;
  }

  /// `stop` says why the simulation ended early, if it did.
  [[nodiscard]] Arrival verdict(const std::string& stop) const {
    if (simulation_->steps() < leg_.end) return {stop, last_.size, trace_};
    const double time = static_cast<double>(leg_.arrival) / simulation_->scene().world.rate;
    std::string failure;
    if (!mishap_.empty()) {
      failure = followed(*simulation_) + mishap_;
    } else if (!(worst_.share() <= 1)) {
      failure = fmt::format("{}the plan {} {:.3g} {} from the goal, and the tolerance is {:g}",
                            followed(*simulation_), last_.share() <= 1 ? "strays" : "ends",
                            worst_.size, worst_.unit, worst_.tolerance);
    } else if (time > leg_.entry->by + 1 / simulation_->scene().world.rate) {
      failure =
          fmt::format("the plan arrives at {:.4g} s, and not by {:g} s", time, leg_.entry->by);
    }
    return {failure, worst_.size, trace_};
  }

  [[nodiscard]] std::string touch() const {
    return touch_.empty() ? "" : followed(*simulation_) + touch_;
  }

 private:
  /// A body that is picked has to end borne by the model alone. One that is placed has to stay in
  /// its hand until it is there.
  void watch_load() {
    const Goal& goal = leg_.entry->goal;
    if ((goal.pick.empty() && goal.place.empty()) || !mishap_.empty()) return;
    const std::string& name = goal.pick.empty() ? goal.place : goal.pick;
    const Body* load = simulation_->world().find(name);
    bool held = false;
    bool rests = false;
    for (const Touch& touch : simulation_->world().touches()) {
      if (touch.a != load && touch.b != load) continue;
      ((touch.a == load ? touch.b : touch.a)->info().model == leg_.entry->model ? held : rests) =
          true;
    }
    const bool arrived = simulation_->steps() >= leg_.arrival;
    const char* mishap = nullptr;
    if (!goal.pick.empty()) {
      if (arrived && (!held || rests)) mishap = "has slipped from the fingers";
    } else if (!held && last_.share() > 1 && !delivered_) {
      mishap = "is dropped";
    }
    delivered_ = delivered_ || last_.share() <= 1;
    if (mishap != nullptr)
      mishap_ = fmt::format("'{}' {} at {:.3g} s", name, mishap, simulation_->time());
  }

  void watch_scenery(const Excess& intrusion) {
    const std::string& model = leg_.entry->model;
    if (mishap_.empty() && intrusion.share() > 1 && intrusion.where.starts_with(model + ".")) {
      mishap_ = fmt::format("{} pass through each other at {:.3g} s", intrusion.where,
                            simulation_->time());
    }
    // What it starts on takes a moment to bear its weight.
    constexpr double settling = 0.05;  // s
    const bool early = simulation_->steps() <= leg_.start + simulation_->scene().steps_in(settling);
    for (const Touch& touch : simulation_->world().touches()) {
      const auto [own, other] = touch.a->info().model == model ? std::pair(touch.a, touch.b)
                                                               : std::pair(touch.b, touch.a);
      if (own->info().model != model || other->info().moves || !touch_.empty()) continue;
      if (early) resting_.emplace(own, other);
      if (resting_.contains({own, other})) continue;
      touch_ = fmt::format("{}.{} touches {} at {:.3g} s", model, own->info().name,
                           other->info().model, simulation_->time());
    }
  }

  const Simulation* simulation_;
  Leg leg_;
  GoalGauge gauge_;
  GoalGauge::Miss last_;
  GoalGauge::Miss worst_;
  std::vector<Vec3> trace_;
  std::set<std::pair<const Body*, const Body*>> resting_;
  std::string touch_;
  std::string mishap_;
  bool delivered_ = false;
};

}  // namespace

Validation validate(const Itinerary& itinerary, int refine, EngineKind engine) {
  Value document = itinerary.document(refine);
  if (engine != EngineKind::either) document = patched(document, "world.engine", name_of(engine));
  Simulation simulation(document, *itinerary.scene().catalogue);
  std::vector<LegWatch> watches;
  for (const Leg& leg : itinerary.legs()) watches.emplace_back(simulation, leg);

  Validation validation;
  std::string stop;
  try {
    for (;; simulation.step()) {
      const Excess intrusion = simulation.world().intrusion();
      for (LegWatch& watch : watches) watch.sample(intrusion);
      if (simulation.finished()) break;
    }
    stop = fmt::format("{}the plan is cut off by '{}' at {:.4g} s", followed(simulation),
                       simulation.cut_off().value_or(""), simulation.time());
    validation.metrics = simulation.metrics();
  } catch (const Error& error) {
    if (error.status() != Status::diverged) throw;
    stop = error.what();
  }
  for (const LegWatch& watch : watches) {
    validation.arrivals.push_back(watch.verdict(stop));
    validation.touches.push_back(watch.touch());
  }
  validation.engine = simulation.world().kind();
  validation.has_other_engine = !simulation.world().needs_bullet();
  return validation;
}

}  // namespace wriggle
