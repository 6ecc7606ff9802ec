#include "physics/collision/manifold.h"

#include <BulletCollision/CollisionShapes/btConvexShape.h>

#include <algorithm>

#include "physics/description/tolerances.h"

namespace wriggle {
namespace {

double graze_between(const Convex& a, const Convex& b) {
  return native::graze_depth(std::min(a.part.radius, b.part.radius));
}

/// Their separation along an axis, which is the most for the true normal.
double gap_along(const Convex& a, const Convex& b, const Vec3& normal) {
  return dot(a.support(-normal) - b.support(normal), normal);
}

/// GJK sees rounded edges, and its normal is noisy where shapes touch. So each one's face is tried.
template <class Better>
void try_faces(const Convex& a, const Convex& b, Gap& best, const Better& better) {
  const Vec3 found = best.normal;
  best.distance = gap_along(a, b, found);
  for (const int side : {-1, 1}) {
    const std::optional<Vec3> face = (side < 0 ? a : b).face_normal(side * found);
    if (!face || side * dot(*face, found) < 0.5) continue;
    const Gap tried{best.point, side * *face, gap_along(a, b, side * *face)};
    if (better(tried, best)) best = tried;
  }
}

/// Conservative advancement (Mirtich, 1996), to a little before they touch.
void advance(const Convex& a, const Convex& b, const Vec3& travel, double graze, Approach& met) {
  double time = 0;
  for (int i = 0; i < 6 && time < 1 && met.distance > graze; ++i) {
    const double closing = -dot(met.normal, travel);
    if (closing <= 0) return;
    time = std::min(1.0, time + (met.distance - graze / 2) / closing);
    const std::optional<Gap> there = nearest(a, b, time * travel);
    if (!there) return;
    met = {*there, time * travel};
    met.point -= met.shift;
  }
}

/// Keeps the part of a feature on the inner side of a plane (Sutherland and Hodgman, 1974).
void clip(const Feature& whole, const Vec3& origin, const Vec3& inward, Feature& kept) {
  kept.count = 0;
  for (int i = 0; i < whole.count && kept.count + 2 <= std::ssize(kept.points); ++i) {
    const Vec3& from = whole.points[i];
    const Vec3& to = whole.points[(i + 1) % whole.count];
    const double here = dot(from - origin, inward);
    const double next = dot(to - origin, inward);
    if (here >= 0) kept.add(from);
    if (here * next < 0 && (whole.is_face() || i == 0))
      kept.add(from + here / (here - next) * (to - from));
  }
}

}  // namespace

std::optional<Approach> approach_of(const Convex& a, const Convex& b, double margin, double dt) {
  const std::optional<Gap> now = nearest(a, b);
  if (!now || now->distance > margin) return {};
  const double graze = graze_between(a, b);
  const Vec3 travel = dt * (a.velocity_at(now->point) - b.velocity_at(now->point));
  const auto keep_on_surface = [&](Gap& gap, const Gap& was) {
    if (a.rounding > 0 && !a.triangle) {
      gap.point += a.rounding * (was.normal - gap.normal);
    } else if (b.rounding > 0) {
      gap.point +=
          (b.rounding + gap.distance) * gap.normal - (b.rounding + was.distance) * was.normal;
    }
  };

  // Returns it with its distance as things stand now.
  const auto sharpened = [&](Approach met) {
    Gap rounded = met;
    rounded.distance -= dot(met.normal, met.shift);
    try_faces(a, b, met, [&](const Gap& face, const Gap& best) {
      return face.distance - best.distance + dot(face.normal - best.normal, met.shift) >
             -graze / 200;
    });
    keep_on_surface(met, rounded);
    return met;
  };
  const Approach still = sharpened({*now});
  if (!native::heads_into(-dot(still.normal, travel), still.distance, norm(travel), graze))
    return still;

  const double edges = a.solid.getMargin() - a.rounding + b.solid.getMargin() - b.rounding;
  const Vec3 sweep = std::max(1.0, (native::least_sweep * graze + edges) / norm(travel)) * travel;
  const auto clears = [&](const Gap& gap) {
    return gap.distance + std::min(0.0, dot(gap.normal, sweep)) > -graze;
  };
  if (const std::optional<Gap> swept = nearest(a, b, {}, sweep);
      swept && swept->distance > -graze) {
    Gap beside{still.point, swept->normal, 0};
    try_faces(a, b, beside, [&](const Gap& face, const Gap& best) {
      return clears(face) &&
             (!clears(best) || dot(face.normal - best.normal, sweep) > -graze / 100);
    });
    keep_on_surface(beside, still);
    if (clears(beside)) return Approach{beside, {}, true};
  }
  Approach met{*now};
  advance(a, b, travel, graze, met);
  return met.shift == Vec3{} ? still : sharpened(met);
}

void clip_features(const Convex& a, const Convex& b, const Vec3& normal, const Vec3& shift,
                   double margin, std::vector<Gap>& points) {
  std::array<Feature, 2> features{a.feature(-normal), b.feature(normal)};
  for (Vec3& point : std::span(features[0].points.data(), features[0].count)) point += shift;
  const auto flatness = [&](const Feature& f) {
    return f.is_face() ? std::abs(dot(f.normal, normal)) : 0;
  };
  const bool on_b = flatness(features[1]) >= flatness(features[0]);
  const Feature& reference = features[on_b ? 1 : 0];
  Feature spare;
  Feature* incident = &features[on_b ? 0 : 1];
  Feature* next = &spare;
  const auto keep_within = [&](const Vec3& origin, const Vec3& inward) {
    clip(*incident, origin, inward, *next);
    std::swap(incident, next);
  };

  const auto& corners = reference.points;
  Vec3 plane = reference.normal;
  if (flatness(reference) > 0.5) {
    const double sense = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal);
    for (int i = 0; i < reference.count; ++i) {
      keep_within(corners[i], std::copysign(1, sense) *
                                  cross(normal, corners[(i + 1) % reference.count] - corners[i]));
    }
  } else if (reference.count == 2 && incident->count == 2) {
    // Two rods lie along each other only if they are nearly parallel.
    const Vec3 along = native::direction_of(corners[1] - corners[0], normal);
    const Vec3 other = native::direction_of(incident->points[1] - incident->points[0], normal);
    if (std::abs(dot(along, other)) < 0.999 || std::abs(dot(along, normal)) > 0.1) return;
    keep_within(corners[0], along);
    keep_within(corners[1], -along);
    plane = normal - dot(normal, along) * along;
  } else {
    return;
  }

