#include "models/assembly/assembly.h"

#include <fmt/format.h>
#include <wriggle/mechanism.h>

#include <algorithm>

#include "formats/plain_text.h"

namespace wriggle {

void Assembly::declare(Parameters& p) {
  p.named("links", link_settings_, "Rigid parts by name, placed in the assembly's frame.");
  p.named("joints", joint_settings_,
          "By name, placed in the assembly's frame. One whose child has a parent already, or is "
          "above its parent, closes a loop.");
  p.group("servo", "For the joints that do not give their own.", [&] { declare_servo(p, servo_); });
  p.named("couplings", couplings_, "Gears, belts and differentials, by name.");
  tendons_.declare(p);
  declare_sensors(p);
  declare_vehicle(p);
  p.add("self_collision", self_collision_,
        "Whether links of one tree collide, unless they are joined or start in contact.");
  paint_.declare(p);
}

void Assembly::build(Site& site) {
  const Layout& layout = layout_.emplace(link_settings_, joint_settings_, paint_);
  const int count = static_cast<int>(layout.links.size());
  links_.resize(count);
  for (const std::vector<int>& tree : layout.trees()) add_tree(site, tree);
  for (int i = 0; i < count; ++i) {
    if (layout.links[i].stands_for >= 0) close_loop(site.world(), i);
  }
  changed();

  // Channels come in the order in which the scene lists the joints.
  for (const JointSettings& joint : joint_settings_) {
    for (int i = 0; i < count; ++i) {
      if (layout.links[i].joint == &joint) add_channels(site, i);
    }
  }
  for (const CouplingSettings& coupling : couplings_) add_coupling(site.world(), coupling);
  tendons_.build(site, layout, links_);
  mount_sensors(site, [&](const std::string& name, const std::string& key) {
    std::vector<LinkSensors::Mount> mounts;
    for (const int i : layout.named(name, key)) {
      const std::string suffix = layout.links[i].plan.name.substr(name.size());
      mounts.push_back({links_[i], suffix, layout.links[i].mirrored && !suffix.empty()});
    }
    return mounts;
  });
}

void Assembly::changed() {
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const JointSettings* joint = layout_->links[i].joint;
    links_[i]->set_surface(layout_->links[i].settings->surface);
    for (Axis& axis : links_[i]->axes()) {
      axis.limits = joint->limits;
      axis.spring = joint->spring;
      axis.armature = joint->armature;
      axis.dry_friction = joint->dry_friction;
      retune(axis.drive, servo_of(*joint));
    }
  }
  tendons_.changed();
}

void Assembly::draw(Drawing& drawing) const {
  ArticulatedModel::draw(drawing);
  tendons_.draw(drawing);
}

bool Assembly::scenery() const {
  return std::ranges::none_of(links_, [](const Link* link) { return link->info().moves; });
}

void Assembly::add_tree(Site& site, const std::vector<int>& tree) {
  const Layout& layout = *layout_;
  TreePlan plan{
      .root = layout.links[tree[0]].plan.mass > 0 ? TreePlan::Root::free : TreePlan::Root::fixed,
      .placement = site.placement(),
      .self_collision = self_collision_};
  for (const int i : tree) {
    LinkPlan& link = plan.links.emplace_back(layout.links[i].plan);
    if (link.parent >= 0)
      link.parent = static_cast<int>(std::ranges::find(tree, link.parent) - tree.begin());
  }
  std::vector<Link*> added;
  try {
    added = site.world().add(plan);
  } catch (const InvalidParameter& error) {
    throw InvalidParameter(
        "links." + layout.links[layout.named(error.path(), {})[0]].settings->name, error.what());
  }
  for (std::size_t k = 0; k < tree.size(); ++k) links_[tree[k]] = added[k];
}

void Assembly::close_loop(World& world, int stand_in) const {
  const LaidLink& laid = layout_->links[stand_in];
  Link& child = *links_[laid.stands_for];
  const Vec3 anchor = inverse(laid.plan.tree_from_link) * laid.plan.joint.anchor;
  const Pose apart = inverse(child.pose()) * links_[stand_in]->pose();
  const double gap = norm(apart * anchor - anchor);
  const double twist = norm(rotation_vector(apart.orientation));
  if (gap > 5e-4 || twist > 5e-3) {
    throw InvalidParameter(
        "joints." + laid.joint->name,
        fmt::format(
            "this joint closes a loop, which the joints' 'angle's leave open by {:.3g} m and "
            "{:.3g} rad",
            gap, twist));
  }
  world.add_loop({{links_[stand_in], anchor}, {&child, anchor}, Quat{}});
  world.ignore_contacts(*links_[laid.plan.parent], child);
}

void Assembly::add_channels(Site& site, int link) {
  const LaidLink& laid = layout_->links[link];
  const auto count = std::ssize(links_[link]->axes());
  for (int k = 0; k < count; ++k) {
    const Joint& joint =
        joints_.emplace_back(Joint{count == 1 ? laid.joint_name : laid.joint_name + "_" + "xyz"[k],
                                   links_[link], k, laid.joint->kind == JointPlan::Kind::slider});
    add_joint_sensors(site, joint);
    add_actuator(site, joint, laid.joint->drive);
  }
}

void Assembly::add_coupling(World& world, const CouplingSettings& coupling) const {
  const std::string key = "couplings." + coupling.name + ".joints";
  if (coupling.joints.size() < 2)
    throw InvalidParameter(key, "a coupling needs two joints or more");
  Length length;
  double start = 0;
  for (const auto& [name, factor] : coupling.joints) {
    const auto joint = std::ranges::find(joints_, name, &Joint::name);
    if (joint == joints_.end()) {
      std::vector<std::string> known(joints_.size());
      std::ranges::transform(joints_, known.begin(), &Joint::name);
      throw InvalidParameter(key + "." + name,
                             "there is no joint '" + name + "'. " + suggestion(name, known));
    }
    length.joints.push_back({joint->link, factor, joint->index});
    start += factor * joint->axis().angle;
  }
  world.add_limit({length, {start - coupling.backlash / 2, start + coupling.backlash / 2}});
}

Axis::Drive Assembly::servo_of(const JointSettings& joint) const {
  const Axis::Drive& own = joint.servo;
  return gains_for(joint.drive, {.stiffness = given_or(own.stiffness, servo_.stiffness),
                                 .damping = given_or(own.damping, servo_.damping),
                                 .max_force = given_or(own.max_force, servo_.max_force),
                                 .max_speed = given_or(own.max_speed, servo_.max_speed)});
}

}  // namespace wriggle

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::Assembly>(
      "assembly",
      "A body of your own: links of any shape, joined by joints with limits, springs and drives, "
      "with loops, couplings, tendons and sensors.",
      "{links: {post: {type: sphere}, arm: {type: sphere, position: [0.5, 0, 0], mass: 1, repeat: "
      "{count: 2}}}, joints: {swing: {parent: post, child: arm, position: [0, 0, 0]}}, tendons: "
      "{cord: {path: [{link: post, position: [0, 1, 0]}, {link: arm_0}]}}, sensors: "
      "{o: {type: orientation, link: arm}, s: {type: spin, link: arm}, a: {type: acceleration, "
      "link: arm}, v: {type: velocity, link: arm}, p: {type: position, link: arm}, t: {type: "
      "touch, "
      "link: arm}, r: {type: range, link: arm}, b: {type: bearing, link: arm, target: it.post}}}");
}
