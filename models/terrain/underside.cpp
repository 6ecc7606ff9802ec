#include "models/terrain/underside.h"

#include <wriggle/parameters.h>

#include <algorithm>

namespace wriggle::terrain {
namespace {

using Kind = Shape::Kind;

/// The part of an upright line that is within a convex shape.
struct Chord {
  double low = -unlimited;
  double high = unlimited;
  Vec3 normal{};

  void begin_at(double height, const Vec3& inward) {
    if (height > low) std::tie(low, normal) = std::tie(height, inward);
  }

  /// Keeps what is within `radius` of a point or a line. `offset` is from there to the line's point
  /// at height 0, and `up` how that changes with height.
  void clip_round(const Vec3& offset, const Vec3& up, double radius) {
    const double a = dot(up, up);
    const double b = dot(offset, up);
    const double c = dot(offset, offset) - radius * radius;
    if (a < 1e-12 ? c > 0 : b * b < a * c) high = -unlimited;
    if (a < 1e-12 || high == -unlimited) return;
    const double half = std::sqrt(b * b - a * c) / a;
    begin_at(-b / a - half, (offset + (-b / a - half) * up) / -radius);
    high = std::min(high, half - b / a);
  }

  void clip(const Vec3& foot, const Hull::Face& face) {
    const double room = face.offset - dot(face.normal, foot);
    if (face.normal.z < -1e-9) {
      begin_at(room / face.normal.z, -face.normal);
    } else {
      high = std::min(high, room / std::max(face.normal.z, 1e-9));
    }
  }
};

}  // namespace

Underside::Underside(const Shape& shape) : shape_(&shape) {
  std::vector<Vec3> corners = shape.mesh ? shape.mesh->vertices : std::vector<Vec3>{};
  for (int i = 0; i < 8 && shape.kind == Kind::box; ++i)
    corners.push_back({shape.size.x * ((i & 1) - 0.5), shape.size.y * ((i >> 1 & 1) - 0.5),
                       shape.size.z * ((i >> 2) - 0.5)});
  if (!corners.empty()) hull_ = convex_hull(corners);
  if (shape.kind == Kind::cylinder || shape.kind == Kind::capsule)
    hull_.faces = {{{0, 0, 1}, shape.length / 2}, {{0, 0, -1}, shape.length / 2}};
}

std::pair<Vec3, Vec3> Underside::bounds(const Pose& pose) const {
  Vec3 low = pose.position;
  Vec3 high = low;
  const Vec3 axis = pose.orientation * Vec3{0, 0, 1};
  for (int k = 0; k < 3; ++k) {
    Vec3 way;
    way[k] = 1;
    way = inverse(pose.orientation) * way;
    const double round =
        shape_->kind == Kind::cylinder ? std::sqrt(std::max(0.0, 1 - axis[k] * axis[k])) : 1;
    Range span{0, shape_->radius * round +
                      (shape_->kind == Kind::sphere ? 0 : std::abs(axis[k]) * shape_->length / 2)};
    span = hull_.vertices.empty() ? Range{-span.max, span.max} : Range{unlimited, -unlimited};
    for (const Vec3& vertex : hull_.vertices)
      span = {std::min(span.min, dot(vertex, way)), std::max(span.max, dot(vertex, way))};
    low[k] += span.min;
    high[k] += span.max;
  }
  return {low, high};
}

Underside::Probe Underside::probe(const Pose& pose) const {
  Probe made{shape_, pose.position, pose.orientation * Vec3{0, 0, 1}, hull_.faces};
  for (Hull::Face& face : made.faces) face.normal = pose.orientation * face.normal;
  return made;
}

std::optional<Underside::Hit> Underside::Probe::at(double x, double y) const {
  const Vec3 foot{x - centre.x, y - centre.y, 0};
  const Vec3 up{0, 0, 1};
  Chord chord;
  for (const Hull::Face& face : faces) {
    chord.clip(foot, face);
    if (chord.low > chord.high) break;
  }
  if (shape->kind == Kind::sphere) chord.clip_round(foot, up, shape->radius);
  if ((shape->kind == Kind::cylinder || shape->kind == Kind::capsule) && chord.low <= chord.high)
    chord.clip_round(foot - dot(foot, axis) * axis, up - axis.z * axis, shape->radius);
  std::optional<Hit> hit;
  const auto keep_lower = [&](const Chord& own) {
    if (own.low <= own.high && own.low > -unlimited && (!hit || centre.z + own.low < hit->height))
      hit = {centre.z + own.low, own.normal};
  };
  keep_lower(chord);
  for (const double end : {-0.5, 0.5}) {
    if (shape->kind != Kind::capsule) break;
    Chord cap;
    cap.clip_round(foot - end * shape->length * axis, up, shape->radius);
    keep_lower(cap);
  }
  return hit;
}

}  // namespace wriggle::terrain
