#include "runner/search/lane_rollout.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/parallel.h"
#include "runner/simulation/blame.h"

namespace wriggle {
namespace {

/// Lets a plain controller drive a block, by calling one instance for each lane.
class LaneByLane final : public ControllerLanes {
 public:
  LaneByLane(std::vector<Controller*> controllers, double period, Random random)
      : controllers_(std::move(controllers)),
        period_(period),
        randoms_(controllers_.size(), random) {}

  void control(double time, std::span<const Lanes> sensors, std::span<Lanes> actuators) override {
    sensors_.resize(sensors.size());
    actuators_.resize(actuators.size());
    for (std::size_t lane = 0; lane < controllers_.size(); ++lane) {
      for (std::size_t i = 0; i < sensors.size(); ++i) sensors_[i] = sensors[i][lane];
      for (std::size_t i = 0; i < actuators.size(); ++i) actuators_[i] = actuators[i][lane];
      try {
        if (controllers_[lane] != nullptr)
          controllers_[lane]->control({time, period_, sensors_, actuators_, randoms_[lane]});
      } catch (...) {
        // This candidate has failed, as it would in Bullet. The others go on.
        controllers_[lane] = nullptr;
        actuators_[0] = automatic;
      }
      for (std::size_t i = 0; i < actuators.size(); ++i)
        actuators[i][lane] = static_cast<float>(actuators_[i]);
    }
  }

 private:
  std::vector<Controller*> controllers_;
  double period_;
  std::vector<Random> randoms_;
  std::vector<double> sensors_;
  std::vector<double> actuators_;
};

/// The first model that is not scenery, or the number of models.
std::size_t next_actor(const Scene& scene, std::size_t from = 0) {
  while (from < scene.models.size() && scene.models[from].plugin->scenery()) ++from;
  return from;
}

/// Spare lanes repeat the last scene.
const Scene& in_lane(std::span<const Scene* const> scenes, std::size_t lane) {
  return *scenes[std::min(lane, scenes.size() - 1)];
}

std::unique_ptr<ModelLanes> make_body(const Scene& pattern, std::span<const Scene* const> scenes) {
  const std::size_t actor = next_actor(pattern);
  std::array<const Model*, lane_count> models{};
  std::array<Placement, lane_count> placements;
  std::array<Vec3, lane_count> gravity;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const Scene& scene = in_lane(scenes, lane);
    models[lane] = scene.models[actor].plugin.get();
    placements[lane] = scene.models[actor].placement();
    gravity[lane] = scene.world.gravity;
  }
  return pattern.models[actor].plugin->lanes({models, placements, gravity, pattern.world.dt()});
}

std::unique_ptr<ControllerLanes> make_controller(const Connection& connection,
                                                 std::span<const Scene* const> scenes) {
  Connection wiring = connection;
  std::vector<Controller*> started;
  for (const Scene* scene : scenes) {
    const ControllerEntry& entry = connection.entry_in(*scene);
    while_building(*scene, connection.path, entry.type, [&] {
      entry.plugin->start(wiring);
      if (wiring.inputs != connection.inputs)
        throw std::invalid_argument("its sensors depend on a real parameter");
    });
    started.push_back(entry.plugin.get());
  }
  std::vector<const Controller*> block(started.begin(), started.end());
  block.resize(lane_count, started.back());
  if (auto own = block[0]->lanes(block)) return own;
  return std::make_unique<LaneByLane>(started, connection.period(),
                                      scenes[0]->random(connection.path));
}

class LaneRollout final : public LaneBlock {
 public:
  LaneRollout(const Simulation& pattern, std::span<const Scene* const> scenes,
              std::span<const std::string> wanted)
      : pattern_(pattern),
        body_(make_body(pattern.scene(), scenes)),
        results_(scenes.size()),
        running_((1U << scenes.size()) - 1),
        last_(pattern.scene().steps_in(pattern.scene().duration)) {
    const Channels& channels = pattern.channels();
    const Taps<Lanes> taps = [&](std::size_t channel) {
      const ChannelEntry& entry = channels[channel];
      return Tap<Lanes>{entry.model < 0 ? &time_ : body_->channel(entry.own.name)};
    };
    for (const Connection& connection : pattern.circuit().connections) {
      controllers_.push_back(make_controller(connection, scenes));
    }
    loop_.emplace(pattern.circuit(), channels, taps,
                  [this](std::size_t i, double time, auto sensors, auto actuators) {
                    controllers_[i]->control(time, sensors, actuators);
                  });
    for (const MeasurePlan& plan : pattern.measures()) measures_.emplace_back(plan, taps);
    for (const std::string& name : wanted) {
      const auto measure =
          std::ranges::find(measures_, name, [](const auto& m) { return m.plan().entry->name; });
      wanted_.push_back(measure != measures_.end()
                            ? Wanted{&*measure, nullptr}
                            : Wanted{nullptr, taps(*channels.find(name)).values});
    }
    sample();
  }

  std::vector<LaneResult> run() {
    advance(last_);
    return std::move(results_);
  }

