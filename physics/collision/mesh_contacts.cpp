#include "physics/collision/mesh_contacts.h"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "physics/collision/triangle_mesh.h"
#include "physics/description/tolerances.h"

namespace wriggle {
namespace {

/// A whole convex part, or a triangle of a mesh.
struct Piece {
  const Convex& convex;
  int triangle = -1;

  [[nodiscard]] bool can_be_met_from(const Vec3& direction) const {
    return triangle < 0 ||
           convex.part.triangles->sticks_out(triangle, convex.part.basis.back(direction));
  }
};

/// Visits the triangles of `mesh` that may come within `margin` of the box from `low` to `high`,
/// which is in the mesh's frame.
template <class Visit>
void for_each_triangle(const Collider& mesh, const Aabb& box, double rounding, const Visit& visit) {
  mesh.triangles->for_each_near(0.5 * (box.low + box.high), 0.5 * (box.high - box.low), [&](int t) {
    const std::array<Vec3, 3> corners = mesh.triangles->corners(t);
    btTriangleShape shape(to_bullet(corners[0]), to_bullet(corners[1]), to_bullet(corners[2]));
    shape.setMargin(rounding);
    visit(Piece{Convex(mesh, shape, corners), t});
  });
}

/// In the frame of `mesh`.
Aabb bounds_in(const Collider& mesh, const Convex& convex) {
  Aabb box;
  for (int k = 0; const Vec3& axis : {mesh.basis.x, mesh.basis.y, mesh.basis.z}) {
    box.low[k] = dot(convex.support(-axis) - mesh.pose.position, axis);
    box.high[k++] = dot(convex.support(axis) - mesh.pose.position, axis);
  }
  return box;
}

// An inner edge would snag what slides over it, so there only the triangle's face counts.
void touch(const Piece& a, const Piece& b, double margin, double dt, std::vector<Gap>& points) {
  const Vec3 corner = (*b.convex.triangle)[0];
  const Vec3 centre = a.convex.triangle ? (*a.convex.triangle)[0] : a.convex.part.centre();
  const Vec3 face = *b.convex.face_normal(centre - corner);
  if (dot(a.convex.support(-face) - corner, face) > margin) return;
  const std::optional<Approach> met = approach_of(a.convex, b.convex, margin, dt);
  if (!met) return;
  if (a.can_be_met_from(-met->normal) && b.can_be_met_from(met->normal)) {
    add_manifold(a.convex, b.convex, *met, margin, points);
    return;
  }
  if (a.triangle >= 0) return;
  const auto first = std::ssize(points);
  clip_features(a.convex, b.convex, face, {}, margin, points);
  const double least = std::min(met->distance, 0.0) * 2 - native::graze_depth(a.convex.part.radius);
  points.erase(std::remove_if(points.begin() + first, points.end(),
                              [&](const Gap& p) { return p.distance < least; }),
               points.end());
}

/// Triangles that lie in one plane need no more points than one face would.
void thin_out(std::vector<Gap>& points) {
  std::ranges::stable_sort(points, {}, &Gap::distance);
  std::vector<Gap> rest = std::exchange(points, {});
  while (!rest.empty()) {
    const Vec3 normal = rest[0].normal;
    const auto others = std::ranges::stable_partition(
        rest, [&](const Gap& p) { return dot(p.normal, normal) > 0.9995; });
    std::vector<Gap> patch(rest.begin(), others.begin());
    rest.erase(rest.begin(), others.begin());
    keep_outermost(patch);
    points.insert(points.end(), patch.begin(), patch.end());
  }
}

}  // namespace

void touch_triangles(const Collider& a, const Collider& b, double margin, double dt,
                     std::vector<Gap>& points) {
  if (!b.triangles || (a.triangles && a.radius > b.radius)) {
    touch_triangles(b, a, margin, dt, points);
    for (Gap& gap : points)
      gap = {gap.point - gap.distance * gap.normal, -gap.normal, gap.distance};
    return;
  }
  const auto against_b = [&](const Piece& piece) {
    for_each_triangle(b, bounds_in(b, piece.convex).grown(margin), 0,
                      [&](const Piece& triangle) { touch(piece, triangle, margin, dt, points); });
  };
  if (a.triangles) {
    // Two surfaces with no thickness would slip through each other, so one is given a skin.
    const double skin = 2.5 * native::graze_depth(a.radius);
    btVector3 low;
    btVector3 high;
    b.solid->getAabb(a.object.getWorldTransform().inverseTimes(b.object.getWorldTransform()), low,
                     high);
    for_each_triangle(a, Aabb{from_bullet(low), from_bullet(high)}.grown(margin), skin, against_b);
  } else {
    against_b({Convex(a)});
  }
  thin_out(points);
}

}  // namespace wriggle
