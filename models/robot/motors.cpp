#include "models/robot/motors.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "models/parts/settings.h"
#include "physics/description/mass.h"

namespace wriggle::robot {

void Motors::Settings::declare(Parameters& p) {
  Drive chosen = Drive::position;
  if (declare_drive(p, chosen,
                    "What a controller sets for a joint; with `none` it is limp. It replaces an "
                    "MJCF file's own actuators."))
    drive = chosen;
  p.add("stiffness", stiffness,
        "Of a position servo. By default it gives its full torque for an error of 1 mrad.",
        {.unit = "N·m/rad", .limits = {0, 1e9}, .usual = {10, 1e5}, .live = true});
  p.add("damping", damping,
        "A servo's torque for an error in speed. By default it is the stiffness times 20 ms.",
        {.unit = "N·m·s/rad", .limits = {0, 1e9}, .usual = {0, 2000}, .live = true});
  if (bool leads = true;
      p.add("feedforward", leads,
            "Whether a position servo also follows its target's speed. Unless this is given, one "
            "with a `stiffness` or a `damping` does not: it is plain PD."))
    feedforward = leads;
  p.add("max_torque", max_torque,
        "By default the joint's `effort` or, without one, enough to hold its load.",
        {.unit = "N·m", .limits = {0, 1e9}, .usual = {0, 200}, .live = true});
  p.add("max_speed", max_speed,
        "Of a set point or a velocity. By default the joint's `velocity` or, without one, 6 rad/s "
        "or 1 m/s. Plain PD takes its target at once.",
        {.unit = "rad/s", .limits = {1e-6, 1e6}, .usual = {0.1, 10}, .live = true});
  p.add("no_load_speed", no_load_speed,
        "The torque along the motion falls in a line from `max_torque` at rest to 0 at this speed.",
        {.unit = "rad/s", .limits = {1e-6, 1e6}, .usual = {1, 50}, .live = true});
  p.add("armature", armature, "The inertia of the rotor, times the square of the gearing.",
        {.unit = "kg·m²", .limits = {0, 1e9}, .usual = {0, 0.05}, .live = true});
  p.add("dry_friction", dry_friction, "The torque that it takes to move the joint at all.",
        {.unit = "N·m", .limits = {0, 1e9}, .usual = {0, 1}, .live = true});
}

void Motors::declare(Parameters& p) {
  common_.declare(p);
  p.named("motors", patterns_,
          "The same for some joints, by patterns of their names. A later pattern overrides.");
}

Motors::Settings Motors::settings_for(const Motor& motor) const {
  Settings merged = motor.actuated ? common_ : Settings{};
  for (const Settings& over : patterns_) {
    if (!matches(over.name, motor.joint.name)) continue;
    if (over.drive) merged.drive = over.drive;
    if (over.feedforward) merged.feedforward = over.feedforward;
    for (double Settings::* key :
         {&Settings::stiffness, &Settings::damping, &Settings::max_torque, &Settings::max_speed,
          &Settings::no_load_speed, &Settings::armature, &Settings::dry_friction}) {
      merged.*key = given_or(over.*key, merged.*key);
    }
  }
  return merged;
}

Motor& Motors::add(Motor motor) {
  const Settings settings = settings_for(motor);
  if (settings.drive) {
    motor.drive = *settings.drive;
    motor.own.reset();
  }
  if (motor.drive == Drive::position &&
      settings.feedforward.value_or(!motor.own && !settings.has_gains())) {
    motor.joint.axis().drive.law = Axis::Drive::Law::tracking;
  }
  return all.emplace_back(std::move(motor));
}

void Motors::check() const {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Motor& motor : all) names.push_back(motor.joint.name);
  for (const Settings& settings : patterns_) {
    if (std::ranges::any_of(names, [&](const auto& name) { return matches(settings.name, name); }))
      continue;
    throw InvalidParameter("motors." + settings.name, "no joint matches '" + settings.name + "'. " +
                                                          suggestion(settings.name, names));
  }
  for (const Motor& motor : all) {
    const Settings s = settings_for(motor);
    const bool bounds = !std::isnan(s.max_torque) || !std::isnan(s.no_load_speed);
    const bool lost = (!std::isnan(s.stiffness) && motor.drive != Drive::position) ||
                      (s.has_gains() && motor.drive == Drive::torque) ||
                      ((s.has_gains() || bounds) && motor.drive == Drive::none);
    if (motor.own && lost) {
      throw InvalidParameter("motors", "the file's actuator on '" + motor.joint.name +
                                           "' has no such gain; give the joint a 'drive' too");
    }
    if (motor.own && !std::isnan(s.no_load_speed) &&
        given_or(s.max_torque, motor.rated_force) == unlimited) {
      throw InvalidParameter("motors", "'no_load_speed' needs a 'max_torque' for the joint '" +
                                           motor.joint.name + "'");
    }
  }
}

double Motors::top_speed(const Motor& motor) const {
  return given_or(settings_for(motor).max_speed, motor.rated_speed);
}

void Motors::tune() const {
  for (const Motor& motor : all) {
    const Settings s = settings_for(motor);
    Axis& axis = motor.joint.axis();
    const bool as_filed = motor.own && std::isnan(s.no_load_speed);
    const double force =
        given_or(s.max_torque, as_filed ? motor.own->max_force : motor.rated_force);
    const double stiffness = given_or(s.stiffness, motor.own ? motor.own->stiffness : force / 1e-3);
    const bool at_once =
        motor.own || (motor.drive == Drive::position && axis.drive.law == Axis::Drive::Law::plain);
    retune(axis.drive,
           gains_for(
               motor.drive,
               {.stiffness = stiffness,
                .damping = given_or(s.damping, motor.own ? motor.own->damping : 0.02 * stiffness),
                .max_force = force,
                .max_speed = given_or(s.max_speed, at_once ? unlimited : motor.rated_speed)}));
    axis.drive.no_load_speed = given_or(s.no_load_speed, unlimited);
    axis.armature = given_or(s.armature, motor.armature);
    axis.dry_friction = given_or(s.dry_friction, motor.dry_friction);
  }
}

// Twice what it takes with the limb stretched out level, and at least enough to lift the whole
// robot on a quarter of its size.
std::vector<double> holding_forces(const TreePlan& tree) {
  const std::size_t count = tree.links.size();
  const auto pivot = [&](std::size_t i) {
    return i == 0 ? tree.links[0].tree_from_link.position : tree.links[i].joint.anchor;
  };
  std::vector<double> weights(count);
  std::vector<double> torques(count);
  double size = 0.1;
  for (std::size_t i = count; i-- > 0;) {
    const LinkPlan& link = tree.links[i];
    const Inertia inertia = link.inertia ? *link.inertia : inertia_of(link.parts, link.mass);
    const Vec3 centre = link.tree_from_link * inertia.link_from_centre.position;
    size = std::max(size, 2 * norm(centre - pivot(0)));
    weights[i] += 9.81 * link.mass;
    torques[i] += 9.81 * link.mass * norm(centre - pivot(i));
    if (i == 0) break;
    weights[link.parent] += weights[i];
    torques[link.parent] += torques[i] + weights[i] * norm(pivot(i) - pivot(link.parent));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const bool slides = tree.links[i].joint.kind == JointPlan::Kind::slider;
    torques[i] = slides ? 2 * weights[0] : std::max(2 * torques[i], weights[0] * size / 4);
  }
  return torques;
}

}  // namespace wriggle::robot
