#include <algorithm>

#include "controllers/controllers.h"
#include "controllers/kernel_controller.h"
#include "controllers/net_drawing.h"

namespace wriggle {
namespace {

constexpr std::size_t most_weights = 1'000'000;

constexpr const char* recurrent_net_in_c = R"(float *const outputs = state;
float seen[1 + sensor_count + count] = {0};
for (int i = 0; i < sensor_count; ++i) seen[1 + i] = sensors[i];
for (int i = 0; i < count; ++i) seen[1 + sensor_count + i] = outputs[2 * i] - outputs[2 * i + 1];
for (int i = 0; i < count; ++i) {
  const float *weight = weights + starts[i];
  float *const potentials = state + 2 * count + i * (hidden + 2);
  float fired[hidden + 2];
  for (int n = 0; n < hidden + 2; ++n) {
    float sum = 0;
    if (n < hidden) {
      for (int k = 0; k < inputs; ++k) sum += *weight++ * seen[sources[i * inputs + k]];
    } else {
      for (int h = 0; h < hidden; ++h) sum += *weight++ * fired[h];
      sum += *weight++ * outputs[2 * i + n - hidden];
      sum += *weight++ * outputs[2 * i + 1 - (n - hidden)];
    }
    potentials[n] += leak * (sum - potentials[n]);
    fired[n] = 1 / (1 + expf(fminf(-potentials[n] * (3 + 0.4f * *weight++), 40)));
  }
  outputs[2 * i] = fired[hidden];
  outputs[2 * i + 1] = fired[hidden + 1];
  actuators[i] = middles[i] + spans[i] * scale * (fired[hidden] - fired[hidden + 1]);
}
)";

enum class From { nothing, sensor, output };

/// An input of one net.
struct Source {
  From from = From::nothing;
  std::size_t index = 0;
};

/// The actuators of each quantity, in order: a hydrostat's `left.*` are one row, and its `right.*`
/// another.
std::vector<std::vector<std::size_t>> rows_of(std::span<const Channel> actuators) {
  std::vector<std::string> quantities;
  std::vector<std::vector<std::size_t>> rows;
  for (std::size_t i = 0; i < actuators.size(); ++i) {
    const std::string quantity = actuators[i].name.substr(0, actuators[i].name.find('.'));
    const auto row = std::ranges::find(quantities, quantity) - quantities.begin();
    if (row == std::ssize(rows)) {
      quantities.push_back(quantity);
      rows.emplace_back();
    }
    rows[row].push_back(i);
  }
  return rows;
}

class RecurrentNet final : public KernelController<Net> {
 public:
  RecurrentNet() {
    kernel_.leak = 0.15;
    kernel_.scale = 1;
  }

  void declare(Parameters& p) override {
    p.add(
        "inputs", inputs_,
        "What each net sees: `angles` of all the joints that it drives, those of its own joint and "
        "its `neighbours`, the last `outputs` of all nets, and any patterns of sensors.");
    p.add("reach", reach_, "How many `neighbours` to each side.",
          {.limits = {0, 100}, .usual = {0, 3}});
    p.add("hidden", hidden_, "Hidden neurons in each net.", {.limits = {1, 256}, .usual = {1, 6}});
    p.add("shared", shared_,
          "Actuators of one quantity, such as `target.*`, use the same weights. Those that also "
          "see the same inputs then act alike.");
    p.add("leak", kernel_.leak,
          "How far a neuron moves toward its input in one tick; 1 leaves it no memory.",
          {.limits = {0, 1}});
    p.add("scale", kernel_.scale,
          "The part of each actuator's range that it uses; of ±1 where there is none.",
          {.limits = {0, unlimited}, .usual = {0, 1}});
    p.add("weights", kernel_.weights,
          "Its genes, by default all 0. For each net, each hidden neuron has its inputs' weights "
          "and a gain; then each output neuron has weights for the hidden ones, itself and the "
          "other, and a gain. A gain of g stands for 3 + 0.4 g.",
          {.usual = {-5, 5}});
    p.add("show", show_, "How wide to draw the nets above the body; 0 hides them.",
          {.unit = "m", .limits = {0, 1e4}, .usual = {0, 3}});
  }

  [[nodiscard]] double default_rate() const override { return 60; }

  void start(Wiring& wiring) override {
    const std::span<const Channel> actuators = wiring.actuators();
    const std::size_t count = actuators.size();
    NetLayout& layout = kernel_.layout;
    connect(wiring, layout);
    layout.hidden = hidden_;
    layout.starts.resize(count);
    std::size_t needed = 0;
    for (const std::vector<std::size_t>& row : rows_of(actuators)) {
      for (const std::size_t net : row) {
        layout.starts[net] = needed;
        if (!shared_ || net == row.back()) needed += layout.weights_per_net();
      }
    }
    for (const Channel& actuator : actuators) {
      const Range range = actuator.range.bounded() ? actuator.range : Range{-1, 1};
      layout.middles.push_back((range.min + range.max) / 2);
      layout.spans.push_back((range.max - range.min) / 2);
    }

    if (needed > most_weights)
      throw InvalidParameter("inputs", "these nets would have over a million weights");
    if (kernel_.weights.empty()) kernel_.weights.resize(needed);
    if (kernel_.weights.size() != needed) {
      throw InvalidParameter("weights", "these nets have " + std::to_string(needed) +
                                            " weights, not " +
                                            std::to_string(kernel_.weights.size()));
    }
    kernel_.potentials.resize(count * (layout.hidden + 2));
    kernel_.outputs.assign(2 * count, 0.5);
  }

