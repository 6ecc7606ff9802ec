#include "models/muscle/biped.h"

#include <algorithm>

#include "models/parts/settings.h"
#include "physics/engine.h"

namespace wriggle::muscle {
namespace {

using SensorKind = World::Sensor::Kind;

constexpr std::array joint_names{"left_hip", "left_knee", "right_hip", "right_knee"};

constexpr double limb_radius = 0.012;
constexpr double half_stance = 0.07;  ///< m, from the middle to a leg.
constexpr double rod_spacing = 0.1;   ///< m, from the boom's lower rod to its upper one.

constexpr Colour steel{0.55F, 0.58F, 0.62F};
constexpr Colour bone{0.92F, 0.88F, 0.78F};
constexpr Colour shell{0.25F, 0.42F, 0.62F};

/// Links have the model's own frame, so a part is placed as it stands there.
Part bar(const Vec3& from, const Vec3& to, double radius, const Colour& colour) {
  return {{.kind = Shape::Kind::capsule, .radius = radius, .length = norm(to - from)},
          {(from + to) / 2, turning_z_to(normalized(to - from))},
          colour};
}

struct Point {
  const Link* link;
  Vec3 on_link;
};

/// `way · (place − origin)`
Site::Reading sense_along(Engine& world, const Point& point, const Vec3& origin, const Vec3& way) {
  std::vector<Summand> parts;
  for (int axis = 0; axis < 3; ++axis) {
    if (way[axis] == 0) continue;
    parts.push_back({world.sense({SensorKind::position, point.link, axis, point.on_link}),
                     way[axis], origin[axis]});
  }
  return world.sense_sum(parts, false);
}

}  // namespace

void Biped::declare(Parameters& p) {
  settings_.declare(p);
  const Quantity limb{.unit = "m", .limits = {0.05, 2}, .usual = {0.15, 0.25}};
  const Quantity lever{.unit = "m", .limits = {0.002, 0.5}, .usual = {0.012, 0.03}};
  const Quantity mass{.unit = "kg", .limits = {0.01, 1e3}, .usual = {0.1, 1}};
  p.add("boom", boom_, "Two rods hold it upright, and lead it round a hub on its left.");
  p.add("boom_radius", boom_radius_, "From the hub.", {.unit = "m", .limits = {0.3, 100}});
  p.add("thigh", thigh_, "Its length.", limb);
  p.add("shank", shank_, "Its length.", limb);
  p.add("hip_angle", hip_angle_, "At rest, the thigh is this far forward of straight down.",
        {.unit = "rad", .limits = {-1.2, 1.2}, .usual = {-0.2, 0.6}});
  p.add("knee_angle", knee_angle_, "At rest, the shank is this far back from the thigh's line.",
        {.unit = "rad", .limits = {-1.5, 1.5}, .usual = {0.2, 1}});
  p.add("hip_origin", hip_origin_, "How far above the hip its muscles begin.",
        {.unit = "m", .limits = {0.05, 2}, .usual = {0.14, 0.22}});
  p.add("knee_origin", knee_origin_,
        "How far up the thigh the knee's muscles begin, as a part of it.",
        {.limits = {0.2, 1}, .usual = {0.7, 1}});
  p.add("hip_lever", hip_lever_, "How far from the hip its muscles end.", lever);
  p.add("knee_lever", knee_lever_, "How far from the knee its muscles end.", lever);
  p.add("offset", offset_, "How far in front of a bone, or behind it, a muscle begins.",
        {.unit = "m", .limits = {0.002, 0.5}, .usual = {0.02, 0.06}});
  p.add("body_mass", body_mass_, "Of the platform.", mass);
  p.add("limb_mass", limb_mass_, "Of each thigh and shank.", mass);
  p.add("friction", friction_, "Of the feet.", {.limits = {0, 10}, .usual = {0.3, 1.2}});
  declare_sensors(p);
}

Vec3 Biped::thigh_way() const { return {std::sin(hip_angle_), 0, -std::cos(hip_angle_)}; }
Vec3 Biped::shank_way() const {
  return {std::sin(hip_angle_ - knee_angle_), 0, -std::cos(hip_angle_ - knee_angle_)};
}

// It stands on the model's own z = 0. Side 0 is the left, and -1 the middle.
Vec3 Biped::hip(int side) const {
  const double drop = -(thigh_ * thigh_way() + shank_ * shank_way()).z;
  return {0, side < 0 ? 0 : side == 0 ? half_stance : -half_stance, drop + limb_radius};
}

Biped::Fastening Biped::fastening(int side, bool knee) const {
  if (!knee) return {hip(side) + Vec3{0, 0, hip_origin_}, hip(side), {1, 0, 0}, hip_lever_};
  const Vec3 down = thigh_way();
  const Vec3 joint = hip(side) + thigh_ * down;
  return {joint - knee_origin_ * thigh_ * down, joint, {-down.z, 0, down.x}, knee_lever_};
}

void Biped::add_leg(TreePlan& tree, int side) const {
  const Fastening upper = fastening(side, false);
  const Fastening lower = fastening(side, true);
  const auto crossbar = [](const Vec3& a, const Vec3& b) { return bar(a, b, 0.005, steel); };
  std::vector<Part>& mast = tree.links[torso_index()].looks;
  mast.push_back(bar(upper.insertion, upper.origin, 0.007, shell));
  mast.push_back(crossbar(upper.top(1, offset_), upper.top(-1, offset_)));

  const auto add = [&](const char* name, const Fastening& at, const Vec3& end, int parent) {
    const Part limb = bar(at.insertion, end, limb_radius, bone);
    tree.links.push_back({.name = std::string(side == 0 ? "left_" : "right_") + name,
                          .parts = {limb},
                          .mass = limb_mass_,
                          .surface = {.friction = friction_},
                          .parent = parent,
                          .joint = {.anchor = at.insertion, .axis = {0, -1, 0}},
                          .looks = {limb, crossbar(at.bottom(1), at.bottom(-1))}});
  };
  add("thigh", upper, lower.insertion, torso_index());
  tree.links.back().looks.push_back(crossbar(lower.top(1, offset_), lower.top(-1, offset_)));
  add("shank", lower, lower.insertion + shank_ * shank_way(),
      static_cast<int>(tree.links.size()) - 1);
}

// The tree has the lower rod. The upper one closes a loop, so it is a tendon that also pushes.
TreePlan Biped::plan(const Placement& placement) const {
  TreePlan tree{.root = boom_ ? TreePlan::Root::fixed : TreePlan::Root::free,
                .placement = placement};
  const Vec3 middle = hip(-1);
  const Vec3 hub = middle + Vec3{0, boom_radius_, 0};
  const Vec3 up{0, 0, rod_spacing};
  if (boom_) {
    const auto inertia = [](const Vec3& centre, const Vec3& moments) {
      return Inertia{{centre}, moments};
    };
    constexpr double rod_mass = 0.1;
    const double swing = rod_mass * boom_radius_ * boom_radius_ / 12;
    tree.links = {
        {.name = "hub", .looks = {bar({hub.x, hub.y, 0.04}, hub - Vec3{0, 0, 0.04}, 0.04, steel)}},
        {.name = "turret",
         .mass = 0.2,
         .inertia = inertia(hub, {1e-3, 1e-3, 1e-3}),
         .parent = 0,
         .joint = {.anchor = hub},
         .looks = {bar(hub, hub + up, 0.025, shell)}},
        {.name = "rod",
         .mass = rod_mass,
         .inertia = inertia((hub + middle) / 2, {swing, 1e-5, swing}),
         .parent = 1,
         .joint = {.anchor = hub, .axis = {-1, 0, 0}},
         .looks = {bar(hub, middle, 0.005, steel)}}};
  }
  const Part platform{
      {.kind = Shape::Kind::box, .size = {0.07, 2 * half_stance - 0.035, 0.04}}, {middle}, shell};
  tree.links.push_back({.name = "body",
                        .parts = {platform},
                        .mass = body_mass_,
                        .inertia = Inertia{{middle + Vec3{0, 0, hip_origin_ / 4}},
                                           body_mass_ * Vec3{0.007, 0.025, 0.02}},
                        .parent = torso_index() - 1,
                        .joint = {.anchor = middle, .axis = {1, 0, 0}},
                        .looks = {platform, bar(hip(0), hip(1), 0.006, steel),
                                  bar(middle, middle + up, 0.007, shell)}});
  add_leg(tree, 0);
  add_leg(tree, 1);
  return tree;
}

void Biped::build(Site& site) {
  World& world = site.world();
  links_ = world.add(plan(site.placement()));
  if (boom_) links_[2]->axes()[0].limits = {-0.6, 0.6};

  for (std::size_t joint = 0; joint < commands_.size(); ++joint) {
    const bool knee = joint % 2 == 1;
    Axis& axis = limb(joint).axes()[0];
    axis.limits = {-0.9, 0.9};
    axis.spring.damping = 0.01;
    const Fastening at = fastening(static_cast<int>(joint / 2), knee);
    for (const double sign : {1, -1}) {
      if (sign < 0 && !settings_.only_pulls()) break;
      muscles_.push_back(
          {Muscle::make(world, settings_,
                        {knee ? &limb(joint - 1) : &torso(), at.top(sign, offset_)},
                        {&limb(joint), at.bottom(sign)}, {&commands_[joint], sign / 2, 0.5}),
           joint, sign});
    }
  }
  if (boom_) {
    const Vec3 end = hip(-1) + Vec3{0, 0, rod_spacing};
    upper_rod_ = &world.add_tendon(
        {.path = {{&torso(), end}, {links_[1], end + Vec3{0, boom_radius_, 0}}}, .force = {}});
  }
  add_channels(site);
  mount_sensors(site, links_);
}

// In the shank's frame.
Vec3 Biped::foot(int side) const { return hip(side) + thigh_ * thigh_way() + shank_ * shank_way(); }

void Biped::add_channels(Site& site) {
  auto& world = static_cast<Engine&>(site.world());
  for (std::size_t joint = 0; joint < commands_.size(); ++joint) {
    const std::string name = joint_names[joint];
    site.actuator({"muscle." + name, "", "1 swings the limb forward, and -1 back.", {-1, 1}},
                  commands_[joint]);
    site.sensor({"angle." + name, "rad", "Forward from its rest."},
                world.sense({SensorKind::angle, &limb(joint)}));
    site.sensor({"rate." + name, "rad/s", "Of that angle."},
                world.sense({SensorKind::rate, &limb(joint)}));
    std::vector<Summand> tensions;
    for (const Strung& s : muscles_) {
      if (s.joint == joint) tensions.push_back({s.muscle->tension(), s.sign});
    }
    site.sensor({"load." + name, "N", "The front muscle's tension, less the back one's."},
                world.sense_sum(tensions, false));
  }
  const Pose& stand = site.placement().world_from_model;
  const Vec3 up = stand.orientation * Vec3{0, 0, 1};
  std::vector<Summand> touches;
  for (int side = 0; side < 2; ++side) {
    const std::string name = side == 0 ? "left" : "right";
    const Link& shank = limb(2 * side + 1);
    add_touch_sensor(site, name, shank, "The force on the shank and its foot.");
    touches.push_back({world.sense({SensorKind::touch, &shank})});
    site.sensor(
        {"foot_x." + name, "m", "How far the foot is ahead of the hip."},
        [this, side, &shank] { return (inverse(torso().pose()) * (shank.pose() * foot(side))).x; });
    site.sensor({"foot_z." + name, "m", "The sole's height above `position`."},
                sense_along(world, {&shank, foot(side)}, stand * Vec3{0, 0, limb_radius}, up));
  }
  site.sensor({"airborne", "", "1 while neither foot touches anything."},
              world.sense_sum(touches, true));
  site.sensor({"height", "", "The hips' height above `position`, over what it is at rest."},
              sense_along(world, {&torso(), hip(-1)}, stand.position, up / hip(-1).z));
  add_progress(site);
}

void Biped::add_progress(Site& site) {
  auto& world = static_cast<Engine&>(site.world());
  const auto on_circle = [&](SensorKind what) {
    return world.sense_sum({{world.sense({what, links_[1]}), boom_radius_}}, false);
  };
  const Vec3 ahead = site.placement().world_from_model.orientation * Vec3{1, 0, 0};
  const Site::Reading speed_ahead = [this, ahead] {
    return dot(torso().velocity_at(torso().centre_of_mass()), ahead);
  };
  site.sensor({"pace", "m/s", "The rate of `travel`."},
              boom_ ? on_circle(SensorKind::rate) : speed_ahead);
  const Point centre{&torso(), torso().own_inertia().link_from_centre.position};
  site.metric({"travel", "m", "Signed, along the boom's circle, or else the starting heading."},
              boom_ ? on_circle(SensorKind::angle)
                    : sense_along(world, centre, torso().centre_of_mass(), ahead));
}

void Biped::act(double period) {
  for (const Strung& s : muscles_) s.muscle->act(period);
}

void Biped::step(double dt) {
  for (const Strung& s : muscles_) s.muscle->step(dt);
}

void Biped::state(State& state) {
  // Version 1 of the state file has it here; later ones have it in the world's tables.
  if (boom_ && state.loading()) state.add("rod_force", upper_rod_->tension);
  for (int i = 0; const Strung& s : muscles_) s.muscle->state(state, std::to_string(i++) + ".");
}

void Biped::account(Totals& totals) const {
  for (const Strung& s : muscles_) s.muscle->account(totals);
}

std::optional<Ledger> Biped::ledger() const {
  Ledger ledger;
  for (const Strung& s : muscles_) s.muscle->add_to(ledger);
  return ledger;
}

void Biped::draw(Drawing& drawing) const {
  ArticulatedModel::draw(drawing);
  for (const Strung& s : muscles_) s.muscle->draw(drawing);
  if (!boom_) return;
  const auto place = [](const World::Anchor& end) { return end.link->pose() * end.point; };
  drawing.lines.push_back({place(upper_rod_->path[0]), place(upper_rod_->path[1]), steel});
}

}  // namespace wriggle::muscle
