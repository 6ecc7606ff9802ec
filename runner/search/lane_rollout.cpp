#include "runner/search/lane_rollout.h"

#include <algorithm>
#include <bit>
#include <typeinfo>

#include "runner/parallel.h"
#include "runner/search/lane_readout.h"
#include "runner/simulation/plugin_errors.h"

namespace wriggle {
namespace {

/// Lets a plain controller drive a block, by calling one instance for each lane.
class LaneByLane final : public RefillableLanes {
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

  void refill(std::size_t lane, const RefillableLanes& other, std::size_t from_lane) override {
    const auto& from = static_cast<const LaneByLane&>(other);
    controllers_[lane] = from.controllers_[from_lane];
    randoms_[lane] = from.randoms_[from_lane];
  }
  void retire(std::size_t lane) { controllers_[lane] = nullptr; }

 private:
  std::vector<Controller*> controllers_;
  double period_;
  std::vector<Random> randoms_;
  std::vector<double> sensors_;
  std::vector<double> actuators_;
};

class LaneRollout final : public LaneBlock {
 public:
  LaneRollout(const Simulation& pattern, std::unique_ptr<LaneBody> body,
              std::span<const Scene* const> scenes, std::span<const std::string> wanted,
              std::span<LaneResult> results = {})
      : pattern_(pattern),
        body_(std::move(body)),
        loaded_((1U << scenes.size()) - 1),
        running_(loaded_),
        last_(pattern.scene().steps_in(pattern.scene().duration)) {
    for (std::size_t lane = 0; lane < results.size(); ++lane) results_[lane] = &results[lane];
    const Channels& channels = pattern.channels();
    const ChannelRefs<Lanes> refs = [&](std::size_t channel) {
      return ChannelRef<Lanes>{channels[channel].model < 0 ? &time_ : body_->channel(channel)};
    };
    for (const Connection& connection : pattern.signals().connections) {
      start_controllers(connection, scenes);
      controllers_.push_back(controller_lanes(connection, scenes));
    }
    loop_.emplace(pattern.signals(), channels, refs,
                  [this](std::size_t i, double time, auto sensors, auto actuators) {
                    controllers_[i]->control(time, sensors, actuators);
                  });
    readout_.emplace(pattern, refs, wanted);
    sample();
  }

  /// Whether `refill_from` can take the lanes of `other`.
  [[nodiscard]] bool matches(const LaneRollout& other) const {
    const auto alike = [](const auto& own, const auto& theirs) {
      const ControllerLanes& a = *own;
      const ControllerLanes& b = *theirs;
      return typeid(a) == typeid(b) && dynamic_cast<const RefillableLanes*>(&a) != nullptr;
    };
    return std::ranges::equal(controllers_, other.controllers_, alike) &&
           body_->matches(*other.body_);
  }

  /// Moves the last rollouts of `other`, which may be this block, to the first lanes that are free.
  /// Both are at the same step.
  void refill_from(LaneRollout& other) {
    while (running_ != loaded_ && other.running_ != 0) {
      const std::size_t lane = std::countr_one(running_);
      const std::size_t from = std::bit_width(other.running_) - 1;
      if (&other == this && lane > from) return;
      body_->refill(lane, *other.body_, from);
      loop_->refill(lane, *other.loop_, from);
      for (std::size_t i = 0; i < controllers_.size(); ++i) {
        static_cast<RefillableLanes&>(*controllers_[i])
            .refill(lane, static_cast<const RefillableLanes&>(*other.controllers_[i]), from);
      }
      readout_->refill(lane, *other.readout_, from);
      results_[lane] = other.results_[from];
      running_ |= 1U << lane;
      other.retire(from);
    }
  }

  void advance(long steps) override {
    for (const long stop = step_ + steps; step_ < stop && running_ != 0; sample()) {
      stop_if_interrupted();
      loop_->run(step_, time());
      const long next = pattern_.measures().empty() && pattern_.pushes().empty()
                            ? std::min({stop, last_, loop_->next_due(step_), step_ + 1024})
                            : step_ + 1;
      step_body(static_cast<int>(next - step_) * pattern_.scene().world.refine);
      step_ = next;
    }
  }

  Lanes* actuator(std::size_t channel) override { return body_->channel(channel); }
  [[nodiscard]] bool finished() const override { return running_ == 0; }
  [[nodiscard]] double value(std::size_t wanted, std::size_t lane) const override {
    return readout_->value(wanted, lane);
  }
  [[nodiscard]] bool diverged(std::size_t lane) const override {
    return body_->diverged(lane) || std::isnan(loop_->poison()[lane]);
  }

