#include "physics/world/energy_audit.h"

#include <algorithm>

#include "physics/description/lengths.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

constexpr double tolerated_shift = 0.005;  // m
constexpr double tolerated_turn = 0.05;    // rad

Vec3 momentum_of(const native::System<double>& s, int tree) {
  return s.frames[tree].mass * s.roots[tree].velocity;
}

}  // namespace

double tolerated_overlap(double thickness, double size) {
  return std::min(thickness / 4, std::max(tolerated_shift, size / 100));
}

EnergyAudit::EnergyAudit(const TableWorld& world)
    : world_(world), s_(world.system()), entries_(s_.bodies.size), node_body_(s_.joints.size) {
  for (int t = 0; t < s_.roots.size; ++t) momenta_.push_back(momentum_of(s_, t));
  for (const std::string& model : world.models()) {
    result.accounts.push_back({.model = model,
                               .liveliest = world.lively_energy(model),
                               .group = static_cast<int>(result.accounts.size())});
  }
  for (int b = 0; b < s_.bodies.size; ++b) {
    node_body_[s_.body_index[b].node] = b;
    entries_[b].model = number_of(world.link_of_body(b).info().model);
    double& size = result.accounts[entries_[b].model].size;
    size = std::max(size, 2 * s_.bodies[b].radius);
  }
  for (const native::LoopIndex& loop : s_.loop_index)
    join_bodies(s_.anchor_body[loop.first_anchor], s_.anchor_body[loop.first_anchor + 1]);
  // A tendon's energy is booked to its own model, which may have no body.
  for (int i = 0; const native::TendonIndex& tendon : s_.tendon_index) {
    const auto owns = [&](const RigidAudit::Account& a) { return world.owns_tendon(a.model, i); };
    const int owner = number_of(std::ranges::find_if(result.accounts, owns)->model);
    for (int a = tendon.first_anchor; a < tendon.end_anchor; ++a) {
      if (s_.body_index[s_.anchor_body[a]].yields != 0)
        join(owner, entries_[s_.anchor_body[a]].model);
    }
    ++i;
  }
  // What Bullet's own constraints pass from model to model is not known.
  for (int model = 1; model < std::ssize(result.accounts) && world.needs_bullet(); ++model)
    join(0, model);
}

int EnergyAudit::number_of(std::string_view model) const {
  return static_cast<int>(
      std::ranges::lower_bound(result.accounts, model, std::less<>(), &RigidAudit::Account::model) -
      result.accounts.begin());
}

int EnergyAudit::group_of(int model) {
  int& group = result.accounts[model].group;
  while (result.accounts[group].group != group) group = result.accounts[group].group;
  return group;
}

void EnergyAudit::join(int model, int other) {
  const auto [first, second] = std::minmax({group_of(model), group_of(other)});
  result.accounts[second].group = first;
}

void EnergyAudit::join_bodies(int a, int b) {
  if (s_.body_index[a].yields != 0 && s_.body_index[b].yields != 0)
    join(entries_[a].model, entries_[b].model);
}

Vec3 EnergyAudit::attribute_forces(std::string_view model, bool from_outside, std::size_t rows) {
  const auto reaches = [&](int body) {
    if (!from_outside && s_.body_index[body].yields != 0)
      join(number_of(model), entries_[body].model);
  };
  for (const Row& row : world_.rows().subspan(outside_rows_.size())) {
    for (const Link* link : {row.a, row.b}) {
      if (link != nullptr) reaches(static_cast<const TableLink*>(link)->body);
    }
  }
  outside_rows_.resize(rows, from_outside);
  Vec3 sum;
  for (int b = 0; Entry & entry : entries_) {
    Spatial fresh = s_.loads[b];
    fresh.subtract(1, entry.seen);
    sum += fresh.linear;
    if (from_outside) entry.outside += fresh;
    if (dot(fresh, fresh) > 0) reaches(b);
    entry.seen = s_.loads[b++];
  }
  return sum;
}

