#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/document/formula.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

/// `evolve.fitness`: one number from the values that some channels have when a rollout ends.
class Fitness {
 public:
  /// Throws `Error`.
  explicit Fitness(const Simulation& simulation);
  /// One that is given in the same way at another `path`.
  Fitness(const Simulation& simulation, const Value& given, const std::string& path);

  [[nodiscard]] const std::vector<std::string>& terms() const { return terms_; }

  /// `values` are those of `terms()`.
  [[nodiscard]] double of(std::span<const double> values) const;
  [[nodiscard]] double of(const Simulation& simulation) const;

 private:
  std::vector<std::string> terms_;
  std::vector<double> weights_;
  std::optional<Formula> formula_;
};

}  // namespace wriggle
