// Blocks of futures of a running simulation, by the fastest route that its scene allows.
#pragma once

#include <memory>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

/// What futures start from, and what is asked of them.
struct Present {
  Simulation& simulation;
  std::size_t index;  ///< Of the connection that is steered.
  std::vector<std::size_t> channels{};
  Snapshot snapshot{};  ///< From the start of this step, if the route needs it.

  [[nodiscard]] const Connection& connection() const {
    return simulation.signals().connections[index];
  }
};

/// One block of futures, or on a GPU several.
class FutureBlock {
 public:
  virtual ~FutureBlock() = default;

  /// This reads the simulation, so only its own thread may call it. They will go on to the step
  /// `last`.
  virtual void restart(long last) = 0;
  /// From one step of the scene to a later one. The commands are block after block.
  virtual void advance(std::span<const Lanes> commands, long from, long to) = 0;
  /// Of one of `Present::channels`; null if that is not simulated.
  [[nodiscard]] virtual const Lanes* reading(std::size_t block, std::size_t place) const = 0;
  [[nodiscard]] virtual bool diverged(std::size_t block, std::size_t lane) const = 0;
};

class FutureMaker {
 public:
  /// The present must outlive it and its blocks, and have all its channels.
  explicit FutureMaker(const Present& present);

  [[nodiscard]] bool needs_snapshot() const { return route_ == Route::copies; }
  [[nodiscard]] std::unique_ptr<FutureBlock> make() const;

  /// Throws `Error` if these futures cannot go to a GPU.
  void require_gpu_route() const;
  [[nodiscard]] std::unique_ptr<FutureBlock> make_on_gpu(std::size_t blocks) const;

 private:
  enum class Route { own, tables, copies };

  const Present& present_;
  Route route_ = Route::copies;
};

}  // namespace wriggle
