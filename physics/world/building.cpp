// What models add to the world while they build.
#include <algorithm>
#include <stdexcept>

#include "physics/bullet/plain.h"
#include "physics/bullet/world.h"
#include "physics/description/kinematics.h"
#include "physics/description/mass.h"
#include "physics/description/sensors.h"
#include "physics/soft/system.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

using native::SensorKind;

struct TableReading {
  const native::System<double>* system;
  int sensor;

  double operator()() const { return native::read_sensor(*system, sensor); }
};

native::LinkPoint point_of(const World::Anchor& anchor) {
  return {table_link(anchor.link).index, anchor.point};
}

std::size_t axis_count(const LinkPlan& link) {
  if (link.parent < 0 || link.joint.kind == JointPlan::Kind::fixed) return 0;
  return link.joint.kind == JointPlan::Kind::ball ? 3 : 1;
}

}  // namespace

void TableWorld::begin_model(const std::string& name) {
  const auto from = [](const auto& table) {
    return Share::Rows{static_cast<int>(table.size()), static_cast<int>(table.size())};
  };
  tables_.set_contact_rules({});
  shares_[model_ = name] = {from(trees_), from(tendons_), from(frictions_), from(tables_.sensors),
                            from(inputs_)};
}

void TableWorld::end_model() {
  if (!shown_to_bullet_ || !bullet_->needs_bullet()) return;
  if (wanted_ == EngineKind::native) {
    throw std::invalid_argument(
        "it holds Bullet objects of its own, which the native engine cannot step; leave "
        "world.engine out, or make it `bullet`");
  }
  needs_bullet_ = true;
  for (int i = 0; btCollisionObject * object : bullet_->unknown_objects()) {
    const btRigidBody* rigid = btRigidBody::upcast(object);
    const native::Spatial<double> motion =
        rigid == nullptr ? native::Spatial<double>{}
                         : native::Spatial<double>{from_bullet(rigid->getAngularVelocity()),
                                                   from_bullet(rigid->getLinearVelocity())};
    add(plan_of(*object, "object_" + std::to_string(i++)), object);
    move_root(static_cast<int>(trees_.size()) - 1, motion);
  }
}

std::vector<Link*> TableWorld::add(const TreePlan& plan) { return add(plan, nullptr); }

std::vector<Link*> TableWorld::add(const TreePlan& plan, btCollisionObject* plain) {
  std::vector<Inertia> inertias;
  inertias.reserve(plan.links.size());
  for (const LinkPlan& link : plan.links) {
    inertias.push_back(link.inertia ? *link.inertia : inertia_of(link.parts, link.mass));
  }
  tables_.add_tree(plan, inertias);
  const int t = shares_[model_].trees.end++;
  const native::TreeIndex& index = tables_.tree_index[t];
  std::span<Axis> axes = axes_.emplace_back(index.end_node - index.first_node - 1);

  std::vector<TableLink>& tree = trees_.emplace_back(plan.links.size());
  for (std::size_t i = 0; i < tree.size(); ++i) {
    const LinkPlan& given = plan.links[i];
    TableLink& link = tree[i];
    link.world = this;
    link.system = &system();
    link.index = static_cast<int>(links_.size());
    link.body = tables_.link_body[link.index];
    link.parent = given.parent;
    link.description = {model_,
                        given.name,
                        given.parts,
                        given.mass,
                        link.body_index().moves != 0,
                        given.looks,
                        i == 0 ? "" : plan.links[given.parent].name};
    link.material = given.surface;
    link.inertia = inertias[i];
    link.tree_from_link = given.tree_from_link;
    link.joint_plan = given.joint;
    link.joint = axes.first(axis_count(given));
    axes = axes.subspan(link.joint.size());
    link.self_collision = plan.self_collision;
    link.meets_scenery = plan.meets_scenery;
    link.ruled = shares_[model_].ruled;
    if (link.body == std::ssize(first_links_)) first_links_.push_back(link.index);
    links_.push_back(&link);
    bodies_.push_back(&link);
  }

  set_root_motion(t, {{}, plan.placement.velocity});
  for (int n = index.first_node + 1; Axis & axis : axes_.back()) {
    axis.rate = tables_.joints[n].rate;
    axis.drive.target = axis.set_point = axis.angle = tables_.joints[n++].angle;
  }
  collisions_.add(tree);
  if (bullet_) bullet_->add(tree, plain);
  drag_stale = true;
  return {links_.end() - std::ssize(tree), links_.end()};
}

