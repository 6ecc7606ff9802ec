#pragma once

#include <string>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

/// Some channels of a simulation, as the columns of a CSV file after `time`.
struct Trace {
  /// Throws `Error` for a pattern that matches nothing.
  Trace(const Simulation& source, const std::vector<std::string>& patterns);

  // Patterns for where the user gives none.
  static std::vector<std::string> everything(const Simulation& simulation);  ///< But scenery.
  static std::vector<std::string> headlines(
      const Simulation& simulation);  ///< Measures, or else distances.
  static std::vector<std::string> centres(const Simulation& simulation);

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string row() const;

  const Simulation& simulation;
  std::vector<const ChannelEntry*> channels;
};

}  // namespace wriggle
