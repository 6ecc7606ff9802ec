// What the world asks of each soft body, whichever layout and kernel it has.
#pragma once

#include <wriggle/world.h>

#include <array>
#include <string_view>
#include <vector>

namespace wriggle {

/// A point that follows some nodes. The weights sum to 1.
struct Blend {
  int count = 0;
  std::array<int, 8> nodes{};
  std::array<double, 8> weights{};
};

/// Places and impulses are in the world's frame.
class Deformable {
 public:
  /// A ball by which it touches.
  struct Bead {
    Blend centre;
    double radius = 0;    ///< m
    double adhesion = 0;  ///< N
    double pressed = 0;   ///< N·s from the contacts that the world has found in this step.
    const Link* pinned_to = nullptr;
  };

  struct Skin {
    std::vector<double> inverse_masses{};  ///< Of each node.
    std::vector<Bead> beads{};
    /// Stretched between beads, which must then be the nodes themselves.
    std::vector<std::array<int, 3>> triangles{};
    double friction = 0;
    double deepest = 0;       ///< m, as in `ContactLaw`.
    bool meets_links = true;  ///< False if its own kernel sees to those contacts.
    bool meets_itself = false;
  };

  struct Pace {
    int sub_steps = 1;
    double contact_rate = 0;  ///< rad/s at which its contacts may ring.
    bool carried = false;     ///< Whether its own kernel deals with a carrier in this step.
  };

  virtual ~Deformable() = default;

  [[nodiscard]] virtual Vec3 place(int node) const = 0;
  [[nodiscard]] virtual Vec3 velocity(int node) const = 0;
  virtual void kick(int node, const Vec3& impulse) = 0;

  /// Moves it up, before its first step, to rest on the model `ground`.
  virtual void lift(double /*height*/, std::string_view /*ground*/) {}

  // One step of the world.
  virtual Pace begin(double dt) = 0;
  virtual void sub_step(int index) = 0;
  virtual void finish(double dt) = 0;

  Skin skin;
  Ledger booked{.impulse = Vec3{}};  ///< The world adds what the contacts that it finds have done.
};

/// Beads for a body that touches by its nodes.
inline std::vector<Deformable::Bead> beads_at_nodes(int count, double radius) {
  std::vector<Deformable::Bead> beads;
  beads.reserve(count);
  for (int node = 0; node < count; ++node) beads.push_back({{1, {node}, {1}}, radius});
  return beads;
}

}  // namespace wriggle
