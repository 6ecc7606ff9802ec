#include <algorithm>
#include <numeric>

#include "controllers/controllers.h"
#include "controllers/kernel_controller.h"
#include "controllers/net_drawing.h"

namespace wriggle {
namespace {

constexpr std::size_t most_mlp_weights = 1'000'000;

constexpr const char* mlp_in_c = R"(float *const turns = state + commands, *const begun = turns + 1;
float *const starts = begun + 1, *const outputs = starts + count;
float values[neurons];
float *next = values;
const float *below = values, *weight = weights;
for (int i = 0; i < sensor_count; ++i) {
  *next++ = fminf(fmaxf((sensors[i] - means[i]) * gains[i], -widest_input), widest_input);
}
for (int i = 0; i < commands; ++i) *next++ = state[i];
if (clocked != 0) {
  *next++ = sinf(6.2831853f * *turns);
  *next++ = cosf(6.2831853f * *turns);
  *turns += turns_per_tick;
  *turns -= roundf(*turns);
}
for (int i = 0; recurrent != 0 && i < count; ++i) *next++ = outputs[i];
for (int layer = 1; layer < layers; ++layer) {
  for (int n = 0; n < widths[layer]; ++n) {
    float sum = 0;
    for (int k = 0; k < widths[layer - 1]; ++k) sum += *weight++ * below[k];
    sum += *weight++;
    *next++ = layer + 1 < layers ? tanhf(sum) : sum;
  }
  below += widths[layer - 1];
}
for (int i = 0; i < count; ++i) {
  if (*begun == 0) starts[i] = actuators[i];
  outputs[i] = fminf(fmaxf(below[i], -1), 1);
  actuators[i] = starts[i] + scales[i] * outputs[i];
}
*begun = 1;
)";

std::size_t count_weights(const std::vector<std::size_t>& widths) {
  std::size_t count = 0;
  for (std::size_t i = 1; i < widths.size(); ++i) count += (widths[i - 1] + 1) * widths[i];
  return count;
}

/// With all weights zero, a hidden layer would give a search no slope to follow. So hidden neurons
/// start with a variance of 1 over their inputs (LeCun, 1998), the same in every scene.
std::vector<double> first_weights(const std::vector<std::size_t>& widths) {
  Random random;
  std::vector<double> weights;
  for (std::size_t layer = 1; layer + 1 < widths.size(); ++layer) {
    const double reach = std::sqrt(3 / static_cast<double>(widths[layer - 1]));
    for (std::size_t n = 0; n < widths[layer]; ++n) {
      for (std::size_t k = 0; k < widths[layer - 1]; ++k)
        weights.push_back(random.uniform(-reach, reach));
      weights.push_back(0);
    }
  }
  weights.resize(count_weights(widths));
  return weights;
}

class Mlp final : public KernelController<Perceptron> {
 public:
  void declare(Parameters& p) override {
    p.add("sensors", sensors_, "Patterns of the channels that it sees, in order.");
    p.add("hidden", hidden_, "The width of each hidden layer. With none, the net is linear.",
          {.limits = {1, 4096}});
    p.add("command", kernel_.commands, "Further inputs, such as a wanted speed, as they are.",
          {.usual = {-1, 1}});
    kernel_.layout.clocked =
        p.add("clock", clock_, "If it is given, the sine and cosine of a clock are inputs.",
              {.unit = "Hz", .limits = {0, 1e4}, .usual = {0.2, 4}});
    p.add("last_outputs", kernel_.layout.recurrent, "Whether its last outputs are inputs.");
    p.add("scale", scales_,
          "How far an output of 1 moves an actuator from where it started, in its own unit. By "
          "default it is half of the actuator's range, or 1 if that has no ends.",
          {.limits = {0, unlimited}, .usual = {0, 1}});
    p.add("normalise", normalise_,
          "Whether a search finds `mean` and `deviation`, if neither is given.");
    p.add("mean", means_, "Of each sensor; by default 0.");
    p.add("deviation", deviations_, "Of each sensor; by default 1.",
          {.limits = {1e-12, unlimited}});
    p.add("weights", kernel_.weights,
          "Its genes: layer by layer, each neuron's weights and then its bias. By default those of "
          "the last layer are 0, and the others are small and the same in every scene.",
          {.usual = {-2, 2}});
    p.add("show", show_, "How wide to draw the net above the body; 0 hides it.",
          {.unit = "m", .limits = {0, 1e4}, .usual = {0, 3}});
  }

  [[nodiscard]] double default_rate() const override { return 60; }

