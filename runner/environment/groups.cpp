#include "runner/environment/groups.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/environment/table_steps.h"
#include "runner/parallel.h"
#include "runner/search/lane_rollout.h"
#include "runner/simulation/lockstep.h"

namespace wriggle {
namespace {

using Setting = Environments::Setting;

/// `Lockstep`, as `TableSteps` is used.
class WholeSteps : public Lockstep {
 public:
  explicit WholeSteps(bool shared) : shared_(shared) {}

  void join(std::size_t copy, Simulation& simulation) { Lockstep::join(copy, simulation, shared_); }
  static void show(std::size_t /*copy*/) {}

 private:
  bool shared_;
};

template <class Steps>
class SimulationGroup final : public Environments::Group {
 public:
  template <class... Arguments>
  SimulationGroup(const Setting& setting, std::size_t copies, Arguments&&... arguments)
      : setting_(setting), copies_(copies), lanes_(std::forward<Arguments>(arguments)...) {}

  void begin(std::size_t k, std::unique_ptr<Scene> scene) override {
    lanes_.leave(k);
    Copy& copy = copies_[k] = {std::make_unique<Simulation>(std::move(scene))};
    if (copy.simulation->channels().size() != setting_.pattern.channels().size()) {
      throw error_at(copy.simulation->scene().written, "draw",
                     "an environment's channels cannot change from episode to episode");
    }
    lanes_.join(k, *copy.simulation);
    look(copy);
  }

  void step(std::span<const double> actions, long steps) override {
    each_copy(copies_.size(), [&](std::size_t k) {
      for (std::size_t i = k * setting_.driven.size(); const std::size_t channel : setting_.driven)
        copies_[k].simulation->command(channel, actions[i++]);
    });
    for (long i = 0; i < steps; ++i) {
      for (std::size_t k = 0; k < copies_.size(); ++k) {
        if (copies_[k].simulation->finished()) lanes_.leave(k);
      }
      lanes_.step();
    }
    each_copy(copies_.size(), [&](std::size_t k) {
      const std::optional<Error>& failure = lanes_.failure(k);
      if (failure && failure->status() != Status::diverged) throw Error(*failure);
      if (!failure) look(copies_[k]);
    });
  }

  [[nodiscard]] double fitness(std::size_t k) const override { return copies_[k].fitness; }
  void observe(std::size_t k, std::span<float> values) const override {
    std::ranges::copy(copies_[k].seen, values.begin());
  }
  [[nodiscard]] bool terminated(std::size_t k) const override {
    return lanes_.failure(k) || copies_[k].simulation->cut_off();
  }
  [[nodiscard]] bool truncated(std::size_t k) const override {
    return copies_[k].simulation->finished() && !terminated(k);
  }
  [[nodiscard]] double measure(std::size_t k, std::size_t index) const override {
    return copies_[k].simulation->channels()[setting_.measured[index]].read();
  }
  [[nodiscard]] Simulation* simulation(std::size_t k) const override {
    lanes_.show(k);
    return copies_[k].simulation.get();
  }
  void restore(std::size_t k, const Snapshot& snapshot) override {
    copies_[k].simulation->restore(snapshot);
    lanes_.join(k, *copies_[k].simulation);
    look(copies_[k]);
  }

 private:
  struct Copy {
    std::unique_ptr<Simulation> simulation{};
    // As of the last sound step.
    double fitness = 0;
    std::vector<float> seen{};
  };

  void look(Copy& copy) const {
    copy.fitness = setting_.fitness.of(*copy.simulation);
    copy.seen.clear();
    for (const std::size_t channel : setting_.observed)
      copy.seen.push_back(static_cast<float>(copy.simulation->sense(channel)));
  }

  const Setting& setting_;
  std::vector<Copy> copies_;
  Steps lanes_;
};

class OwnLaneGroup final : public Environments::Group {
 public:
  OwnLaneGroup(const Setting& setting, LanePattern& pattern, std::size_t copies)
      : setting_(setting),
        pattern_(pattern),
        scenes_(copies),
        terms_(setting.fitness.terms().size()) {}

  // They all end together, so the block starts again with its last copy.
  void begin(std::size_t copy, std::unique_ptr<Scene> scene) override {
    lanes_.reset();
    scenes_[copy] = std::move(scene);
    if (copy + 1 < scenes_.size()) return;
    std::vector<const Scene*> block;
    block.reserve(scenes_.size());
    for (const auto& each : scenes_) block.push_back(each.get());
    std::vector<std::string> wanted = setting_.fitness.terms();
    for (const auto* list : {&setting_.observed, &setting_.measured}) {
      for (const std::size_t channel : *list)
        wanted.push_back(setting_.pattern.channels()[channel].name);
    }
    std::unique_ptr<LaneBody> body = make_lane_body(pattern_, block);
    lanes_ = start_lanes(pattern_.simulation, std::move(body), block, wanted);
    driven_.clear();
    for (const std::size_t channel : setting_.driven) driven_.push_back(lanes_->actuator(channel));
  }

  void step(std::span<const double> actions, long steps) override {
    for (std::size_t copy = 0, i = 0; copy < scenes_.size(); ++copy) {
      for (Lanes* actuator : driven_) (*actuator)[copy] = static_cast<float>(actions[i++]);
    }
    lanes_->advance(steps);
  }

  [[nodiscard]] double fitness(std::size_t copy) const override {
    if (lanes_->diverged(copy))
      throw Error("a copy diverged, and one lane cannot start again alone; turn lanes off",
                  Status::diverged);
    for (std::size_t i = 0; i < terms_.size(); ++i) terms_[i] = lanes_->value(i, copy);
    return setting_.fitness.of(terms_);
  }
  void observe(std::size_t copy, std::span<float> values) const override {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(lanes_->value(terms_.size() + i, copy));
  }
  [[nodiscard]] double measure(std::size_t copy, std::size_t index) const override {
    return lanes_->value(terms_.size() + setting_.observed.size() + index, copy);
  }
  [[nodiscard]] bool terminated(std::size_t /*copy*/) const override { return false; }
  [[nodiscard]] bool truncated(std::size_t /*copy*/) const override { return lanes_->finished(); }

 private:
  const Setting& setting_;
  LanePattern& pattern_;
  std::vector<std::unique_ptr<Scene>> scenes_;
  std::unique_ptr<LaneBlock> lanes_;
  std::vector<Lanes*> driven_;
  mutable std::vector<double> terms_;
};

}  // namespace

void each_copy(std::size_t copies, const std::function<void(std::size_t)>& work) {
  const auto block = [&](std::size_t i) {
    for (std::size_t k = i * lane_count; k < std::min(copies, (i + 1) * lane_count); ++k) work(k);
  };
  copies <= lane_count ? block(0) : parallel_for((copies + lane_count - 1) / lane_count, block);
}

std::unique_ptr<Environments::Group> make_simulation_group(const Setting& setting,
                                                           std::size_t copies, bool in_lanes) {
  return std::make_unique<SimulationGroup<WholeSteps>>(setting, copies, in_lanes);
}

std::unique_ptr<Environments::Group> make_table_group(const Setting& setting, LanePattern& pattern,
                                                      std::size_t copies, bool on_gpu, bool drawn) {
  return std::make_unique<SimulationGroup<TableSteps>>(setting, copies, pattern, setting.driven,
                                                       copies, on_gpu, drawn);
}

std::unique_ptr<Environments::Group> make_own_lane_group(const Setting& setting,
                                                         LanePattern& pattern, std::size_t copies) {
  return std::make_unique<OwnLaneGroup>(setting, pattern, copies);
}

}  // namespace wriggle
