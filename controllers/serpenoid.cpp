#include "controllers/controllers.h"
#include "controllers/kernel_controller.h"

namespace wriggle {
namespace {

constexpr const char* serpenoid_in_c = R"(for (int i = 0; i < count; ++i) {
  actuators[i] = offset + amplitude * sinf(6.2831853f * state[0] - (float)i * lag);
}
state[0] += turns_per_tick;
state[0] -= roundf(state[0]);
)";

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

  void start(Wiring& wiring) override {
    kernel_.dt = wiring.period();
    count_ = wiring.actuators().size();
  }
  void state(State& state) override { state.add("turns", kernel_.turns); }

  [[nodiscard]] std::optional<CCode> c_code() const override {
    return CCode{serpenoid_in_c,
                 {{"count", count_},
                  {"amplitude", kernel_.amplitude},
                  {"lag", kernel_.lag},
                  {"offset", kernel_.offset},
                  {"turns_per_tick", kernel_.frequency * kernel_.dt}},
                 {kernel_.turns}};
  }

 private:
  std::size_t count_ = 0;
};

}  // namespace

void add_serpenoid(Registry& registry) {
  registry.add<Serpenoid>(
      "serpenoid",
      "Hirose's travelling wave. Actuator i gets amplitude · sin(2π · frequency · t − i · lag) "
      "+ offset. When the frequency changes, the phase goes on without a jump.");
}

}  // namespace wriggle
