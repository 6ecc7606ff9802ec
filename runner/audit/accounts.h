// One run of a scene, with a ledger of its energy and momentum.
#pragma once

#include <string>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

/// The worst of each thing that must stay small.
struct Accounts {
  Excess energy;    ///< J that appeared from nowhere.
  Excess momentum;  ///< kg·m/s that no force accounts for.
  Excess overlap;
  Excess first_overlap;  ///< At the start.
  Excess gap;
  Excess volume;
  std::vector<std::string> unbooked;  ///< Models with a mass of their own and no ledger.
  std::vector<double> length_scales;  ///< For each model: 1, unless it is very small or large.
};

/// Runs a simulation to its end, calling `sample` after each step.
Accounts keep_accounts(Simulation& simulation, const std::function<void()>& sample);

}  // namespace wriggle
