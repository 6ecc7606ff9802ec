#pragma once

#include <optional>

#include "models/parts/grip.h"

namespace wriggle::humanoid {

/// Holds whatever loose body is between the fingers when it is told to, until it is told to let go.
class Hand {
 public:
  void attach(World& world, Link& tool);
  void act();
  void step(double dt);
  void state(State& state, const std::string& name);

  [[nodiscard]] const std::optional<Grip>& grip() const { return grip_; }

  double hold = 0;  ///< The actuator.

 private:
  World* world_ = nullptr;
  Link* tool_ = nullptr;
  std::optional<Grip> grip_;
};

}  // namespace wriggle::humanoid
