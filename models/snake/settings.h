#pragma once

#include <wriggle/world.h>

#include "models/parts/settings.h"
#include "models/snake/cell_map.h"

namespace wriggle {

/// A snake of equal links. Link 0 is the head, and joint i turns link i + 1 against link i.
struct SnakeSettings {
  enum class Law { coulomb, viscous };

  static constexpr double joint_limit = pi / 2;

  int links = 8;
  double link_length = 0.14;
  double link_mass = 0.5;
  double radius = automatic;
  Axis::Drive servo{.stiffness = 50, .damping = 1, .max_force = 5, .max_speed = 6};
  int locked = -1;
  Law law = Law::coulomb;
  DirectionalFriction friction;
  Parameters::Rows waypoints;
  double arrival = 0.25;
  Paint paint{{0.2, 0.6, 0.45}};

  void declare(Parameters& p);

  [[nodiscard]] double thickness() const { return given_or(radius, link_length * 3 / 14); }
  [[nodiscard]] double link_inertia() const { return link_mass * link_length * link_length / 12; }

  /// Link `i` of the straight snake, joined to the one before by a hinge about z.
  [[nodiscard]] LinkPlan link(int i) const;
};

/// What only a planar snake has.
struct PlanarSettings : SnakeSettings {
  enum class Dynamics { full, simplified };

  Dynamics dynamics = Dynamics::full;
  CellMap map;

  void declare(Parameters& p);
};

}  // namespace wriggle
