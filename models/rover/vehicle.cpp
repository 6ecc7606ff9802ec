#include "models/rover/vehicle.h"

#include <algorithm>
#include <map>

namespace wriggle::rover {
namespace {

using SensorKind = World::Sensor::Kind;

/// Leans a vehicle that is to rest on the ground, so that it does not start with a fall.
Placement leaning(Placement placement, const Chassis& chassis, const SceneView& scene) {
  Range along{unlimited, -unlimited};
  double across = 0;
  for (const Chassis::Wheel& wheel : chassis.wheels) {
    const Vec3& hub = chassis.links[wheel.link].tree_from_link.position;
    along = {std::min(along.min, hub.x), std::max(along.max, hub.x)};
    across = std::max(across, hub.y);
  }
  Pose& pose = placement.world_from_model;
  std::vector<RayHit> corners;
  for (const double x : {along.min, along.max}) {
    for (const double y : {-across, across}) {
      const Vec3 place = pose * Vec3{x, y, 0};
      const std::optional<RayHit> hit = scene.ground(place.x, place.y);
      if (!hit || (!corners.empty() && hit->body != corners[0].body)) return placement;
      corners.push_back(*hit);
    }
  }
  const Vec3 up = cross(corners[2].point - corners[1].point, corners[3].point - corners[0].point);
  if (up.z > 0.5 * norm(up) && (pose.orientation * Vec3{0, 0, 1}).z > 1 - 1e-9) {
    pose.orientation = turning_z_to(normalized(up)) * pose.orientation;
  }
  return placement;
}

}  // namespace

void Vehicle::declare(Parameters& p) {
  declare_chassis(p);
  p.add("mass", mass_, "Of all of it.", {.unit = "kg", .limits = {1e-3, 1e7}, .usual = {10, 200}});
  p.choice("drive", control_, {"sides", "wheels", "force"},
           "What a controller sets: the speed of each side, that of each wheel, or a force from "
           "outside while the wheels run free.");
  p.add("max_speed", max_speed_, "Of a wheel's rim.",
        {.unit = "m/s", .limits = {1e-6, 100}, .usual = {0.1, 3}});
  p.add("max_acceleration", max_acceleration_, "Of a wheel's rim.",
        {.unit = "m/s²", .limits = {1e-6, 1e6}, .usual = {0.1, 10}, .live = true});
  p.add("max_force", max_force_,
        "What one motor gives at the rim, driving or braking. By default it is half the vehicle's "
        "weight on Earth.",
        {.unit = "N", .limits = {0, 1e9}, .usual = {0, 1000}, .live = true});
  declare_surface(p, surface_);
  paint_.declare(p);
  declare_sensors(p);
}

void Vehicle::build(Site& site) {
  const Chassis parts = chassis(mass_, paint_.colour());
  const Placement& given = site.placement();
  links_ = site.world().add(
      TreePlan{.placement = given.rests ? leaning(given, parts, site.world()) : given,
               .links = parts.links});
  for (const auto& [index, limits] : parts.limits) {
    for (int i = 0; Axis & axis : links_[index]->axes()) {
      axis.limits = limits;
      axis.spring.damping = 0.03 * mass_ * std::pow(parts.wheels[0].radius / 0.175, 2);
      const std::string suffix =
          links_[index]->axes().size() > 1 ? std::string("_") + "xyz"[i] : "";
      site.sensor({"angle." + links_[index]->info().name + suffix, "rad", "Of a passive joint."},
                  site.world().sense({SensorKind::angle, links_[index], i++}));
    }
  }
  for (const Chassis::Wheel& wheel : parts.wheels) wheels_.push_back({wheel, links_[wheel.link]});
  add_actuators(site);
  add_sensors(site);
  add_metrics(site);
  mount_sensors(site, links_);
  changed();
}

void Vehicle::add_actuators(Site& site) {
  if (control_ == Control::force) {
    site.actuator({"force.x", "N", "A force from outside."}, pull_.x);
    site.actuator({"force.y", "N", "A force from outside."}, pull_.y);
    return;
  }
  commands_.reserve(wheels_.size());
  std::map<std::string, const double*> known;
  for (Wheel& wheel : wheels_) {
    if (!wheel.driven) continue;
    const std::string name = control_ == Control::wheels ? wheel.name
                             : wheel.left()              ? "left"
                                                         : "right";
    if (!known.contains(name)) {
      known[name] = &commands_.emplace_back();
      site.actuator({"target." + name,
                     "m/s",
                     "A speed of the rim. At 0 it brakes.",
                     {-max_speed_, max_speed_}},
                    commands_.back());
    }
    wheel.command = known[name];
    wheel.axis().drive.law = Axis::Drive::Law::rolling;
    site.world().transmit(*wheel.command, wheel.axis().drive.speed, 1 / wheel.radius, 0);
  }
}

void Vehicle::add_sensors(Site& site) {
  site.sensor({"heading", "rad", "Where it faces."},
              site.world().sense({SensorKind::orientation, links_[0], 2}));
  site.sensor({"tilt", "rad", "How far from upright its most tilted part is."},
              [this] { return tilt(); });
  site.sensor({"slipping", "", "As `slip`, but now."}, [this] {
    const Rolling now = rolling();
    return now.moved > 1e-3 * mass_ ? now.slipped / now.moved : 0;
  });
  site.sensor({"wheels_down", "", "How many wheels bear a load."},
              [this] { return wheels_down(); });
  std::map<std::string, std::vector<const Wheel*>> groups;
  for (const Wheel& wheel : wheels_) groups[wheel.name].push_back(&wheel);
  for (const auto& [name, group] : groups) {
    const auto sum = [&site, &members = group](SensorKind what) -> Site::Reading {
      std::vector<Site::Reading> parts;
      parts.reserve(members.size());
      for (const Wheel* wheel : members) parts.push_back(site.world().sense({what, wheel->body}));
      if (parts.size() == 1) return parts[0];
      return [parts] {
        double total = 0;
        for (const Site::Reading& part : parts) total += part();
        return total;
      };
    };
    site.sensor({"touch." + name, "N", "The load on a wheel or a track."}, sum(SensorKind::touch));
    site.sensor({"load." + name, "N·m", "What its motor gives."}, sum(SensorKind::load));
    site.sensor({"rate." + name, "rad/s", "How fast it turns."},
                site.world().sense({SensorKind::rate, group[0]->body}));
  }
}

void Vehicle::add_metrics(Site& site) {
  add_tip_metrics(site, *links_[0], "Where the middle of its leading body is.");
  site.metric({"slip", "",
               "How much the speeds of rim and hub have differed, as a share of the faster. Each "
               "wheel counts by its load."},
              [this] { return rolled_.moved > 0 ? rolled_.slipped / rolled_.moved : 0; });
  site.metric({"max_tilt", "rad", "The largest `tilt` so far."}, [this] { return max_tilt_; });
  site.metric({"max_wheel_load", "N", "The largest on one wheel so far."},
              [this] { return max_wheel_load_; });
  site.metric({"mean_wheels_down", "", "The mean of `wheels_down` so far."},
              [this] { return time_ > 0 ? wheel_time_ / time_ : 0; });
}

// Each motor is a position servo whose target rolls on, so a braked vehicle does not creep.
void Vehicle::changed() {
  constexpr double give = 0.005;  // m of rim, at the full force
  constexpr double lag = 0.05;    // s
  for (Link* link : links_) link->set_surface(surface_);
  for (const Wheel& wheel : wheels_) {
    if (wheel.command == nullptr) continue;
    Axis::Drive& drive = wheel.axis().drive;
    drive.max_force = given_or(max_force_, 9.81 * mass_ / 2) * wheel.radius;
    drive.stiffness = drive.max_force * wheel.radius / give;
    drive.damping = drive.stiffness * lag;
    drive.max_acceleration = max_acceleration_ / wheel.radius;
  }
}

Vehicle::Rolling Vehicle::rolling() const {
  Rolling sums;
  for (const Wheel& wheel : wheels_) {
    const double load = wheel.body->touch();
    if (load <= 0 || !wheel.driven) continue;
    const Pose pose = wheel.body->pose();
    const Vec3 axle = pose.orientation * Vec3{0, 1, 0};
    const Vec3 across = cross(wheel.body->velocity_at(pose.position), axle);
    const double hub =
        std::copysign(norm(across), dot(across, links_[0]->pose().orientation * Vec3{0, 0, 1}));
    const double rim = wheel.radius * dot(wheel.body->spin(), axle);
    sums.slipped += load * std::min(std::abs(rim - hub), std::max(std::abs(rim), std::abs(hub)));
    sums.moved += load * std::max(std::abs(rim), std::abs(hub));
  }
  return sums;
}

double Vehicle::tilt() const {
  double lowest = 1;
  for (Link* link : links_) {
    if (std::ranges::find(wheels_, link, &Wheel::body) != wheels_.end()) continue;
    lowest = std::min(lowest, (link->pose().orientation * Vec3{0, 0, 1}).z);
  }
  return std::acos(std::max(lowest, -1.0));
}

double Vehicle::wheels_down() const {
  return static_cast<double>(
      std::ranges::count_if(wheels_, [](const Wheel& wheel) { return wheel.body->touch() > 0; }));
}

void Vehicle::act(double period) {
  const Rolling now = rolling();
  rolled_ = {rolled_.slipped + period * now.slipped, rolled_.moved + period * now.moved};
  time_ += period;
  wheel_time_ += period * wheels_down();
  max_tilt_ = std::max(max_tilt_, tilt());
  for (const Wheel& wheel : wheels_) {
    max_wheel_load_ = std::max(max_wheel_load_, wheel.body->touch());
  }
}

void Vehicle::step(double dt) {
  if (control_ != Control::force) return;
  links_[0]->apply_force(pull_, tip());
  pulled_work_ += std::max(0.0, dt * dot(pull_, links_[0]->velocity_at(tip())));
}

void Vehicle::state(State& state) {
  for (const Wheel& wheel : wheels_) {
    if (!state.loading()) break;
    // Version 1 of the state file has it here; later ones have it in the world's tables.
    double speed = automatic;
    state.add("speed." + wheel.body->info().name, speed);
    wheel.axis().set_speed = given_or(speed / wheel.radius, wheel.axis().set_speed);
  }
  state.add("work", pulled_work_);
  state.add("slipped", rolled_.slipped);
  state.add("moved", rolled_.moved);
  state.add("time", time_);
  state.add("wheel_time", wheel_time_);
  state.add("max_tilt", max_tilt_);
  state.add("max_wheel_load", max_wheel_load_);
}

std::optional<RunningGear> Vehicle::running_gear(Site& /*site*/,
                                                 const Actuators& /*actuators*/) const {
  RunningGear gear{links_[0]};
  for (const Wheel& wheel : wheels_)
    gear.wheels.push_back({wheel.name, wheel.body, {}, {0, 1, 0}, wheel.radius});
  return gear;
}

Pose Vehicle::effector(const Goal& goal) const {
  if (!goal.link.empty()) throw InvalidParameter("goal.link", "a vehicle's goal is only a 'point'");
  Pose pose = links_[0]->pose();
  if (goal.point) pose.position.z = goal.point->z;
  return pose;
}

}  // namespace wriggle::rover
