#include "physics/collision/collisions.h"

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "physics/collision/height_surface.h"

namespace wriggle {
namespace {

bool is_plane(const Collider& collider) { return collider.shape.kind == Shape::Kind::plane; }

std::optional<Contact> gap_if_raised(Collider& part, double height, const Collider& ground,
                                     double margin) {
  part.put(Pose{{0, 0, height}} * part.current_pose());
  return closest(part, ground, margin);
}

/// A height field is solid below, so bisection finds where a part begins to touch it.
std::optional<double> drop_onto_field(Collider& part, const Collider& ground) {
  const Vec3 centre = part.current_pose().position;
  const Vec3 sky{0, 0, 2 * ground.radius + std::abs(ground.pose.position.z - centre.z)};
  const Pose field_from_world = inverse(ground.pose);
  const std::optional<HeightSurface::Spot> below =
      HeightSurface(*ground.shape.field)
          .cast(field_from_world * (centre + sky), field_from_world * (centre - sky));
  if (!below) return {};
  Range heights{(ground.pose * below->point).z - centre.z - part.radius, sky.z + part.radius};
  while (heights.max - heights.min > 1e-9 + 1e-14 * std::abs(heights.max)) {
    const double middle = (heights.min + heights.max) / 2;
    (gap_if_raised(part, middle, ground, 0) ? heights.min : heights.max) = middle;
  }
  return heights.max;
}

/// From above, by steps that are too short to pass through anything.
std::optional<double> drop_onto_triangles(Collider& part, const Collider& ground) {
  const double middle = ground.pose.position.z - part.current_pose().position.z;
  const double stride = part.radius / 4;
  double height = middle + ground.radius + part.radius + Collider::least_reach;
  for (int near = 0; height > middle - ground.radius - part.radius;) {
    const std::optional<Contact> gap = gap_if_raised(part, height, ground, stride);
    if (gap && (gap->distance < 1e-6 || ++near == 1000)) return height;
    height -= gap ? gap->distance : stride;
  }
  return {};
}

/// Moves `part` up or down until it just touches `ground`, by Newton's method. Their distance is
/// convex in the height, so from above it never overshoots.
std::optional<double> drop_onto(Collider& part, const Collider& ground) {
  if (ground.shape.field) return drop_onto_field(part, ground);
  if (!is_plane(ground) && (part.triangles || ground.triangles))
    return drop_onto_triangles(part, ground);
  const Pose start = part.current_pose();
  double height = is_plane(ground) ? 0
                                   : ground.pose.position.z - start.position.z + ground.radius +
                                         part.radius + Collider::least_reach;
  for (int i = 0; i < 50; ++i) {
    const std::optional<Contact> gap = gap_if_raised(part, height, ground, unlimited);
    if (!gap || gap->normal.z < 1e-6) return {};
    height -= gap->distance / gap->normal.z;
    if (is_plane(ground) || gap->distance < 1e-7) break;
  }
  return height;
}

std::optional<RayHit> cast_on(const Collider& collider, const Vec3& from, const Vec3& to) {
  const Pose pose = collider.current_pose();
  const Vec3 ray = to - from;
  if (is_plane(collider)) {
    const Vec3 up = pose.orientation * Vec3{0, 0, 1};
    const double above = dot(from - pose.position, up);
    if (above < 0 || above + dot(ray, up) >= 0) return {};
    return RayHit{&collider.link, from - above / dot(ray, up) * ray, up};
  }
  if (collider.shape.field) {
    const std::optional<HeightSurface::Spot> spot =
        HeightSurface(*collider.shape.field).cast(inverse(pose) * from, inverse(pose) * to);
    if (!spot) return {};
    return RayHit{&collider.link, pose * spot->point, pose.orientation * spot->normal};
  }

  // Bullet's cast is as exact as the ray is short, so keep only the stretch near the part.
  const double length = norm(ray);
  const Vec3 direction = ray / length;
  const double middle = dot(pose.position - from, direction);
  const double near = std::max(0.0, middle - 1.1 * collider.radius);
  const double far = std::min(length, middle + 1.1 * collider.radius);
  if (!(near < far) || norm(from + middle * direction - pose.position) > collider.radius) return {};
  const Pose start{from + near * direction};
  const Pose end{from + far * direction};
  btCollisionWorld::ClosestRayResultCallback hit(to_bullet(start.position),
                                                 to_bullet(end.position));
  btCollisionWorld::rayTestSingle(to_bullet(start), to_bullet(end),
                                  const_cast<btCollisionObject*>(&collider.object),
                                  collider.solid.get(), to_bullet(pose), hit);
  if (!hit.hasHit()) return {};
  return RayHit{&collider.link, from_bullet(hit.m_hitPointWorld),
                normalized(from_bullet(hit.m_hitNormalWorld))};
}

}  // namespace

void Collisions::add(std::span<TableLink> tree) {
  const std::size_t first = colliders.size();
  std::vector<Collider*> added;
  for (TableLink& link : tree) {
    for (const Part& part : link.info().parts) {
      added.push_back(&colliders.emplace_back(link, part, static_cast<int>(colliders.size())));
      for (std::size_t i = 0; i < first && !possible_; ++i) {
        possible_ = can_touch(colliders[i], colliders.back());
      }
    }
  }
  broadphase_.add(added);
  possible_ = possible_ || tree[0].ruled;
  if (!tree[0].self_collision || tree[0].ruled) return;
  possible_ = true;
  for (std::size_t i = 0; i < added.size(); ++i) {
    for (const Collider* b : std::span(added).subspan(i + 1)) {
      const Collider& a = *added[i];
      if (!a.is_ground() && !b->is_ground() && a.bounds.within(0, b->bounds) && can_touch(a, *b) &&
          closest(a, *b, 0)) {
        broadphase_.exempt(a, *b);
      }
    }
  }
}

void Collisions::exempt(const Link& a, const Link& b) {
  for (const Collider& first : colliders) {
    if (&first.link != &a) continue;
    for (const Collider& second : colliders) {
      if (&second.link == &b) broadphase_.exempt(first, second);
    }
  }
}

std::vector<Collisions::Pair> Collisions::possible_pairs() const {
  std::vector<Pair> pairs;
  for (const Collider& a : colliders) {
    if (!a.link.yields()) continue;
    for (const Collider& b : colliders) {
      if ((b.link.yields() && b.index <= a.index) || !can_touch(a, b) || broadphase_.exempts(a, b))
        continue;
      pairs.push_back(a.is_ground() ? Pair{b.index, a.index} : Pair{a.index, b.index});
    }
  }
  return pairs;
}

void Collisions::replace(std::string_view model) {
  bool scenery = false;
  for (Collider& collider : colliders) {
    if (collider.link.info().model != model) continue;
    collider.follow();
    scenery = scenery || !collider.link.info().moves;
  }
  if (scenery) broadphase_.replace_all();
}

// What is struck may fly off in that very step, so it looks that much further, and again for what
// it may strike in turn.
void Collisions::find(double dt, const Vec3& gravity) {
  if (!possible_) return;
  std::swap(previous_, contacts);
  broadphase_.jolts.clear();
  find_within_reach(dt, gravity);
  for (int round = 0; round < 3 && raise_jolts(dt); ++round) find_within_reach(dt, gravity);
  drop_hidden_edges(colliders, contacts);
}

bool Collisions::raise_jolts(double dt) {
  bool raised = false;
  for (const Contact& contact : contacts) {
    const Collider& a = colliders[contact.a];
    const Collider& b = colliders[contact.b];
    if (!a.link.info().moves || !b.link.info().moves || a.link.tree() == b.link.tree()) continue;
    const double approach =
        dot(b.link.velocity_at(contact.point) - a.link.velocity_at(contact.point), contact.normal);
    for (const auto& [struck, striker] : {std::pair(&a, &b), {&b, &a}}) {
      const double closing = approach + broadphase_.jolt_of(striker->link) / 2;
      if (!struck->link.yields() ||
          closing * dt < std::max(contact.distance, struck->thickness / 4) ||
          closing <= broadphase_.jolt_of(struck->link))
        continue;
      broadphase_.jolts[struck->link.tree()] = 2 * closing;
      raised = true;
    }
  }
  return raised;
}

void Collisions::find_within_reach(double dt, const Vec3& gravity) {
  contacts.clear();
  auto old = previous_.begin();
  for (const Pair& pair : broadphase_.find(dt, gravity)) {
    // What the broadphase lets through depends on the past. The tests from here on do not.
    const Collider& a = colliders[pair.first];
    const Collider& b = colliders[pair.second];
    const double margin = a.margin_to(b);
    if (!a.bounds.within(margin, b.bounds)) continue;

    while (old != previous_.end() && Pair{old->a, old->b} < pair) ++old;
    const auto first_old = old;
    while (old != previous_.end() && Pair{old->a, old->b} == pair) ++old;
    find_contacts(a, b, margin, dt, {first_old, old}, contacts);
  }
}

std::optional<double> Collisions::rest_height(std::string_view model, std::string_view ground) {
  std::optional<double> highest;
  for (Collider& part : colliders) {
    if (part.link.info().model != model || part.is_ground()) continue;
    for (const Collider& below : colliders) {
      if (below.link.info().model == ground) highest = std::max(highest, drop_onto(part, below));
    }
    part.follow();
  }
  return highest;
}

std::optional<RayHit> Collisions::cast(const Vec3& from, const Vec3& to,
                                       const std::function<bool(const Link&)>& wanted) const {
  std::optional<RayHit> first;
  for (const Collider& collider : colliders) {
    if (!wanted(collider.link)) continue;
    if (const auto hit = cast_on(collider, from, first ? first->point : to)) first = hit;
  }
  return first;
}

void Collisions::state(State& state) {
  const auto numbers_of = [](Contact& c) {
    return std::array{&c.on_a.x,
                      &c.on_a.y,
                      &c.on_a.z,
                      &c.on_b.x,
                      &c.on_b.y,
                      &c.on_b.z,
                      &c.impulse.normal,
                      &c.impulse.friction.x,
                      &c.impulse.friction.y,
                      &c.impulse.friction.z};
  };
  constexpr std::size_t stride = 12;
  std::vector<double> values;
  values.reserve(stride * contacts.size());
  for (Contact& contact : contacts) {
    values.push_back(contact.a);
    values.push_back(contact.b);
    for (const double* number : numbers_of(contact)) values.push_back(*number);
  }
  state.add_list("contacts", values);
  if (!state.loading()) return;

  contacts.assign(values.size() / stride, {});
  const double* next = values.data();
  const auto next_collider = [&] {
    if (!(*next >= 0 && *next < static_cast<double>(colliders.size()))) {
      throw std::invalid_argument("a contact names a part that the scene does not have");
    }
    return static_cast<int>(*next++);
  };
  for (Contact& contact : contacts) {
    contact.a = next_collider();
    contact.b = next_collider();
    for (double* number : numbers_of(contact)) *number = *next++;
  }
}

}  // namespace wriggle
