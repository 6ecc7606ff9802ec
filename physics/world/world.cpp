#include "physics/world/world.h"

#include <algorithm>

#include "physics/bullet/plain.h"
#include "physics/bullet/world.h"
#include "physics/description/fluid.h"
#include "physics/description/kinematics.h"
#include "physics/description/sack.h"
#include "physics/description/set_points.h"
#include "physics/native/single_step.h"
#include "physics/soft/system.h"

namespace wriggle {
namespace {

using native::System;

native::JointSettings<double> settings_of(const Axis& axis) {
  const Axis::Drive& drive = axis.drive;
  return {.target = drive.target,
          .speed = drive.speed,
          .force = drive.force,
          .stiffness = drive.stiffness,
          .damping = drive.damping,
          .max_force = drive.max_force,
          .max_speed = drive.max_speed,
          .max_acceleration = drive.max_acceleration,
          .spring_stiffness = axis.spring.stiffness,
          .spring_damping = axis.spring.damping,
          .spring_rest = axis.spring.rest,
          .lower = axis.limits.min,
          .upper = axis.limits.max,
          .armature = axis.armature,
          .dry_friction = axis.dry_friction,
          .fading = 1 / drive.no_load_speed};
}

}  // namespace

void TableLink::set_surface(const Surface& surface) {
  material = surface;
  system->materials[index] = native::material_of(surface);
  world->surfaces_changed = world->drag_stale = true;
}

void TableLink::set_velocity(const Vec3& velocity, const Vec3& spin) {
  if (parent >= 0) return;
  world->set_root_motion(
      tree(), {spin, velocity - cross(spin, motion().axes * system->links[index].centre)});
}

void TableLink::set_joint(const double* place, const double* rates) const {
  if (joint.size() == 1) {
    system->joints[node(0)].angle = place[0];
    system->joints[node(0)].rate = rates[0];
  } else if (joint.size() == 3) {
    const Quat frame = (body_from_link() * inertia.link_from_centre).orientation;
    system->turns[body] = frame * Quat{place[0], place[1], place[2], place[3]} * inverse(frame);
    const Vec3 own = inertia.link_from_centre.orientation * Vec3{rates[0], rates[1], rates[2]};
    for (int k = 0; k < 3; ++k) system->joints[node(k)].rate = own[k];
  }
}

TableWorld::TableWorld(const WorldSettings& settings)
    : tables_(settings.gravity, settings.dt(),
              {.iterations = settings.iterations * settings.refine, .refine = settings.refine}),
      wanted_(settings.engine),
      for_lanes_(settings.for_lanes) {}

TableWorld::~TableWorld() = default;

const Body* TableWorld::find(std::string_view name) const {
  const std::size_t dot = name.find('.');
  for (const Body* body : bodies_) {
    if (body->info().model == name.substr(0, dot) &&
        (dot == std::string_view::npos || body->info().name == name.substr(dot + 1))) {
      return body;
    }
  }
  return nullptr;
}

std::optional<RayHit> TableWorld::cast(const Vec3& from, const Vec3& to,
                                       std::string_view ignore) const {
  return collisions_.cast(from, to, [&](const Link& link) { return link.info().model != ignore; });
}

std::optional<RayHit> TableWorld::ground(double x, double y) const {
  constexpr double sky = 1e5;
  return collisions_.cast({x, y, sky}, {x, y, -sky},
                          [](const Link& link) { return !link.info().moves; });
}

BulletScene& TableWorld::bullet() {
  if (!bullet_) {
    bullet_ = std::make_unique<BulletScene>(*this, collisions_);
    for (std::vector<TableLink>& tree : trees_) bullet_->add(tree);
  }
  return *bullet_;
}

BulletScene& TableWorld::bullet_for_model() {
  shown_to_bullet_ = true;
  return bullet();
}

SoftSystem& TableWorld::soft() {
  if (!soft_) {
    soft_ = std::make_unique<SoftSystem>(*this);
    bullet_for_model().world().soft_solver.laws = [this](double dt) { soft_->step(dt); };
  }
  return *soft_;
}

void TableWorld::draw(Drawing& drawing) const {
  if (bullet_) draw_plain(bullet_->world(), drawing);
}

void TableWorld::set_gravity(const Vec3& gravity) {
  tables_.globals[0].gravity = gravity;
  if (bullet_) bullet_->world().set_gravity(gravity);
}

void TableWorld::set_tree(int tree, const TreeBase& base) {
  const TableLink& first = trees_[tree][0];
  const Pose root = base.centre * inverse(first.body_from_link() * first.inertia.link_from_centre);
  tables_.roots[tree].orientation = root.orientation;
  tables_.roots[tree].position = tables_.frames[tree].origin = root.position;
  move_root(tree,
            {base.spin, base.velocity + cross(base.spin, root.position - base.centre.position)});
}

void TableWorld::set_root_motion(int tree, const native::Spatial<double>& motion) {
  move_root(tree, motion);
  if (bullet_ && tree < std::ssize(bullet_->trees())) bullet_->follow(tree);
}

void TableWorld::move_root(int tree, const native::Spatial<double>& motion) {
  const native::TreeIndex& index = tables_.tree_index[tree];
  native::RootState<double>& root = tables_.roots[tree];
  native::Spatial<double> allowed = motion;
  if (index.root == TreePlan::Root::fixed) allowed = {};
  if (index.root == TreePlan::Root::planar || index.root == TreePlan::Root::sliding) {
    allowed.angular = {0, 0, index.root == TreePlan::Root::planar ? motion.angular.z : 0};
    allowed.linear.z = 0;
  }
  root.angular = allowed.angular;
  root.velocity = allowed.linear;
  if (index.floats()) {
    native::place_bodies(system(), tree, allowed);
    const native::Composite<double> whole = native::composite_of(system(), index);
    const Vec3 centre = whole.moment / whole.mass;
    root.position = tables_.frames[tree].origin + centre;
    root.velocity = whole.momentum.linear / whole.mass;
    root.angular = whole.momentum.angular - cross(centre, whole.momentum.linear);
  }
  native::update_kinematics(system(), tree);
  state_changed = true;
}

void TableWorld::write_drag_laws() {
  for (const Collider& collider : collisions_.colliders) {
    const BodyInfo& info = collider.link.info();
    if (!info.moves) continue;
    tables_.drag[collider.index] = native::drag_law_of(
        collider.part, collider.link.surface(), info.mass / static_cast<double>(info.parts.size()));
  }
  drag_stale = false;
}

void TableWorld::write_tables() {
  const auto write_state = [this](double& in_table, double value) {
    state_changed = state_changed || in_table != value;
    in_table = value;
  };
  for (const auto& [actuator, setting, gain, offset] : transmissions_) {
    *setting = gain * *actuator + offset;
  }
  for (const int t : tables_.moving) {
    for (int n = tables_.tree_index[t].first_node + 1; const Axis& axis : axes_[t]) {
      tables_.node_index[n].law = axis.drive.law;
      tables_.joint_settings[n] = settings_of(axis);
      write_state(tables_.joints[n].set_point, axis.set_point);
      write_state(tables_.joints[n++].set_speed, axis.set_speed);
    }
  }
  for (std::size_t i = 0; const Tendon& tendon : tendons_) {
    tables_.tendon_settings[i] = {tendon.target,  tendon.max_speed, tendon.stiffness,
                                  tendon.damping, tendon.force.min, tendon.force.max};
    write_state(tables_.tendons[i].rest_length, tendon.rest_length);
    write_state(tables_.tendons[i].work, tendon.work);
    write_state(tables_.forces[tables_.tendon_index[i++].row], tendon.tension);
  }
  std::ranges::copy(inputs_, tables_.inputs.begin());
  std::ranges::transform(sacks_, tables_.sack_commands.begin(), &Sack::command);
  for (std::size_t i = 0; const GroundFriction& friction : frictions_) {
    const auto [forward, backward, sideways] = friction.coefficients;
    tables_.frictions[i++] = {forward, backward, sideways, friction.slope};
  }
  for (std::size_t i = 0; const Fluid& fluid : fluids_) {
    tables_.fluids[i++] = {fluid.level, fluid.density, fluid.viscosity, fluid.flow};
  }
  if (drag_stale && !fluids_.empty()) write_drag_laws();
}

void TableWorld::read_tables() {
  for (const int t : tables_.moving) {
    for (int n = tables_.tree_index[t].first_node + 1; Axis & axis : axes_[t]) {
      const native::JointState<double>& joint = tables_.joints[n++];
      axis.angle = joint.angle;
      axis.rate = joint.rate;
      axis.load = joint.load;
      axis.work = joint.work;
      axis.set_point = joint.set_point;
      axis.set_speed = joint.set_speed;
    }
  }
  for (std::size_t i = 0; Tendon & tendon : tendons_) {
    tendon.rest_length = tables_.tendons[i].rest_length;
    tendon.work = tables_.tendons[i].work;
    tendon.tension = tables_.forces[tables_.tendon_index[i++].row];
  }
  for (std::size_t i = 0; Sack & sack : sacks_) {
    const native::SackState<double>& state = tables_.sacks[i++];
    sack.volume = state.volume;
    sack.present_pressure = state.pressure;
    sack.energy = state.energy;
  }
  for (int i = 0; bullet_ && i < system().moving.size; ++i) bullet_->follow(system().moving[i]);
}

void TableWorld::collide() {
  if (kind() == EngineKind::native) {
    collisions_.find(system().dt(), gravity());
  } else if (!std::exchange(under_way_, true)) {
    write_tables();
    bullet().find_kinematic_trees();
    bullet_->place(true);
  }
  if (bullet_) bullet_->place();
}

void TableWorld::gather_forces() {
  native::apply_fluids(system());
  native::apply_sacks(system());
  row_forces_.clear();
  for (const Row& row : rows_) row_forces_.push_back(row.result != nullptr ? *row.result : 0);
  if (auditor_) auditor_->before_step();
}

void TableWorld::report_rows() {
  for (std::size_t i = 0; const Row& row : rows_) {
    const double force = row_forces_[i++];
    if (row.result == nullptr) continue;
    *row.result = force;
    for (const Link* link : {row.a, row.b}) {
      if (row.touches && link != nullptr)
        tables_.touch[static_cast<const TableLink*>(link)->index] += force;
    }
  }
}

void TableWorld::advance() {
  const System<double>& s = system();
  const bool in_bullet = kind() == EngineKind::bullet;
  if (shown_to_bullet_) bullet_->check_unchanged(in_bullet);
  write_tables();
  native::begin_step(s, phase_);
  if (in_bullet) {
    bullet().world().step(phase_);
  } else {
    if (soft_) soft_->step(s.dt());
    gather_forces();
    step_natively(s, collisions_.contacts, rows_, row_forces_, phase_);
    if (bullet_) bullet_->world().step_soft_bodies(s.dt());
  }
  phase_ = (phase_ + 1) % s.options.refine;
  report_rows();
  read_tables();
  if (auditor_) {
    auditor_->after_step(row_forces_);
    Excess& overlap = auditor_->result.overlap;
    overlap =
        std::max(overlap, intrusion(), [](auto& a, auto& b) { return a.share() < b.share(); });
  }
  rows_.clear();
}

std::optional<std::string> TableWorld::diverged() const {
  for (const int t : tables_.moving) {
    if (!native::sound(system(), t)) return trees_[t][0].info().model;
  }
  return {};
}

TableWorld::Share TableWorld::share_of(std::string_view model) const {
  const auto found = shares_.find(std::string(model));
  return found != shares_.end() ? found->second : Share{};
}

void TableWorld::account(std::string_view model, Totals& totals) const {
  account(share_of(model), gravity(), totals);
}

std::vector<std::string> TableWorld::models() const {
  std::vector<std::string> names;
  names.reserve(shares_.size());
  for (const auto& [name, share] : shares_) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

double TableWorld::lively_energy(std::string_view model) const {
  Totals totals;
  account(share_of(model), {}, totals);
  return totals.energy;
}

void TableWorld::account(const Share& share, const Vec3& gravity, Totals& totals) const {
  const System<double>& s = system();
  for (int t = share.trees.first; t < share.trees.end; ++t) {
    const native::TreeIndex& tree = s.tree_index[t];
    const Vec3 pull = native::gravity_on<double>(tree.root, gravity);
    for (int b = tree.first_body; b < tree.end_body; ++b) {
      const native::BodyMotion<double>& body = s.motions[b];
      const double mass = s.bodies[b].mass;
      const Vec3 centre = s.centre_of(b);
      const Vec3 velocity = body.velocity.velocity_at(body.offset);
      const Vec3 turning = body.inertia * body.velocity.angular;
      totals.mass += mass;
      totals.moment += mass * centre;
      totals.momentum += mass * velocity;
      totals.angular_momentum += turning + mass * cross(centre, velocity);
      totals.energy += (mass * dot(velocity, velocity) + dot(body.velocity.angular, turning)) / 2;
      totals.energy -= mass * dot(pull, centre);
    }
    for (const Axis& axis : axes_[t]) {
      const double stretch = axis.angle - axis.spring.rest;
      totals.energy +=
          (axis.spring.stiffness * stretch * stretch + axis.armature * axis.rate * axis.rate) / 2;
      totals.work += axis.work;
    }
  }
  for (int i = share.tendons.first; i < share.tendons.end; ++i) {
    const Tendon& tendon = tendons_[i];
    const double stretch = native::tendon_length(s, s.tendon_index[i]) - tendon.rest_length;
    if (tendon.stiffness < unlimited && (stretch > 0 || tendon.force.min < 0)) {
      totals.energy += tendon.stiffness * stretch * stretch / 2;
    }
    totals.work += tendon.work;
  }
  for (int i = share.actuators.first; i < share.actuators.end; ++i) {
    totals.work += s.activations[i].work;
    if (s.actuator_index[i].dynamics != native::Dynamics::passive) continue;
    const native::ActuatorLaw<double>& law = s.actuators[i];
    const double length = native::measure(s, s.actuator_index[i].length).length;
    totals.energy -=
        law.bias.y * std::pow(length - std::clamp(length, law.shortest, law.longest), 2) / 2;
  }
}

std::vector<Touch> TableWorld::touches() const {
  std::vector<Touch> all;
  for (const Contact& c : collisions_.contacts) {
    if (c.impulse.normal <= 0) continue;
    all.push_back({c.point, (c.impulse.normal * c.normal + c.impulse.friction) / system().dt(),
                   &collisions_.colliders[c.a].link, &collisions_.colliders[c.b].link});
  }
  return all;
}

Excess TableWorld::intrusion() {
  Excess worst;
  for (Collider& part : collisions_.colliders) {
    if (part.link.meets_scenery || !part.link.yields() || part.is_ground()) continue;
    part.follow();
    for (const Collider& fixed : collisions_.colliders) {
      if (fixed.link.info().moves || fixed.link.tree() == part.link.tree() ||
          !fixed.link.surface().solid || !part.bounds.within(0, fixed.bounds)) {
        continue;
      }
      if (const std::optional<Contact> met = closest(part, fixed, 0)) {
        note_overlap(part, fixed, -met->distance, worst);
      }
    }
  }
  return worst;
}

std::unique_ptr<Engine> make_engine(const WorldSettings& settings) {
  return std::make_unique<TableWorld>(settings);
}

Fingerprint engine_fingerprint() { return {interface_number, WRIGGLE_BULLET_BUILD}; }

}  // namespace wriggle
