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
  Range expected{0, -1};  ///< Empty unless the scene gives it.
};

/// The fitness, if the scene has one. Otherwise what it expects, or else how far each moving model
/// went and what it spent. They read from the simulation.
std::vector<Claim> claims_of(const Simulation& simulation);

}  // namespace wriggle
