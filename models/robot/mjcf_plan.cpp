#include "models/robot/mjcf_plan.h"

#include <algorithm>
#include <map>

#include "formats/plain_text.h"

namespace wriggle::robot {
namespace {

using JointType = mjcf::Joint::Type;

bool is_plain_free(const mjcf::Joint& joint) {
  return joint.type == JointType::free && joint.armature == 0 && joint.dry_friction == 0 &&
         joint.spring.stiffness == 0 && joint.spring.damping == 0;
}

Quat quaternion_at(const std::vector<double>& q, int i) {
  const Quat turn{q[i + 1], q[i + 2], q[i + 3], q[i]};
  return std::hypot(turn.w, norm(Vec3{turn.x, turn.y, turn.z})) > 1e-14 ? normalized(turn) : Quat{};
}

/// Links are described with their joints at 0, but a tree's root where it starts.
std::vector<double> unbent_posture(const mjcf::Model& model, const mjcf::Keyframe& start,
                                   bool bolted) {
  std::vector<double> positions = model.posture;
  for (const mjcf::Joint& joint : model.joints) {
    const int i = joint.first_position;
    if (joint.rates() == 1) positions[i] = 0;
    if (joint.type == JointType::free && (bolted || is_plain_free(joint)))
      std::copy_n(&start.positions[i], 7, &positions[i]);
  }
  return positions;
}

/// All that decides a geom's part in a contact's law.
auto signature_of(const mjcf::Geom& geom) {
  const Softness& s = geom.law.softness;
  return std::tuple(geom.priority, geom.mix, geom.law.dimension, geom.law.friction,
                    geom.law.spinning, geom.law.rolling, s.time_constant, s.damping_ratio,
                    s.least_impedance, s.most_impedance, s.width, s.midpoint, s.power, s.margin);
}

template <class Item>
const Item& called(const std::vector<Item>& items, const std::string& name, const std::string& kind,
                   const std::string& key) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found != items.end()) return *found;
  std::vector<std::string> known;
  known.reserve(items.size());
  for (const Item& item : items) known.push_back(item.name);
  throw InvalidParameter(key,
                         "there is no " + kind + " '" + name + "'. " + suggestion(name, known));
}

}  // namespace

mjcf::Keyframe mjcf_start(const mjcf::Model& model, const std::string& keyframe,
                          std::span<const std::pair<std::string, double>> joints) {
  mjcf::Keyframe start = keyframe.empty()
                             ? mjcf::Keyframe{.positions = model.posture}
                             : called(model.keyframes, keyframe, "keyframe", "keyframe");
  for (const auto& [name, value] : joints) {
    const std::string key = "joints." + name;
    const mjcf::Joint joint = called(model.joints, name, "joint", key);
    if (joint.rates() > 1) throw InvalidParameter(key, "only a hinge or a slide has one value");
    start.positions[joint.first_position] = value;
  }
  return start;
}

MjcfPlan::MjcfPlan(const mjcf::Model& model, const mjcf::Keyframe& start,
                   const Placement& placement, bool bolted)
    : body_links(model.bodies.size()),
      joint_links(model.joints.size(), -1),
      sensor_links(model.sensors.size()),
      model_(model),
      start_(start),
      placement_(placement),
      unbent_(mjcf::place(model, unbent_posture(model, start, bolted))),
      geoms_(model.bodies.size()) {
  for (const mjcf::Geom& geom : model.geoms) geoms_[geom.body].push_back(&geom);
  for (int b = 1; b < std::ssize(model.bodies); ++b) add_body(b, bolted);
  begin_tree(TreePlan::Root::fixed);
  furnish(0, add_link({}, -1));
}

void MjcfPlan::begin_tree(TreePlan::Root root) { trees.push_back({root, placement_}); }

int MjcfPlan::add_link(LinkPlan link, int parent) {
  std::vector<LinkPlan>& links = trees.back().links;
  link.parent = parent < 0 ? -1 : parent - (links_ - static_cast<int>(links.size()));
  links.push_back(std::move(link));
  return links_++;
}

void MjcfPlan::add_body(int number, bool bolted) {
  const mjcf::Body& body = model_.bodies[number];
  const mjcf::Joint* first = body.joints.empty() ? nullptr : &model_.joints[body.joints[0]];
  const bool floats = first != nullptr && is_plain_free(*first) && !bolted;
  const bool jointed = first != nullptr && !floats && !(bolted && first->type == JointType::free);
  int link = body_links[body.parent];
  if (body.parent == 0) {
    begin_tree(floats ? TreePlan::Root::free : TreePlan::Root::fixed);
    link =
        !jointed
            ? -1
            : add_link({.name = body.name + "_base", .tree_from_link = unbent_.bodies[number]}, -1);
  }
  if (jointed) {
    for (const int joint : body.joints) link = add_joint(joint, link);
  } else {
    const Pose& pose = unbent_.bodies[number];
    link =
        add_link({.tree_from_link = pose, .joint = {JointPlan::Kind::fixed, pose.position}}, link);
  }
  furnish(number, link);
}

