#include "models/muscle/muscle.h"
#include "models/muscle/sack.h"

namespace wriggle::muscle {
namespace {

/// A tendon of the world that also pushes. Its rest length falls as its activation rises.
class Rod final : public Muscle {
 public:
  Rod(World& world, const Settings& settings, const Attachment& from, const Attachment& to,
      const Command& command)
      : Muscle(settings, from, to, command),
        neutral_(command.value()),
        stroke_(natural_ * settings.contraction),
        tendon_(world.add_tendon(
            {.path = {{from.link, from.on_link}, {to.link, to.on_link}},
             .max_speed = stroke_ * settings.speed,
             .stiffness = hard() ? unlimited : settings.stiffness,
             .damping = settings.damping,
             .force = hard() ? Range{-settings.max_force, settings.max_force} : Range{}})),
        tension_(world.sense_tension(tendon_)) {
    world.transmit(*command.actuator, tendon_.target, -stroke_ * command.gain,
                   rest_at(command.offset));
  }

  // Version 1 of the state file has these here; later ones have them in the world's tables.
  void state(State& state, const std::string& name) override {
    if (!state.loading()) return;
    double activation = automatic;
    state.add(name + "activation", activation);
    tendon_.rest_length = given_or(rest_at(activation), tendon_.rest_length);
    state.add(name + "tension", tendon_.tension);
    state.add(name + "work", tendon_.work);
  }

  [[nodiscard]] bool declarative() const override { return true; }
  [[nodiscard]] Site::Reading tension() const override { return tension_; }

  [[nodiscard]] double elastic_energy() const override {
    const double stretch = length() - tendon_.rest_length;
    return hard() ? 0 : settings_.stiffness * stretch * stretch / 2;
  }

  void draw(Drawing& drawing) const override {
    const double activation =
        stroke_ > 0 ? neutral_ + (natural_ - tendon_.rest_length) / stroke_ : command_.value();
    Settings shape;
    shape.rings = shape.around = 12;
    shape.radius = natural_ * (hard() ? 0.025 : 0.05);
    drawing.skins.push_back(
        closed_skin(sack(from_.place(), to_.place(), shape), shape.around, colour_at(activation)));
  }

 private:
  [[nodiscard]] bool hard() const { return settings_.type == Settings::Type::distance; }
  [[nodiscard]] double rest_at(double activation) const {
    return natural_ - stroke_ * (activation - neutral_);
  }

  double neutral_;
  double stroke_;  ///< m, from slack to fully active.
  World::Tendon& tendon_;
  Site::Reading tension_;
};

}  // namespace

std::unique_ptr<Muscle> make_rod(World& world, const Settings& settings, const Attachment& from,
                                 const Attachment& to, const Command& command) {
  return std::make_unique<Rod>(world, settings, from, to, command);
}

}  // namespace wriggle::muscle
