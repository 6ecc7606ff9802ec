// From genomes to fitness, in lanes or in single runs, over all threads.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runner/error.h"
#include "runner/search/fitness.h"
#include "runner/search/genes.h"
#include "runner/search/lane_rollout.h"
#include "runner/search/sensor_statistics.h"

namespace wriggle {

struct Score {
  double fitness = -unlimited;
  double seconds = 0;              ///< Simulated, over all trials.
  std::vector<double> features{};  ///< Those that the optimizer asks for; the trials' mean.
  std::optional<Error> failure{};
  std::vector<double> objectives{};
  double falls = 0;               ///< Trials that a cut-off ended, or that failed.
  std::vector<double> moments{};  ///< As `ControlLoop::moments`, summed over the trials.
};

/// The trials that candidates meet.
struct Draws {
  int first = 0;  ///< Those below 0 are held out from every search, and always averaged.
  int count = 0;  ///< By default `evolve.trials`.
};

/// A genome's score depends on nothing but the genome: not on threads, batch or order.
class Scorer {
 public:
  enum class In { lanes, single_runs, other_engine, gpu };

  /// Checks the scene's `evolve`. Throws `Error`.
  Scorer(const Value& document, const Catalogue& catalogue);

  [[nodiscard]] const Simulation& base() const { return base_; }
  [[nodiscard]] const Genes& genes() const { return genes_; }
  [[nodiscard]] const Fitness& fitness() const { return fitness_; }
  [[nodiscard]] const std::vector<Fitness>& objectives() const { return objectives_; }
  [[nodiscard]] const SensorStatistics& statistics() const { return statistics_; }

  /// Whether there are other draws to be had than those of the scene's own trials.
  [[nodiscard]] bool has_draws() const;

  /// Of all that decides the course of the search.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// Why the search cannot run in lanes, if it cannot.
  [[nodiscard]] const std::optional<std::string>& objection() const { return objection_; }
  [[nodiscard]] In fastest() const {
    return objection_ ? In::single_runs : gpu_agrees_.value_or(false) ? In::gpu : In::lanes;
  }

  /// Makes the GPU the fastest, if it gives one block the very scores that lanes do; or else warns.
  /// Throws `Error` if there is no GPU, or the scene cannot go there.
  void use_gpu();

  /// With each gene anywhere within its bounds.
  [[nodiscard]] std::vector<Candidate> random_candidates(std::size_t count, Random random) const;

  [[nodiscard]] EngineKind engine() const { return base_.world().kind(); }
  /// Whether the other engine can run the scene too.
  [[nodiscard]] bool has_other_engine() const { return !base_.world().needs_bullet(); }

  /// `refine` multiplies the scene's own. A candidate that diverges or is no valid scene scores
  /// minus infinity.
  std::vector<Score> score(std::span<const Candidate> candidates, In where, int refine = 1,
                           Draws draws = {});

 private:
  struct Rollout {
    std::size_t candidate;
    int trial;
    std::uint64_t kinship;
    Score score{};
    std::unique_ptr<Scene> scene{};
    bool done = false;  ///< On the GPU.
  };

  void read(Rollout& rollout, const Value& document, std::span<const Candidate> candidates) const;
  void on_gpu(std::span<Rollout> rollouts, const Value& document,
              std::span<const Candidate> candidates);
  void together_on_gpu(std::span<Rollout* const> rollouts);
  void settle(Rollout& rollout, LaneResult result) const;

  [[nodiscard]] std::vector<std::span<Rollout>> tasks_of(std::span<Rollout> rollouts,
                                                         In where) const;
  [[nodiscard]] std::vector<Score> combined(std::span<const Rollout> rollouts,
                                            std::size_t candidates, Draws draws) const;
  [[nodiscard]] std::unique_ptr<Simulation> start(Rollout& rollout) const;
  void conclude(Rollout& rollout, const Simulation& simulation) const;
  void alone(Rollout& rollout) const;
  void in_lockstep(std::span<Rollout* const> block) const;
  void on_body(LanePattern& pattern, std::vector<Rollout*> waiting) const;
  void in_lanes(std::span<Rollout> rollouts);
  void run_block(std::span<Rollout* const> block);
  void settle(Rollout& rollout, std::span<const double> values) const;
  std::shared_ptr<LanePattern> pattern_for(const Scene& scene);

  const Catalogue& catalogue_;
  Simulation base_;
  std::vector<Snapshot> starts_;  ///< For each trial, the state at `evolve.from`; or none.
  Genes genes_;
  SensorStatistics statistics_;
  std::vector<Fitness> objectives_;
  Fitness fitness_;
  std::vector<std::string> wanted_;  ///< The terms of fitness and objectives, then the features.
  std::string identity_;
  bool same_scenery_;  ///< Whether no gene can change it.
  std::optional<std::string> objection_;
  std::optional<bool> gpu_agrees_;
  std::size_t gpu_rollouts_ = 0;

  std::mutex mutex_;
  /// One built scene for each structure met so far.
  std::map<std::uint64_t, std::shared_ptr<LanePattern>> patterns_;
};

}  // namespace wriggle
