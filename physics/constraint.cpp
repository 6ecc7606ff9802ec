#include "physics/constraint.h"

#include <algorithm>
#include <utility>

namespace wriggle {
namespace {

// Contacts are found before they close, so overlap is rare. What there is beyond `slop` is undone
// by a fifth in each step, but never so fast that bodies are thrown.
constexpr double slop = 1e-4;             // m
constexpr double fastest_recovery = 0.5;  // m/s
constexpr double slowest_bounce = 0.1;    // m/s

/// 1/kg. A direction that gives less than this cannot be moved along, as up is for a planar tree.
constexpr double immovable = 1e-12;

double separation_speed(const Contact& contact, double restitution, double dt) {
  if (restitution > 0 && contact.approach > std::max(slowest_bounce, contact.distance / dt)) {
    return restitution * contact.approach;
  }
  // A contact that bears weight is not chased within the slop: that would keep a pile rocking.
  if (contact.distance > 0)
    return -std::max(0.0, contact.distance - (contact.push > 0 ? slop : 0)) / dt;
  return std::clamp(0.2 * (-contact.distance - slop) / dt, 0.0, fastest_recovery);
}

}  // namespace

Constraint::Constraint(Contact& contact, TreeLink& link_a, TreeLink& link_b, double dt)
    : size(3), bounds_{0, unlimited}, contact_(&contact) {
  const Surface& a = link_a.material;
  const Surface& b = link_b.material;
  const Vec3& normal = contact.normal;
  const double plain = std::min(a.friction, b.friction);
  friction_ = {plain, plain, plain};
  Vec3 along;
  if (a.directional || b.directional) {
    // Forces are on `a`, so `b` slides forward when `a` slides backward over it.
    const TreeLink& owner = a.directional ? link_a : link_b;
    const Vec3 ahead =
        (a.directional ? 1 : -1) * (owner.basis * Basis(owner.centre_from_link.orientation).x);
    along = ahead - dot(ahead, normal) * normal;
    friction_ = *owner.material.directional;
    directional_ = dot(along, along) > 1e-6;
  }
  if (!directional_)
    along = cross(normal, std::abs(normal.y) < 0.7 ? Vec3{0, 1, 0} : Vec3{1, 0, 0});
  along = 1 / norm(along) * along;
  axes_ = {normal, along, cross(normal, along)};
  impulse = {contact.push, dot(contact.friction, axes_[1]), dot(contact.friction, axes_[2])};
  wanted_[0] = separation_speed(contact, std::max(a.restitution, b.restitution), dt);
  attach(&link_a, contact.point, 1);
  attach(&link_b, contact.point, -1);
}

Constraint::Constraint(const Row& row, double dt)
    : size(1),
      bounds_{row.force.min * dt, row.force.max * dt},
      softness_(row.compliance / dt),
      result_(row.result) {
  axes_[0] = row.direction;
  wanted_[0] = row.target;
  if (result_ != nullptr) impulse[0] = std::clamp(*result_ * dt, bounds_.min, bounds_.max);
  attach(static_cast<TreeLink*>(row.a), row.point_a, 1);
  attach(static_cast<TreeLink*>(row.b), row.point_b, -1);
}

void Constraint::attach(TreeLink* link, const Vec3& point, double sign) {
  if (link == nullptr) return;
  const bool moves = link->tree->articulation.mobile(link->node);
  End& end = ends[moves ? movers++ : 1];
  const Vec3 arm = point - link->tree->origin();
  for (int i = 0; i < size && link->description.moves; ++i) {
    const Spatial direction = push_at(arm, sign * axes_[i]);
    wanted_[i] -= dot(direction, link->motion);
    if (moves) end.directions[i] = direction;
  }
  if (moves) end.link = link;
}

void Constraint::prepare() {
  for (int i = 0; i < size; ++i) {
    const End& first = ends[0];
    responses[i] = first.articulation().nodes[first.link->node].mobility * first.directions[i];
    for (int j = 0; j < size; ++j) gives_[i][j] = dot(first.directions[j], responses[i]);
  }
  if (movers == 2) {
    const auto& [a, b] = ends;
    for (int i = 0; i < size; ++i) {
      const Spatial response = b.articulation().nodes[b.link->node].mobility * b.directions[i];
      for (int j = 0; j < size; ++j) {
        gives_[i][j] += dot(b.directions[j], response);
        if (a.link->tree != b.link->tree) continue;
        const double through_tree =
            a.articulation().coupling(a.link->node, a.directions[i], b.link->node, b.directions[j]);
        gives_[i][j] += through_tree;
        gives_[j][i] += through_tree;
      }
    }
  }
  const auto step_for = [](double give) { return give > immovable ? 1 / give : 0; };
  for (int i = 0; i < size; ++i) {
    steps_[i] = step_for(gives_[i][i] + (i == 0 ? softness_ : 0));
    if (steps_[i] == 0) impulse[i] = 0;
  }
  if (size == 3)
    slip_step_ = step_for(std::max(gives_[1][1], gives_[2][2]) + std::abs(gives_[1][2]));
}

void Constraint::finish(double dt) {
  for (int i = 0; i < movers; ++i)
    ends[i].link->tree->receive(combined(ends[i].directions, impulse));
  if (result_ != nullptr) *result_ = impulse[0] / dt;
  if (contact_ != nullptr) {
    contact_->push = impulse[0];
    contact_->friction = impulse[1] * axes_[1] + impulse[2] * axes_[2];
  }
}

}  // namespace wriggle
