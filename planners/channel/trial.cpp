#include "planners/channel/trial.h"

#include <algorithm>

#include "plugins/capabilities/convoy.h"

namespace wriggle::channel {
namespace {

constexpr double sample_period = 0.1;  // s
constexpr double slip_memory = 3;      // s

/// Judges a drive, step by step.
class Watch {
 public:
  Watch(const ForwardModel& model, const Corridor& corridor, const Limits& limits, double hold)
      : model_(model),
        corridor_(corridor),
        limits_(limits),
        hold_(hold),
        place_(locator(model)),
        slipping_(model.sensor("slipping")),
        tilt_(model.sensor("tilt")),
        stride_(std::max(1L, std::lround(sample_period / model.period()))) {}

  /// Before each step. False once it has arrived or is in trouble.
  bool goes_on() {
    const double now = trial.duration = model_.time();
    arrival_ = model_.on_goal() ? std::min(arrival_, now) : unlimited;
    if (now >= arrival_ + hold_) {
      trial.duration = arrival_;
      return false;
    }
    if (step_++ % stride_ != 0) return true;
    const double lean = tilt_ ? tilt_() : 0;
    if (slipping_) slip_ += (slipping_() - slip_) * sample_period / slip_memory;
    const auto [along, aside] = corridor_.progress(trial.places.emplace_back(place_()), leg_);
    trial.times.push_back(now);
    trial.slips.push_back(slip_);
    trial.tilts.push_back(lean);
    if (along > trial.along + corridor_.wall_radius || arrival_ < unlimited) {
      trial.along = std::max(trial.along, along);
      last_gain_ = now;
    }
    if (aside > 1.5 * corridor_.width) trial.trouble = "leaves the corridor";
    if (now > last_gain_ + limits_.patience) trial.trouble = "sticks";
    if (slip_ > limits_.max_slip) trial.trouble = "slips";
    if (lean > limits_.max_tilt) trial.trouble = "would tip";
    return trial.trouble.empty();
  }

  Trial trial;

 private:
  const ForwardModel& model_;
  const Corridor& corridor_;
  const Limits& limits_;
  double hold_;
  std::function<Vec3()> place_;
  std::function<double()> slipping_;
  std::function<double()> tilt_;
  long stride_;

  long step_ = 0;
  std::size_t leg_ = 0;
  double slip_ = 0;
  double last_gain_ = 0;
  double arrival_ = unlimited;
};

}  // namespace

std::function<Vec3()> locator(const ForwardModel& model) {
  return [&model, height = model.sensor("z")] {
    const Vec3 place = model.effector().position;
    return Vec3{place.x, place.y, height()};
  };
}

Trial drive(ForwardModel& model, const Corridor& corridor, const Limits& limits, double hold) {
  Watch watch(model, corridor, limits, hold);
  while (watch.goes_on()) {
    if (model.advance(1)) continue;
    watch.trial.trouble = "is cut off";
    break;
  }
  return watch.trial;
}

std::vector<Trial> drive_together(const Task& task, std::span<const Plan> plans,
                                  std::span<const Corridor> corridors, const Limits& limits) {
  std::vector<std::unique_ptr<ForwardModel>> models;
  std::vector<Watch> watches;
  for (const Plan& plan : plans) {
    models.push_back(task.simulate(&plan));
    watches.emplace_back(*models.back(), corridors[watches.size()], limits, task.goal().hold);
  }
  const std::unique_ptr<Convoy> convoy = dynamic_cast<const Convoying&>(task).convoy(models);
  std::vector<bool> over(plans.size());
  while (std::ranges::count(over, false) > 0) {
    for (std::size_t i = 0; i < watches.size(); ++i) {
      if (over[i]) continue;
      if (!convoy->holds(i)) watches[i].trial.trouble = "is cut off";
      over[i] = !convoy->holds(i) || !watches[i].goes_on();
      if (over[i]) convoy->leave(i);
    }
    convoy->step();
  }
  std::vector<Trial> trials;
  trials.reserve(watches.size());
  for (Watch& watch : watches) trials.push_back(std::move(watch.trial));
  return trials;
}

}  // namespace wriggle::channel