  void start(Wiring& wiring) override {
    for (const std::string& pattern : sensors_) {
      for (const std::size_t place : wiring.sense(pattern, "sensors"))
        sensor_count_ = std::max(sensor_count_, place + 1);
    }
    if (normalise_) wiring.learn_statistics("mean", "deviation");
    for (const Channel& actuator : wiring.actuators())
      spans_.push_back(actuator.range.bounded() ? (actuator.range.max - actuator.range.min) / 2
                                                : 1);

    PerceptronLayout& layout = kernel_.layout;
    layout.dt = wiring.period();
    layout.widths = widths();
    if (layout.widths[0] == 0) throw InvalidParameter("sensors", "the net needs some input");
    const std::size_t needed = count_weights(layout.widths);
    if (needed > most_mlp_weights)
      throw InvalidParameter("hidden", "this net would have over a million weights");
    if (kernel_.weights.empty()) kernel_.weights = first_weights(layout.widths);
    if (kernel_.weights.size() != needed) {
      throw InvalidParameter("weights", "with its " + std::to_string(layout.widths[0]) +
                                            " inputs this net has " + std::to_string(needed) +
                                            " weights, not " +
                                            std::to_string(kernel_.weights.size()));
    }
    kernel_.starts.resize(spans_.size());
    kernel_.outputs.resize(spans_.size());
    kernel_.values.resize(std::reduce(layout.widths.begin(), layout.widths.end()));
    changed();
  }

  void changed() override {
    if (widths() != kernel_.layout.widths)
      throw InvalidParameter("hidden", "a net's layers cannot change in mid-run");
    kernel_.frequency = kernel_.layout.clocked ? clock_ : 0;
    kernel_.scales = scales_.empty() ? spans_ : for_each_actuator(scales_, spans_.size(), "scale");
    kernel_.means = for_each_sensor(means_, 0, "mean");
    kernel_.gains = for_each_sensor(deviations_, 1, "deviation");
    for (double& gain : kernel_.gains) gain = 1 / gain;
  }

  void state(State& state) override {
    state.add("turns", kernel_.turns);
    state.add("begun", kernel_.begun);
    state.add("starts", kernel_.starts);
    state.add("outputs", kernel_.outputs);
    state.add("values", kernel_.values);
  }

  void draw(Drawing& drawing, const Vec3& body) const override {
    if (show_ > 0) draw_net(kernel_, body, show_, drawing);
  }

  [[nodiscard]] std::optional<CCode> c_code() const override {
    const PerceptronLayout& layout = kernel_.layout;
    std::vector<double> state = kernel_.commands;
    state.resize(state.size() + 2 + 2 * spans_.size());
    return CCode{mlp_in_c,
                 {{"count", spans_.size()},
                  {"sensor_count", sensor_count_},
                  {"commands", kernel_.commands.size()},
                  {"clocked", static_cast<std::size_t>(layout.clocked)},
                  {"recurrent", static_cast<std::size_t>(layout.recurrent)},
                  {"layers", layout.widths.size()},
                  {"neurons", kernel_.values.size()},
                  {"widths", layout.widths},
                  {"turns_per_tick", kernel_.frequency * layout.dt},
                  {"widest_input", Perceptron<double>::widest_input},
                  {"means", kernel_.means},
                  {"gains", kernel_.gains},
                  {"scales", kernel_.scales},
                  {"weights", kernel_.weights}},
                 state,
                 kernel_.commands.size()};
  }

 private:
  [[nodiscard]] std::vector<std::size_t> widths() const {
    std::vector<std::size_t> all{sensor_count_ + kernel_.commands.size() +
                                 (kernel_.layout.clocked ? 2 : 0) +
                                 (kernel_.layout.recurrent ? spans_.size() : 0)};
    for (const double width : hidden_) {
      if (width != std::floor(width)) throw InvalidParameter("hidden", "expected whole numbers");
      all.push_back(static_cast<std::size_t>(width));
    }
    all.push_back(spans_.size());
    return all;
  }

  [[nodiscard]] std::vector<double> for_each_sensor(std::vector<double> given, double otherwise,
                                                    const char* key) const {
    if (given.size() <= 1) given.resize(sensor_count_, given.empty() ? otherwise : +given[0]);
    if (given.size() == sensor_count_) return given;
    throw InvalidParameter(key, std::to_string(given.size()) + " values for " +
                                    std::to_string(sensor_count_) +
                                    " sensors; give one, or one for each");
  }

  std::vector<std::string> sensors_{"angle.*", "rate.*"};
  std::vector<double> hidden_;
  double clock_ = automatic;
  std::vector<double> scales_;
  bool normalise_ = true;
  std::vector<double> means_;
  std::vector<double> deviations_;
  double show_ = 0;

  std::size_t sensor_count_ = 0;
  std::vector<double> spans_;  ///< Half of each actuator's range.
};

}  // namespace

void add_mlp(Registry& registry) {
  registry.add<Mlp>(
      "mlp",
      "A plain neural policy, for `ars` or `openai_es` to train. Its inputs are (sensor − mean) / "
      "deviation within ±10, then any command, clock and last outputs. A hidden layer is "
      "tanh(W·x + b), the output y is W·x + b within ±1, and an actuator gets the value that it "
      "started with + scale · y. It ticks at 60 Hz by default.");
}

}  // namespace wriggle
