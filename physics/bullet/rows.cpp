#include "physics/bullet/rows.h"

#include <algorithm>
#include <utility>

#include "physics/description/kinematics.h"
#include "physics/description/set_points.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

using Term = BulletRow::Term;

/// Bullet's own default: the part of an error that one step undoes.
constexpr double error_reduction = 0.2;

class Describer {
 public:
  Describer(const BulletScene& scene, BulletRows& into)
      : scene_(scene), world_(scene.tables()), s_(world_.system()), dt_(s_.dt()), out_(into) {}

  void add_tree(int t, int phase) {
    const BulletScene::Tree& tree = scene_.trees()[t];
    if (!tree.body || tree.kinematic) return;
    const TableLink* root = tree.links.data();
    if (root->root() == TreePlan::Root::planar || root->root() == TreePlan::Root::sliding) {
      const Vec3 centre = root->centre_of_mass();
      add({{root, centre, {0, 0, 1}}});
      for (int axis = 0; axis < (root->root() == TreePlan::Root::planar ? 2 : 3); ++axis) {
        Term turn{root, centre};
        turn.angular[axis] = 1;
        add({turn});
      }
    }
    for (const TableLink& link : tree.links) {
      for (int k = 0; k < std::ssize(link.joint); ++k)
        add_joint({.link = &link, .axis = k, .scale = 1}, phase);
    }
  }

  void add_coupling(int i) {
    const native::CouplingIndex& index = s_.coupling_index[i];
    const auto [gain, offset] = s_.couplings[i];
    const double error =
        s_.joints[index.follower].angle - gain * s_.joints[index.leader].angle - offset;
    with_force(add({joint_term(index.follower, 1), joint_term(index.leader, -gain)}),
               s_.forces[index.row])
        .target = -error_reduction * error / dt_;
  }

  void add_loop(const native::LoopIndex& loop) {
    const TableLink* a = anchor_link(loop.first_anchor);
    const Vec3 point = native::anchor_place(s_, loop.first_anchor);
    const Vec3 gap = native::anchor_place(s_, loop.first_anchor + 1) - point;
    const Basis& axes = a->motion().axes;
    for (int k = 0; const Vec3& direction : {axes.x, axes.y, axes.z}) {
      with_force(
          add({{a, point, direction}, {anchor_link(loop.first_anchor + 1), point, -direction}}),
          s_.forces[loop.row + k++])
          .target = error_reduction * dot(gap, direction) / dt_;
    }
  }

  // The row's speed is that of shortening, and its force is tension.
  void add_tendon(int i) {
    const native::TendonIndex& index = s_.tendon_index[i];
    const native::TendonSettings<double>& law = s_.tendon_settings[i];
    native::TendonState<double>& state = s_.tendons[i];
    BulletRow& row = add({});
    double speed = 0;
    for (int a = index.first_anchor + 1; a < index.end_anchor; ++a) {
      const Vec3 from = native::anchor_place(s_, a - 1);
      const Vec3 to = native::anchor_place(s_, a);
      const Vec3 way = native::direction_of(to - from, {});
      out_.terms.insert(out_.terms.end(),
                        {{anchor_link(a - 1), from, way}, {anchor_link(a), to, -way}});
      speed += dot(way, anchor_link(a - 1)->velocity_at(from) - anchor_link(a)->velocity_at(to));
    }
    row.end_term = out_.terms.size();

    const double error = native::tendon_length(s_, index) - state.rest_length;
    const double shortening = -state.reeling * dt_;
    const bool slack = error < 0 && law.least >= 0;
    state.rest_length -= shortening;
    if (law.stiffness == unlimited) {
      if (shortening != 0) state.work += std::max(0.0, s_.forces[index.row] * speed * dt_);
      with_force(row, s_.forces[index.row], {law.least, law.most}).target =
          (shortening + (slack ? 1 : error_reduction) * error) / dt_;
      return;
    }
    if (!slack) state.work += std::max(0.0, law.stiffness * shortening * (error + shortening / 2));
    with_force(row, s_.forces[index.row], slack ? Range{0, 0} : Range{law.least, law.most});
    make_spring(row, law.stiffness * (error + shortening) - law.damping * speed, speed,
                inertia_of(law.stiffness, law.damping));
  }

