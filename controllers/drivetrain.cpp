#include "controllers/drivetrain.h"

namespace wriggle {
namespace {

/// rad. A skid takes a large force, so an error below this is not worth one.
constexpr double tolerated_error = 0.04;

}  // namespace

Drivetrain::Drivetrain(Wiring& wiring, bool by_names, double radius) {
  const auto* driving = dynamic_cast<const Driving*>(&wiring);
  const RunningGear* gear = driving != nullptr ? driving->gear() : nullptr;
  const auto driven = [](const RunningGear::Wheel& wheel) { return !wheel.drive.empty(); };
  if (gear != nullptr && !by_names && std::ranges::any_of(gear->wheels, driven)) {
    gear_ = gear;
    half_track_ = 1e-3;
    for (const RunningGear::Wheel& wheel : gear->wheels) {
      half_track_ = std::max(half_track_, std::abs(wheel.place.y));
      if (driven(wheel)) top_speed_ = std::min(top_speed_, wheel.top_speed);
    }
    for (const Channel& actuator : wiring.actuators()) outputs_.push_back(by_gear(actuator));
    return;
  }

  for (const auto& [name, unit, help, range] : wiring.actuators()) {
    const bool left = name.find("left") != std::string::npos;
    if (name == "force.x" || name == "force.y") {
      outputs_.push_back({Output::Kind::force, name == "force.x" ? 0 : 1});
    } else if ((left || name.find("right") != std::string::npos) && unit.ends_with("/s")) {
      outputs_.push_back(
          {Output::Kind::wheel, 0, {0, left ? 1.0 : -1.0, 0}, unit == "m/s" ? 1 : 1 / radius});
    } else {
      throw InvalidParameter(
          "actuators",
          "'" + name +
              "' is neither the speed of a wheel, nor 'force.x' or 'force.y'. Wheels are found if "
              "they "
              "are round and have `drive: velocity`, or by 'left' or 'right' in their names");
    }
  }
  if (gear == nullptr || by_names) return;
  loads_ = {wiring.sense("load.*left*", "actuators"), wiring.sense("load.*right*", "actuators")};
}

Drivetrain::Output Drivetrain::by_gear(const Channel& actuator) const {
  Output output;
  int count = 0;
  for (const RunningGear::Wheel& wheel : gear_->wheels) {
    if (wheel.drive == actuator.name)
      return {Output::Kind::wheel, 0, wheel.place, wheel.sense / wheel.radius,
              !wheel.steering.empty()};
    if (wheel.steering != actuator.name) continue;
    // One servo may turn a whole axle.
    output = {Output::Kind::steering, 0, (count * output.place + wheel.place) / (count + 1),
              wheel.steering_sense};
    ++count;
  }
  return output;
}

// Our vehicles' motors hold their angles, so a turn leaves the two sides wound up against each
// other.
double Drivetrain::unwinding(const Tick& tick) {
  constexpr double fastest = 0.001;  // m/s. The whole of that wind-up is under a millimetre.
  std::array<double, 2> sums{};
  for (int side = 0; side < 2; ++side) {
    for (const std::size_t load : loads_[side]) sums[side] += tick.sensors[load];
  }
  most_load_ = std::max(most_load_, std::abs(sums[0]) + std::abs(sums[1]));
  return most_load_ > 0 ? fastest * (sums[0] - sums[1]) / most_load_ : 0;
}

void Drivetrain::drive(const Wish& wish, const Tick& tick) {
  const double speed = std::min(wish.speed, top_speed_);
  const double radius = gear_ != nullptr ? gear_->turning_radius : 0;
  const double unwind = unwinding(tick);
  double forward = 0;
  double spin = 0;  // rad/s
  double curvature = 0;
  if (radius > 0) {
    // It cannot turn without going on.
    curvature = std::clamp(1.5 * wish.gain * wish.error, -1.0, 1.0) / radius;
    forward = speed * std::max(0.5, std::cos(wish.error)) / (1 + std::abs(curvature) * half_track_);
    spin = forward * curvature;
  } else if (speed > 0) {
    // It turns toward its way first.
    const double error = wish.error - std::clamp(wish.error, -tolerated_error, tolerated_error);
    forward = speed * std::pow(std::max(0.0, std::cos(wish.error)), 3);
    spin = (error == 0 ? unwind : std::clamp(wish.gain * error / 2, -wish.cruise, wish.cruise)) /
           half_track_;
  }

  // Each wheel rolls along its own circle about the centre of the turn (Ackermann).
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const auto& [kind, axis, place, scale, steered] = outputs_[i];
    const double along = forward - spin * place.y;
    if (kind == Output::Kind::force) tick.actuators[i] = wish.pull[axis];
    if (kind == Output::Kind::wheel)
      tick.actuators[i] =
          scale * (steered ? std::copysign(std::hypot(along, spin * place.x), along) : along);
    if (kind == Output::Kind::steering && speed > 0)
      tick.actuators[i] = scale * std::atan2(curvature * place.x, 1 - curvature * place.y);
  }
}

}  // namespace wriggle