void TableWorld::couple(const Coupling& coupling) {
  if (coupling.follower == coupling.leader) {
    throw std::invalid_argument("a joint cannot be coupled to itself");
  }
  for (const Link* link : {coupling.follower, coupling.leader}) {
    if (table_link(link).joint.size() == 1) continue;
    throw std::invalid_argument("'" + link->info().name + "' has no hinge or slider to couple");
  }
  add_limit({.length = {.joints = {{coupling.follower}, {coupling.leader, -coupling.gain}}},
             .range = {coupling.offset, coupling.offset}});
}

void TableWorld::close_loop(const Anchor& a, const Anchor& b) { add_loop({a, b}); }

ActuatorHandle TableWorld::add_actuator(const Actuator& actuator) {
  tables_.add_actuator(actuator);
  ++shares_[model_].actuators.end;
  return {inputs_.emplace_back(),
          add_sensor({SensorKind::force, tables_.actuator_index.back().row, 0, 0, 0, 0, 0, 0})};
}

void TableWorld::soften_limits(const Link& link, const Softness& softness) {
  const TableLink& own = table_link(&link);
  for (std::size_t k = 0; k < own.joint.size(); ++k) tables_.soften_limits(own.node(k), softness);
}

void TableWorld::set_contact_rules(const ContactRules& rules) {
  tables_.set_contact_rules(rules);
  shares_[model_].ruled = true;
}

World::Tendon& TableWorld::add_tendon(const Tendon& tendon) {
  if (tendon.path.size() < 2) throw std::invalid_argument("a tendon needs two anchors or more");
  std::vector<native::LinkPoint> path(tendon.path.size());
  std::ranges::transform(tendon.path, path.begin(), point_of);
  tables_.add_tendon(path);
  ++shares_[model_].tendons.end;
  Tendon& added = tendons_.emplace_back(tendon);
  added.rest_length = added.target =
      given_or(tendon.target, native::tendon_length(system(), tables_.tendon_index.back()));
  return added;
}

Sack& TableWorld::add_sack(const Sack& sack) {
  Tendon& damper =
      add_tendon({.path = {sack.poles[0], sack.poles[1]}, .stiffness = 0, .force = {}});
  tables_.add_sack(sack);
  damper.damping = sack.viscosity + tables_.sack_laws.back().newmark;
  Sack& added = sacks_.emplace_back(sack);
  added.tension = add_sensor({SensorKind::force, tables_.sack_index.back().row, 0, 0, 0, 0, 0, 0});
  added.volume = tables_.sacks.back().volume;
  return added;
}

World::GroundFriction& TableWorld::add_ground_friction(const GroundFriction& friction) {
  tables_.add_friction(table_link(friction.link).index, friction.viscous, friction.needs_touch);
  ++shares_[model_].frictions.end;
  return frictions_.emplace_back(friction);
}

World::Fluid& TableWorld::add_fluid(const Fluid& fluid) {
  tables_.add_fluid();
  drag_stale = true;
  return fluids_.emplace_back(fluid);
}

Site::Reading TableWorld::sense(const Sensor& sensor) {
  const TableLink& link = table_link(sensor.link);
  const auto kind = static_cast<SensorKind>(sensor.kind);
  const bool of_joint = kind < SensorKind::touch;
  if (sensor.axis < 0 || sensor.axis >= (of_joint ? std::ssize(link.joint) : 3)) {
    throw std::invalid_argument("a sensor on '" + link.info().name +
                                "' names an axis that it lacks");
  }
  return add_sensor(
      {kind, of_joint ? link.node(sensor.axis) : link.index, 0, sensor.axis, 0, 0, 0, 0},
      tables_.in_body({link.index, sensor.point}));
}

Site::Reading TableWorld::sense_length(const Length& length) {
  const auto [first, end] = tables_.add_length(length);
  return add_sensor({SensorKind::length, first, end, 0, 0, 0, 0, 0});
}

Site::Reading TableWorld::sense_tension(const Tendon& tendon) {
  for (std::size_t i = 0; i < tendons_.size(); ++i) {
    if (&tendons_[i] == &tendon)
      return add_sensor({SensorKind::force, tables_.tendon_index[i].row, 0, 0, 0, 0, 0, 0});
  }
  throw std::invalid_argument("a tendon's tension is read from the world's own copy of it");
}

