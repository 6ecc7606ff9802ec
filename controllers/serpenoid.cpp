#include "controllers/controllers.h"
#include "controllers/kernel_controller.h"

namespace wriggle {
namespace {

class Serpenoid final : public KernelController<Wave> {
 public:
  Serpenoid() { kernel_ = {.amplitude = 0.52, .frequency = 0.5, .lag = 0.785}; }

  void declare(Parameters& p) override {
    p.add("amplitude", kernel_.amplitude, "Of the wave, in the actuators' unit.",
          {.usual = {0, 1.5}});
    p.add("frequency", kernel_.frequency, "Of the wave.",
          {.unit = "Hz", .limits = {0, 1e4}, .usual = {0, 2}});
    p.add("lag", kernel_.lag,
          "From each actuator to the next. A positive lag drives a snake head first.",
          {.unit = "rad", .limits = {-2 * pi, 2 * pi}, .usual = {-pi, pi}});
    p.add("offset", kernel_.offset, "Added to every actuator, which steers a snake.",
          {.usual = {-0.5, 0.5}});
  }

  void start(Wiring& wiring) override { kernel_.dt = wiring.period(); }
  void state(State& state) override { state.add("turns", kernel_.turns); }
};

}  // namespace

void add_serpenoid(Registry& registry) {
  registry.add<Serpenoid>(
      "serpenoid",
      "Hirose's travelling wave. Actuator i gets amplitude · sin(2π · frequency · t − i · lag) "
      "+ offset. When the frequency changes, the phase goes on without a jump.");
}

}  // namespace wriggle