// Between two steps, nothing may change a floating tree's momentum.
void EnergyAudit::before_step() {
  attribute_forces({}, true, world_.rows().size());
  rubbing_.clear();
  for (const native::FrictionIndex& friction : s_.friction_index) {
    const TableLink& link = world_.link(friction.link);
    rubbing_.push_back({link.centre_of_mass(), link.pose().orientation});
  }
  for (const int t : s_.moving) result.stray_momentum += momentum_of(s_, t) - momenta_[t];
  for (int b = 0; Entry & entry : entries_) {
    const native::BodyMotion<double>& body = s_.motions[b];
    entry.origin = s_.origin_of(b++);
    entry.offset = body.offset;
    entry.motion = {body.velocity.angular, body.velocity.velocity_at(body.offset)};
  }
}

void EnergyAudit::after_step(std::span<const double> row_forces) {
  // An impulse changes the kinetic energy by itself times the mean of the speeds before and after.
  for (int b = 0; Entry & entry : entries_) {
    const native::BodyMotion<double>& body = s_.motions[b++];
    entry.motion += {body.velocity.angular, body.velocity.velocity_at(body.offset)};
    entry.motion = 0.5 * entry.motion;
  }
  work_.assign(result.accounts.size(), 0);
  add_work_from_outside(row_forces);
  add_work_of_guided_bodies();
  outside_rows_.clear();
  for (Entry& entry : entries_) entry.seen = entry.outside = {};

  for (const int t : s_.moving) momenta_[t] = momentum_of(s_, t);
  const Collisions& collisions = world_.collisions();
  for (const Contact& contact : collisions.contacts) {
    if (contact.impulse.normal > 0)
      join_bodies(s_.geom_index[contact.a].body, s_.geom_index[contact.b].body);
    if (s_.law_between(contact.a, contact.b) >= 0) continue;  // What is soft is meant to give.
    note_overlap(collisions.colliders[contact.a], collisions.colliders[contact.b],
                 -contact.distance, result.overlap);
  }
  note_gaps();
  for (int model = 0; RigidAudit::Account & account : result.accounts) {
    // What the outside takes is not held against what it gives later.
    account.supplied += std::max(work_[model], 0.0);
    account.liveliest = std::max(account.liveliest, world_.lively_energy(account.model));
    account.group = group_of(model++);
  }
}

void EnergyAudit::add_work_from_outside(std::span<const double> row_forces) {
  const auto push = [&](int body, const Vec3& point, const Vec3& force) {
    if (s_.body_index[body].yields != 0)
      credit(body, s_.dt() * dot(force, mean_velocity(body, point)));
  };
  for (int b = 0; const Entry& entry : entries_)
    credit(b++, s_.dt() * dot(entry.outside, entry.motion));
  for (int i = 0; const native::FrictionIndex& friction : s_.friction_index) {
    const auto& [centre, orientation] = rubbing_[i++];
    push(s_.link_body[friction.link], centre,
         orientation * Vec3{s_.forces[friction.row], s_.forces[friction.row + 1], 0});
  }
  for (std::size_t i = 0; i < outside_rows_.size(); ++i) {
    const Row& row = world_.rows()[i];
    if (!outside_rows_[i]) continue;
    const Vec3 force = row_forces[i] * row.direction;
    if (row.a != nullptr) push(static_cast<const TableLink*>(row.a)->body, row.point_a, force);
    if (row.b != nullptr) push(static_cast<const TableLink*>(row.b)->body, row.point_b, -force);
  }
}

Vec3 EnergyAudit::mean_velocity(int body, const Vec3& point) const {
  const Entry& entry = entries_[body];
  return entry.motion.velocity_at(point - entry.origin - entry.offset);
}

Vec3 EnergyAudit::guided_velocity(int body, const Vec3& point) const {
  return s_.body_index[body].yields != 0 ? Vec3{} : mean_velocity(body, point);
}

