// The moving parts of a block of scenes, in lanes: a model's own, or those of the world's tables.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

class Offloadable;

class LaneBody {
 public:
  virtual ~LaneBody() = default;

  /// Of a model's channel, by its number among the pattern's.
  virtual Lanes* channel(std::size_t number) = 0;
  /// By so many refined steps.
  virtual void advance(int steps) = 0;
  virtual void retire(std::size_t /*lane*/) {}
  [[nodiscard]] virtual bool diverged(std::size_t lane) const = 0;

  /// Null if no GPU could take it over.
  [[nodiscard]] virtual Offloadable* offloadable() const = 0;

  // Only the world's tables have these.
  virtual void push(const Push& /*push*/) {}
  /// Whether `refill` can take lanes from `other`, which is on the same route.
  [[nodiscard]] virtual bool matches(const LaneBody& /*other*/) const { return false; }
  virtual void refill(std::size_t /*lane*/, const LaneBody& /*from*/, std::size_t /*from_lane*/) {}
};

/// How scenes of one structure can run side by side, from the fastest.
enum class LaneRoute {
  own,       ///< In the lanes of their one moving model.
  tables,    ///< With no model called, and every channel read from the world's tables.
  lockstep,  ///< As whole simulations.
  none,
};

/// Whether all the models of a built scene are.
bool declarative(const Scene& scene);

/// A built scene that stands for all of its structure.
struct LanePattern {
  /// `wanted` are the channels that a rollout reports. A model's own lanes share their scenery, so
  /// the caller says whether all scenes have the pattern's. Unless they are to stay `whole`, models
  /// take the forms that they have for lanes. Throws `Error`.
  LanePattern(const Scene& scene, std::span<const std::string> wanted, bool same_scenery,
              bool whole = false);

  Simulation simulation;
  std::vector<std::size_t> needed;  ///< The models' channels that are wanted, or in use.
  LaneRoute route = LaneRoute::none;
  std::optional<std::string> objection;  ///< Why there is no route, from the line that is to blame.
  std::mutex mutex;                      ///< Held while lanes are loaded from its world.
};

/// Why such scenes do not take the route of tables, and why a GPU cannot run them. Both begin with
/// the line that is to blame.
std::optional<std::string> objection_to_tables(const LanePattern& pattern);
std::optional<std::string> objection_to_gpu(const LanePattern& pattern);

/// For the routes `own` and `tables`, from up to `lane_count` scenes that have not been built. It
/// keeps in `scenes` those that fit one block with the first, which must outlive it. Null if that
/// first cannot run in lanes after all. Throws `Error`.
std::unique_ptr<LaneBody> make_lane_body(LanePattern& pattern, std::vector<const Scene*>& scenes);

}  // namespace wriggle
