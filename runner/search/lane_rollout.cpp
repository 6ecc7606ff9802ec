#include "runner/search/lane_rollout.h"

#include <algorithm>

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
        // This candidate has failed, as it would alone. The others go on.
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
  LaneRollout(const Simulation& pattern, std::unique_ptr<LaneBody> body,
              std::span<const Scene* const> scenes, std::span<const std::string> wanted)
      : pattern_(pattern),
        body_(std::move(body)),
        results_(scenes.size()),
        running_((1U << scenes.size()) - 1),
        last_(pattern.scene().steps_in(pattern.scene().duration)) {
    const Channels& channels = pattern.channels();
    const Taps<Lanes> taps = [&](std::size_t channel) {
      return Tap<Lanes>{channels[channel].model < 0 ? &time_ : body_->channel(channel)};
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

  Lanes* actuator(std::size_t channel) override { return body_->channel(channel); }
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
      body_->retire(lane);
    }
  }

  Lanes time_{};
  std::optional<ControlLoop<Lanes>> loop_;
  const Simulation& pattern_;
  std::unique_ptr<LaneBody> body_;
  std::vector<std::unique_ptr<ControllerLanes>> controllers_;
  std::vector<Measure<Lanes>> measures_;
  std::vector<Wanted> wanted_;
  std::vector<LaneResult> results_;
  unsigned running_;
  long last_;
  long step_ = 0;
};

}  // namespace

std::vector<LaneResult> run_in_lanes(const Simulation& pattern, std::unique_ptr<LaneBody> body,
                                     std::span<const Scene* const> scenes,
                                     std::span<const std::string> wanted) {
  return LaneRollout(pattern, std::move(body), scenes, wanted).run();
}

std::unique_ptr<LaneBlock> start_lanes(const Simulation& pattern, std::unique_ptr<LaneBody> body,
                                       std::span<const Scene* const> scenes,
                                       std::span<const std::string> wanted) {
  return std::make_unique<LaneRollout>(pattern, std::move(body), scenes, wanted);
}

}  // namespace wriggle
