#include <algorithm>

#include "controllers/controllers.h"
#include "controllers/kernel_controller.h"
#include "controllers/net_drawing.h"

namespace wriggle {
namespace {

constexpr std::size_t most_weights = 1'000'000;

/// An input of one net.
struct Source {
  enum class From { nothing, sensor, output } from = From::nothing;
  std::size_t index = 0;
};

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
    p.add("shared", shared_, "All joints use the same weights.");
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
    layout.stride = shared_ ? 0 : layout.weights_per_net();
    for (const Channel& actuator : actuators) {
      const Range range = actuator.range.bounded() ? actuator.range : Range{-1, 1};
      layout.middles.push_back((range.min + range.max) / 2);
      layout.spans.push_back((range.max - range.min) / 2);
    }

    const std::size_t needed = layout.weights_per_net() * (shared_ ? 1 : count);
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

 private:
  /// The sensor `angle.PART` of each actuator `QUANTITY.PART`.
  static std::vector<std::size_t> angles_of(Wiring& wiring) {
    std::vector<std::size_t> angles;
    for (const Channel& actuator : wiring.actuators()) {
      angles.push_back(
          wiring.sense("angle." + actuator.name.substr(actuator.name.find('.') + 1), "inputs")[0]);
    }
    return angles;
  }

  void connect(Wiring& wiring, NetLayout& layout) const {
    using From = Source::From;
    const std::size_t count = wiring.actuators().size();
    std::vector<std::vector<Source>> nets(count);
    std::size_t sensors = 0;
    for (const std::string& input : inputs_) {
      const bool joints = input == "angles" || input == "neighbours";
      const std::vector<std::size_t> places = joints               ? angles_of(wiring)
                                              : input == "outputs" ? std::vector<std::size_t>{}
                                                                   : wiring.sense(input, "inputs");
      for (const std::size_t place : places) sensors = std::max(sensors, place + 1);
      for (std::size_t i = 0; i < count; ++i) {
        if (input == "neighbours") {
          // Past either end of the body the index wraps to a huge one, and the input is zero.
          for (std::size_t j = i - reach_; j != i + reach_ + 1; ++j) {
            nets[i].push_back(j < count ? Source{From::sensor, places[j]} : Source{});
          }
        } else if (input == "outputs") {
          for (std::size_t j = 0; j < count; ++j) nets[i].push_back({From::output, j});
        } else {
          for (const std::size_t place : places) nets[i].push_back({From::sensor, place});
        }
      }
    }
    layout.inputs = nets[0].size();
    layout.sources.reserve(count * layout.inputs);
    for (const std::vector<Source>& net : nets) {
      for (const auto& [from, index] : net) {
        layout.sources.push_back(
            from == From::nothing ? 0 : 1 + index + (from == From::output ? sensors : 0));
      }
    }
  }

  std::vector<std::string> inputs_{"neighbours"};
  int reach_ = 2;
  int hidden_ = 2;
  bool shared_ = true;
  double show_ = 0;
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