void EnergyAudit::add_work_of_guided_bodies() {
  // An impulse on `a` that `b` gives.
  const auto between = [&](int a, const Vec3& on_a, int b, const Vec3& on_b, const Vec3& impulse) {
    credit(s_.body_index[a].yields != 0 ? a : b,
           dot(impulse, guided_velocity(b, on_b) - guided_velocity(a, on_a)));
  };
  for (const Contact& c : world_.collisions().contacts) {
    between(s_.geom_index[c.a].body, c.point, s_.geom_index[c.b].body, c.point,
            c.impulse.normal * c.normal + c.impulse.friction);
  }
  const auto before = [&](int anchor, const Vec3& force) {
    between(s_.anchor_body[anchor - 1], native::anchor_place(s_, anchor - 1),
            s_.anchor_body[anchor], native::anchor_place(s_, anchor), s_.dt() * force);
  };
  for (const native::TendonIndex& tendon : s_.tendon_index) {
    for (int a = tendon.first_anchor + 1; a < tendon.end_anchor; ++a) {
      const Vec3 span = native::anchor_place(s_, a) - native::anchor_place(s_, a - 1);
      before(a, s_.forces[tendon.row] * native::direction_of(span, {}));
    }
  }
  for (const native::LoopIndex& loop : s_.loop_index) {
    before(loop.first_anchor + 1,
           s_.motions[s_.anchor_body[loop.first_anchor]].axes *
               Vec3{s_.forces[loop.row], s_.forces[loop.row + 1], s_.forces[loop.row + 2]});
  }
}

void note_overlap(const Collider& a, const Collider& b, double depth, Excess& worst) {
  const Collider& smaller = b.is_ground() || a.radius < b.radius ? a : b;
  const double limit =
      tolerated_overlap(std::max(smaller.thickness, smaller.radius / 100), 2 * smaller.radius);
  if (depth / limit <= worst.share()) return;
  worst = {depth, limit, a.link.full_name() + " and " + b.link.full_name()};
}

void EnergyAudit::note_gaps() {
  const auto note = [&](double size, bool slides, const auto& where) {
    const double limit = slides ? tolerated_shift : tolerated_turn;
    if (size / limit > result.gap.share())
      result.gap = {size, limit, where(), slides ? "m" : "rad"};
  };
  const auto on_joint = [&](const char* what, int node) {
    return [this, what, node] {
      // A ball's first two nodes carry no body.
      int last = node;
      while (s_.body_index[node_body_[last]].node != last) ++last;
      return what + world_.link_of_body(node_body_[last]).full_name();
    };
  };
  const auto fastening = [&](int anchor) {
    return [this, anchor] {
      return "a fastening of " + world_.link_of_body(s_.anchor_body[anchor]).full_name();
    };
  };

  for (int n = 0; n < s_.joints.size; ++n) {
    if (s_.node_index[n].parent < 0 || s_.node_index[n].soft_limits >= 0) continue;
    const double angle = s_.joints[n].angle;
    note(std::max(s_.joint_settings[n].lower - angle, angle - s_.joint_settings[n].upper),
         s_.node_index[n].slides != 0, on_joint("the stop of ", n));
  }
  for (int i = 0; const native::LimitIndex& limit : s_.limit_index) {
    const auto [lower, upper] = s_.limits[i++];
    if (limit.soft >= 0) continue;
    const double length = native::measure(s_, limit.length).length;
    const double excess = std::max(lower - length, length - upper);
    const native::TermIndex& term = s_.term_index[limit.length.first_term];
    if (term.kind == native::TermKind::joint || term.kind == native::TermKind::swing) {
      note(excess, s_.node_index[term.first].slides != 0, on_joint("the coupling of ", term.first));
    } else {
      note(excess, true, fastening(term.first));
    }
  }
  for (const native::LoopIndex& loop : s_.loop_index) {
    if (loop.soft >= 0) continue;
    const int a = loop.first_anchor;
    note(norm(native::anchor_place(s_, a) - native::anchor_place(s_, a + 1)), true, fastening(a));
  }
  for (int i = 0; i < s_.tendons.size; ++i) {
    const native::TendonIndex& tendon = s_.tendon_index[i];
    const native::TendonSettings<double>& settings = s_.tendon_settings[i];
    const double tension = s_.forces[tendon.row];
    const bool holds = tension > 0.999 * settings.least && tension < 0.999 * settings.most;
    if (settings.stiffness < unlimited || !holds || tension == 0) continue;
    note(std::abs(native::tendon_length(s_, tendon) - s_.tendons[i].rest_length), true,
         fastening(tendon.end_anchor - 1));
  }
}

}  // namespace wriggle
