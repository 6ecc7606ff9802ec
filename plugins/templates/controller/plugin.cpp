#include <wriggle/controller.h>

#include <cmath>

// Sends a triangle wave down the actuators of any body.
class Gait : public wriggle::Controller {
 public:
  // Whatever is declared here can be set in a scene, evolved, and put on a slider.
  void declare(wriggle::Parameters& p) override {
    p.add("amplitude", amplitude_, "The peak of the wave.", {.unit = "rad", .limits = {0, 1.5}});
    p.add("frequency", frequency_, "Waves a second.", {.unit = "Hz", .limits = {0, 2}});
    p.add("lag", lag_, "From one actuator to the next.", {.unit = "rad", .limits = {0, 3}});
  }

  // Whatever changes as it runs is listed here, for snapshots.
  void state(wriggle::State& state) override { state.add("phase", phase_); }

  void control(const wriggle::Tick& tick) override {
    for (std::size_t i = 0; i < tick.actuators.size(); ++i) {
      tick.actuators[i] = amplitude_ * std::asin(std::sin(phase_ - i * lag_)) / (wriggle::pi / 2);
    }
    phase_ += 2 * wriggle::pi * frequency_ * tick.dt;
  }

 private:
  double amplitude_ = 0.7, frequency_ = 0.5, lag_ = 0.8;
  double phase_ = 0;
};

WRIGGLE_PLUGIN(registry) { registry.add<Gait>("@NAME@", "A travelling triangle wave."); }
