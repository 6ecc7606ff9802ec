// For a model with a soft body of its own. The model gives the forces between its nodes. The world
// moves them in sub-steps, in either engine, and gives them the contacts, friction and water that
// the built-in soft bodies have.
#pragma once

#include <wriggle/world.h>

#include <array>
#include <span>
#include <vector>

namespace wriggle {

/// What holds a soft body's nodes together. Places and forces are in the world's frame.
class ForceLaw {
 public:
  virtual ~ForceLaw() = default;

  /// s; the longest sub-step for a body of this shape. For its fastest mode, of frequency ω and
  /// damping c, keep ω²h² + 2ch under 2.6: the rest of what is stable is left to contacts.
  [[nodiscard]] virtual double stable_step(std::span<const Vec3> places) const = 0;

  virtual void add_forces(std::span<const Vec3> places, std::span<const Vec3> velocities,
                          std::span<Vec3> forces) = 0;
};

struct SoftPlan {
  struct Pin {
    int node = 0;
    Link* link = nullptr;  ///< Null for the world itself.
  };

  Mesh mesh{};  ///< In the world's frame. Without triangles, only its nodes touch things.
  std::vector<double> masses{};  ///< kg, of each vertex.
  std::vector<Pin> pins{};
  Vec3 velocity{};
  double thickness = 0.001;  ///< m
  double friction = 0.8;
  double damping = 0;   ///< 1/s, of all motion but that of the whole.
  double air = 0;       ///< kg/m³; it drags the triangles wherever no fluid does.
  bool closed = false;  ///< Whether fluids lift what the triangles enclose.
  bool self_contact = false;
};

/// The last three are for the model's own functions of those names to call.
class SoftBody {
 public:
  virtual ~SoftBody() = default;

  [[nodiscard]] virtual std::span<const Vec3> places() const = 0;
  /// N; the sum of the normal forces of the last step's contacts.
  [[nodiscard]] virtual double touch() const = 0;

  virtual void state(State& state) = 0;
  /// All but the energy that the law stores.
  virtual void account(Totals& totals) const = 0;
  [[nodiscard]] virtual Ledger ledger() const = 0;
};

/// While a model builds. The world owns the body, and calls `law` in each step from then on.
/// `rest_on` moves it. Throws std::invalid_argument for a plan that is not sound.
__attribute__((visibility("default"))) SoftBody& add_soft_body(World& world, const SoftPlan& plan,
                                                               ForceLaw& law);

/// Whether this world only stands for a candidate of a search, which single runs will confirm.
/// Lanes take no soft body, so a model may then build a reduced form of itself from links and
/// forces.
__attribute__((visibility("default"))) bool stands_for_lanes(const World& world);

}  // namespace wriggle
