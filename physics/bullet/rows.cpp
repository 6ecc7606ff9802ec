#include "physics/bullet/rows.h"

#include <algorithm>
#include <utility>

#include "physics/bullet/rotors.h"
#include "physics/description/lengths.h"
#include "physics/description/set_points.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

using Term = BulletRow::Term;

/// Bullet's own default: the part of an error that one step undoes.
constexpr double error_reduction = 0.2;
/// Each step along an arc opens a loop anew.
constexpr double loop_error_reduction = 0.8;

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
    const Folding folding = folding_of(tree);
    for (const TableLink& link : tree.links) {
      for (int k = 0; k < std::ssize(link.joint); ++k)
        add_joint({.link = &link, .axis = k, .scale = 1}, phase, folding);
    }
  }

  void add_limit(int i) {
    const native::LimitIndex& index = s_.limit_index[i];
    const auto [lower, upper] = s_.limits[i];
    const auto [length, rate] = native::measure(s_, index.length);
    const bool holds = lower >= upper;
    const int sign = holds || length - lower < upper - length ? 1 : -1;
    const double room = sign > 0 ? length - lower : upper - length;
    double& force = s_.forces[index.row];
    if (!holds && room >= (index.soft < 0 ? unlimited : s_.soft_laws[index.soft].margin)) {
      force = 0;
      return;
    }
    BulletRow& row = with_force(add_length(index.length), force, holds ? Range{} : pushing(sign));
    row.target = -sign * (holds || room < 0 ? error_reduction : 1) * room / dt_;
    if (index.soft >= 0) soften(row, s_.soft_laws[index.soft], sign, room, rate);
  }

  void add_actuator(int i) {
    const native::ActuatorIndex& index = s_.actuator_index[i];
    const native::LengthAndRate<double> now = native::measure(s_, index.length);
    const auto [force, inertia] = native::step_actuator(s_, i, now);
    make_spring(with_force(add_length(index.length), s_.forces[index.row],
                           {s_.actuators[i].least, s_.actuators[i].most}),
                force, now.rate, inertia);
  }

  void add_loop(int i) {
    const native::LoopIndex& loop = s_.loop_index[i];
    const TableLink* a = anchor_link(loop.first_anchor);
    const TableLink* b = anchor_link(loop.first_anchor + 1);
    const Vec3 point = native::anchor_place(s_, loop.first_anchor);
    const Vec3 other = loop.soft < 0 ? point : native::anchor_place(s_, loop.first_anchor + 1);
    const Basis& axes = a->motion().axes;
    for (int k = 0; k < (loop.welds != 0 ? 6 : 3); ++k) {
      const bool turn = k >= 3;
      const Vec3 error = native::loop_error(s_, i, turn);
      const Vec3& way = k % 3 == 0 ? axes.x : k % 3 == 1 ? axes.y : axes.z;
      const Vec3 force = turn ? Vec3{} : way;
      const Vec3 torque = turn ? way : Vec3{};
      BulletRow& row = with_force(add({{a, point, force, torque}, {b, other, -force, -torque}}),
                                  s_.forces[loop.row + k]);
      row.target = loop_error_reduction * dot(error, way) / dt_;
      if (loop.soft < 0) continue;
      const native::SoftLaw<double>& law = s_.soft_laws[loop.soft];
      const auto [stiffness, give] = native::impedance_at(law, norm(error));
      const double speed = dot(force, a->velocity_at(point) - b->velocity_at(other)) +
                           dot(torque, a->spin() - b->spin());
      row.target = speed + dt_ * (stiffness * dot(error, way) - law.damping * speed);
      row.compliance = give * (turn ? s_.loops[i].inverse_inertia : law.inverse_mass);
    }
  }

  /// Its normal alone, the edges of its pyramid, or its normal and two tangents.
  void add_soft_contact(int number) {
    Contact& contact = scene_.collisions().contacts[number];
    const int law_number = s_.law_between(contact.a, contact.b);
    if (law_number < 0) return;
    const native::ContactLawIndex& index = s_.contact_law_index[law_number];
    const native::ContactLaw<double>& law = s_.contact_laws[law_number];
    const double depth = law.soft.margin - contact.distance;
    if (depth <= 0) return;
    const TableLink& a = world_.link(s_.geom_index[contact.a].link);
    const TableLink& b = world_.link(s_.geom_index[contact.b].link);
    const Vec3 point = contact.point - contact.distance / 2 * contact.normal;
    const Vec3 tangent = native::first_tangent(s_, contact.a, contact.b, contact.normal);
    Basis axes{contact.normal, tangent, cross(contact.normal, tangent)};
    if (const Vec3 across = cross(axes.x, a.velocity_at(point) - b.velocity_at(point));
        index.elliptic != 0 && norm(across) > 1e-6) {
      axes = {axes.x, cross(normalized(across), axes.x), normalized(across)};
    }
    const double mu = s_.soft_friction(contact.a, contact.b, law);
    const auto [stiffness, give] = native::impedance_at(law.soft, depth);
    const double softness = native::edge_softness(
        index, law, mu,
        give * (s_.geoms[contact.a].inverse_mass + s_.geoms[contact.b].inverse_mass));
    const auto add_along = [&](const Vec3& force, const Vec3& torque) -> BulletRow& {
      BulletRow& row = add({{&a, point, force, torque}, {&b, point, -force, -torque}});
      row.target =
          (1 - dt_ * law.soft.damping) * (dot(force, a.velocity_at(point) - b.velocity_at(point)) +
                                          dot(torque, a.spin() - b.spin()));
      return row;
    };

    const auto [normal, friction] = contact.impulse;
    const double slip_softness =
        softness / (index.elliptic != 0 ? law.impedance_ratio : 2 * mu * mu);
    const Vec3 held = axes.back(friction) / mu;
    const double first =
        std::min(std::max(normal / 2, std::abs(held.y)), normal - std::abs(held.z));
    const bool pyramid = index.dimension > 1 && index.elliptic == 0;
    for (int k = 0; k < (pyramid ? 4 : index.dimension == 1 ? 1 : 3); ++k) {
      const double sign = k % 2 == 0 ? 1 : -1;
      const Vec3 way = pyramid  ? axes.x + sign * mu * (k < 2 ? axes.y : axes.z)
                       : k == 0 ? axes.x
                                : (k == 1 ? axes.y : axes.z);
      BulletRow& row = add_along(way, {});
      row.contact = number;
      if (!pyramid && k > 0) {
        row.compliance = slip_softness;
        row.friction = mu;
        row.guess = dot(friction, way);
        continue;
      }
      row.target += dt_ * stiffness * depth;
      row.compliance = softness;
      row.impulse = pushing(1);
      row.guess = !pyramid ? normal
                  : k < 2  ? (first + sign * held.y) / 2
                           : (normal - first + sign * held.z) / 2;
    }
    const Vec3 slip = axes.back(a.velocity_at(point) - b.velocity_at(point));
    const Vec3 turning = axes.back(a.spin() - b.spin());
    for (int k = 0; k < index.dimension - 3; ++k) {
      const double arm = std::max(k == 0 ? law.spinning : law.rolling, 1e-5);
      BulletRow& row = add_along({}, k == 0 ? axes.x : k == 1 ? axes.y : axes.z);
      const double most =
          normal * native::twist_arm(law, mu, k, {normal, mu * held.y, mu * held.z}, slip, turning);
      row.impulse = {-most, most};
      row.compliance = slip_softness * mu * mu / (arm * arm);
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

  BulletRow& add_length(const native::LengthIndex& index) {
    BulletRow& row = add({});
    native::follow_length(
        s_, index, [&](int node, double scale) { out_.terms.push_back(joint_term(node, scale)); },
        [&](int body, const Vec3& point, const Vec3& force, const Vec3& torque) {
          out_.terms.push_back({&world_.link_of_body(body), point, force, torque});
        });
    row.end_term = out_.terms.size();
    return row;
  }

  static Range pushing(int sign) { return sign > 0 ? Range{0, unlimited} : Range{-unlimited, 0}; }

  /// For a row that pushes along `sign`, and has `room` left before its limit.
  void soften(BulletRow& row, const native::SoftLaw<double>& law, int sign, double room,
              double speed) const {
    const auto [stiffness, give] = native::impedance_at(law, room - law.margin);
    row.target = speed - dt_ * (law.damping * speed + sign * stiffness * (room - law.margin));
    row.compliance = give * law.inverse_mass;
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

  void add_joint(const Term& term, int phase, const Folding& folding) {
    const int n = term.link->node(term.axis);
    const native::JointSettings<double>& j = s_.joint_settings[n];
    native::JointState<double>& joint = s_.joints[n];
    if (s_.node_index[n].law == native::DriveLaw::exact) {
      with_force(add({term}), joint.load).target = j.speed;
      return;
    }
    const double force = native::drive_force(s_.node_index[n].law, j, joint, dt_, phase * dt_);
    const double inertia = inertia_of(j.stiffness, j.damping);
    const double onward = std::copysign(1.0, force);
    const double fade = j.fading > 0 && j.max_force < unlimited ? j.max_force * j.fading : 0;
    if (fade > 0 && onward * joint.rate >= 0 &&
        std::abs(force) > j.max_force - fade * std::abs(joint.rate)) {
      // On the line from stall to no load, the drive is a damper toward its top speed.
      const double most = onward * j.max_force;
      make_spring(with_force(add({term}), joint.load, {std::min(most, 0.0), std::max(most, 0.0)}),
                  most - fade * joint.rate, joint.rate, dt_ * fade);
    } else if (inertia > 0 || force != 0 || joint.load != 0) {
      make_spring(with_force(add({term}), joint.load, {-j.max_force, j.max_force}), force,
                  joint.rate, inertia);
    }
    const double held =
        j.armature + inertia_of(j.spring_stiffness, folding.dampers ? 0 : j.spring_damping);
    if (held + j.spring_damping > 0 && !(folding.rotors && j.armature > 0)) {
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
      const int soft = s_.node_index[n].soft_limits;
      if (room >= (soft < 0 ? 0.1 + 4 * dt_ * std::abs(joint.rate) : s_.soft_laws[soft].margin))
        continue;
      BulletRow& row = add({term});
      row.target = -sign * std::max(room, error_reduction * room) / dt_;
      if (soft >= 0) soften(row, s_.soft_laws[soft], sign, room, joint.rate);
      row.impulse = pushing(sign);
      row.guess = stopping;
      row.result = &joint.limit_impulse;
    }
  }

  [[nodiscard]] const TableLink* anchor_link(int anchor) const {
    return &world_.link_of_body(s_.anchor_body[anchor]);
  }

  [[nodiscard]] Term joint_term(int node, double scale) const {
    const std::span<const TableLink> links = scene_.trees()[s_.node_index[node].tree].links;
    const auto link = std::ranges::find_if(
        links, [node](const TableLink& l) { return l.body_index().node >= node; });
    return {.link = &*link, .axis = node - link->node(0), .scale = scale};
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
  for (int i = 0; i < s.actuators.size; ++i) describer.add_actuator(i);
  for (int i = 0; i < s.loops.size; ++i) describer.add_loop(i);
  for (int i = 0; i < s.limits.size; ++i) describer.add_limit(i);
  for (int i = 0; i < std::ssize(scene.collisions().contacts); ++i) describer.add_soft_contact(i);
  for (std::size_t i = 0; i < world.rows().size(); ++i) {
    describer.add_own(world.rows()[i], world.row_forces()[i]);
  }
}

}  // namespace wriggle