  void state(State& state) override {
    state.add("potentials", kernel_.potentials);
    state.add("outputs", kernel_.outputs);
  }

  void draw(Drawing& drawing, const Vec3& body) const override {
    if (show_ > 0) draw_net(kernel_, body, show_, drawing);
  }

  [[nodiscard]] std::optional<CCode> c_code() const override {
    const NetLayout& layout = kernel_.layout;
    std::vector<double> state = kernel_.outputs;
    state.insert(state.end(), kernel_.potentials.begin(), kernel_.potentials.end());
    return CCode{recurrent_net_in_c,
                 {{"count", layout.middles.size()},
                  {"sensor_count", sensors_},
                  {"inputs", layout.inputs},
                  {"hidden", layout.hidden},
                  {"leak", kernel_.leak},
                  {"scale", kernel_.scale},
                  {"starts", layout.starts},
                  {"sources", layout.sources},
                  {"middles", layout.middles},
                  {"spans", layout.spans},
                  {"weights", kernel_.weights}},
                 state};
  }

 private:
  /// The sensor `angle.PART` of each actuator `QUANTITY.PART`.
  static std::vector<std::size_t> angles_of(Wiring& wiring) {
    std::vector<std::size_t> angles;
    for (const Channel& actuator : wiring.actuators()) {
      const std::string name = "angle." + actuator.name.substr(actuator.name.find('.') + 1);
      try {
        angles.push_back(wiring.sense(name, "inputs")[0]);
      } catch (const InvalidParameter& error) {
        throw InvalidParameter("inputs",
                               "`neighbours` and `angles` need an angle for each actuator, so name "
                               "other sensors here: " +
                                   std::string(error.what()));
      }
    }
    return angles;
  }

  void add_neighbours(Wiring& wiring, std::vector<std::vector<Source>>& nets) const {
    const std::vector<std::size_t> angles = angles_of(wiring);
    for (const std::vector<std::size_t>& row : rows_of(wiring.actuators())) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        // Past either end of the body the index wraps to a huge one, and the input is zero.
        for (std::size_t j = i - reach_; j != i + reach_ + 1; ++j) {
          nets[row[i]].push_back(j < row.size() ? Source{From::sensor, angles[row[j]]} : Source{});
        }
      }
    }
  }

  /// What every net sees of an input.
  static std::vector<Source> common_sources(Wiring& wiring, const std::string& input) {
    std::vector<Source> sources;
    if (input == "outputs") {
      for (std::size_t i = 0; i < wiring.actuators().size(); ++i)
        sources.push_back({From::output, i});
      return sources;
    }
    for (const std::size_t place :
         input == "angles" ? angles_of(wiring) : wiring.sense(input, "inputs")) {
      if (std::ranges::count(sources, place, &Source::index) == 0)
        sources.push_back({From::sensor, place});
    }
    return sources;
  }

  void connect(Wiring& wiring, NetLayout& layout) {
    const std::size_t count = wiring.actuators().size();
    std::vector<std::vector<Source>> nets(count);
    for (const std::string& input : inputs_) {
      if (input == "neighbours") {
        add_neighbours(wiring, nets);
        continue;
      }
      const std::vector<Source> common = common_sources(wiring, input);
      for (std::vector<Source>& net : nets) net.insert(net.end(), common.begin(), common.end());
    }
    for (const std::vector<Source>& net : nets) {
      for (const auto& [from, index] : net) {
        if (from == From::sensor) sensors_ = std::max(sensors_, index + 1);
      }
    }
    layout.inputs = nets[0].size();
    layout.sources.reserve(count * layout.inputs);
    for (const std::vector<Source>& net : nets) {
      for (const auto& [from, index] : net) {
        layout.sources.push_back(
            from == From::nothing ? 0 : 1 + index + (from == From::output ? sensors_ : 0));
      }
    }
  }

  std::vector<std::string> inputs_{"neighbours"};
  int reach_ = 2;
  int hidden_ = 2;
  bool shared_ = true;
  double show_ = 0;
  std::size_t sensors_ = 0;
};

}  // namespace

void add_recurrent_net(Registry& registry) {
  registry.add<RecurrentNet>(
      "recurrent_net",
      "A small net of leaky sigmoid neurons for each actuator, after Dale (2014). Inputs feed a "
      "hidden layer, and that feeds two output neurons that also feed themselves and each other; "
      "their difference drives the actuator. It ticks at 60 Hz by default.");
}

}  // namespace wriggle
