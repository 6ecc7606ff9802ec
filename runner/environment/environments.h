// A scene as a task for reinforcement learning, in many copies that step together.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runner/search/fitness.h"
#include "runner/search/lane_body.h"

namespace wriggle {

struct EnvironmentOptions {
  int count = 1;
  std::string model{};                 ///< By default the first that has actuators.
  std::vector<std::string> observe{};  ///< Patterns of channels; by default the model's sensors.
  double rate = 60;                    ///< Actions a second, to the nearest whole number of steps.
  bool lanes = true;
};

/// An agent takes the place of one model's controllers. Its reward is the change in the scene's
/// fitness, so an episode's rewards add up to that, less what it was at the start. Throws `Error`.
class Environments {
 public:
  /// Each list has a row or an entry for each copy.
  struct Outcome {
    std::span<float> observations;
    std::span<double> rewards;
    std::span<bool> terminated;  ///< By a cut-off, or by divergence.
    std::span<bool> truncated;   ///< By the scene's duration.
  };

  /// Some copies that step as one: one simulation, or a block of lanes.
  class Group {
   public:
    virtual ~Group() = default;
    /// Each copy in turn, at first and whenever it has ended.
    virtual void begin(std::size_t copy, std::unique_ptr<Scene> scene) = 0;
    /// `actions` has a row for each of its copies, in the actuators' units. One that has ended
    /// stays as it is.
    virtual void step(std::span<const double> actions, long steps) = 0;
    [[nodiscard]] virtual double fitness(std::size_t copy) const = 0;
    virtual void observe(std::size_t copy, std::span<float> values) const = 0;
    [[nodiscard]] virtual bool terminated(std::size_t copy) const = 0;
    [[nodiscard]] virtual bool truncated(std::size_t copy) const = 0;
    [[nodiscard]] virtual const Simulation* simulation() const { return nullptr; }
  };

  /// What all groups share. The numbers are those of channels.
  struct Setting {
    const Simulation& pattern;
    const Fitness& fitness;
    std::vector<std::size_t> observed{};
    std::vector<std::size_t> driven{};
  };

  Environments(const Value& document, const Catalogue& catalogue,
               const EnvironmentOptions& options);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::vector<std::string> observed() const { return names_of(setting_.observed); }
  [[nodiscard]] std::vector<std::string> driven() const { return names_of(setting_.driven); }
  [[nodiscard]] double period() const {
    return static_cast<double>(steps_) / pattern_.scene().world.rate;
  }
  [[nodiscard]] bool in_lanes() const { return width_ > 1; }

  /// The first copy; null in a model's own lanes.
  [[nodiscard]] const Simulation* first() const { return members_[0].group->simulation(); }

  /// Each episode of each copy draws its scene from a seed of its own that follows from this one.
  void reset(std::uint64_t seed, std::span<float> observations);

  /// Actions from −1 to 1 span each actuator's range; one without a range takes them as they are.
  /// A copy that has ended ignores its action and starts again.
  void step(std::span<const float> actions, const Outcome& outcome);

 private:
  struct Member {
    std::unique_ptr<Group> group;
    std::vector<Random> seeds;  ///< For each copy, or one that all draw from.
    std::vector<double> fitness;
    std::vector<double> actions;
  };

  [[nodiscard]] std::vector<std::string> names_of(const std::vector<std::size_t>& channels) const;
  void choose_lanes();
  void begin_episode(Member& member, std::size_t copy) const;
  void step(Member& member, std::size_t first, std::span<const float> actions,
            const Outcome& outcome) const;

  Simulation pattern_;
  Fitness fitness_;
  Setting setting_;
  std::size_t count_;
  std::size_t width_ = 1;
  std::unique_ptr<LanePattern> own_lanes_;  ///< If the model's own are used.
  long steps_;
  std::vector<Member> members_;
};

}  // namespace wriggle
