// A body of the user's own, described in the scene.
#include <algorithm>

#include "models/assembly/layout.h"

namespace wriggle {
namespace {

class Assembly final : public ArticulatedModel {
 public:
  void declare(Parameters& p) override {
    p.named("links", link_settings_, "Rigid parts by name, placed in the assembly's frame.");
    p.named("joints", joint_settings_,
            "By name, placed in the assembly's frame. They must form one or more trees.");
    p.group("servo", "For the joints that do not give their own.",
            [&] { declare_servo(p, servo_); });
    declare_sensors(p);
    p.add("self_collision", self_collision_,
          "Whether links of one tree collide, unless they are joined or start in contact.");
    paint_.declare(p);
  }

  void build(Site& site) override {
    const Layout layout(link_settings_, joint_settings_, paint_);
    links_.resize(layout.links.size());
    for (const std::vector<int>& tree : layout.trees()) add_tree(site, layout, tree);
    changed();

    // Channels come in the order in which the scene lists the joints.
    for (const JointSettings& joint : joint_settings_) {
      for (std::size_t i = 0; i < links_.size(); ++i) {
        if (links_[i].joint == &joint) add_channels(site, layout.links[i].joint_name, links_[i]);
      }
    }
    mount_sensors(site, [&](const std::string& name, const std::string& key) {
      std::vector<LinkSensors::Mount> mounts;
      for (const int i : layout.named(name, key)) {
        const std::string suffix = layout.links[i].plan.name.substr(name.size());
        mounts.push_back({links_[i].link, suffix, layout.links[i].mirrored && !suffix.empty()});
      }
      return mounts;
    });
  }

  void changed() override {
    for (const auto& [link, settings, joint] : links_) {
      link->set_surface(settings->surface);
      for (Axis& axis : link->axes()) {
        axis.limits = joint->limits;
        axis.spring = joint->spring;
        axis.armature = joint->armature;
        axis.dry_friction = joint->dry_friction;
        retune(axis.drive, servo_of(*joint));
      }
    }
  }

  [[nodiscard]] bool scenery() const override {
    return std::ranges::none_of(links_,
                                [](const Built& built) { return built.link->info().moves; });
  }

 private:
  struct Built {
    Link* link = nullptr;
    const LinkSettings* settings = nullptr;
    const JointSettings* joint = nullptr;
  };

  void add_tree(Site& site, const Layout& layout, const std::vector<int>& tree) {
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
    for (std::size_t k = 0; k < tree.size(); ++k) {
      const LaidLink& laid = layout.links[tree[k]];
      links_[tree[k]] = {added[k], laid.settings, laid.joint};
    }
  }

  [[nodiscard]] Axis::Drive servo_of(const JointSettings& joint) const {
    const Axis::Drive& own = joint.servo;
    return gains_for(joint.drive, {.stiffness = given_or(own.stiffness, servo_.stiffness),
                                   .damping = given_or(own.damping, servo_.damping),
                                   .max_force = given_or(own.max_force, servo_.max_force),
                                   .max_speed = given_or(own.max_speed, servo_.max_speed)});
  }

  static void add_channels(Site& site, const std::string& name, const Built& built) {
    const auto count = std::ssize(built.link->axes());
    for (int k = 0; k < count; ++k) {
      const Joint joint{count == 1 ? name : name + "_" + "xyz"[k], built.link, k,
                        built.joint->kind == JointPlan::Kind::slider};
      add_joint_sensors(site, joint);
      add_actuator(site, joint, built.joint->drive);
    }
  }

  std::vector<LinkSettings> link_settings_;
  std::vector<JointSettings> joint_settings_;
  Axis::Drive servo_{.stiffness = 50, .damping = 1, .max_force = 5, .max_speed = 10};
  bool self_collision_ = false;
  Paint paint_{{0.3, 0.52, 0.78}};

  std::vector<Built> links_;
};

}  // namespace
}  // namespace wriggle

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::Assembly>(
      "assembly",
      "A body of your own: links of any shape, joined by joints with limits, springs and drives, "
      "with sensors.",
      "{links: {post: {type: sphere}, arm: {type: sphere, position: [0.5, 0, 0], mass: 1, repeat: "
      "{count: 2}}}, joints: {swing: {parent: post, child: arm, position: [0, 0, 0]}}, sensors: "
      "{o: {type: orientation, link: arm}, s: {type: spin, link: arm}, a: {type: acceleration, "
      "link: arm}, p: {type: position, link: arm}, t: {type: touch, link: arm}, r: {type: range, "
      "link: arm}, b: {type: bearing, link: arm, target: it.post}}}");
}
