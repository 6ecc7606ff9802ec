#include <wriggle/controller.h>

#include <algorithm>

#include "controllers/controllers.h"

namespace wriggle {
namespace {

constexpr const char* pulse_in_c = R"(for (int i = 0; i < count; ++i) {
  const int j = i % joints;
  const float phase = state[0] - (float)j * joint_phase - (float)(i / joints) * leg_phase;
  const float whole = attack[j] + pause[j] + decay[j];
  const float at = (phase - floorf(phase)) * fmaxf(1, whole);
  const float level = at < attack[j]              ? at / attack[j]
                      : at < attack[j] + pause[j] ? 1
                      : at < whole                ? (whole - at) / decay[j]
                                                  : 0;
  actuators[i] = low[i] + level * (high[i] - low[i]);
}
state[0] += turns_per_tick;
state[0] -= floorf(state[0]);
)";

/// Glette and Hovin's gait controller, their figure 6.
class Pulse final : public Controller {
 public:
  void declare(Parameters& p) override {
    const Quantity part{.limits = {0, 1}, .usual = {0.05, 0.45}};
    p.add("frequency", frequency_, "Of the pulses.",
          {.unit = "Hz", .limits = {0, 1e4}, .usual = {0.5, 2}});
    p.add("attack", attack_, "The part of a period in which it rises, for each joint of a leg.",
          part);
    p.add("pause", pause_, "The part in which it stays high.", part);
    p.add("decay", decay_, "The part in which it falls. It stays low for the rest.", part);
    p.add("joint_phase", joint_phase_, "The part of a period from each joint of a leg to the next.",
          {.limits = {-1, 1}, .usual = {0, 1}});
    p.add("leg_phase", leg_phase_, "The part of a period from each leg to the next.",
          {.limits = {-1, 1}, .usual = {0, 1}});
  }

  void start(Wiring& wiring) override {
    for (const Channel& actuator : wiring.actuators()) {
      ranges_.push_back(actuator.range.bounded() ? actuator.range : Range{0, 1});
    }
    period_ = wiring.period();
    changed();
  }

  void changed() override {
    if (attack_.empty()) throw InvalidParameter("attack", "expected one for each joint of a leg");
    for (const auto& [name, list] : {std::pair{"pause", &pause_}, std::pair{"decay", &decay_}}) {
      if (list->size() == attack_.size()) continue;
      throw InvalidParameter(name, "expected " + std::to_string(attack_.size()) +
                                       ", one for each joint of a leg, as 'attack' has");
    }
  }

  void control(const Tick& tick) override {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      const std::size_t joint = i % attack_.size();
      const std::size_t leg = i / attack_.size();
      const double phase = turns_ - static_cast<double>(joint) * joint_phase_ -
                           static_cast<double>(leg) * leg_phase_;
      tick.actuators[i] =
          std::lerp(ranges_[i].min, ranges_[i].max, level(joint, phase - std::floor(phase)));
    }
    turns_ += frequency_ * tick.dt;
    turns_ -= std::floor(turns_);
  }

  void state(State& state) override { state.add("turns", turns_); }

  [[nodiscard]] std::optional<CCode> c_code() const override {
    std::vector<double> low;
    std::vector<double> high;
    for (const Range& range : ranges_) {
      low.push_back(range.min);
      high.push_back(range.max);
    }
    return CCode{pulse_in_c,
                 {{"count", ranges_.size()},
                  {"joints", attack_.size()},
                  {"attack", attack_},
                  {"pause", pause_},
                  {"decay", decay_},
                  {"joint_phase", joint_phase_},
                  {"leg_phase", leg_phase_},
                  {"low", low},
                  {"high", high},
                  {"turns_per_tick", frequency_ * period_}},
                 {turns_}};
  }

 private:
  /// Parts that come to more than a period are squeezed into one.
  [[nodiscard]] double level(std::size_t joint, double phase) const {
    const double whole = attack_[joint] + pause_[joint] + decay_[joint];
    const double at = phase * std::max(1.0, whole);
    if (at < attack_[joint]) return at / attack_[joint];
    if (at < attack_[joint] + pause_[joint]) return 1;
    return at < whole ? (whole - at) / decay_[joint] : 0;
  }

  double frequency_ = 1;
  std::vector<double> attack_{0.3, 0.3};
  std::vector<double> pause_{0.2, 0.2};
  std::vector<double> decay_{0.3, 0.3};
  double joint_phase_ = 0.25;
  double leg_phase_ = 0.5;

  std::vector<Range> ranges_;
  double period_ = 0;
  double turns_ = 0;
};

}  // namespace

void add_pulse(Registry& registry) {
  registry.add<Pulse>(
      "pulse",
      "Trapezoid pulses over each actuator's whole range, or from 0 to 1 if it has none. The "
      "actuators are taken leg by leg, each with as many joints as `attack` has numbers.");
}

}  // namespace wriggle
