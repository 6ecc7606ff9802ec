#include "planners/channel/trial.h"

#include <algorithm>

namespace wriggle::channel {

std::function<Vec3()> locator(const ForwardModel& model) {
  return [&model, height = model.sensor("z")] {
    const Vec3 place = model.effector().position;
    return Vec3{place.x, place.y, height()};
  };
}

Trial drive(ForwardModel& model, const Corridor& corridor, const Limits& limits, double hold) {
  constexpr double sample_period = 0.1;  // s
  constexpr double slip_memory = 3;      // s
  const std::function<Vec3()> place = locator(model);
  const std::function<double()> slipping = model.sensor("slipping");
  const std::function<double()> tilt = model.sensor("tilt");
  const long stride = std::max(1L, std::lround(sample_period / model.period()));

  Trial trial;
  std::size_t leg = 0;
  double slip = 0;
  double last_gain = 0;
  double arrival = unlimited;
  for (long step = 0; trial.trouble.empty(); ++step) {
    trial.duration = model.time();
    arrival = model.on_goal() ? std::min(arrival, model.time()) : unlimited;
    if (model.time() >= arrival + hold) {
      trial.duration = arrival;
      break;
    }
    const double lean = tilt ? tilt() : 0;
    if (slipping) slip += (slipping() - slip) * model.period() / slip_memory;
    if (step % stride == 0) {
      const auto [along, aside] = corridor.progress(place(), leg);
      trial.places.push_back(place());
      trial.times.push_back(model.time());
      trial.slips.push_back(slip);
      trial.tilts.push_back(lean);
      if (along > trial.along + corridor.wall_radius || arrival < unlimited) {
        trial.along = std::max(trial.along, along);
        last_gain = model.time();
      }
      if (aside > 1.5 * corridor.width) trial.trouble = "leaves the corridor";
    }
    if (model.time() > last_gain + limits.patience) trial.trouble = "sticks";
    if (slip > limits.max_slip) trial.trouble = "slips";
    if (lean > limits.max_tilt) trial.trouble = "would tip";
    if (!model.advance(1)) trial.trouble = "is cut off";
  }
  return trial;
}

}  // namespace wriggle::channel
