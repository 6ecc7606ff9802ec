#include "planners/forward/steps.h"

#include <algorithm>

namespace wriggle::forward {
namespace {

/// The smallest smooth step over the largest, for a target that is the body's size away.
constexpr double finest = 0.06;

/// Far from the target, this share of smooth tries is a new posture altogether. A body has to be
/// simulated into it like any other, but it is what gets an arm round the other side of a post.
constexpr double bold_share = 0.5;

/// For a body that names none: waves along the list of actuators. They span a short list whole.
Parameters::Rows waves(std::size_t count) {
  Parameters::Rows rows(std::min<std::size_t>(count, 12), std::vector<double>(count));
  for (std::size_t halves = 0; halves < rows.size(); ++halves) {
    for (std::size_t i = 0; i < count; ++i) {
      rows[halves][i] = std::cos(pi * static_cast<double>(halves) * (static_cast<double>(i) + 0.5) /
                                 static_cast<double>(count));
    }
  }
  return rows;
}

}  // namespace

Steps::Steps(const ForwardModel& world, Kind kind, double size) : kind_(kind), size_(size) {
  for (const Channel& actuator : world.actuators()) {
    ranges_.push_back(actuator.range);
    const double half = (actuator.range.max - actuator.range.min) / 2;
    scales_.push_back(actuator.range.bounded() && half > 0 ? half : 1);
  }
  const auto* supple = world.capability<Supple>();
  synergies_ = supple != nullptr ? supple->synergies() : waves(ranges_.size());
}

Command Steps::nudge(double size, Random& random) const {
  Command change(scales_.size());
  const double each = size / std::sqrt(static_cast<double>(synergies_.size()));
  for (const std::vector<double>& synergy : synergies_) {
    const double amount = each * random.normal();
    for (std::size_t i = 0; i < change.size(); ++i) change[i] += amount * synergy[i] * scales_[i];
  }
  return change;
}

Command Steps::from(const Command& command, double away, Random& random) const {
  if (kind_ == Kind::smooth) {
    if (random.uniform() < bold_share * std::min(0.5 + 2 * away, 1.0)) {
      return moved(Command(command.size()), nudge(size_ * random.uniform(0.4, 1.2), random));
    }
    const double least = std::min(finest * away, 0.25);
    return moved(command, nudge(size_ * std::pow(least, random.uniform()), random));
  }
  Command change = scales_;
  const double deviation = size_ * std::pow(std::min(away * away / 2, 1.0), random.uniform());
  for (double& part : change) part *= deviation * random.normal();
  return moved(command, change);
}

Command Steps::moved(Command command, const Command& change, double scale) const {
  for (std::size_t i = 0; i < command.size(); ++i) {
    command[i] = std::clamp(command[i] + scale * change[i], ranges_[i].min, ranges_[i].max);
  }
  return command;
}

double Steps::distance(const Command& a, const Command& b) const {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double part = (a[i] - b[i]) / scales_[i];
    sum += part * part;
  }
  return std::sqrt(sum);
}

}  // namespace wriggle::forward
