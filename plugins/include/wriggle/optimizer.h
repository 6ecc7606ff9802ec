// The only header that an optimizer needs.
#pragma once

#include <wriggle/plugin.h>

#include <span>
#include <vector>

namespace wriggle {

struct Candidate {
  std::vector<double> genes{};  ///< The host clamps them to their bounds before scoring.
  double fitness = 0;           ///< Higher is better; minus infinity if the rollout failed.
};

struct SearchSpace {
  std::vector<Range> bounds{};  ///< One for each gene, all finite.
  std::vector<double> start{};  ///< The scene's own values, within the bounds.
  int population = 0;           ///< Candidates in each batch.
  int generations = 0;          ///< Batches in the whole search.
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
};

}  // namespace wriggle