  void add_ground_friction(int i) {
    const native::FrictionIndex& index = s_.friction_index[i];
    const native::FrictionSettings<double>& law = s_.frictions[i];
    const TableLink& link = world_.link(index.link);
    const Vec3 centre = link.centre_of_mass();
    const auto axes = Basis::of(link.pose().orientation);
    const double weight = link.info().mass * std::max(0.0, -world_.gravity().z);
    for (int k = 0; k < 2; ++k) {
      double& force = s_.forces[index.row + k];
      const Vec3& direction = k == 0 ? axes.x : axes.y;
      const double onward = k == 0 ? law.forward : law.sideways;
      const double back = k == 0 ? law.backward : law.sideways;
      const double rise = dot(law.slope, direction);
      const double viscosity = dot(link.velocity_at(centre), direction) > 0 ? onward : back;
      if ((index.needs_touch != 0 && link.touch() <= 0) || (index.viscous != 0 && viscosity == 0)) {
        force = 0;
      } else if (index.viscous != 0) {
        with_force(add({{&link, centre, direction}}), force).compliance = 1 / (viscosity * dt_);
      } else {
        with_force(add({{&link, centre, direction}}), force,
                   {-std::max(0.0, onward + rise) * weight, std::max(0.0, back - rise) * weight});
      }
    }
  }

  // The load has the drag at the speeds as they are. Where that would overshoot, a row adds the
  // rest.
  void add_drag(const Collider& part) {
    const native::Spatial<double>& resistance = s_.resistances[part.index];
    const double mass = s_.drag[part.index].mass;
    const Vec3& centre = part.pose.position;
    for (int k = 0; const Vec3& axis : {part.basis.x, part.basis.y, part.basis.z}) {
      if (const double held = dt_ * resistance.linear[k]; held > mass / 4) {
        make_spring(add({{&part.link, centre, axis}}), 0, dot(axis, part.link.velocity_at(centre)),
                    held);
      }
      const double moment = mass * (dot(part.half, part.half) - std::pow(part.half[k], 2)) / 5;
      if (const double held = dt_ * resistance.angular[k++]; held > moment / 4) {
        make_spring(add({{&part.link, centre, {}, axis}}), 0, dot(axis, part.link.spin()), held);
      }
    }
  }

  void add_own(const Row& given, double& force) {
    BulletRow& row = add({});
    for (const auto& [link, point, sign] :
         {std::tuple(given.a, given.point_a, 1), std::tuple(given.b, given.point_b, -1)}) {
      if (link != nullptr)
        out_.terms.push_back({static_cast<const TableLink*>(link), point, sign * given.direction});
    }
    row.end_term = out_.terms.size();
    with_force(row, force, given.force).target = given.target;
    row.compliance = given.compliance / dt_;
  }

 private:
  BulletRow& add(std::initializer_list<Term> terms) {
    out_.terms.insert(out_.terms.end(), terms);
    return out_.rows.emplace_back(BulletRow{out_.terms.size() - terms.size(), out_.terms.size()});
  }

  /// The row starts from `force`, and leaves its own there.
  BulletRow& with_force(BulletRow& row, double& force, const Range& bounds = {}) const {
    row.impulse = {bounds.min * dt_, bounds.max * dt_};
    row.guess = std::exchange(force, 0) * dt_;
    row.result = &force;
    row.gain = 1 / dt_;
    return row;
  }

  /// Backward Euler for damping, and Newmark's average acceleration for stiffness.
  [[nodiscard]] double inertia_of(double stiffness, double damping) const {
    return dt_ * (damping + dt_ * stiffness / 4);
  }

