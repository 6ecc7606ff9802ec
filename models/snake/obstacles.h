// Contacts of a planar snake in lanes. They are stiff, damped springs where Bullet's are hard, and
// stiffen with a finer step, so the two converge.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/snake/settings.h"

namespace wriggle {

/// A rectangle in the plane, grown by `radius`: a peg has only that.
struct Obstacle {
  Vec3 centre{};
  Vec3 direction{1, 0, 0};
  double half_x = 0;
  double half_y = 0;
  double radius = 0;
};

/// The scenery in the plane of `head`. `unknown` is a body that lanes cannot stand in for.
struct Scenery {
  std::vector<Obstacle> known;
  const Body* unknown = nullptr;
};
Scenery obstacles_of(const SceneView& scene, const Body& head);

/// A link in motion.
struct Rod {
  Vec3 centre;
  Vec3 direction;
  Vec3 velocity;
  double spin;
};

struct Gap {
  Vec3 normal;
  double distance;
};

class Obstacles {
 public:
  Obstacles(std::vector<Obstacle> all, const SnakeSettings& snake, double dt);

  [[nodiscard]] bool empty() const { return all_.empty(); }

  /// N; the friction that holds each half of a link. It integrates slip, so a wedged link stops.
  using Grips = std::array<double, 2>;

  /// The force on a link as x and y, and the torque about its centre as z.
  [[nodiscard]] Vec3 push(const Rod& rod, Grips& grips) const;

 private:
  /// What the contacts of one link come to.
  struct Tally {
    const Rod& rod;
    Grips before;
    Grips& grips;
    Vec3 push{};
  };

  void add_contact(double along, const Gap& gap, double reach, Tally& tally) const;

  std::vector<Obstacle> all_;
  double half_length_;
  double thickness_;
  double dt_;
  double damping_;  ///< N·s/m
  DirectionalFriction friction_;

  // A grid lists the obstacles that a link whose centre is in a square might touch.
  Vec3 corner_;
  double side_ = 1;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<std::uint32_t> firsts_;  ///< Where each square's list starts in `near_`.
  std::vector<std::uint32_t> near_;
};

}  // namespace wriggle
