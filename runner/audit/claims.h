// The numbers that a scene is run for, which a sound result keeps when it is run a little
// otherwise.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

struct Claim {
  std::string name;
  std::function<double()> read;
  /// The scale below which its changes mean nothing, if that is `least` for a channel of a model of
  /// ordinary size.
  std::function<double(std::span<const double> length_scales, double least)> negligible;
  Range expected{0, -1};  ///< Empty unless the scene gives it.
  /// Whether it may end anywhere in its range over the run's last tenth, as a walker's height does.
  bool swings = false;
};

/// The fitness with each of its terms, if the scene has one. Otherwise what it expects, or else
/// where each moving model went and what it spent. And its measures. They read from the simulation.
std::vector<Claim> claims_of(const Simulation& simulation);

}  // namespace wriggle
