#include "models/robot/motors.h"

#include "models/parts/settings.h"

namespace wriggle::robot {

using kinematics::Frame;

void Motors::declare(Parameters& p) {
  p.choice("drive", drive_, {"none", "position", "velocity", "torque"},
           "What a controller sets for each joint. With `none` the robot is limp.");
  p.add("stiffness", settings_.stiffness,
        "Of each position servo. By default it gives its full torque for an error of 1 mrad.",
        {.unit = "N·m/rad", .limits = {0, 1e9}, .usual = {10, 1e5}, .live = true});
  p.add("damping", settings_.damping,
        "A servo's torque for an error in speed. By default it is the stiffness times 20 ms.",
        {.unit = "N·m·s/rad", .limits = {0, 1e9}, .usual = {0, 2000}, .live = true});
  p.add("max_torque", settings_.max_force,
        "By default each joint's `effort` or, without one, what suits the robot's weight.",
        {.unit = "N·m", .limits = {0, 1e9}, .usual = {0, 200}, .live = true});
  p.add("max_speed", settings_.max_speed,
        "By default each joint's `velocity` or, without one, 6 rad/s or 1 m/s.",
        {.unit = "rad/s", .limits = {1e-6, 1e6}, .usual = {0.1, 10}, .live = true});
}

void Motors::build(Site& site, const RobotFile& file, std::span<Link* const> links, double mass) {
  // A joint that the file does not rate can lift the whole robot on a quarter of its size.
  const double weight = 9.81 * mass;
  double size = 0.1;
  for (const Link* link : links) {
    size = std::max(size, 2 * norm(link->centre_of_mass() - links[0]->pose().position));
  }

  const std::size_t count = file.tree.variables.size();
  motors_.resize(count);
  commands_.resize(count);
  set_points_.resize(count);
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Frame& frame = file.tree.frames[i];
    const urdf::Joint& joint = file.description.links[i].joint;
    const bool slides = frame.joint == Frame::Joint::slider;
    for (int variable = frame.variable; Axis & axis : links[i]->axes()) {
      axis.spring.damping = joint.damping;
      Motor motor{
          .axis = &axis,
          .slides = slides,
          .rated_force = joint.effort < unlimited ? joint.effort : weight * (slides ? 2 : size / 4),
          .rated_speed = joint.velocity < unlimited ? joint.velocity
                         : slides                   ? 1
                                                    : 6};
      if (joint.mimic) {
        // Exporters often give a mimic limits that contradict its leader's, so it has none.
        motor.leader = variable;
        motor.gain = frame.gain;
        motor.offset = frame.offset;
        motors_.push_back(motor);
        continue;
      }
      axis.limits = joint.limits;
      set_points_[variable] = axis.angle;
      commands_[variable] = drive_ == Drive::position ? axis.angle : 0;
      motors_[variable++] = motor;
    }
  }
  retune();
  for (std::size_t i = 0; i < count; ++i) add_channels(site, file.tree.variables[i], i);
  if (drive_ != Drive::position) return;
  site.metric({"tracking_error", "rad", "The farthest that a joint has been from its set point."},
              [this] { return tracking_error_; });
}

void Motors::add_channels(Site& site, const kinematics::Variable& variable, std::size_t index) {
  const Motor& motor = motors_[index];
  add_joint_sensors(site, variable.name, *motor.axis, motor.slides);
  const auto actuator = [&](const char* turning, const char* sliding, const Range& range) {
    site.actuator({"target." + variable.name, motor.slides ? sliding : turning,
                   "The angle, rate or torque wanted, by `drive`.", range},
                  commands_[index]);
  };
  const double force = motor.axis->drive.max_force;
  if (drive_ == Drive::position) actuator("rad", "m", variable.limits);
  if (drive_ == Drive::velocity) actuator("rad/s", "m/s", {-motor.max_speed, motor.max_speed});
  if (drive_ == Drive::torque) actuator("N·m", "N", {-force, force});
}

void Motors::retune() {
  for (Motor& motor : motors_) {
    const bool holds_position = drive_ == Drive::position || motor.leader >= 0;
    Axis::Drive& drive = motor.axis->drive;
    drive.max_force = given_or(settings_.max_force, motor.rated_force);
    const double stiffness = given_or(settings_.stiffness, drive.max_force / 1e-3);
    const double damping = given_or(settings_.damping, 0.02 * stiffness);
    drive.stiffness = holds_position ? stiffness : 0;
    drive.damping = holds_position || drive_ == Drive::velocity ? damping : 0;
    motor.max_speed = given_or(settings_.max_speed, motor.rated_speed);
  }
}

void Motors::act(double period) {
  elapsed_ = 0;
  for (std::size_t i = 0; i < commands_.size(); ++i) {
    Axis& axis = *motors_[i].axis;
    if (drive_ == Drive::velocity) axis.drive.speed = commands_[i];
    if (drive_ == Drive::torque) axis.drive.force = commands_[i];
    if (drive_ != Drive::position) continue;

    // The servo is told how fast its set point moves, or its damping would hold it back.
    const double stride = motors_[i].max_speed * period;
    const double change = std::clamp(commands_[i] - set_points_[i], -stride, stride);
    set_points_[i] += change;
    axis.drive.speed = change / period;
    tracking_error_ = std::max(tracking_error_, std::abs(set_points_[i] - axis.angle));
  }
}

void Motors::step(double dt) {
  for (std::size_t i = 0; i < motors_.size(); ++i) {
    const Motor& motor = motors_[i];
    Axis::Drive& drive = motor.axis->drive;
    if (motor.leader < 0) {
      drive.target = set_points_[i] + elapsed_ * drive.speed;
    } else {
      const Axis& leader = *motors_[motor.leader].axis;
      drive.target = motor.gain * leader.angle + motor.offset;
      drive.speed = motor.gain * leader.rate;
    }
  }
  elapsed_ += dt;
}

void Motors::state(State& state) {
  state.add("set_points", set_points_);
  state.add("tracking_error", tracking_error_);
}

std::vector<double> Motors::posture() const {
  std::vector<double> values(commands_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = motors_[i].axis->angle;
  return values;
}

}  // namespace wriggle::robot