  for (const Vec3& point : std::span(incident->points.data(), incident->count)) {
    const double above = dot(point - corners[0], plane) / dot(normal, plane);
    const Gap gap = on_b ? Gap{point - shift, normal, above - dot(normal, shift)}
                         : Gap{point - above * normal - shift, normal, -above - dot(normal, shift)};
    if (gap.distance <= margin) points.push_back(gap);
  }
}

void add_manifold(const Convex& a, const Convex& b, const Approach& approach, double margin,
                  std::vector<Gap>& points) {
  const std::size_t first = points.size();
  if (a.part.shape.kind != Shape::Kind::sphere && b.part.shape.kind != Shape::Kind::sphere) {
    clip_features(a, b, approach.normal, approach.shift, margin, points);
  }
  const double as_near = approach.distance + graze_between(a, b) / 4;
  if (std::ranges::none_of(std::span(points).subspan(first),
                           [&](const Gap& p) { return p.distance < as_near; })) {
    points.push_back(approach);
  }
}

void keep_outermost(std::vector<Gap>& points, double tilt) {
  if (points.size() <= 4) return;
  thread_local std::vector<Gap> all;
  std::swap(all, points);
  const Gap& deepest = *std::ranges::min_element(all, {}, &Gap::distance);
  points.clear();
  double width = 0;
  for (const Gap& point : all) width = std::max(width, norm(point.point - deepest.point));
  const auto keep = [&](const Gap& point) {
    const auto same = [&](const Gap& kept) {
      return norm(kept.point - point.point) <= width / 100 &&
             kept.distance <= point.distance + 1e-5 * width;
    };
    if (std::ranges::none_of(points, same)) points.push_back(point);
  };
  for_each_outermost(
      std::span(all), deepest.normal,
      [&](const Gap& p, const Vec3& u) { return dot(p.point, u) - p.distance / tilt; }, keep);
  if (deepest.distance < std::ranges::min(points, {}, &Gap::distance).distance - 1e-5 * width)
    points.push_back(deepest);
}

}  // namespace wriggle
