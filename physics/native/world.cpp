#include "physics/native/world.h"

#include <algorithm>

#include "physics/native/scratch.h"
#include "physics/native/step.h"

namespace wriggle {
namespace {

using native::System;
using native::Workspace;

void add_row(const System<double>& s, Workspace<double>& w, const Row& row) {
  native::Constraint<double>& c = native::new_row(s, w, row.result, row.force.min, row.force.max);
  c.wanted.x = row.target;
  c.softness = row.compliance / s.dt();
  const auto attach = [&](const Link* link, const Vec3& point, double sign, int& touched) {
    if (link == nullptr) return;
    const auto& own = static_cast<const NativeLink&>(*link);
    native::attach(s, w, own.body, point, sign * row.direction);
    if (row.touches && row.result != nullptr) touched = own.index;
  };
  attach(row.a, row.point_a, 1, c.link_a);
  attach(row.b, row.point_b, -1, c.link_b);
}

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
          .dry_friction = axis.dry_friction};
}

}  // namespace

void NativeLink::set_surface(const Surface& surface) {
  material = surface;
  system->materials[index] = native::material_of(surface);
  world->surfaces_changed = world->drag_stale = true;
}

void NativeLink::set_velocity(const Vec3& velocity, const Vec3& spin) {
  if (parent >= 0) return;
  world->set_root_motion(
      tree(), {spin, velocity - cross(spin, motion().axes * system->links[index].centre)});
}

NativeWorld::NativeWorld(const WorldSettings& settings)
    : tables_(settings.gravity, settings.dt(),
              {.iterations = settings.iterations * settings.refine, .refine = settings.refine}) {}

const Body* NativeWorld::find(std::string_view name) const {
  const std::size_t dot = name.find('.');
  for (const Body* body : bodies_) {
    if (body->info().model == name.substr(0, dot) &&
        (dot == std::string_view::npos || body->info().name == name.substr(dot + 1))) {
      return body;
    }
  }
  return nullptr;
}

std::optional<RayHit> NativeWorld::cast(const Vec3& from, const Vec3& to,
                                        std::string_view ignore) const {
  return collisions_.cast(from, to, [&](const Link& link) { return link.info().model != ignore; });
}

std::optional<RayHit> NativeWorld::ground(double x, double y) const {
  constexpr double sky = 1e5;
  return collisions_.cast({x, y, sky}, {x, y, -sky},
                          [](const Link& link) { return !link.info().moves; });
}

const NativeLink& NativeWorld::link_of_body(int body) const {
  return link(static_cast<int>(std::ranges::find(tables_.link_body, body) -
                               tables_.link_body.begin()));
}

BulletMirror& NativeWorld::bullet() {
  if (!bullet_.mirrors()) {
    bullet_.begin_mirroring(gravity());
    collisions_.show_in(bullet_.collision_world());
    for (std::vector<NativeLink>& tree : trees_) bullet_.add(tree);
  }
  return bullet_;
}

void NativeWorld::set_gravity(const Vec3& gravity) {
  tables_.globals[0].gravity = gravity;
  bullet_.set_gravity(gravity);
}

void NativeWorld::set_root_motion(int tree, const native::Spatial<double>& motion) {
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
  bullet_.follow();
}

void NativeWorld::write_drag_laws() {
  for (const Collider& collider : collisions_.colliders) {
    const BodyInfo& info = collider.link.info();
    if (!info.moves) continue;
    tables_.drag[collider.index] = native::drag_law_of(
        collider.part, collider.link.surface(), info.mass / static_cast<double>(info.parts.size()));
  }
  drag_stale = false;
}

void NativeWorld::write_tables() {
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
  for (std::size_t i = 0; const GroundFriction& friction : frictions_) {
    const auto [forward, backward, sideways] = friction.coefficients;
    tables_.frictions[i++] = {forward, backward, sideways, friction.slope};
  }
  for (std::size_t i = 0; const Fluid& fluid : fluids_) {
    tables_.fluids[i++] = {fluid.level, fluid.density, fluid.viscosity, fluid.flow};
  }
  if (drag_stale && !fluids_.empty()) write_drag_laws();
}

void NativeWorld::read_tables() {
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
  bullet_.follow();
}

void NativeWorld::collide() { collisions_.find(system().dt(), gravity()); }

void NativeWorld::advance() {
  const System<double>& s = system();
  write_tables();
  native::begin_step(s, phase_);
  native::apply_fluids(s);
  if (auditor_) auditor_->before_step(rows_.size());

  const native::Capacity most =
      native::capacity_for(s, static_cast<int>(collisions_.contacts.size() + rows_.size()));
  auto w = Workspace<double>::in(native::scratch(Workspace<double>::bytes(most)), most);
  for (Contact& contact : collisions_.contacts) {
    native::add_contact(s, w, s.geom_index[contact.a].link, s.geom_index[contact.b].link,
                        {contact.point, contact.normal, contact.distance}, true, contact.impulse);
  }
  native::add_described_rows(s, w);
  for (const Row& row : rows_) add_row(s, w, row);
  native::finish_step(s, w, phase_);

  phase_ = (phase_ + 1) % s.options.refine;
  read_tables();
  if (auditor_) auditor_->after_step(w);
  rows_.clear();
  bullet_.step_soft_bodies(s.dt());
}

std::optional<std::string> NativeWorld::diverged() const {
  for (const int t : tables_.moving) {
    if (!native::sound(system(), t)) return trees_[t][0].info().model;
  }
  return {};
}

NativeWorld::Share NativeWorld::share_of(std::string_view model) const {
  const auto found = shares_.find(model);
  return found != shares_.end() ? found->second : Share{};
}

void NativeWorld::account(std::string_view model, Totals& totals) const {
  account(share_of(model), gravity(), totals);
}

void NativeWorld::account(Totals& totals, const Vec3& gravity) const {
  for (const auto& [model, share] : shares_) account(share, gravity, totals);
}

void NativeWorld::account(const Share& share, const Vec3& gravity, Totals& totals) const {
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
}

std::vector<Touch> NativeWorld::touches() const {
  std::vector<Touch> all;
  for (const Contact& c : collisions_.contacts) {
    if (c.impulse.normal <= 0) continue;
    all.push_back({c.point, (c.impulse.normal * c.normal + c.impulse.friction) / system().dt(),
                   &collisions_.colliders[c.a].link, &collisions_.colliders[c.b].link});
  }
  return all;
}

std::unique_ptr<Engine> make_engine(const WorldSettings& settings) {
  return std::make_unique<NativeWorld>(settings);
}

Fingerprint engine_fingerprint() { return {interface_number, WRIGGLE_BULLET_BUILD}; }

}  // namespace wriggle
