#include "models/parts/sensors.h"

namespace wriggle {

using Sensed = World::Sensor::Kind;

void add_link_channels(Site& site, const std::string& name, World::Sensor sensor) {
  const auto add = [&](std::initializer_list<const char*> quantities, const char* unit,
                       const char* help) {
    for (const std::string quantity : quantities) {
      site.sensor({quantity + "." + name, unit, help}, site.world().sense(sensor));
      ++sensor.axis;
    }
  };
  if (sensor.kind == Sensed::orientation) {
    add({"roll", "pitch", "yaw"}, "rad",
        "Of an `orientation` sensor: turns about the world's x, y and z, in that order.");
  } else if (sensor.kind == Sensed::spin) {
    add({"spin_x", "spin_y", "spin_z"}, "rad/s",
        "Of a `spin` sensor: a gyroscope, in the link's axes.");
  } else if (sensor.kind == Sensed::acceleration) {
    add({"acceleration_x", "acceleration_y", "acceleration_z"}, "m/s²",
        "Of an `acceleration` sensor, in the link's axes. At rest it reads 1 g upward.");
  } else if (sensor.kind == Sensed::velocity) {
    add({"velocity_x", "velocity_y", "velocity_z"}, "m/s",
        "Of a `velocity` sensor, in the link's axes.");
  } else if (sensor.kind == Sensed::position) {
    add({"x", "y", "z"}, "m", "Of a `position` sensor, in the world.");
  } else {
    add({"touch"}, "N", "Of a `touch` sensor: the normal force on the whole link.");
  }
}

void LinkSensors::Settings::declare(Parameters& p) {
  p.choice(
      "type", type,
      {"orientation", "spin", "acceleration", "position", "touch", "range", "bearing", "velocity"},
      "What it senses.");
  p.add("link", link, "The link that carries it. Each copy of that link gets one.");
  p.add("position", position, "From the link's own origin, along its own axes.", {.unit = "m"});
  p.add("direction", direction, "Where a `range` looks, in the link's own axes.");
  p.add("reach", reach, "What a `range` reads when it sees nothing.",
        {.unit = "m", .limits = {1e-6, 1e6}});
  p.reference("target", target,
              "What a `bearing` looks for: a model's first body, or `MODEL.BODY`.");
}

void LinkSensors::declare(Parameters& p) {
  p.named("sensors", settings_, "Sensors on links, by name.");
}

void LinkSensors::build(Site& site, const Lookup& lookup) {
  scene_ = &site.world();
  for (const Settings& settings : settings_) {
    const std::string key = "sensors." + settings.name;
    if (norm(settings.direction) == 0)
      throw InvalidParameter(key + ".direction", "a direction cannot be zero");
    if ((settings.type == Type::bearing) == settings.target.empty()) {
      throw InvalidParameter(key + ".target",
                             "a bearing needs a 'target', and no other sensor takes one");
    }
    for (const Mount& mount : lookup(settings.link, key + ".link")) {
      const auto placed = [&](Vec3 v) { return mount.mirrored ? Vec3{v.x, -v.y, v.z} : v; };
      sensors_.push_back({&settings, mount.link, placed(settings.position),
                          placed(normalized(settings.direction))});
      add_channels(site, settings.name + mount.suffix, sensors_.back());
    }
  }
}

void LinkSensors::add_channels(Site& site, const std::string& name, const Sensor& s) const {
  const auto one = [&](const std::string& quantity, const char* unit, const char* help,
                       Site::Reading read) {
    site.sensor({quantity + "." + name, unit, help}, std::move(read));
  };
  const auto sensed = [&](Sensed kind) {
    add_link_channels(site, name, {kind, s.link, 0, s.position});
  };
  switch (s.settings->type) {
    case Type::orientation:
      return sensed(Sensed::orientation);
    case Type::spin:
      return sensed(Sensed::spin);
    case Type::acceleration:
      return sensed(Sensed::acceleration);
    case Type::velocity:
      return sensed(Sensed::velocity);
    case Type::position:
      return sensed(Sensed::position);
    case Type::touch:
      return sensed(Sensed::touch);
    case Type::range:
      one("range", "m", "Of a `range` sensor: how far it sees, through its own model.",
          [this, &s] { return norm(ray_end(s) - s.point()); });
      break;
    case Type::bearing:
      one("bearing", "rad",
          "Of a `bearing` sensor: from the link's x axis to the target, positive to the left.",
          [this, &s] {
            const Vec3 way = s.in_link(to_target(s));
            return std::atan2(way.y, way.x);
          });
      one("separation", "m", "Of a `bearing` sensor: how far the target is.",
          [this, &s] { return norm(to_target(s)); });
      break;
  }
}

Vec3 LinkSensors::ray_end(const Sensor& s) const {
  const Vec3 furthest = s.link->pose() * (s.position + s.settings->reach * s.direction);
  const std::optional<RayHit> hit = scene_->cast(s.point(), furthest, s.link->info().model);
  return hit ? hit->point : furthest;
}

Vec3 LinkSensors::to_target(const Sensor& s) const {
  const Body* target = scene_->find(s.settings->target);
  if (target == nullptr)
    throw InvalidParameter("sensors." + s.settings->name + ".target",
                           "'" + s.settings->target + "' has no body to look for");
  return target->pose().position - s.point();
}

void LinkSensors::draw(Drawing& drawing) const {
  constexpr Colour beam{0.85F, 0.25F, 0.2F};
  for (const Sensor& s : sensors_) {
    if (s.settings->type == Type::range) drawing.lines.push_back({s.point(), ray_end(s), beam});
  }
}

}  // namespace wriggle
