#include "runner/planning/forward_model.h"

#include <algorithm>

#include "plugins/capabilities/forward.h"
#include "runner/planning/goal_gauge.h"
#include "runner/simulation/lockstep.h"

namespace wriggle {
namespace {

class Forward final : public ForwardModel, public Forkable, public Driving {
 public:
  Forward(const Value& document, const Catalogue& catalogue, const GoalEntry& entry, long start,
          bool steered)
      : simulation_(document, catalogue),
        gauge_(simulation_, entry),
        entry_(entry),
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

  [[nodiscard]] std::unique_ptr<Fork> fork(double period) const override;
  [[nodiscard]] const RunningGear* gear() const override {
    return simulation_.models().gear(model_);
  }
  Simulation& simulation() { return simulation_; }

 private:
  struct Moment {
    Snapshot snapshot;
    std::vector<double> commands;
  };

  [[nodiscard]] bool sound() const { return !diverged_ && !simulation_.cut_off(); }

  Simulation simulation_;
  GoalGauge gauge_;
  const GoalEntry& entry_;
  int model_;
  std::string prefix_;
  long start_;
  std::vector<Channel> actuators_;
  std::vector<double> commands_;
  bool diverged_ = false;
};

class LockstepFork final : public Fork {
 public:
  LockstepFork(std::vector<std::unique_ptr<Forward>> copies, const std::string& model)
      : copies_(std::move(copies)) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      for (const Body* body : copies_[lane]->scene().bodies()) {
        if (body->info().model == model) bodies_[lane].push_back(body);
      }
    }
    restore(save(0));
  }

  [[nodiscard]] Saved save(std::size_t lane) const override { return copies_[lane]->save(); }
  void restore(const Saved& saved) override {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      copies_[lane]->restore(saved);
      lanes_.join(lane, copies_[lane]->simulation());
    }
  }

  void step(std::span<const Lanes> commands) override {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      for (std::size_t i = 0; i < commands.size(); ++i)
        copies_[lane]->commands()[i] = commands[i][lane];
    }
    lanes_.step();
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const std::optional<Error>& failure = lanes_.failure(lane);
      if (failure && failure->status() != Status::diverged) throw Error(*failure);
      if (copies_[lane]->simulation().cut_off()) lanes_.leave(lane);
    }
  }

  [[nodiscard]] Vec3 effector(std::size_t lane) const override {
    return lanes_.holds(lane) ? copies_[lane]->effector().position
                              : Vec3{automatic, automatic, automatic};
  }
  [[nodiscard]] std::vector<Vec3> outline(std::size_t lane) const override {
    if (const auto* supple = copies_[lane]->capability<Supple>()) return supple->outline();
    std::vector<Vec3> points{effector(lane)};
    for (const Body* body : bodies_[lane]) points.push_back(body->pose().position);
    return points;
  }

 private:
  std::vector<std::unique_ptr<Forward>> copies_;
  std::array<std::vector<const Body*>, lane_count> bodies_;
  Lockstep lanes_;
};

class LockstepConvoy final : public Convoy {
 public:
  explicit LockstepConvoy(std::span<const std::unique_ptr<ForwardModel>> members) {
    for (const std::unique_ptr<ForwardModel>& member : members) {
      members_.push_back(&static_cast<Forward&>(*member).simulation());
      lanes_.join(members_.size() - 1, *members_.back());
    }
  }

  void step() override { lanes_.step(); }
  void leave(std::size_t member) override { lanes_.leave(member); }
  [[nodiscard]] bool holds(std::size_t member) const override {
    return lanes_.holds(member) && !members_[member]->cut_off();
  }

 private:
  std::vector<Simulation*> members_;
  Lockstep lanes_;
};

std::unique_ptr<Fork> Forward::fork(double /*period*/) const {
  const Scene& scene = simulation_.scene();
  if (objection_to_lockstep(scene)) return nullptr;
  std::vector<std::unique_ptr<Forward>> copies(lane_count);
  for (std::unique_ptr<Forward>& copy : copies) {
    copy = std::make_unique<Forward>(scene.written, *scene.catalogue, entry_, start_, true);
  }
  return std::make_unique<LockstepFork>(std::move(copies), entry_.model);
}

}  // namespace

std::unique_ptr<Convoy> make_convoy(std::span<const std::unique_ptr<ForwardModel>> members) {
  return std::make_unique<LockstepConvoy>(members);
}

std::unique_ptr<ForwardModel> make_forward_model(const Value& document, const Catalogue& catalogue,
                                                 const GoalEntry& entry, long start, bool steered) {
  return std::make_unique<Forward>(document, catalogue, entry, start, steered);
}

}  // namespace wriggle
