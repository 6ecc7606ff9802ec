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
  bool drawn = false;     ///< Whether every copy has to be a whole simulation, which can be drawn.
  int threads = 0;        ///< By default one for each core.
  long most_actions = 0;  ///< In an episode; by default as many as the scene's duration holds.
  /// If given, an action of 0 is an actuator's starting value, and 1 adds this much to it.
  double around = automatic;
  bool gpu = false;  ///< Ask `gpu_agrees` first.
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

  /// Some copies that step as one: one simulation, a block of lanes, or all on a GPU.
  class Group {
   public:
    virtual ~Group() = default;
    /// Each copy of a block in turn, at first and whenever it has ended.
    virtual void begin(std::size_t copy, std::unique_ptr<Scene> scene) = 0;
    /// `actions` has a row for each of its copies, in the actuators' units. One that has ended
    /// stays as it is.
    virtual void step(std::span<const double> actions, long steps) = 0;
    [[nodiscard]] virtual double fitness(std::size_t copy) const = 0;
    virtual void observe(std::size_t copy, std::span<float> values) const = 0;
    [[nodiscard]] virtual double measure(std::size_t copy, std::size_t index) const = 0;
    [[nodiscard]] virtual bool terminated(std::size_t copy) const = 0;
    [[nodiscard]] virtual bool truncated(std::size_t copy) const = 0;
    /// A model's own lanes have neither of these.
    [[nodiscard]] virtual Simulation* simulation(std::size_t /*copy*/) const { return nullptr; }
    virtual void restore(std::size_t /*copy*/, const Snapshot& /*snapshot*/) {}
  };

  /// What all groups share. The numbers are those of channels.
  struct Setting {
    const Simulation& pattern;
    const Fitness& fitness;
    std::vector<std::size_t> observed{};
    std::vector<std::size_t> driven{};
    std::vector<std::size_t> measured{};
  };

  Environments(const Value& document, const Catalogue& catalogue,
               const EnvironmentOptions& options);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::vector<std::string> observed() const { return names_of(setting_.observed); }
  [[nodiscard]] std::vector<std::string> driven() const { return names_of(setting_.driven); }
  [[nodiscard]] std::vector<std::string> measured() const { return names_of(setting_.measured); }
  [[nodiscard]] double period() const {
    return static_cast<double>(steps_) / pattern_.scene().world.rate;
  }
  [[nodiscard]] bool in_lanes() const { return width_ > 1 || options_.gpu; }
  [[nodiscard]] bool on_gpu() const { return options_.gpu; }

  /// Null in a model's own lanes.
  [[nodiscard]] const Simulation* simulation(std::size_t copy) const {
    return members_.at(copy / width_).group->simulation(copy % width_);
  }

  /// Each episode of each copy draws its scene from a seed of its own that follows from this one.
  /// With a `mask`, only the copies that it marks start again, but all are observed.
  void reset(std::uint64_t seed, std::span<float> observations, std::span<const bool> mask = {});

  /// Actions from −1 to 1 span each actuator's range; one without a range takes them as they are.
  /// A copy that has ended ignores its action and starts again.
  void step(std::span<const float> actions, const Outcome& outcome);

  /// The scene's measures so far, a row for each copy.
  void measure(std::span<double> values) const;

  /// For environments with the same scene and options. Restored in lanes, contacts lose the
  /// solver's first guess; otherwise they go on to the bit.
  [[nodiscard]] std::vector<Snapshot> save();
  void restore(const std::vector<Snapshot>& saved);

 private:
  struct Member {
    std::unique_ptr<Group> group;
    bool own = false;              ///< Whether it is in a model's own lanes.
    std::vector<Random> seeds;     ///< For each copy. In own lanes all draw from the first.
    std::vector<double> episodes;  ///< The seed of each copy's present one.
    std::vector<double> fitness;
    std::vector<double> ended;  ///< 1 for a copy that starts again in the next step.
    std::vector<double> actions;
    /// Own lanes have no snapshots, so their episode's actions are kept, as far as they fit.
    std::vector<double> history;
    bool forgetful = false;

    void state(State& state);
  };

  [[nodiscard]] std::vector<std::string> names_of(const std::vector<std::size_t>& channels) const;
  void choose_lanes();
  [[nodiscard]] bool takes(LaneRoute route) const { return lanes_ && lanes_->route == route; }
  void spread(std::size_t tasks, const std::function<void(std::size_t)>& work) const;
  void make_group(Member& member) const;
  void open_episode(Member& member, std::size_t copy) const;
  void begin_episode(Member& member, std::size_t copy) const;
  void replay(Member& member) const;
  void reset(Member& member, std::size_t index, std::uint64_t seed,
             std::span<const bool> mask) const;
  void step(Member& member, std::size_t first, std::span<const float> actions,
            const Outcome& outcome) const;

  EnvironmentOptions options_;
  Simulation pattern_;
  Fitness fitness_;
  Setting setting_;
  std::size_t count_;
  std::size_t width_ = 1;
  std::unique_ptr<LanePattern> lanes_;
  long steps_;
  int agent_ = -1;  ///< Its model.
  std::vector<Member> members_;
};

/// Whether a GPU gives one block of such environments the very steps that lanes do; or else warns.
/// Throws `Error` if there is none, or they cannot go there.
bool gpu_agrees(const Value& document, const Catalogue& catalogue, EnvironmentOptions options);

}  // namespace wriggle