  /// Makes the row's impulse  dt · force − inertia · (its new speed − `speed`).
  void make_spring(BulletRow& row, double force, double speed, double inertia) const {
    if (inertia > 0) {
      row.compliance = 1 / inertia;
      row.target = speed + dt_ * force / inertia;
    } else {
      row.impulse.min = row.impulse.max = std::clamp(dt_ * force, row.impulse.min, row.impulse.max);
    }
  }

  void add_joint(const Term& term, int phase) {
    const int n = term.link->node(term.axis);
    const native::JointSettings<double>& j = s_.joint_settings[n];
    native::JointState<double>& joint = s_.joints[n];
    if (s_.node_index[n].law == native::DriveLaw::exact) {
      with_force(add({term}), joint.load).target = j.speed;
      return;
    }
    const double force = native::drive_force(s_.node_index[n].law, j, joint, dt_, phase * dt_);
    const double inertia = inertia_of(j.stiffness, j.damping);
    if (inertia > 0 || force != 0 || joint.load != 0) {
      make_spring(with_force(add({term}), joint.load, {-j.max_force, j.max_force}), force,
                  joint.rate, inertia);
    }
    if (const double held = j.armature + inertia_of(j.spring_stiffness, j.spring_damping);
        held > 0) {
      const double pull =
          j.spring_stiffness * (j.spring_rest - joint.angle) - j.spring_damping * joint.rate;
      BulletRow& row = add({term});
      make_spring(row, pull, joint.rate, held);
      row.guess = dt_ * pull;
    }
    if (j.dry_friction > 0) {
      BulletRow& row = add({term});
      row.impulse = {-j.dry_friction * dt_, j.dry_friction * dt_};
      row.guess = std::exchange(joint.friction_impulse, 0);
      row.result = &joint.friction_impulse;
    }
    const double stopping = std::exchange(joint.limit_impulse, 0);
    for (const auto& [room, sign] :
         {std::pair(joint.angle - j.lower, 1), {j.upper - joint.angle, -1}}) {
      if (room > 0.1 + 4 * dt_ * std::abs(joint.rate)) continue;
      BulletRow& row = add({term});
      row.target = -sign * std::max(room, error_reduction * room) / dt_;
      row.impulse = sign > 0 ? Range{0, unlimited} : Range{-unlimited, 0};
      row.guess = stopping;
      row.result = &joint.limit_impulse;
    }
  }

  [[nodiscard]] const TableLink* anchor_link(int anchor) const {
    return &world_.link_of_body(s_.anchor_body[anchor]);
  }

  [[nodiscard]] Term joint_term(int node, double scale) const {
    const std::span<const TableLink> links = scene_.trees()[s_.node_index[node].tree].links;
    const auto link =
        std::ranges::find(links, node, [](const TableLink& l) { return l.body_index().node; });
    return {.link = &*link, .axis = 0, .scale = scale};
  }

  const BulletScene& scene_;
  const TableWorld& world_;
  const native::System<double>& s_;
  double dt_;
  BulletRows& out_;
};

}  // namespace

void describe_rows(const BulletScene& scene, int phase, BulletRows& into) {
  TableWorld& world = scene.tables();
  const native::System<double>& s = world.system();
  into.rows.clear();
  into.terms.clear();
  Describer describer(scene, into);
  for (const int t : s.moving) describer.add_tree(t, phase);
  for (int i = 0; i < s.frictions.size; ++i) describer.add_ground_friction(i);
  for (int g = 0; g < s.resistances.size; ++g) describer.add_drag(scene.collisions().colliders[g]);
  for (int i = 0; i < s.tendons.size; ++i) describer.add_tendon(i);
  for (const native::LoopIndex& loop : s.loop_index) describer.add_loop(loop);
  for (int i = 0; i < s.couplings.size; ++i) describer.add_coupling(i);
  for (std::size_t i = 0; i < world.rows().size(); ++i) {
    describer.add_own(world.rows()[i], world.row_forces()[i]);
  }
}

}  // namespace wriggle
