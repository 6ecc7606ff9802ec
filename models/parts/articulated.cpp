#include "models/parts/articulated.h"

#include <algorithm>

#include "formats/plain_text.h"

namespace wriggle {

using SensorKind = World::Sensor::Kind;

bool declare_drive(Parameters& p, Drive& drive, std::string_view help) {
  return p.choice("drive", drive, {"position", "velocity", "torque", "none"}, help);
}

Axis::Drive gains_for(Drive drive, Axis::Drive servo) {
  if (drive != Drive::position) servo.stiffness = 0;
  if (drive != Drive::position && drive != Drive::velocity) servo.damping = 0;
  return servo;
}

void ArticulatedModel::mount_sensors(Site& site, std::span<Link* const> links) {
  mount_sensors(site, [&](const std::string& name, const std::string& key) {
    std::vector<std::string> names;
    for (const Link* link : links) {
      if (link->info().name == name) return std::vector<LinkSensors::Mount>{{link}};
      names.push_back(link->info().name);
    }
    throw InvalidParameter(key, "there is no link '" + name + "'. " + suggestion(name, names));
  });
}

void ArticulatedModel::add_joint_sensors(Site& site, const Joint& joint) {
  const auto add = [&](SensorKind kind, const char* quantity, const char* turning,
                       const char* sliding, const char* help) {
    site.sensor({quantity + joint.name, joint.slides ? sliding : turning, help},
                site.world().sense({kind, joint.link, joint.index}));
  };
  add(SensorKind::angle, "angle.", "rad", "m", "Where a joint is.");
  add(SensorKind::rate, "rate.", "rad/s", "m/s", "How fast it moves.");
  add(SensorKind::load, "load.", "N·m", "N", "What its drive gives.");
}

void ArticulatedModel::add_actuator(Site& site, const Joint& joint, Drive drive) {
  Axis::Drive& motor = joint.axis().drive;
  const auto add = [&](const char* turning, const char* sliding, Range range, double& value) {
    site.actuator({"target." + joint.name, joint.slides ? sliding : turning,
                   "The angle, rate or torque wanted, by the joint's `drive`.", range},
                  value);
  };
  if (drive == Drive::position) add("rad", "m", joint.axis().limits, motor.target);
  if (drive == Drive::velocity)
    add("rad/s", "m/s", {-motor.max_speed, motor.max_speed}, motor.speed);
  if (drive == Drive::torque) add("N·m", "N", {-motor.max_force, motor.max_force}, motor.force);
}

void ArticulatedModel::add_touch_sensor(Site& site, const std::string& name, const Link& link,
                                        const std::string& help) {
  site.sensor({"touch." + name, "N", help}, site.world().sense({SensorKind::touch, &link}));
}

void ArticulatedModel::add_tip_metrics(Site& site, const Link& link, const std::string& help) {
  for (int axis = 0; axis < 3; ++axis) {
    site.metric({std::string("tip_") + "xyz"[axis], "m", help},
                site.world().sense({SensorKind::position, &link, axis}));
  }
}

}  // namespace wriggle
