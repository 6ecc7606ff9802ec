// A search from its first generation to its champion. It touches no file.
#pragma once

#include <vector>

#include "runner/host.h"
#include "runner/search/scorer.h"

namespace wriggle {

/// What `world.refine` is multiplied by to see whether a finalist holds up.
inline constexpr int finer = 4;

struct Generation {
  double best_so_far;
  double best;
  double mean;  ///< Of those that did not fail.
  double worst;
  double failed;
};

struct Finalist {
  Candidate candidate;  ///< With the fitness that the search saw.
  int generation = 0;
  double screened = 0;  ///< Its worst in lanes, at several steps.
  double plain = 0;     ///< In a single run of the scene's own engine.
  double refined = 0;
  double other = 0;           ///< In the other engine, or `plain` where that cannot run it.
  double unseen = automatic;  ///< Its mean over draws that were held out, if there are any.
};

class Evolution {
 public:
  Evolution(const Value& document, const Catalogue& catalogue, Team* team = nullptr);

  [[nodiscard]] const Scorer& scorer() const { return scorer_; }
  void use_gpu() { scorer_.use_gpu(); }
  [[nodiscard]] const Scene& scene() const { return scorer_.base().scene(); }
  [[nodiscard]] const std::vector<Generation>& history() const { return history_; }
  [[nodiscard]] int generation() const { return static_cast<int>(history_.size()); }
  [[nodiscard]] bool finished() const { return generation() >= scene().evolve.generations; }
  [[nodiscard]] double simulated_seconds() const { return seconds_; }

  /// As the search has scored it; null if all have failed.
  [[nodiscard]] const Candidate* best_so_far() const;

  void next_generation();

  /// Runs the most promising candidates from along the search in single runs: plain, refined and in
  /// the other engine. The one
  /// that holds up best comes first. Throws `Error` if none is sound.
  std::vector<Finalist> finals();

  /// How many draws are held out to choose a champion, and again to report on it.
  [[nodiscard]] int held_out() const { return scorer_.has_draws() ? scene().evolve.held_out : 0; }
  /// In single runs, on the draws that neither the search nor the choice has seen.
  Score report_on(const Candidate& champion);

  /// One of the optimizer's own, with the sensors' statistics after its genes.
  [[nodiscard]] Candidate completed(Candidate candidate) const;

  /// As `Scorer::score`, over all ranks.
  std::vector<Score> score(std::span<const Candidate> candidates, Scorer::In where, int refine = 1,
                           Draws draws = {});

  void state(Archive& archive);

 private:
  void remember(const Candidate& candidate);
  void survey();
  [[nodiscard]] std::vector<Score> score_batch();
  void try_unseen(std::vector<Finalist>& finalists);
  [[nodiscard]] std::vector<Finalist> shortlist();

  template <class Call>
  void ask_optimizer(const Call& call);

  Scorer scorer_;
  Team* team_;
  Random random_;
  std::vector<Candidate> batch_;
  std::vector<Generation> history_;
  std::vector<Finalist>
      notables_;                 ///< The best few of each stretch of the search, in order of time.
  bool centred_ = false;         ///< Whether the optimizer has a centre.
  std::vector<double> moments_;  ///< Of all that controllers have sensed so far.
  double seconds_ = 0;
  std::optional<Error> failure_;
};

}  // namespace wriggle
