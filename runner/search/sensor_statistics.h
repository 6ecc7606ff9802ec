// The mean and deviation of what controllers have sensed in a search, which genomes carry.
#pragma once

#include <span>
#include <vector>

#include "runner/search/genes.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

/// *Moments* are as in `ControlLoop::moments`, or empty while nothing has been sensed.
class SensorStatistics {
 public:
  /// Makes `genes` carry those of each controller that has genes, asks for them and is given none.
  SensorStatistics(const Simulation& base, Genes& genes);

  /// How many numbers a genome carries.
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] bool fits(std::span<const double> moments) const {
    return moments.empty() || moments.size() == moment_count_;
  }
  void add(std::vector<double>& moments, std::span<const double> more) const;

  /// Appends the means and deviations that follow from `moments`.
  void append(std::span<const double> moments, std::vector<double>& genome) const;

 private:
  struct Learner {
    std::size_t first;  ///< Of its moments.
    std::size_t sensors;
  };

  std::vector<Learner> learners_;
  std::size_t moment_count_ = 0;
  std::size_t size_ = 0;
};

}  // namespace wriggle
