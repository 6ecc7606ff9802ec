// A block of scenes that differ only in real parameters, run side by side in lanes.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

/// Why scenes like `pattern` cannot run in lanes and report `wanted` channels, beginning with the
/// line that is to blame; none if they can.
std::optional<std::string> objection_to_lanes(const Simulation& pattern,
                                              std::span<const std::string> wanted);

/// How one lane ended.
struct LaneResult {
  std::vector<double> values;  ///< Of the wanted channels.
  double seconds = 0;
  bool diverged = false;
};

/// Runs up to `lane_count` unbuilt scenes of the same `structure` as `pattern`, which is only read,
/// and to which there is no objection. Throws `Error` if a controller refuses its parameters.
std::vector<LaneResult> run_in_lanes(const Simulation& pattern,
                                     std::span<const Scene* const> scenes,
                                     std::span<const std::string> wanted);

}  // namespace wriggle
