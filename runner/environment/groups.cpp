#include "runner/environment/groups.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/search/lane_rollout.h"

namespace wriggle {
namespace {

using Setting = Environments::Setting;

class BulletGroup final : public Environments::Group {
 public:
  BulletGroup(const Setting& setting, std::unique_ptr<Scene> scene)
      : setting_(setting), simulation_(std::move(scene)) {
    if (simulation_.channels().size() != setting.pattern.channels().size()) {
      throw error_at(simulation_.scene().written, "draw",
                     "an environment's channels cannot change from episode to episode");
    }
    look();
  }

  void step(std::span<const double> actions, long steps) override {
    for (std::size_t i = 0; i < actions.size(); ++i)
      *simulation_.channels()[setting_.driven[i]].actuator = actions[i];
    try {
      for (long i = 0; i < steps && !simulation_.finished(); ++i) simulation_.step();
      look();
    } catch (const Error& error) {
      if (error.status() != Status::diverged) throw;
      diverged_ = true;
    }
  }

  [[nodiscard]] double fitness(std::size_t /*copy*/) const override { return fitness_; }
  void observe(std::size_t /*copy*/, std::span<float> values) const override {
    std::ranges::copy(seen_, values.begin());
  }
  [[nodiscard]] bool terminated() const override { return diverged_ || simulation_.cut_off(); }
  [[nodiscard]] bool truncated() const override { return simulation_.finished() && !terminated(); }
  [[nodiscard]] const Simulation* simulation() const override { return &simulation_; }

 private:
  void look() {
    fitness_ = setting_.fitness.of(simulation_);
    seen_.clear();
    for (const std::size_t channel : setting_.observed)
      seen_.push_back(static_cast<float>(simulation_.channels()[channel].read()));
  }

  const Setting& setting_;
  Simulation simulation_;
  bool diverged_ = false;
  // As of the last sound step.
  double fitness_ = 0;
  std::vector<float> seen_;
};

class LaneGroup final : public Environments::Group {
 public:
  LaneGroup(const Setting& setting, std::vector<std::unique_ptr<Scene>> scenes)
      : setting_(setting), scenes_(std::move(scenes)) {
    std::vector<const Scene*> block;
    block.reserve(scenes_.size());
    for (const auto& scene : scenes_) block.push_back(scene.get());
    std::vector<std::string> wanted = setting.fitness.terms();
    for (const std::size_t channel : setting.observed)
      wanted.push_back(setting.pattern.channels()[channel].name);
    lanes_ = start_lanes(setting.pattern, block, wanted);
    for (const std::size_t channel : setting.driven) driven_.push_back(lanes_->actuator(channel));
    terms_.resize(setting.fitness.terms().size());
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
  [[nodiscard]] bool terminated() const override { return false; }
  [[nodiscard]] bool truncated() const override { return lanes_->finished(); }

 private:
  const Setting& setting_;
  std::vector<std::unique_ptr<Scene>> scenes_;
  std::unique_ptr<LaneBlock> lanes_;
  std::vector<Lanes*> driven_;
  mutable std::vector<double> terms_;
};

}  // namespace

std::unique_ptr<Environments::Group> make_bullet_group(const Setting& setting,
                                                       std::unique_ptr<Scene> scene) {
  return std::make_unique<BulletGroup>(setting, std::move(scene));
}

std::unique_ptr<Environments::Group> make_lane_group(const Setting& setting,
                                                     std::vector<std::unique_ptr<Scene>> scenes) {
  return std::make_unique<LaneGroup>(setting, std::move(scenes));
}

}  // namespace wriggle
