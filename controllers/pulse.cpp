#include <wriggle/controller.h>

#include <algorithm>

#include "controllers/controllers.h"

namespace wriggle {
namespace {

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
