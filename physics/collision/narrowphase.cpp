#include "physics/collision/narrowphase.h"

#include <algorithm>

#include "physics/collision/ground_contacts.h"
#include "physics/collision/mesh_contacts.h"
#include "physics/description/tolerances.h"

namespace wriggle {
namespace {

using ShapeKind = Shape::Kind;

Contact contact_at(const Collider& a, const Collider& b, const Gap& gap) {
  const auto& [on_a, normal, distance] = gap;
  return {.a = a.index,
          .b = b.index,
          .on_a = a.own(on_a),
          .on_b = b.own(on_a - distance * normal),
          .point = on_a,
          .normal = normal,
          .distance = distance};
}

/// Visits the points, in the world's frame, by which a part can rest on a flat surface of normal
/// `up`.
template <class Visit>
void for_each_foot(const Collider& part, const Vec3& up, const Visit& visit) {
  const Shape& shape = part.shape;
  const double r = shape.radius;
  switch (shape.kind) {
    case ShapeKind::sphere:
      visit(part.pose.position - r * up);
      break;
    case ShapeKind::capsule: {
      const Vec3 half = shape.length / 2 * part.basis.z;
      for (const double end : {-1, 1}) visit(part.pose.position + end * half - r * up);
      break;
    }
    case ShapeKind::cylinder: {
      const Vec3 own_up = part.basis.back(up);
      const double lean = std::sqrt(own_up.x * own_up.x + own_up.y * own_up.y);
      for (const double z : {-shape.length / 2, shape.length / 2}) {
        if (lean > 1e-4) visit(part.in_world({-r * own_up.x / lean, -r * own_up.y / lean, z}));
        if (lean > 0.3) continue;
        for (const Vec3& rim : {Vec3{r, 0, z}, Vec3{0, r, z}, Vec3{-r, 0, z}, Vec3{0, -r, z}}) {
          visit(part.in_world(rim));
        }
      }
      break;
    }
    case ShapeKind::box: {
      const Vec3 x = part.half.x * part.basis.x;
      const Vec3 y = part.half.y * part.basis.y;
      const Vec3 z = part.half.z * part.basis.z;
      // Opposite corners follow each other, which lets the solver level a face sooner.
      for (const Vec3& edge : {x + y, -x - y, x - y, y - x}) {
        visit(part.pose.position + edge - z);
        visit(part.pose.position + edge + z);
      }
      break;
    }
    case ShapeKind::mesh:
      for (const Vec3& vertex : shape.mesh->vertices) visit(part.in_world(vertex));
      break;
    case ShapeKind::plane:
    case ShapeKind::height_field:
      break;
  }
}

void on_plane(const Collider& a, const Collider& plane, double margin, double dt,
              std::vector<Gap>& points) {
  const Vec3& up = plane.basis.z;
  for_each_foot(a, up, [&](const Vec3& foot) {
    const double distance = dot(foot - plane.pose.position, up);
    if (distance <= margin) points.push_back({foot, up, distance});
  });
  constexpr std::size_t most_feet = 12;
  if (points.size() > most_feet) keep_outermost(points, 0.01 + dt * norm(a.link.spin()));
}

void on_field(const Collider& a, const Collider& b, double margin, std::vector<Gap>& points) {
  thread_local std::vector<GroundContact> touches;
  touches.clear();
  const Pose field_from_part{b.own(a.pose.position),
                             inverse(b.pose.orientation) * a.pose.orientation};
  touch_ground(a.shape, a.half, field_from_part, b.basis.back(a.travel - b.travel),
               a.surface_of(*b.shape.field), margin, touches);
  for (const GroundContact& touch : touches) {
    points.push_back({b.in_world(touch.point), b.basis * touch.normal, touch.distance});
  }
}

/// Rigid faces may bear all their load on one corner, about which a grasped body would then turn.
/// So where some points slip and others hold, the first guess moves toward an even load.
void share_load(std::span<Contact> patch, double friction) {
  const auto slips = [&](const Contact& c) {
    return norm(c.impulse.friction) > 0.999 * friction * c.impulse.normal;
  };
  const auto holds = [&](const Contact& c) { return c.impulse.normal > 0 && !slips(c); };
  if (std::ranges::none_of(patch, slips) || std::ranges::none_of(patch, holds)) return;
  double mean = 0;
  for (const Contact& c : patch) mean += c.impulse.normal / static_cast<double>(patch.size());
  for (Contact& c : patch) c.impulse.normal += 0.3 * (mean - c.impulse.normal);
}

/// The list is valid until the next call.
const std::vector<Gap>& points_between(const Collider& a, const Collider& b, double margin,
                                       double dt) {
  thread_local std::vector<Gap> points;
  points.clear();
  if (b.shape.kind == ShapeKind::plane) {
    on_plane(a, b, margin, dt, points);
  } else if (b.shape.kind == ShapeKind::height_field) {
    on_field(a, b, margin, points);
  } else if (a.triangles || b.triangles) {
    touch_triangles(a, b, margin, dt, points);
  } else if (const auto met = approach_of(Convex(a), Convex(b), margin, dt)) {
    add_manifold(Convex(a), Convex(b), *met, margin, points);
    keep_outermost(points);
  }
  return points;
}

}  // namespace

std::optional<Contact> closest(const Collider& a, const Collider& b, double margin) {
  if (!b.is_ground() && norm(a.pose.position - b.pose.position) > a.radius + b.radius + margin)
    return {};
  std::optional<Gap> least;
  if (!b.is_ground() && !a.triangles && !b.triangles) {
    least = nearest(Convex(a), Convex(b));
  } else if (const std::vector<Gap>& points = points_between(a, b, margin, 0); !points.empty()) {
    least = std::ranges::min(points, {}, &Gap::distance);
  }
  if (!least || least->distance > margin) return {};
  return contact_at(a, b, *least);
}

void find_contacts(const Collider& a, const Collider& b, double margin, double dt,
                   std::span<const Contact> previous, std::vector<Contact>& found) {
  const std::size_t first = found.size();
  for (const Gap& gap : points_between(a, b, margin, dt)) found.push_back(contact_at(a, b, gap));
  inherit_impulses(a, b, previous, std::span(found).subspan(first));
}

void drop_hidden_edges(const std::deque<Collider>& colliders, std::vector<Contact>& contacts) {
  const auto is_fixed_solid = [&](int i) {
    return !colliders[i].link.info().moves && !colliders[i].is_ground() && !colliders[i].triangles;
  };
  if (std::ranges::none_of(
          contacts, [&](const Contact& c) { return is_fixed_solid(c.a) || is_fixed_solid(c.b); }))
    return;

  struct Rest {
    int mover, scenery;
    Vec3 normal;
    Vec3 point;  ///< On the scenery.
    Contact* contact;
  };
  std::vector<Rest> rests;
  for (Contact& c : contacts) {
    if (!colliders[c.a].link.info().moves) rests.push_back({c.b, c.a, -c.normal, c.point, &c});
    if (!colliders[c.b].link.info().moves)
      rests.push_back({c.a, c.b, c.normal, c.point - c.distance * c.normal, &c});
  }
  std::ranges::stable_sort(rests, {}, &Rest::mover);
  for (const Rest& edge : rests) {
    if (!is_fixed_solid(edge.scenery)) continue;
    const double graze = native::graze_depth(colliders[edge.mover].radius);
    const auto hides = [&](const Rest& face) {
      if (face.scenery == edge.scenery || face.contact->a < 0 ||
          dot(face.normal, edge.normal) > 0.9999 ||
          face.contact->distance > edge.contact->distance + graze)
        return false;
      const Vec3 top = Convex(colliders[edge.scenery]).support(face.normal);
      return std::abs(dot(top - face.point, face.normal)) < graze;
    };
    if (std::ranges::any_of(std::ranges::equal_range(rests, edge.mover, {}, &Rest::mover), hides))
      edge.contact->a = -1;
  }
  std::erase_if(contacts, [](const Contact& c) { return c.a < 0; });
}

void inherit_impulses(const Collider& a, const Collider& b, std::span<const Contact> previous,
                      std::span<Contact> fresh) {
  if (fresh.empty()) return;
  for (const Contact& old : previous) {
    Contact& heir = *std::ranges::min_element(fresh, {}, [&](const Contact& contact) {
      return dot(contact.on_a - old.on_a, contact.on_a - old.on_a);
    });
    heir.impulse.normal += old.impulse.normal;
    heir.impulse.friction += old.impulse.friction;
  }
  if (fresh.size() > 2 && !b.is_ground() && !a.triangles && !b.triangles) {
    share_load(fresh, std::min(a.link.surface().friction, b.link.surface().friction));
  }
}

}  // namespace wriggle
