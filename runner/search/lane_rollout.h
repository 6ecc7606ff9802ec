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

/// A block under way, for a caller that acts between its steps. It knows no cut-offs.
class LaneBlock {
 public:
  virtual ~LaneBlock() = default;

  /// By its number among the pattern's channels.
  virtual Lanes* actuator(std::size_t channel) = 0;
  /// No further than the scene's end.
  virtual void advance(long steps) = 0;
  [[nodiscard]] virtual bool finished() const = 0;
  /// Of one of the wanted channels, now.
  [[nodiscard]] virtual double value(std::size_t wanted, std::size_t lane) const = 0;
  [[nodiscard]] virtual bool diverged(std::size_t lane) const = 0;
};

/// The arguments are those of `run_in_lanes`. The pattern and the scenes must outlive it.
std::unique_ptr<LaneBlock> start_lanes(const Simulation& pattern,
                                       std::span<const Scene* const> scenes,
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