 private:
  [[nodiscard]] double time() const {
    return static_cast<double>(step_) / pattern_.scene().world.rate;
  }

  void step_body(int steps) {
    const auto acts = [&](const Push& push) { return push.acts_in(step_); };
    if (std::ranges::none_of(pattern_.pushes(), acts)) return body_->advance(steps);
    for (int i = 0; i < steps; ++i) {
      for (const Push& push : pattern_.pushes()) {
        if (acts(push)) body_->push(push);
      }
      body_->advance(1);
    }
  }

  void retire(std::size_t lane) {
    running_ &= ~(1U << lane);
    body_->retire(lane);
    for (const auto& controller : controllers_) {
      if (auto* plain = dynamic_cast<LaneByLane*>(controller.get())) plain->retire(lane);
    }
  }

  void sample() {
    time_.fill(static_cast<float>(time()));
    const unsigned outside = readout_->sample(step_);
    for (unsigned ended = step_ == last_ ? running_ : running_ & outside; ended != 0;
         ended &= ended - 1) {
      const std::size_t lane = std::countr_zero(ended);
      if (LaneResult* result = results_[lane]) {
        *result = {readout_->values(lane), time(), diverged(lane), (outside >> lane & 1U) != 0,
                   loop_->moments(lane)};
      }
      retire(lane);
    }
  }

  Lanes time_{};
  std::optional<ControlLoop<Lanes>> loop_;
  const Simulation& pattern_;
  std::unique_ptr<LaneBody> body_;
  std::vector<std::unique_ptr<ControllerLanes>> controllers_;
  std::optional<LaneReadout> readout_;
  std::array<LaneResult*, lane_count> results_{};  ///< Where each lane's goes, if anywhere.
  unsigned loaded_;                                ///< A bit for each lane, as is the next.
  unsigned running_;
  long last_;
  long step_ = 0;
};

}  // namespace

std::unique_ptr<ControllerLanes> controller_lanes(const Connection& connection,
                                                  std::span<const Scene* const> scenes) {
  std::vector<Controller*> started;
  for (const Scene* scene : scenes) started.push_back(connection.entry_in(*scene).plugin.get());
  std::vector<const Controller*> block(started.begin(), started.end());
  block.resize(lane_count, started.back());
  if (auto own = block[0]->lanes(block)) return own;
  return std::make_unique<LaneByLane>(started, connection.period(),
                                      scenes[0]->random(connection.path));
}

void start_controllers(const Connection& connection, std::span<const Scene* const> scenes) {
  Connection wiring = connection;
  for (const Scene* scene : scenes) {
    const ControllerEntry& entry = connection.entry_in(*scene);
    while_building(*scene, connection.path, entry.type, [&] {
      entry.plugin->start(wiring);
      if (wiring.inputs != connection.inputs)
        throw std::invalid_argument("its sensors depend on a real parameter");
    });
  }
}

// Blocks take turns, so all are at one step, with the same noise and time, when rollouts move.
std::vector<LaneResult> run_in_lanes(const Simulation& pattern, std::vector<LoadedBlock> blocks,
                                     std::span<const std::string> wanted) {
  constexpr long turn = 32;  // steps
  std::size_t count = 0;
  for (const LoadedBlock& block : blocks) count += block.scenes.size();
  std::vector<LaneResult> results(count);
  std::vector<std::unique_ptr<LaneRollout>> together;
  for (std::span<LaneResult> rest = results; LoadedBlock & block : blocks) {
    auto rollout = std::make_unique<LaneRollout>(pattern, std::move(block.body), block.scenes,
                                                 wanted, rest.first(block.scenes.size()));
    rest = rest.subspan(block.scenes.size());
    if ((together.empty() ? rollout : together[0])->matches(*rollout)) {
      together.push_back(std::move(rollout));
    } else {
      rollout->advance(pattern.scene().steps_in(pattern.scene().duration));
    }
  }
  while (!together.empty()) {
    for (const auto& rollout : together) rollout->advance(turn);
    const auto over = [](const auto& rollout) { return rollout->finished(); };
    std::erase_if(together, over);
    for (std::size_t i = 0; i < together.size(); ++i) {
      for (std::size_t j = together.size(); j > i; --j) together[i]->refill_from(*together[j - 1]);
    }
    std::erase_if(together, over);
  }
  return results;
}

std::unique_ptr<LaneBlock> start_lanes(const Simulation& pattern, std::unique_ptr<LaneBody> body,
                                       std::span<const Scene* const> scenes,
                                       std::span<const std::string> wanted) {
  return std::make_unique<LaneRollout>(pattern, std::move(body), scenes, wanted);
}

}  // namespace wriggle
