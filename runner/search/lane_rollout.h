// A block of scenes that differ only in real parameters, run side by side in lanes.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runner/search/lane_body.h"

namespace wriggle {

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
std::unique_ptr<LaneBlock> start_lanes(const Simulation& pattern, std::unique_ptr<LaneBody> body,
                                       std::span<const Scene* const> scenes,
                                       std::span<const std::string> wanted);

/// How one lane ended.
struct LaneResult {
  std::vector<double> values;  ///< Of the wanted channels.
  double seconds = 0;
  bool diverged = false;
};

/// Runs the controllers and measures of up to `lane_count` scenes on their body. They have the
/// `structure` of `pattern`, which is only read. Throws `Error` if a controller refuses its
/// parameters.
std::vector<LaneResult> run_in_lanes(const Simulation& pattern, std::unique_ptr<LaneBody> body,
                                     std::span<const Scene* const> scenes,
                                     std::span<const std::string> wanted);

}  // namespace wriggle
