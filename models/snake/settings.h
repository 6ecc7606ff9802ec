#pragma once

#include <wriggle/world.h>

#include "models/parts/settings.h"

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
  Law law = Law::coulomb;
  DirectionalFriction friction;
  Paint paint{{0.2, 0.6, 0.45}};

  void declare(Parameters& p) {
    p.add("links", links, "How many links.", {.limits = {2, 1000}, .usual = {3, 20}});
    p.add("link_length", link_length, "From joint to joint.",
          {.unit = "m", .limits = {1e-4, 100}, .usual = {0.05, 0.3}});
    p.add("link_mass", link_mass, "Of each link, spread as in a thin rod.",
          {.unit = "kg", .limits = {1e-6, 1e5}, .usual = {0.1, 2}});
    p.add("radius", radius, "Of its body; by default 3/14 of a link's length.",
          {.unit = "m", .limits = {1e-5, 100}, .usual = {0.01, 0.06}});
    declare_servo(p, servo);
    p.group("friction", "With the ground, along and across each link separately.", [&] {
      p.choice("law", law, {"coulomb", "viscous"},
               "Coulomb's coefficients multiply a link's weight; viscous ones are in N·s/m for "
               "each link.");
      declare_directions(p, friction);
    });
    paint.declare(p);
  }

  [[nodiscard]] double thickness() const { return given_or(radius, link_length * 3 / 14); }
  [[nodiscard]] double link_inertia() const { return link_mass * link_length * link_length / 12; }
};

}  // namespace wriggle
