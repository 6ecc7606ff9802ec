#include "planners/sampling/timing.h"

#include <algorithm>

namespace wriggle::sampling {
namespace {

/// A straight piece of the path. Speeds are along it.
struct Leg {
  const Configuration* to;
  Configuration direction;
  double length = 0;
  Pace pace{unlimited, unlimited};
  double entry = 0;
  double exit = 0;

  [[nodiscard]] double speed_after(double speed) const {
    return std::sqrt(speed * speed + 2 * pace.acceleration * length);
  }
};

std::vector<Leg> legs_of(const Path& path, std::span<const Pace> paces) {
  std::vector<Leg> legs;
  for (std::size_t i = 1; i < path.size(); ++i) {
    Leg leg{&path[i], path[i]};
    for (std::size_t j = 0; j < paces.size(); ++j) {
      leg.direction[j] -= path[i - 1][j];
      leg.length = std::hypot(leg.length, leg.direction[j]);
    }
    if (leg.length < 1e-9) continue;
    for (std::size_t j = 0; j < paces.size(); ++j) {
      const double share = std::abs(leg.direction[j] /= leg.length);
      leg.pace = {std::min(leg.pace.speed, paces[j].speed / share),
                  std::min(leg.pace.acceleration, paces[j].acceleration / share)};
    }
    legs.push_back(std::move(leg));
  }
  return legs;
}

double corner_speed(const Leg& in, const Leg& out, std::span<const Pace> paces, double period) {
  double speed = std::min(in.pace.speed, out.pace.speed);
  for (std::size_t j = 0; j < paces.size(); ++j) {
    const double allowed = paces[j].acceleration / std::abs(out.direction[j] - in.direction[j]);
    // The second bound is for corners that follow each other within a period, as on a curve.
    speed = std::min({speed, allowed * period, std::sqrt(allowed * (in.length + out.length) / 2)});
  }
  return speed;
}

/// Speeds up, cruises and slows down.
void sample(const Leg& leg, double period, Trajectory& trajectory) {
  const double rate = leg.pace.acceleration;
  const double peak =
      std::min(leg.pace.speed,
               std::sqrt(rate * leg.length + (leg.entry * leg.entry + leg.exit * leg.exit) / 2));
  const double rising = (peak - leg.entry) / rate;
  const double falling = (peak - leg.exit) / rate;
  const double duration = (leg.length + rate * (rising * rising + falling * falling) / 2) / peak;

  const double start = trajectory.times.back();
  const int count = static_cast<int>(std::ceil(duration / period));
  for (int i = count - 1; i >= 0; --i) {
    // Measured back from the end: cruising all the way, less what the two ramps lose.
    const double left = duration * i / count;
    const double still_falling = std::max(0.0, falling - left);
    const double still_rising = std::max(0.0, rising - (duration - left));
    const double to_go = peak * left - rate / 2 *
                                           (falling * falling - still_falling * still_falling +
                                            still_rising * still_rising);
    Configuration values = *leg.to;
    for (std::size_t j = 0; j < values.size() && i > 0; ++j) values[j] -= to_go * leg.direction[j];
    trajectory.times.push_back(start + duration - left);
    trajectory.values.push_back(std::move(values));
  }
}

}  // namespace

Trajectory time_path(const Path& path, std::span<const Pace> paces, double period) {
  std::vector<Leg> legs = legs_of(path, paces);

  // Each corner's speed is one that can be reached from the start and shed before the end.
  for (std::size_t i = 1; i < legs.size(); ++i) {
    Leg& before = legs[i - 1];
    legs[i].entry = before.exit =
        std::min(corner_speed(before, legs[i], paces, period), before.speed_after(before.entry));
  }
  for (std::size_t i = legs.size(); i-- > 1;) {
    legs[i].entry = legs[i - 1].exit = std::min(legs[i].entry, legs[i].speed_after(legs[i].exit));
  }

  Trajectory trajectory{{0}, {path.front()}};
  for (const Leg& leg : legs) sample(leg, period, trajectory);
  return trajectory;
}

}  // namespace wriggle::sampling
