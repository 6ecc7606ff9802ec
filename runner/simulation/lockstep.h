// Whole simulations that share the SIMD step of their worlds. Their models, controllers, events and
// measures run as in a single run, so this serves any scene that has lanes at all.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "physics/world_lanes.h"
#include "runner/error.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

class Lockstep {
 public:
  /// Puts a simulation in a lane, from its present state, in place of any that was there. It must
  /// stay until it leaves. The first decides the structure; one that differs is stepped alone,
  /// as is one that is not to share the step.
  void join(std::size_t lane, Simulation& simulation, bool shares = true);
  void leave(std::size_t lane);

  /// Whether a simulation would share the step.
  [[nodiscard]] bool fits(Simulation& simulation) const;
  [[nodiscard]] bool holds(std::size_t lane) const { return members_[lane].simulation != nullptr; }

  /// As `Simulation::step`, for all. One that fails leaves, and `failure` says why.
  void step();
  [[nodiscard]] const std::optional<Error>& failure(std::size_t lane) const {
    return members_[lane].failure;
  }

 private:
  struct Member {
    Simulation* simulation = nullptr;
    bool alone = false;
    std::optional<Error> failure{};
  };

  template <class Act>
  void each_member(const Act& act);

  std::unique_ptr<WorldLanes> lanes_;
  std::array<Member, lane_count> members_;
  int refine_ = 1;
};

/// Why the world of a scene cannot be stepped in lanes, beginning with the line that is to blame.
/// `reduced` lets models take the forms that they have for lanes.
std::optional<std::string> objection_to_lockstep(const Scene& scene, bool reduced = false);

}  // namespace wriggle