  void advance(long steps) override {
    for (const long stop = step_ + steps; step_ < stop && running_ != 0; sample()) {
      stop_if_interrupted();
      loop_->run(step_, time());
      const long next = measures_.empty()
                            ? std::min({stop, last_, loop_->next_due(step_), step_ + 1024})
                            : step_ + 1;
      body_->advance(static_cast<int>(next - step_) * pattern_.scene().world.refine);
      step_ = next;
    }
  }

  Lanes* actuator(std::size_t channel) override {
    return body_->channel(pattern_.channels()[channel].own.name);
  }
  [[nodiscard]] bool finished() const override { return running_ == 0; }
  [[nodiscard]] double value(std::size_t wanted, std::size_t lane) const override {
    const auto& [measure, channel] = wanted_[wanted];
    return measure != nullptr ? measure->value(lane) : (*channel)[lane];
  }
  [[nodiscard]] bool diverged(std::size_t lane) const override {
    return body_->diverged(lane) || std::isnan(loop_->poison()[lane]);
  }

 private:
  struct Wanted {
    const Measure<Lanes>* measure;
    const Lanes* channel;
  };

  [[nodiscard]] double time() const {
    return static_cast<double>(step_) / pattern_.scene().world.rate;
  }

  void sample() {
    time_.fill(static_cast<float>(time()));
    const unsigned ended =
        running_ & (Measure<Lanes>::sample(measures_, step_) | (step_ == last_ ? running_ : 0));
    running_ &= ~ended;
    for (std::size_t lane = 0; lane < results_.size() && ended != 0; ++lane) {
      if ((ended >> lane & 1U) == 0) continue;
      LaneResult& result = results_[lane];
      result.seconds = time();
      result.diverged = diverged(lane);
      for (std::size_t i = 0; i < wanted_.size(); ++i) result.values.push_back(value(i, lane));
    }
  }

  Lanes time_{};
  std::optional<ControlLoop<Lanes>> loop_;
  const Simulation& pattern_;
  std::unique_ptr<ModelLanes> body_;
  std::vector<std::unique_ptr<ControllerLanes>> controllers_;
  std::vector<Measure<Lanes>> measures_;
  std::vector<Wanted> wanted_;
  std::vector<LaneResult> results_;
  unsigned running_;
  long last_;
  long step_ = 0;
};

}  // namespace

std::optional<std::string> objection_to_lanes(const Simulation& pattern,
                                              std::span<const std::string> wanted) {
  const Scene& scene = pattern.scene();
  const auto because = [&](const std::string& path, const std::string& reason) {
    return std::string(error_at(scene.document, path, reason).what());
  };
  if (!scene.evolve.lanes) return because("evolve.lanes", "the scene turns them off");
  const std::size_t actor = next_actor(scene);
  if (actor == scene.models.size()) return because("models", "nothing moves");
  const ModelEntry& model = scene.models[actor];
  if (const std::size_t other = next_actor(scene, actor + 1); other < scene.models.size()) {
    return because(scene.models[other].path(),
                   "lanes hold one model and scenery, and '" + model.name + "' is that one");
  }
  if (const std::optional<Objection> objection =
          model.plugin->objection_to_lanes(pattern.world())) {
    return because(("models." + (objection->model.empty() ? model.name : objection->model)) /
                       objection->parameter,
                   objection->reason);
  }
  if (scene.evolve.from > 0) return because("evolve.from", "lanes cannot start from a snapshot");
  if (!scene.events.empty()) return because("events", "lanes have no events");

  // Each channel that anything reads, with the key that asks for it.
  const Channels& channels = pattern.channels();
  std::vector<std::pair<std::size_t, std::string>> needed;
  for (const Connection& connection : pattern.circuit().connections) {
    for (const std::size_t channel : connection.inputs)
      needed.emplace_back(channel, connection.path);
    for (const std::size_t channel : connection.outputs)
      needed.emplace_back(channel, connection.path);
  }
  for (const MeasurePlan& plan : pattern.measures()) {
    for (const std::size_t channel : plan.channels)
      needed.emplace_back(channel, plan.entry->path() + ".of");
  }
  for (const std::string& name : wanted)
    needed.emplace_back(*channels.find(name), std::string("evolve.fitness"));
  const std::unique_ptr<ModelLanes> body = make_body(scene, std::array{&scene});
  if (!body) return because(model.path(), "this type of model has no lanes");
  for (const auto& [channel, path] : needed) {
    const ChannelEntry& entry = channels[channel];
    const bool lifted = entry.own.name == "z" && !model.rest_on.empty();
    if (entry.model >= 0 && (entry.model != static_cast<int>(actor) || lifted ||
                             body->channel(entry.own.name) == nullptr)) {
      return because(path, "lanes do not have the channel " + entry.name);
    }
  }
  return {};
}

std::vector<LaneResult> run_in_lanes(const Simulation& pattern,
                                     std::span<const Scene* const> scenes,
                                     std::span<const std::string> wanted) {
  return LaneRollout(pattern, scenes, wanted).run();
}

std::unique_ptr<LaneBlock> start_lanes(const Simulation& pattern,
                                       std::span<const Scene* const> scenes,
                                       std::span<const std::string> wanted) {
  return std::make_unique<LaneRollout>(pattern, scenes, wanted);
}

}  // namespace wriggle
