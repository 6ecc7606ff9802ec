// The only header that an optimizer needs.
#pragma once

#include <wriggle/plugin.h>

#include <span>
#include <string>
#include <vector>

namespace wriggle {

struct Candidate {
  std::vector<double> genes{};       ///< The host clamps them to their bounds before scoring.
  double fitness = 0;                ///< Higher is better; minus infinity if the rollout failed.
  std::vector<double> features{};    ///< The values of `Optimizer::features`, unless it failed.
  std::vector<double> objectives{};  ///< Each is maximised; all minus infinity if it failed.
};

/// A metric by which candidates are told apart, and the equal cells that its range is cut into.
struct Feature {
  std::string name{};
  Range range{};
  int cells = 10;
};

/// The best candidate of one cell, which has a number for each feature.
struct Elite {
  std::vector<int> cell{};
  Candidate candidate{};
};

struct SearchSpace {
  std::vector<Range> bounds{};  ///< One for each gene, all finite.
  std::vector<double> start{};  ///< The scene's own values, within the bounds.
  int population = 0;           ///< Candidates in each batch.
  int generations = 0;          ///< Batches in the whole search.
  int objectives = 0;           ///< How many the scene gives.
};

/// Maximises a black box, a batch at a time. The host owns the threads and remembers the best.
class Optimizer : public Plugin {
 public:
  static constexpr Kind kind = Kind::optimizer;

  /// Called once, after the parameters are read and before any state is restored.
  virtual void start(const SearchSpace& space) = 0;

  /// Fills in the genes of the next batch, which are already of the right length.
  virtual void ask(std::span<Candidate> batch, Random& random) = 0;

  /// Takes the same batch back, scored.
  virtual void tell(std::span<const Candidate> batch, Random& random) = 0;

  /// For an optimizer that keeps an archive: what to measure besides fitness, asked before `start`;
  /// and what the archive holds, which the host writes out as a map and a scene for each cell.
  [[nodiscard]] virtual std::vector<Feature> features() const { return {}; }
  [[nodiscard]] virtual std::vector<Elite> elites() const { return {}; }

  /// For one that only samples about its answer, to learn which way to move it: that answer now.
  /// Its batches then meet new draws each, and the champion is one of its centres.
  [[nodiscard]] virtual std::vector<double> centre() const { return {}; }

  /// For one that weighs `Candidate::objectives`: its best compromises between them.
  [[nodiscard]] virtual bool takes_objectives() const { return false; }
  [[nodiscard]] virtual std::vector<Candidate> front() const { return {}; }
};

}  // namespace wriggle
