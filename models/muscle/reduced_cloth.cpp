#include "models/muscle/muscle.h"
#include "models/muscle/sack.h"
#include "physics/engine.h"

namespace wriggle::muscle {
namespace {

/// The same fibres and pressure, as a `Sack` of the world's.
class ReducedCloth final : public Muscle {
 public:
  ReducedCloth(World& world, const Settings& s, const Attachment& from, const Attachment& to,
               const Command& command)
      : Muscle(s, from, to, command), sack_(static_cast<Engine&>(world).add_sack(described())) {
    world.transmit(*command.actuator, sack_.command, command.gain, command.offset);
  }

  [[nodiscard]] bool declarative() const override { return true; }
  void state(State& /*state*/, const std::string& /*name*/) override {}
  void draw(Drawing& /*drawing*/) const override {}

  void account(Totals& totals) const override {
    totals.mass += settings_.mass;
    totals.moment += settings_.mass / 2 * (from_.place() + to_.place());
    totals.momentum += settings_.mass / 2 * (from_.velocity() + to_.velocity());
  }

  [[nodiscard]] Site::Reading tension() const override { return sack_.tension; }
  [[nodiscard]] double elastic_energy() const override { return sack_.energy; }
  [[nodiscard]] double volume() const override { return sack_.volume; }
  [[nodiscard]] double pressure() const override { return sack_.present_pressure; }

 private:
  [[nodiscard]] Sack described() const {
    const Settings& s = settings_;
    const Weave weave = weave_of(s, natural_);
    std::vector<double> radii(s.rings);
    for (int ring = 0; ring < s.rings; ++ring) radii[ring] = ring_radius(s, ring);
    return {
        .poles = {{{from_.link, from_.on_link}, {to_.link, to_.on_link}}},
        .radii = std::move(radii),
        .around = s.around,
        .mass = s.mass,
        .along = weave.along,
        .hoop = weave.hoop,
        .stiffness = s.along,
        .viscosity = s.damping,
        .damping = s.cloth_damping,
        .axial_damping = axial_damping_of(s),
        .pressure = {s.pressure.min * s.reference_pressure, s.pressure.max * s.reference_pressure},
        .filling_time = filling_time,
        .speed = s.speed,
        .command = command_.value()};
  }

  Sack& sack_;
};

}  // namespace

std::unique_ptr<Muscle> make_reduced_cloth(World& world, const Settings& settings,
                                           const Attachment& from, const Attachment& to,
                                           const Command& command) {
  return std::make_unique<ReducedCloth>(world, settings, from, to, command);
}

}  // namespace wriggle::muscle
