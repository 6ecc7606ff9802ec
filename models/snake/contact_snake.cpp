#include "models/snake/contact_snake.h"

namespace wriggle {

void ContactSnake::declare(Parameters& p) {
  settings_.declare(p);
  p.choice("pitch", pitch_, {"passive", "driven"},
           "Each joint gives way up and down, so that the body drapes over the ground; or it has a "
           "second servo, with the actuator `lift.pitch_N`.");
  p.add("pitch_stiffness", spring_.stiffness, "Of a passive pitch joint.",
        {.unit = "N·m/rad", .limits = {0, 1e9}, .usual = {0, 10}, .live = true});
  p.add("pitch_damping", spring_.damping, "Of a passive pitch joint.",
        {.unit = "N·m·s/rad", .limits = {0, 1e9}, .usual = {0, 1}, .live = true});
  p.add("self_collision", self_collision_, "Whether its links touch each other.");
  declare_sensors(p);
}

// A link stands on a short bar across its middle, which keeps it from rolling with two contacts
// where a flat plate would take four. The rest of it clears level ground by a little.
TreePlan ContactSnake::plan(const Placement& placement) const {
  const double radius = settings_.thickness();
  const Shape belly{.kind = Shape::Kind::capsule, .radius = radius / 3, .length = 4 * radius / 3};
  TreePlan tree{.placement = placement, .self_collision = self_collision_};
  for (int i = 0; i < settings_.links; ++i) {
    LinkPlan link = settings_.link(i);
    link.looks = link.parts;
    link.parts[0].body_from_part.position.z = radius / 4;
    link.parts.push_back({belly, {{0, 0, -2 * radius / 3}, turning_z_to({0, 1, 0})}});
    if (i > 0) {
      tree.links.push_back({.name = "joint_" + std::to_string(i - 1),
                            .tree_from_link = {link.joint.anchor},
                            .parent = 2 * i - 2,
                            .joint = link.joint});
      link.parent = 2 * i - 1;
      link.joint.axis = {0, 1, 0};
    }
    tree.links.push_back(std::move(link));
  }
  return tree;
}

void ContactSnake::build(Site& site) {
  const std::vector<Link*> all = site.world().add(plan(site.placement()));
  links_ = {all[0]};
  for (std::size_t i = 2; i < all.size(); i += 2) {
    site.world().ignore_contacts(*all[i - 2], *all[i]);
    links_.push_back(all[i]);
    pitches_.push_back({"pitch_" + std::to_string(joints_.size()), all[i]});
    joints_.push_back({std::to_string(joints_.size()), all[i - 1]});
  }
  // Coulomb's friction comes with the contacts themselves.
  if (settings_.law == SnakeSettings::Law::viscous) add_ground_friction(site.world(), true);
  connect(site);
  for (const Joint& pitch : pitches_) {
    if (pitch_ != Pitch::driven) break;
    add_joint_sensors(site, pitch);
    site.actuator({"lift." + pitch.name, "rad",
                   "The pitch that its servo seeks; positive lifts the tail.", pitch.axis().limits},
                  pitch.axis().drive.target);
  }
  for (const Link* link : links_) {
    add_touch_sensor(site, link->info().name, *link, "The normal force on a link.");
  }
}

void ContactSnake::changed() {
  Snake::changed();
  for (const Joint& pitch : pitches_) {
    Axis* axis = &pitch.axis();
    axis->limits = {-SnakeSettings::joint_limit, SnakeSettings::joint_limit};
    if (pitch_ == Pitch::driven) {
      retune(axis->drive, settings_.servo);
    } else {
      axis->spring = spring_;
    }
  }
}

}  // namespace wriggle
