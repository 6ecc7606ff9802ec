#include "models/assembly/tendons.h"

#include <wriggle/mechanism.h>

namespace wriggle {

using Command = TendonSettings::Command;

void TendonSettings::Point::declare(Parameters& p) {
  p.add("link", link, "The link that it ends on, or whose eyelet it runs through.");
  positioned = p.add("position", position, "In the assembly's frame; by default the link's centre.",
                     {.unit = "m"});
}

void TendonSettings::declare(Parameters& p) {
  p.list("path", path, "Two points or more. It runs straight between them, without friction.");
  p.choice("drive", drive, {"position", "force", "none"},
           "What `target.NAME` commands: how many metres are reeled in, or the tension.");
  p.add("length", length, "At rest; by default the length that it starts with.",
        {.unit = "m", .limits = {0, 1e6}, .usual = {0.01, 2}});
  p.add("pretension", pretension,
        "Shortens a tendon that has a `stiffness`, so that it pulls this much more.",
        {.unit = "N", .limits = {0, 1e9}, .usual = {0, 100}});
  p.add("stiffness", stiffness, "While it is taut. By default it does not stretch.",
        {.unit = "N/m", .limits = {1e-9, unlimited}, .usual = {100, 1e4}, .live = true});
  p.add("damping", damping, "While it is taut, if it has a `stiffness`.",
        {.unit = "N·s/m", .limits = {0, 1e9}, .usual = {0, 50}, .live = true});
  p.add("max_force", max_force, "The most that it pulls.",
        {.unit = "N", .limits = {0, unlimited}, .usual = {0, 200}});
  p.add("max_speed", max_speed, "How fast it is reeled in or out.",
        {.unit = "m/s", .limits = {0, unlimited}, .usual = {0, 2}, .live = true});
  p.add("limits", limits, "Of what may be reeled in; by default, up to its length either way.",
        {.unit = "m"});
  paint.declare(p);
}

void Tendons::declare(Parameters& p) {
  p.named("tendons", settings_, "Cables by name. They only pull.");
}

void Tendons::build(Site& site, const Layout& layout, std::span<Link* const> links) {
  for (const TendonSettings& settings : settings_) {
    const std::string key = "tendons." + settings.name;
    const auto refuse_if = [&](bool wrong, const char* at, const char* cause) {
      if (wrong) throw InvalidParameter(key + at, cause);
    };
    const bool stretches = settings.stiffness < unlimited;
    refuse_if(settings.path.size() < 2, "", "a tendon needs a 'path' of two points or more");
    refuse_if(settings.pretension > 0 && !stretches, ".pretension", "this needs a 'stiffness'");
    refuse_if(settings.damping > 0 && !stretches, ".damping", "this needs a 'stiffness'");
    refuse_if(settings.drive == Command::force && (stretches || !std::isnan(settings.length)),
              ".drive", "a tendon whose force is commanded has no 'length' and no 'stiffness'");

    Built& built = all.emplace_back(Built{&settings});
    for (const TendonSettings::Point& point : settings.path) {
      const int i =
          layout.only(point.link, key + ".path." + std::to_string(built.anchors.size()) + ".link");
      const Pose& frame = layout.links[i].plan.tree_from_link;
      built.anchors.push_back(
          {links[i], point.positioned ? inverse(frame) * point.position : Vec3{}});
    }
    add(site, built);
  }
  changed();
}

void Tendons::add(Site& site, Built& built) {
  const TendonSettings& settings = *built.settings;
  World& world = site.world();
  const Site::Reading length = world.sense_length({.paths = {{built.anchors}}});
  site.sensor({"length." + settings.name, "m", "Of a tendon's path."}, length);
  const Channel tension{"tension." + settings.name, "N", "How hard a tendon pulls."};
  const std::string help =
      "What is to be reeled in, or the tension wanted, by the tendon's `drive`.";
  if (settings.drive == Command::force) {
    const Range force{0, settings.max_force};
    const ActuatorHandle handle =
        world.add_actuator({.length = {.paths = {{built.anchors, -1}}}, .force = force});
    site.sensor(tension, handle.force);
    site.actuator({"target." + settings.name, "N", help, force}, handle.input);
    return;
  }
  built.length = given_or(settings.length, length()) - settings.pretension / settings.stiffness;
  if (built.length < 0) {
    throw InvalidParameter(
        "tendons." + settings.name + ".pretension",
        "at this stiffness, that would take more than the tendon's whole length");
  }
  built.cable = &world.add_tendon(
      {.path = built.anchors, .target = built.length, .force = {0, settings.max_force}});
  site.sensor(tension, world.sense_tension(*built.cable));
  if (settings.drive == Command::none) return;
  const Range travel{settings.limits.min > -unlimited ? settings.limits.min : -built.length,
                     std::min(settings.limits.max, built.length)};
  world.transmit(built.reeled, built.cable->target, -1, built.length);
  site.actuator({"target." + settings.name, "m", help, travel}, built.reeled);
}

void Tendons::changed() {
  for (const Built& built : all) {
    if (built.cable == nullptr) continue;
    built.cable->stiffness = built.settings->stiffness;
    built.cable->damping = built.settings->damping;
    built.cable->max_speed = built.settings->max_speed;
  }
}

void Tendons::draw(Drawing& drawing) const {
  const auto place = [](const World::Anchor& anchor) { return anchor.link->pose() * anchor.point; };
  for (const Built& built : all) {
    for (std::size_t i = 1; i < built.anchors.size(); ++i) {
      drawing.lines.push_back(
          {place(built.anchors[i - 1]), place(built.anchors[i]), built.settings->paint.colour()});
    }
  }
}

}  // namespace wriggle
