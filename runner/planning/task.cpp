#include "runner/planning/task.h"

#include <algorithm>

#include "runner/error.h"
#include "runner/planning/goal_gauge.h"
#include "runner/planning/rehearsal.h"
#include "runner/scene/description.h"

namespace wriggle {
namespace {

class Forward final : public ForwardModel {
 public:
  Forward(const Value& document, const Catalogue& catalogue, const GoalEntry& entry, long start,
          bool steered)
      : simulation_(document, catalogue),
        gauge_(simulation_, entry),
        model_(simulation_.scene().index_of(entry.model)),
        prefix_(entry.model + "."),
        start_(start) {
    while (simulation_.steps() < start) simulation_.step();
    for (const std::size_t index : simulation_.channels().matching(prefix_ + "*", Role::actuator)) {
      actuators_.push_back(simulation_.channels()[index].own);
      commands_.push_back(simulation_.channels()[index].read());
    }
    if (steered) simulation_.steer(model_, commands_);
  }

  Saved save() override {
    return std::make_shared<const Moment>(Moment{simulation_.save(), commands_});
  }
  void restore(const Saved& saved) override {
    const auto& moment = *static_cast<const Moment*>(saved.get());
    simulation_.restore(moment.snapshot);
    std::ranges::copy(moment.commands, commands_.begin());
    diverged_ = false;
  }

  [[nodiscard]] std::span<const Channel> actuators() const override { return actuators_; }
  std::span<double> commands() override { return commands_; }

  bool advance(int steps) override {
    try {
      for (int i = 0; i < steps && sound(); ++i) simulation_.step();
    } catch (const Error& error) {
      if (error.status() != Status::diverged) throw;
      diverged_ = true;
    }
    return sound();
  }
  [[nodiscard]] double period() const override { return 1 / simulation_.scene().world.rate; }
  [[nodiscard]] double time() const override {
    return static_cast<double>(simulation_.steps() - start_) / simulation_.scene().world.rate;
  }

  [[nodiscard]] std::function<double()> sensor(std::string_view name) const override {
    const Channels& channels = simulation_.channels();
    std::optional<std::size_t> found = channels.find(prefix_ + std::string(name));
    if (!found) found = channels.find(name);
    return found ? channels[*found].read : nullptr;
  }
  [[nodiscard]] Pose effector() const override { return gauge_.effector(); }
  [[nodiscard]] bool on_goal() const override { return gauge_.miss().share() <= 1; }

  [[nodiscard]] const SceneView& scene() const override { return simulation_.world(); }
  [[nodiscard]] const Model& model() const override {
    return *simulation_.scene().models[model_].plugin;
  }
  [[nodiscard]] const Model* other_model(std::string_view name) const override {
    const auto found = std::ranges::find(simulation_.scene().models, name, &ModelEntry::name);
    return found == simulation_.scene().models.end() ? nullptr : found->plugin.get();
  }

  [[nodiscard]] bool undisturbed() const override {
    const Scene& scene = simulation_.scene();
    const bool cuts_off = std::ranges::any_of(scene.measures, [](const MeasureEntry& measure) {
      return measure.cutoff.min > -unlimited || measure.cutoff.max < unlimited;
    });
    return scene.events.empty() && scene.imperfections.empty() && !cuts_off;
  }

 private:
  struct Moment {
    Snapshot snapshot;
    std::vector<double> commands;
  };

  [[nodiscard]] bool sound() const { return !diverged_ && !simulation_.cut_off(); }

  Simulation simulation_;
  GoalGauge gauge_;
  int model_;
  std::string prefix_;
  long start_;
  std::vector<Channel> actuators_;
  std::vector<double> commands_;
  bool diverged_ = false;
};

}  // namespace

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
  return std::make_unique<Forward>(
      plan != nullptr ? with(*plan).document(refine) : itinerary_.document(refine),
      *itinerary_.scene().catalogue, entry_, itinerary_.start_of(entry_), plan == nullptr);
}

Arrival HostTask::follow(const Plan& plan, int refine) const {
  return rehearse(with(plan), refine).arrivals.back();
}

void HostTask::report(double fraction_done, std::string_view status) const {
  progress_.update((static_cast<double>(itinerary_.legs().size()) + fraction_done) /
                       static_cast<double>(itinerary_.scene().plan.goals.size()),
                   status);
}

}  // namespace wriggle