Site::Reading TableWorld::sense_sum(std::vector<Summand> summands, bool none) {
  const auto direct = [this](const Summand& summand) {
    const int sensor = sensor_behind(summand.reading);
    return sensor >= 0 && !tables_.sensor_index[sensor].sums();
  };
  if (!std::ranges::all_of(summands, direct)) {
    return [summands = std::move(summands), none] {
      double sum = 0;
      for (const auto& [reading, scale, origin] : summands) sum += scale * (reading() - origin);
      return !none ? sum : sum > 0 ? 0 : 1;
    };
  }
  const int first = static_cast<int>(tables_.terms.size());
  for (const auto& [reading, scale, origin] : summands)
    tables_.add_summand(sensor_behind(reading), scale, origin);
  return add_sensor({none ? SensorKind::none : SensorKind::sum, first,
                     static_cast<int>(tables_.terms.size()), 0, 0, 0, 0, 0});
}

Site::Reading TableWorld::add_sensor(const native::SensorIndex& index, const Vec3& point) {
  ++shares_[model_].sensors.end;
  return TableReading{&system(), tables_.add_sensor(index, {point, {}, 0})};
}

int TableWorld::sensor_behind(const Site::Reading& reading) const {
  const auto* table = reading.target<TableReading>();
  return table != nullptr ? table->sensor : -1;
}

MassSensors TableWorld::sense_mass(const Vec3& heading) {
  const Share& share = shares_[model_];
  native::SensorIndex index{{},
                            share.trees.first,
                            share.trees.end,
                            0,
                            share.tendons.first,
                            share.tendons.end,
                            share.actuators.first,
                            share.actuators.end};
  const Vec3 start = native::mass_centre(system(), index).position;
  const auto sensor = [&](SensorKind kind, int axis = 0) {
    index.kind = kind;
    index.axis = axis;
    return tables_.add_sensor(index, {start, heading, 0});
  };
  return {
      {sensor(SensorKind::centre, 0), sensor(SensorKind::centre, 1), sensor(SensorKind::centre, 2)},
      sensor(SensorKind::distance),
      sensor(SensorKind::advance),
      sensor(SensorKind::speed),
      sensor(SensorKind::work)};
}

const double* TableWorld::table_setting(const double& setting) const {
  for (const int t : tables_.moving) {
    for (int n = tables_.tree_index[t].first_node + 1; const Axis& axis : axes_[t]) {
      const native::JointSettings<double>& row = tables_.joint_settings[n++];
      if (&setting == &axis.drive.target) return &row.target;
      if (&setting == &axis.drive.speed) return &row.speed;
      if (&setting == &axis.drive.force) return &row.force;
    }
  }
  for (std::size_t i = 0; i < tendons_.size(); ++i) {
    if (&setting == &tendons_[i].target) return &tables_.tendon_settings[i].target;
  }
  for (std::size_t i = 0; i < sacks_.size(); ++i) {
    if (&setting == &sacks_[i].command) return &tables_.sack_commands[i];
  }
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (&setting == &inputs_[i]) return &tables_.inputs[i];
  }
  return nullptr;
}

void TableWorld::transmit(const double& actuator, double& setting, double gain, double offset) {
  if (table_setting(setting) == nullptr) {
    throw std::invalid_argument(
        "a transmission ends at a drive's target, speed or force, or at a tendon's target");
  }
  transmissions_.push_back({&actuator, &setting, gain, offset});
}

std::vector<TableWorld::Transmission> TableWorld::transmissions_from(const double& actuator) const {
  std::vector<Transmission> found;
  const auto add = [&](const double& setting, double gain, double offset) {
    auto* in_table = const_cast<double*>(table_setting(setting));
    if (in_table != nullptr) found.push_back({&actuator, in_table, gain, offset});
  };
  add(actuator, 1, 0);
  for (const Transmission& transmission : transmissions_) {
    if (transmission.actuator == &actuator) {
      add(*transmission.setting, transmission.gain, transmission.offset);
    }
  }
  return found;
}

bool TableWorld::has_soft_body(std::string_view model) const {
  return soft_ && soft_->holds(model);
}

bool TableWorld::rest(std::string_view model, std::string_view ground) {
  const Share::Rows trees = share_of(model).trees;
  if (trees.first == trees.end && has_soft_body(model)) return soft_->rest(model, ground);
  const std::optional<double> height = collisions_.rest_height(model, ground);
  if (!height) return false;
  for (int t = trees.first; t < trees.end; ++t) {
    tables_.roots[t].position.z += *height;
    native::update_kinematics(system(), t);
    if (bullet_) bullet_->follow(t);
  }
  collisions_.replace(model);
  if (soft_) soft_->lift(model, *height, ground);
  if (bullet_) bullet_->place(true);
  return true;
}

}  // namespace wriggle
