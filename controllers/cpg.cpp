#include "controllers/controllers.h"
#include "controllers/kernel_controller.h"

namespace wriggle {
namespace {

constexpr const char* cpg_in_c =
    R"(float *const phases = state, *const radii = phases + count, *const starts = radii + count;
float *const onset = starts + count;
const int first_tick = *onset == 0;
enum { onto_phase, onto_amplitude, onto_offset, onto_steer };
float fed[count][4] = {{0}};
float mean_sin = 0, mean_cos = 0;
for (int r = 0; r < routes; ++r) fed[oscillator[r]][onto[r]] += gains[r] * sensors[sensor[r]];
for (int i = 0; i < count; ++i) {
  mean_sin += sinf(phases[i] - shifts[i]) / count;
  mean_cos += cosf(phases[i] - shifts[i]) / count;
}
*onset += ease * (1 - *onset);
for (int i = 0; i < count; ++i) {
  const float turn = fminf(fmaxf(steer + fed[i][onto_steer], -1), 1);
  const float sought = amplitudes[i] * (1 + turn * steer_amplitudes[i]) + fed[i][onto_amplitude];
  const float offset = offsets[i] + fed[i][onto_offset] + turn * steer_offsets[i];
  const float own = phases[i] - shifts[i];
  const float rate = angular_frequency + pull * (mean_sin * cosf(own) - mean_cos * sinf(own)) +
                     fed[i][onto_phase] * cosf(phases[i]);
  if (first_tick) starts[i] = actuators[i];
  radii[i] += ease * (sought - radii[i]);
  actuators[i] = starts[i] + *onset * (offset - starts[i]) + radii[i] * sinf(phases[i]);
  phases[i] += dt * rate;
  phases[i] -= 6.2831853f * roundf(phases[i] / 6.2831853f);
}
)";

struct Feedback {
  std::string sensor;
  FeedbackRoute::Onto onto = FeedbackRoute::Onto::steer;
  std::vector<double> gains{1};

  void declare(Parameters& p) {
    p.add("sensor", sensor,
          "A pattern that matches one channel for all oscillators, or one for each.");
    p.choice(
        "onto", onto, {"phase", "amplitude", "offset", "steer"},
        "What gain · sensor is added to. For `phase` it is the phase's rate, times cos(phase).");
    p.add("gain", gains, "One for all oscillators, or a list.", {.usual = {-2, 2}});
  }
};

class Cpg final : public KernelController<Oscillators> {
 public:
  Cpg() {
    kernel_.frequency = 1;
    kernel_.coupling = 10;
    kernel_.rise = 0.2;
  }

  void declare(Parameters& p) override {
    p.add("frequency", kernel_.frequency, "Of all oscillators.",
          {.unit = "Hz", .limits = {0, 1e4}, .usual = {0.2, 3}});
    p.add("amplitude", amplitudes_, "In the actuators' unit.", {.usual = {0, 1.2}});
    p.add("offset", offsets_, "What each swings about.", {.usual = {-0.8, 0.8}});
    p.add("phase", phases_, "How far each leads; by default 0 for each.",
          {.unit = "rad", .limits = {-100, 100}, .usual = {-pi, pi}});
    p.add("lag", lag_, "How much further each is behind the one before.",
          {.unit = "rad", .limits = {-2 * pi, 2 * pi}, .usual = {-pi, pi}});
    p.add("coupling", kernel_.coupling, "How fast they regain their set phases.",
          {.unit = "1/s", .limits = {0, 1e4}, .usual = {0, 20}});
    p.add(
        "rise", kernel_.rise,
        "The time constant of amplitudes, and of the way from the starting posture to the offsets.",
        {.unit = "s", .limits = {0, 1e4}, .usual = {0, 1}});
    p.add("steer", kernel_.steer, "The turn wanted. With any feedback it is kept within ±1.",
          {.limits = {-1, 1}});
    p.add("steer_offset", steer_offsets_,
          "Added to each offset, times the steering: bends a spine.", {.usual = {-0.5, 0.5}});
    p.add(
        "steer_amplitude", steer_amplitudes_,
        "Each amplitude grows by this fraction, times the steering: lengthens one side's strides.",
        {.usual = {-1, 1}});
    p.list("feedback", feedback_, "Sensors that act on the oscillators.");
  }

