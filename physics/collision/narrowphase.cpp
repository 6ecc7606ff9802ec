#include "physics/collision/narrowphase.h"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/collision/collider.h"
#include "physics/collision/ground_contacts.h"

namespace wriggle {
namespace {

using ShapeKind = Shape::Kind;

/// m. Surfaces this near count as lying on each other.
constexpr double skin = 2e-3;

const btConvexShape* convex(const Collider& collider) {
  return static_cast<const btConvexShape*>(collider.solid.get());
}

Contact contact_at(const Collider& a, const Collider& b, const Vec3& on_a, const Vec3& normal,
                   double distance) {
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

/// A flat side of a part.
struct Face {
  const Collider& part;
  int axis;
  Vec3 normal;
  Vec3 centre;

  [[nodiscard]] bool under(const Vec3& point) const {
    if (part.shape.kind == ShapeKind::plane) return true;
    const Vec3 own = part.own(point);
    if (part.shape.kind == ShapeKind::cylinder)
      return std::hypot(own.x, own.y) <= part.shape.radius;
    const auto within = [&](int i) { return std::abs(own[i % 3]) <= part.shape.size[i % 3] / 2; };
    return within(axis + 1) && within(axis + 2);
  }
};

/// The flat side that looks along `direction`, if the part has one.
std::optional<Face> face_toward(const Collider& part, const Vec3& direction) {
  const ShapeKind kind = part.shape.kind;
  if (kind != ShapeKind::box && kind != ShapeKind::cylinder) return {};
  const Vec3 own = part.basis.back(direction);
  for (int axis = kind == ShapeKind::box ? 0 : 2; axis < 3; ++axis) {
    if (std::abs(own[axis]) < 0.999) continue;
    Vec3 outward;
    outward[axis] = std::copysign(1, own[axis]);
    const double height = (kind == ShapeKind::box ? part.shape.size[axis] : part.shape.length) / 2;
    return Face{part, axis, part.basis * outward, part.in_world(height * outward)};
  }
  return {};
}

Face face_of_plane(const Collider& plane) { return {plane, 2, plane.basis.z, plane.pose.position}; }

/// Adds the feet of one part of the pair that stand on `face`, a side of the other.
void stand_on(const Face& face, const Collider& a, const Collider& b, double margin,
              std::vector<Contact>& found) {
  const bool on_b = &face.part == &b;
  for_each_foot(on_b ? a : b, face.normal, [&](const Vec3& foot) {
    const double distance = dot(foot - face.centre, face.normal);
    if (distance > margin || !face.under(foot)) return;
    found.push_back(on_b ? contact_at(a, b, foot, face.normal, distance)
                         : contact_at(a, b, foot - distance * face.normal, -face.normal, distance));
  });
}

/// Bullet clips two boxes against each other only once they overlap, so one is made a little
/// larger.
void clip_boxes(const Collider& a, const Collider& b, std::vector<Contact>& found) {
  struct Collector final : btDiscreteCollisionDetectorInterface::Result {
    Collector(const Collider& first, const Collider& second, std::vector<Contact>& list)
        : a(first), b(second), found(list) {}
    void setShapeIdentifiersA(int /*part*/, int /*index*/) override {}
    void setShapeIdentifiersB(int /*part*/, int /*index*/) override {}
    void addContactPoint(const btVector3& normal, const btVector3& on_b, btScalar depth) override {
      const double distance = depth + skin;
      found.push_back(
          contact_at(a, b, from_bullet(on_b + distance * normal), from_bullet(normal), distance));
    }
    const Collider& a;
    const Collider& b;
    std::vector<Contact>& found;
  } collector(a, b, found);

  const btBoxShape larger(to_bullet(0.5 * a.shape.size + Vec3{skin, skin, skin}));
  btBoxBoxDetector detector(&larger, static_cast<const btBoxShape*>(b.solid.get()));
  btDiscreteCollisionDetectorInterface::ClosestPointInput input;
  input.m_transformA = a.object.getWorldTransform();
  input.m_transformB = b.object.getWorldTransform();
  detector.getClosestPoints(input, collector, nullptr);
}

/// Where GJK's one point is all there is, earlier points that have not slid make up a patch.
void keep_earlier(const Collider& a, const Collider& b, const Vec3& normal, double margin,
                  std::span<const Contact> previous, std::size_t first,
                  std::vector<Contact>& found) {
  const double apart = std::min(a.radius, b.radius) / 10;
  for (const Contact& old : previous) {
    if (found.size() - first >= 4) return;
    const Vec3 on_a = a.in_world(old.on_a);
    const Vec3 gap = on_a - b.in_world(old.on_b);
    const double distance = dot(gap, normal);
    const auto is_near = [&](const Contact& other) { return norm(other.point - on_a) < apart; };
    if (distance > margin || norm(gap - distance * normal) > skin ||
        std::ranges::any_of(std::span(found).subspan(first), is_near)) {
      continue;
    }
    found.push_back(contact_at(a, b, on_a, normal, distance));
    found.back().on_b = old.on_b;
  }
}

void between_solids(const Collider& a, const Collider& b, double margin,
                    std::span<const Contact> previous, std::vector<Contact>& found) {
  const std::optional<Contact> nearest = closest(a, b, margin);
  if (!nearest) return;
  const std::size_t first = found.size();
  const auto both = [&](ShapeKind kind) { return a.shape.kind == kind && b.shape.kind == kind; };
  const bool round = a.shape.kind == ShapeKind::sphere || b.shape.kind == ShapeKind::sphere;

  if (both(ShapeKind::box) && nearest->distance < skin / 2) {
    clip_boxes(a, b, found);
    if (found.size() > first) return;
  }
  if (!round) {
    if (const auto face = face_toward(b, nearest->normal)) stand_on(*face, a, b, margin, found);
    if (const auto face = face_toward(a, -nearest->normal)) stand_on(*face, a, b, margin, found);
  }
  const auto as_deep = [&](const Contact& foot) {
    return foot.distance < nearest->distance + 1e-5;
  };
  if (found.size() - first < 2 || std::ranges::none_of(std::span(found).subspan(first), as_deep)) {
    found.push_back(*nearest);
    if (!round) keep_earlier(a, b, nearest->normal, margin, previous, first, found);
  }
}

void on_field(const Collider& a, const Collider& b, double margin, std::vector<Contact>& found) {
  thread_local std::vector<GroundContact> touches;
  touches.clear();
  const Pose field_from_part{b.own(a.pose.position),
                             inverse(b.pose.orientation) * a.pose.orientation};
  touch_ground(a.shape, a.half, field_from_part, b.basis.back(a.travel - b.travel),
               a.surface_of(*b.shape.field), margin, touches);
  for (const GroundContact& touch : touches) {
    found.push_back(
        contact_at(a, b, b.in_world(touch.point), b.basis * touch.normal, touch.distance));
  }
}

}  // namespace

std::optional<Contact> closest(const Collider& a, const Collider& b, double margin) {
  std::optional<Contact> nearest;
  if (b.shape.kind == ShapeKind::height_field) {
    std::vector<Contact> all;
    on_field(a, b, margin, all);
    if (!all.empty()) nearest = std::ranges::min(all, {}, &Contact::distance);
    return nearest;
  }
  if (b.shape.kind == ShapeKind::plane) {
    const Face face = face_of_plane(b);
    for_each_foot(a, face.normal, [&](const Vec3& foot) {
      const double distance = dot(foot - face.centre, face.normal);
      if (distance <= (nearest ? nearest->distance : margin)) {
        nearest = contact_at(a, b, foot, face.normal, distance);
      }
    });
    return nearest;
  }

  if (norm(a.pose.position - b.pose.position) > a.radius + b.radius + margin) return {};
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver penetration;
  btGjkPairDetector detector(convex(a), convex(b), &simplex, &penetration);
  btGjkPairDetector::ClosestPointInput input;
  input.m_transformA = a.object.getWorldTransform();
  input.m_transformB = b.object.getWorldTransform();
  btPointCollector result;
  detector.getClosestPoints(input, result, nullptr);
  if (result.m_hasResult && result.m_distance <= margin) {
    const Vec3 normal = from_bullet(result.m_normalOnBInWorld);
    nearest = contact_at(a, b, from_bullet(result.m_pointInWorld) + result.m_distance * normal,
                         normal, result.m_distance);
  }
  return nearest;
}

void find_contacts(const Collider& a, const Collider& b, double margin,
                   std::span<const Contact> previous, std::vector<Contact>& found) {
  const std::size_t first = found.size();
  if (b.shape.kind == ShapeKind::plane) {
    stand_on(face_of_plane(b), a, b, margin, found);
  } else if (b.shape.kind == ShapeKind::height_field) {
    on_field(a, b, margin, found);
  } else {
    between_solids(a, b, margin, previous, found);
  }

  inherit_impulses(previous, std::span(found).subspan(first));
}

void inherit_impulses(std::span<const Contact> previous, std::span<Contact> fresh) {
  if (fresh.empty()) return;
  for (const Contact& old : previous) {
    Contact& heir = *std::ranges::min_element(fresh, {}, [&](const Contact& contact) {
      return dot(contact.on_a - old.on_a, contact.on_a - old.on_a);
    });
    heir.impulse.normal += old.impulse.normal;
    heir.impulse.friction += old.impulse.friction;
  }
}

}  // namespace wriggle
