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

/// As `run_in_lanes`, for one block. The pattern and the scenes must outlive it.
std::unique_ptr<LaneBlock> start_lanes(const Simulation& pattern, std::unique_ptr<LaneBody> body,
                                       std::span<const Scene* const> scenes,
                                       std::span<const std::string> wanted);

/// Starts the controller of that connection in each scene. Throws `Error` if one refuses its
/// parameters.
void start_controllers(const Connection& connection, std::span<const Scene* const> scenes);

/// For those that have been started: their own lanes, or else each one in turn.
std::unique_ptr<ControllerLanes> controller_lanes(const Connection& connection,
                                                  std::span<const Scene* const> scenes);

/// How one lane ended.
struct LaneResult {
  std::vector<double> values;  ///< Of the wanted channels.
  double seconds = 0;
  bool diverged = false;
  bool cut_off = false;
  std::vector<double> moments;  ///< As `ControlLoop::moments`.
};

/// Up to `lane_count` scenes, and their body.
struct LoadedBlock {
  std::unique_ptr<LaneBody> body;
  std::vector<const Scene*> scenes;
};

/// Runs the controllers and measures of each scene, and returns their results in order. The scenes
/// have the `structure` of `pattern`, which is only read. Lanes that end early are refilled from
/// the later blocks, which changes no result. Throws `Error` if a controller refuses its
/// parameters.
std::vector<LaneResult> run_in_lanes(const Simulation& pattern, std::vector<LoadedBlock> blocks,
                                     std::span<const std::string> wanted);

}  // namespace wriggle