  void start(Wiring& wiring) override {
    count_ = wiring.actuators().size();
    kernel_.dt = wiring.period();
    if (phases_.empty()) phases_.resize(count_);
    for (std::size_t f = 0; f < feedback_.size(); ++f) {
      const std::string key = "feedback." + std::to_string(f) + ".sensor";
      const std::vector<std::size_t> sensors = wiring.sense(feedback_[f].sensor, key);
      if (sensors.size() != 1 && sensors.size() != count_) {
        throw InvalidParameter(key, "this matches " + std::to_string(sensors.size()) +
                                        " channels; it must match one, or one for each of the " +
                                        std::to_string(count_) + " actuators");
      }
      for (std::size_t i = 0; i < count_; ++i)
        kernel_.routes.push_back({feedback_[f].onto, sensors[i % sensors.size()], i});
    }
    changed();
    kernel_.phases = kernel_.shifts;
    kernel_.radii.resize(count_);
    kernel_.starts.resize(count_);
  }

  void changed() override {
    kernel_.amplitudes = for_each_actuator(amplitudes_, count_, "amplitude");
    kernel_.offsets = for_each_actuator(offsets_, count_, "offset");
    kernel_.steer_offsets = for_each_actuator(steer_offsets_, count_, "steer_offset");
    kernel_.steer_amplitudes = for_each_actuator(steer_amplitudes_, count_, "steer_amplitude");
    kernel_.shifts = for_each_actuator(phases_, count_, "phase");
    for (std::size_t i = 0; i < count_; ++i) kernel_.shifts[i] -= static_cast<double>(i) * lag_;
    kernel_.gains.clear();
    for (std::size_t f = 0; f < feedback_.size(); ++f) {
      const auto gains =
          for_each_actuator(feedback_[f].gains, count_, "feedback." + std::to_string(f) + ".gain");
      kernel_.gains.insert(kernel_.gains.end(), gains.begin(), gains.end());
    }
  }

  void state(State& state) override {
    state.add("phases", kernel_.phases);
    state.add("radii", kernel_.radii);
    state.add("onset", kernel_.onset);
    state.add("starts", kernel_.starts);
  }

  [[nodiscard]] std::optional<CCode> c_code() const override {
    const Oscillators<double>& k = kernel_;
    std::vector<std::size_t> onto;
    std::vector<std::size_t> sensor;
    std::vector<std::size_t> oscillator;
    for (const FeedbackRoute& route : k.routes) {
      onto.push_back(static_cast<std::size_t>(route.onto));
      sensor.push_back(route.sensor);
      oscillator.push_back(route.oscillator);
    }
    std::vector<double> state = k.phases;
    state.resize(3 * count_ + 1);
    return CCode{cpg_in_c,
                 {{"count", count_},
                  {"routes", k.routes.size()},
                  {"dt", k.dt},
                  {"angular_frequency", 2 * pi * k.frequency},
                  {"pull", std::min(k.coupling, 1 / k.dt)},
                  {"ease", k.dt / (k.dt + k.rise)},
                  {"steer", k.steer},
                  {"amplitudes", k.amplitudes},
                  {"offsets", k.offsets},
                  {"shifts", k.shifts},
                  {"steer_offsets", k.steer_offsets},
                  {"steer_amplitudes", k.steer_amplitudes},
                  {"onto", onto},
                  {"sensor", sensor},
                  {"oscillator", oscillator},
                  {"gains", k.gains}},
                 state};
  }

 private:
  std::vector<double> amplitudes_{0.4};
  std::vector<double> offsets_{0};
  std::vector<double> phases_;
  double lag_ = 0;
  std::vector<double> steer_offsets_{0.2};
  std::vector<double> steer_amplitudes_{0};
  std::vector<Feedback> feedback_;
  std::size_t count_ = 0;
};

}  // namespace

void add_cpg(Registry& registry) {
  registry.add<Cpg>(
      "cpg",
      "A central pattern generator: coupled oscillators, one for each actuator, with steering and "
      "sensor feedback. Actuator i gets offset + amplitude · sin(φ), where φ settles to "
      "2π · frequency · t + phase − i · lag. A list shorter than the actuators repeats.");
}

}  // namespace wriggle