int MjcfPlan::add_joint(int number, int parent) {
  const mjcf::Joint& joint = model_.joints[number];
  const Pose& frame = unbent_.joints[number];
  const std::vector<double>& q = start_.positions;
  const auto rate = [&](int k) {
    return start_.rates.empty() ? 0 : start_.rates[joint.first_rate + k];
  };
  const auto add = [&](const JointPlan& plan) {
    return parent = add_link({.name = joint.name + "_link", .tree_from_link = frame, .joint = plan},
                             parent);
  };
  joint_links[number] = links_;
  const int i = joint.first_position;
  const Vec3 anchor = frame * joint.position;
  if (joint.rates() == 1) {
    return add(
        {.kind = joint.type == JointType::hinge ? JointPlan::Kind::hinge : JointPlan::Kind::slider,
         .anchor = anchor,
         .axis = frame.orientation * joint.axis,
         .angle = q[i],
         .rates = {rate(0), 0, 0}});
  }
  const int slides = joint.rates() - 3;
  for (int k = 0; k < slides; ++k) {
    Vec3 axis;
    axis[k] = 1;
    add({JointPlan::Kind::slider,
         anchor,
         axis,
         q[i + k] - model_.posture[i + k],
         {},
         {rate(k), 0, 0}});
  }
  return add({.kind = JointPlan::Kind::ball,
              .anchor = anchor,
              .turn = rotation_vector(inverse(quaternion_at(model_.posture, i + slides)) *
                                      quaternion_at(q, i + slides)),
              .rates = {rate(slides), rate(slides + 1), rate(slides + 2)}});
}

void MjcfPlan::furnish(int body, int link) {
  const mjcf::Body& given = model_.bodies[body];
  LinkPlan& plan = trees.back().links.back();
  body_links[body] = link;
  plan.name = given.name;
  plan.mass = given.mass;
  plan.inertia = given.inertia;
  plan.surface.friction = 0;
  for (const mjcf::Geom* geom : geoms_[body]) {
    if (geom->visible) plan.looks.push_back(geom->look);
    if (!geom->collides) continue;
    plan.parts.push_back({geom->solid, geom->look.body_from_part, geom->look.colour});
    plan.surface.friction = std::max(plan.surface.friction, geom->law.friction);
    solids_.push_back({geom, link, trees.size()});
  }
  for (std::size_t i = 0; i < model_.sensors.size(); ++i) {
    const mjcf::Sensor& sensor = model_.sensors[i];
    if (sensor.place.body != body) continue;
    const Pose pose = unbent_.bodies[body] * sensor.place.body_from_site;
    sensor_links[i] = sensor.kind == World::Sensor::Kind::touch
                          ? link
                          : add_link({.name = sensor.name + "_site",
                                      .tree_from_link = pose,
                                      .joint = {JointPlan::Kind::fixed, pose.position}},
                                     link);
  }
}

// Laws are shared by what is alike in the file, so that the scene's frictions change no structure.
ContactRules MjcfPlan::contact_rules(std::span<const double> frictions, bool self_collision) const {
  const std::size_t count = solids_.size();
  ContactRules rules{.pairs = std::vector<int>(count * count, -1)};
  rules.damping_last =
      !model_.runge_kutta && std::ranges::any_of(model_.joints, [](const mjcf::Joint& joint) {
        return joint.spring.damping > 0;
      });
  const auto add_law = [&](ContactRules::Law law, const Solid& a, const Solid& b) {
    law.friction = given_or(std::fmin(frictions[a.link], frictions[b.link]), law.friction);
    rules.laws.push_back(law);
    return static_cast<int>(rules.laws.size()) - 1;
  };

  std::map<std::pair<decltype(signature_of({})), int>, int> kinds;
  std::vector<int> places(model_.geoms.size());
  for (const Solid& solid : solids_) {
    const auto [kind, fresh] = kinds.try_emplace(
        {signature_of(*solid.geom), std::isnan(frictions[solid.link]) ? -1 : solid.link},
        static_cast<int>(rules.laws.size()));
    if (fresh) {
      add_law(solid.geom->law, solid, solid);
      rules.laws.back().dimension = std::max(solid.geom->law.dimension, 3);
    }
    places[solid.geom - model_.geoms.data()] = static_cast<int>(rules.parts.size());
    rules.parts.push_back({kind->second, model_.bodies[solid.geom->body].inverse_mass});
  }

  const auto set = [&](std::size_t a, std::size_t b, int law) {
    if (self_collision || solids_[a].tree != solids_[b].tree)
      rules.pairs[a * count + b] = rules.pairs[b * count + a] = law;
  };
  std::map<std::pair<int, int>, int> mixed;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = a + 1; b < count; ++b) {
      const mjcf::Geom& first = *solids_[a].geom;
      const mjcf::Geom& second = *solids_[b].geom;
      if (!mjcf::may_touch(model_, first, second)) continue;
      const auto [law, fresh] =
          mixed.try_emplace(std::minmax(rules.parts[a].law, rules.parts[b].law));
      if (fresh) law->second = add_law(mjcf::mixed_law(first, second), solids_[a], solids_[b]);
      set(a, b, law->second);
    }
  }
  for (const auto& [a, b, law] : model_.pairs) {
    set(places[a], places[b], add_law(law, solids_[places[a]], solids_[places[b]]));
  }
  return rules;
}

}  // namespace wriggle::robot
