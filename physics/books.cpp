#include "physics/books.h"

#include <algorithm>

namespace wriggle {

double tolerated_overlap(double thickness, double size) {
  return std::min(thickness / 4, std::max(0.005, size / 100));
}

Bookkeeper::Bookkeeper(std::deque<Tree>& trees) : trees_(trees) {
  for (Tree& tree : trees) {
    first_entry_.push_back(entries_.size());
    momenta_.push_back(tree.momentum().linear());
    for (TreeLink& link : tree.links) entries_.push_back({&link});
  }
}

Vec3 Bookkeeper::book_forces(bool from_outside, std::span<const Row> rows) {
  outside_rows_.resize(rows.size(), from_outside);
  Vec3 sum;
  for (Entry& entry : entries_) {
    const Load& now = entry.link->applied;
    sum += now.force - entry.seen.force;
    if (from_outside) {
      entry.outside.force += now.force - entry.seen.force;
      entry.outside.torque += now.torque - entry.seen.torque;
    }
    entry.seen = now;
  }
  return sum;
}

// Between two steps, nothing may change a floating tree's momentum.
void Bookkeeper::before_step() {
  for (std::size_t i = 0; const Tree& tree : trees_) {
    if (tree.floats()) books.stray_momentum += tree.momentum().linear() - momenta_[i];
    ++i;
  }
  for (Entry& entry : entries_) {
    entry.centre = entry.link->centre_of_mass();
    entry.velocity = entry.link->velocity_at(entry.centre);
    entry.spin = entry.link->spin();
  }
}

// An impulse changes the kinetic energy by itself times the mean of the speeds before and after.
Vec3 Bookkeeper::mean_velocity(const Link* link, const Vec3& point) const {
  if (link == nullptr) return {};
  const auto& own = *static_cast<const TreeLink*>(link);
  const Entry& was = entries_[first_entry_[own.tree->solver_index] + own.index];
  return (was.velocity + own.velocity_at(own.centre_of_mass()) +
          cross(was.spin + own.spin(), point - was.centre)) /
         2;
}

void Bookkeeper::note_overlap(const Collider& a, const Collider& b, double depth) {
  const Collider& smaller = b.is_ground() || a.radius < b.radius ? a : b;
  const Vec3& half = smaller.half;
  const double limit =
      tolerated_overlap(2 * std::min({half.x, half.y, half.z}), 2 * smaller.radius);
  if (depth / limit <= books.overlap.share()) return;
  const auto name = [](const Collider& part) {
    return part.link.description.model + "." + part.link.description.name;
  };
  books.overlap = {depth, limit, name(a) + " and " + name(b)};
}

void Bookkeeper::after_step(const Collisions& collisions, std::span<const Row> rows,
                            std::span<const Constraint> constraints, double dt) {
  double supplied = 0;
  for (const Contact& contact : collisions.contacts) {
    const Collider& a = collisions.colliders[contact.a];
    const Collider& b = collisions.colliders[contact.b];
    const Vec3 impulse = contact.push * contact.normal + contact.friction;
    if (a.link.tree->root() == TreePlan::Root::guided) {
      supplied -= dot(impulse, mean_velocity(&a.link, contact.point));
    }
    if (b.link.tree->root() == TreePlan::Root::guided) {
      supplied += dot(impulse, mean_velocity(&b.link, contact.point));
    }
    note_overlap(a, b, -contact.distance);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!outside_rows_[i]) continue;
    const Row& row = rows[i];
    const auto speed = [&](const Link* link, const Vec3& point) {
      const bool pushed = link != nullptr && link->info().mass > 0;
      return pushed ? dot(row.direction, mean_velocity(link, point)) : 0;
    };
    supplied += constraints[collisions.contacts.size() + i].impulse[0] *
                (speed(row.a, row.point_a) - speed(row.b, row.point_b));
  }
  outside_rows_.clear();
  for (Entry& entry : entries_) {
    supplied += dt * (dot(entry.outside.force, mean_velocity(entry.link, entry.centre)) +
                      dot(entry.outside.torque, entry.spin + entry.link->spin()) / 2);
    entry.seen = entry.outside = {};
  }
  // What the outside takes is not held against what it gives later.
  books.supplied += std::max(supplied, 0.0);

  Totals moving;
  for (std::size_t i = 0; const Tree& tree : trees_) {
    momenta_[i++] = tree.owed_momentum();
    tree.account(moving, {});
    for (const TreeLink& link : tree.links) {
      for (const Axis& axis : link.joint) {
        const bool slides = link.hinge.kind == JointPlan::Kind::slider;
        const Excess past{std::max(axis.limits.min - axis.angle, axis.angle - axis.limits.max),
                          slides ? 0.005 : 0.05,
                          {},
                          slides ? "m" : "rad"};
        if (past.share() <= books.gap.share()) continue;
        books.gap = past;
        books.gap.where = "the stop of " + link.description.model + "." + link.description.name;
      }
    }
  }
  books.liveliest = std::max(books.liveliest, moving.energy);
}

}  // namespace wriggle
