// A motor on each joint of a robot. A mimic joint has none: it is coupled to its leader.
#include "models/parts/settings.h"
#include "models/robot/robot.h"

namespace wriggle::robot {

using kinematics::Frame;

void Robot::declare_motors(Parameters& p) {
  declare_drive(p, drive_, "What a controller sets for each joint. With `none` the robot is limp.");
  p.add("stiffness", servo_.stiffness,
        "Of each position servo. By default it gives its full torque for an error of 1 mrad.",
        {.unit = "N·m/rad", .limits = {0, 1e9}, .usual = {10, 1e5}, .live = true});
  p.add("damping", servo_.damping,
        "A servo's torque for an error in speed. By default it is the stiffness times 20 ms.",
        {.unit = "N·m·s/rad", .limits = {0, 1e9}, .usual = {0, 2000}, .live = true});
  p.add("max_torque", servo_.max_force,
        "By default each joint's `effort` or, without one, what suits the robot's weight.",
        {.unit = "N·m", .limits = {0, 1e9}, .usual = {0, 200}, .live = true});
  p.add("max_speed", servo_.max_speed,
        "By default each joint's `velocity` or, without one, 6 rad/s or 1 m/s.",
        {.unit = "rad/s", .limits = {1e-6, 1e6}, .usual = {0.1, 10}, .live = true});
}

void Robot::add_motors(Site& site) {
  // A joint that the file does not rate can lift the whole robot on a quarter of its size.
  double weight = 0;
  double size = 0.1;
  for (const Link* link : links_) {
    weight += 9.81 * link->info().mass;
    size = std::max(size, 2 * norm(link->centre_of_mass() - links_[0]->pose().position));
  }

  motors_.resize(file_->tree.variables.size());
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Frame& frame = file_->tree.frames[i];
    const urdf::Joint& joint = file_->description.links[i].joint;
    const bool slides = frame.joint == Frame::Joint::slider;
    for (int k = 0; k < std::ssize(links_[i]->axes()); ++k) {
      Axis& axis = links_[i]->axes()[k];
      axis.spring.damping = joint.damping;
      // Exporters often give a mimic limits that contradict its leader's, so it has none.
      if (joint.mimic) continue;
      axis.limits = joint.limits;
      if (drive_ == Drive::position) axis.drive.law = Axis::Drive::Law::tracking;
      motors_[frame.variable + k] = {
          {file_->tree.variables[frame.variable + k].name, links_[i], k, slides},
          joint.effort < unlimited ? joint.effort : weight * (slides ? 2 : size / 4),
          joint.velocity < unlimited ? joint.velocity : (slides ? 1 : 6)};
    }
  }
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Frame& frame = file_->tree.frames[i];
    if (!file_->description.links[i].joint.mimic || links_[i]->axes().empty()) continue;
    world_->couple({links_[i], motors_[frame.variable].joint.link, frame.gain, frame.offset});
  }

  changed();
  for (const Motor& motor : motors_) {
    add_joint_sensors(site, motor.joint);
    add_actuator(site, motor.joint, drive_);
  }
  if (drive_ != Drive::position) return;
  site.metric({"tracking_error", "rad", "The farthest that a joint has been from its set point."},
              [this] { return tracking_error_; });
}

void Robot::changed() {
  for (const Motor& motor : motors_) {
    const double force = given_or(servo_.max_force, motor.rated_force);
    const double stiffness = given_or(servo_.stiffness, force / 1e-3);
    retune(motor.joint.axis().drive,
           gains_for(drive_, {.stiffness = stiffness,
                              .damping = given_or(servo_.damping, 0.02 * stiffness),
                              .max_force = force,
                              .max_speed = given_or(servo_.max_speed, motor.rated_speed)}));
  }
}

std::vector<double> Robot::posture() const {
  std::vector<double> values;
  values.reserve(motors_.size());
  for (const Motor& motor : motors_) values.push_back(motor.joint.axis().angle);
  return values;
}

}  // namespace wriggle::robot
