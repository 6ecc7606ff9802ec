// Contacts in lanes. Work is skipped only where no lane needs it, and each test that leads to a
// skip also masks its own lane. So what a lane finds does not depend on its neighbours.
#pragma once

#include "physics/lanes/distance.h"
#include "physics/lanes/terrain.h"

namespace wriggle::native {

/// m. Added to each body's reach, for what a step's forces may do to its speed.
inline constexpr double least_reach = 1e-3;

/// m. Less than this, the ground does not bulge between a capsule's ends.
inline constexpr double least_bulge = 5e-5;

template <class T>
class ContactFinder {
 public:
  WRIGGLE_INLINE ContactFinder(const System<T>& system, const ContactTables<T>& tables,
                               Workspace<T>& workspace)
      : s_(system), c_(tables), w_(workspace), running_(system.globals[0].running > T(0)) {}

  WRIGGLE_KERNEL void find_all() {
    const T dt = s_.dt();
    const T fall = norm(s_.globals[0].gravity) * dt;
    for (const int t : s_.moving) {
      for (int b = s_.tree_index[t].first_body; b < s_.tree_index[t].end_body; ++b) {
        const BodyMotion<T>& body = s_.motions[b];
        const T speed = mad(norm(body.velocity.angular), s_.bodies[b].radius,
                            norm(body.velocity.velocity_at(body.offset)));
        w_.bodies[b].reach = mad(speed + fall, dt, T(least_reach) + s_.globals[0].margin);
        w_.bodies[b].jolt = T(0);
      }
    }
    for (const PairGroup& group : c_.on_ground) on_ground(group);
    if (s_.bodies.size > 2 * run_length) bound_runs();
    for (const RunPair& runs : c_.runs) {
      Mask<T> near = running_;
      if (s_.bodies.size > 2 * run_length && runs.second >= 0) {
        const BodyWork<T>& a = w_.bodies[runs.first];
        const BodyWork<T>& b = w_.bodies[runs.second];
        const auto most = [](const Vector<T>& v) { return max(v.x, max(v.y, v.z)); };
        near = near && max(most(a.low - b.high), most(b.low - a.high)) <= T(0);
      }
      for (int g = runs.first_group; g < runs.end_group && any(near); ++g) between_solids(g, near);
    }
  }

 private:
  WRIGGLE_KERNEL void bound_runs() const {
    for (int b = 0; b < s_.bodies.size; ++b) {
      BodyWork<T>& run = w_.bodies[b - b % run_length];
      if (b % run_length == 0) run.high = -(run.low = {T(huge), T(huge), T(huge)});
      if (s_.body_index[b].yields == 0) continue;
      const Vector<T> c = s_.centre_of(b);
      const T r = s_.bodies[b].radius + w_.bodies[b].reach;
      run.low = {min(c.x - r, run.low.x), min(c.y - r, run.low.y), min(c.z - r, run.low.z)};
      run.high = {max(c.x + r, run.high.x), max(c.y + r, run.high.y), max(c.z + r, run.high.z)};
    }
  }

  [[nodiscard]] WRIGGLE_INLINE T reach_of(int body) const {
    return s_.body_index[body].moves != 0 ? w_.bodies[body].reach : T(0);
  }

  [[nodiscard]] WRIGGLE_INLINE Vector<T> centre_of(int geom) const {
    return s_.place(s_.geom_index[geom].body, s_.geoms[geom].position);
  }

  [[nodiscard]] WRIGGLE_INLINE Solid<T> solid(int geom) const {
    return {s_.geom_index[geom].kind, c_.shapes[geom], s_.geoms[geom].half, centre_of(geom),
            s_.motions[s_.geom_index[geom].body].axes * s_.geoms[geom].axes};
  }

  WRIGGLE_INLINE void add(const GeomPair& pair, int k, const ContactPoint<T>& at, Mask<T> present) {
    if (!any(present)) return;
    const int slot = pair.first_slot + k;
    if (c_.stamps[slot] + 1 != c_.step) c_.impulses[slot] = {T(0), zero<T>()};
    c_.stamps[slot] = c_.step;
    // A lane without the contact multiplies it by zero, so it has to be finite there too.
    const Vector<T> up{T(0), T(0), T(1)};
    add_contact(s_, w_, pair.a, pair.b,
                {select(present, at.point, up), select(present, at.normal, up),
                 select(present, at.distance, T(0))},
                present, c_.impulses[slot]);
  }

  WRIGGLE_KERNEL void on_ground(const PairGroup& group) {
    const Solid<T> ground = solid(group.geom);
    const T margin = reach_of(group.body) + reach_of(group.other);
    const auto near = [&](const Vector<T>& centre, T radius) {
      if (ground.kind != ShapeKind::plane) return near_field(ground, centre, radius + margin);
      return dot(centre - ground.centre, ground.axes.z) <= radius + margin;
    };
    const Mask<T> body_near =
        running_ && near(s_.centre_of(group.body), s_.bodies[group.body].radius);
    if (!any(body_near)) return;
    for (int p = group.first_pair; p < group.end_pair; ++p) {
      const GeomPair& pair = c_.pairs[p];
      const Mask<T> live = body_near && near(centre_of(pair.a), s_.geoms[pair.a].radius);
      if (!any(live)) continue;
      if (ground.kind == ShapeKind::plane) {
        on_plane(pair, ground, margin, live);
      } else {
        on_field(pair, ground, margin, live);
      }
    }
  }

  WRIGGLE_INLINE void on_plane(const GeomPair& pair, const Solid<T>& plane, T margin,
                               Mask<T> live) {
    const Solid<T> a = solid(pair.a);
    const Vector<T>& up = plane.axes.z;
    if (!a.round()) live = live && dot(support(a, -up) - plane.centre, up) <= margin;
    for (int k = 0; k < foot_count(a.kind) && any(live); ++k) {
      const auto [point, counts] = foot(a, k, up);
      const T distance = dot(point - plane.centre, up);
      add(pair, k, {point, up, distance}, live && counts && distance <= margin);
    }
  }

  WRIGGLE_KERNEL void on_field(const GeomPair& pair, const Solid<T>& ground, T margin,
                               Mask<T> live) {
    const Solid<T> a = solid(pair.a);
    const T radius = s_.geoms[pair.a].radius;
    const T curvature = curvature_near(ground, a.centre, radius + margin);
    const GroundPoint<T> below = ground_at(ground, a.centre);
    const T bulge = T(0.5) * curvature * radius * radius;
    const T lowest = dot(support(a, -below.normal) - below.point, below.normal) - a.rounding();
    live = live && (!below.inside || lowest - bulge <= margin);
    if (!any(live)) return;

    // A round foot meets smooth ground where their normals agree.
    const Mask<T> rough = curvature * a.half.x > T(0.8);
    const auto stand = [&](const auto& foot_for, bool rolls, Mask<T> counts) {
      Vector<T> point = foot_for(below.normal);
      counts =
          counts && (!below.inside || dot(point - below.point, below.normal) - bulge <= margin);
      if (!any(counts)) return ContactPoint<T>{point, below.normal, T(huge)};
      GroundPoint<T> under = ground_at(ground, point);
      if (rolls) point = select(rough, point, foot_for(under.normal));
      return ContactPoint<T>{
          point, under.normal,
          select(counts && under.inside, dot(point - under.point, under.normal), T(huge))};
    };
    T gaps[2];
    for (int k = 0; k < foot_count(a.kind); ++k) {
      const ContactPoint<T> found =
          stand([&](const Vector<T>& up) { return foot(a, k, up).point; },
                a.round() || (a.kind == ShapeKind::cylinder && k < 2),
                a.kind == ShapeKind::cylinder ? live && foot(a, k, below.normal).counts : live);
      add(pair, k, found, found.distance <= margin);
      gaps[k % 2] = found.distance;
    }

    const Mask<T> uneven = live && (rough || bulge > T(least_reach));
    for (int k = 0; k < feeler_count && any(uneven); ++k) {
      ContactPoint<T> found;
      Mask<T> counts = uneven;
      if (a.kind == ShapeKind::capsule && k >= 2) {
        // Between its ends, it needs holding only where the ground bulges.
        const T share = T(0.25 * (k - 1));
        const Vector<T> centre = mad(T(1) - share - share, a.half_segment(), a.centre);
        found =
            stand([&](const Vector<T>& up) { return nmad(a.half.x, up, centre); }, true, counts);
        counts = found.distance < mad(share, gaps[1], (T(1) - share) * gaps[0]) - T(least_bulge);
      } else {
        const bool flat = a.kind == ShapeKind::box || a.kind == ShapeKind::mesh;
        if (!flat) counts = counts && rough;
        if (!any(counts)) continue;
        found = feel(a, ground, feeler(a, k, below.normal), counts,
                     select(rough, T(huge), margin + bulge));
        // Level ground ahead of something that rolls is no obstacle.
        const T rise =
            dot(nmad(found.distance, found.normal, found.point) - below.point, below.normal);
        if (!flat && k < 4) counts = counts && rise > T(least_reach);
      }
      add(pair, foot_count(a.kind) + k, found, counts && found.distance <= margin);
    }
  }

  /// Where, between a shape's feet, the ground is tried.
  static WRIGGLE_KERNEL Vector<T> feeler(const Solid<T>& a, int k, const Vector<T>& up) {
    if (k == 4) return a.centre;
    if (a.kind == ShapeKind::box || a.kind == ShapeKind::mesh) {
      const int next = k < 2 ? k + 2 : 3 - k;
      return mad(T(0.35), foot(a, k, up).point + foot(a, next, up).point, T(0.3) * a.centre);
    }
    const Vector<T> ahead = direction_of(cross(a.axes.z, up), a.axes.x);
    const T reach = T(k % 2 == 0 ? 0.9 : -0.9) * a.half.x;
    if (k < 2) return mad(reach, ahead, a.centre);
    return mad(reach, a.kind == ShapeKind::sphere ? cross(up, ahead) : T(0.5) * ahead, a.centre);
  }

  /// A point of the ground slides toward the shape, and is held against its signed distance. One
  /// that does not start `within` that distance stays.
  static WRIGGLE_KERNEL ContactPoint<T> feel(const Solid<T>& a, const Solid<T>& ground,
                                             Vector<T> point, Mask<T> live, T within) {
    ContactPoint<T> best{point, ground.axes.z, T(huge)};
    for (int slide = 0; slide < 3 && any(live); ++slide) {
      const GroundPoint<T> under = ground_at(ground, point);
      const auto [distance, outward] = distance_to(a, under.point);
      const Mask<T> nearer =
          live && under.inside && distance < best.distance && dot(outward, under.normal) < T(0);
      best = {select(nearer, nmad(distance, outward, under.point), best.point),
              select(nearer, -outward, best.normal), select(nearer, distance, best.distance)};
      live = live && distance <= within;
      const Vector<T> away = nmad(dot(outward, under.normal), under.normal, outward);
      const T stride = mad(T(0.25), min(a.half.x, T(ground.data.cell_x)), max(distance, T(0)));
      point = nmad(stride, away, under.point);
    }
    return best;
  }

  WRIGGLE_INLINE void between_solids(int g, Mask<T> live) {
    const PairGroup& group = c_.between_solids[g];
    const Vector<T> centre = s_.centre_of(group.body);
    const bool whole = group.geom < 0;
    const Vector<T> apart = centre - (whole ? s_.centre_of(group.other) : centre_of(group.geom));
    const T span = s_.bodies[group.body].radius + reach_of(group.body) + reach_of(group.other) +
                   (whole ? s_.bodies[group.other].radius : s_.geoms[group.geom].radius);
    const Mask<T> near = live && dot(apart, apart) <= span * span;
    if (any(near)) look_into(g, centre, near);
  }

  WRIGGLE_KERNEL void look_into(int g, const Vector<T>& centre, Mask<T> live) {
    const PairGroup& group = c_.between_solids[g];
    const BodyMotion<T>& a = s_.motions[group.body];
    const BodyMotion<T>& b = s_.motions[group.other];
    const T radius = s_.bodies[group.body].radius;
    const T speed =
        mad(norm(a.velocity.angular - b.velocity.angular), radius,
            norm(a.velocity.velocity_at(a.offset) - s_.velocity_at(group.other, centre)));
    const T margin =
        mad(speed, s_.dt(), T(2 * least_reach) + s_.globals[0].margin) + w_.bodies[group.body].jolt;

    // No point of the first body has moved further than |Δp| + 2 |Δq| r, as the second sees it.
    Clearance<T>& last = c_.clearances[g];
    const Vector<T> position = b.axes.back(centre - s_.centre_of(group.other));
    const Quaternion<T> q = inverse(b.orientation) * a.orientation;
    const Quaternion<T> turn = inverse(last.orientation) * q;
    const T moved = mad(radius + radius, norm(Vector<T>{turn.x, turn.y, turn.z}),
                        norm(position - last.position));
    live = live && last.distance - moved <= margin;
    if (!any(live)) return;

    T least = T(huge);
    for (int p = group.first_pair; p < group.end_pair; ++p) {
      T& distance = c_.separations[p].distance;
      distance = select(live, distance - moved, distance);
      const Mask<T> close = live && distance <= margin;
      if (any(close)) distance = select(close, between(p, b.axes, margin, close), distance);
      least = min(distance, least);
    }
    const Quaternion<T>& was = last.orientation;
    last = {select(live, least, last.distance),
            select(live, position, last.position),
            {select(live, q.x, was.x), select(live, q.y, was.y), select(live, q.z, was.z),
             select(live, q.w, was.w)}};
  }

  /// Returns a lower bound of the pair's distance.
  WRIGGLE_KERNEL T between(int p, const Rotation<T>& frame, T margin, Mask<T> live) {
    const GeomPair& pair = c_.pairs[p];
    const Vector<T> apart = centre_of(pair.a) - centre_of(pair.b);
    T gap = norm(apart) - s_.geoms[pair.a].radius - s_.geoms[pair.b].radius;
    live = live && gap <= T(4) * margin;
    if (!any(live)) return gap;

    const Solid<T> a = solid(pair.a);
    const Solid<T> b = solid(pair.b);
    const T graze = graze_depth(min(s_.geoms[pair.a].radius, s_.geoms[pair.b].radius));
    ContactPoint<T> nearest;
    if (a.round() && b.round()) {
      nearest = between_round(a, b);
    } else if (a.kind == ShapeKind::sphere && b.kind != ShapeKind::mesh) {
      const auto [distance, normal] = distance_to(b, a.centre);
      nearest = {nmad(a.half.x, normal, a.centre), normal, distance - a.half.x};
    } else if (b.kind == ShapeKind::sphere && a.kind != ShapeKind::mesh) {
      const auto [distance, normal] = distance_to(a, b.centre);
      nearest = {nmad(distance, normal, b.centre), -normal, distance - b.half.x};
    } else {
      // The last normal usually still separates them.
      Vector<T>& kept = c_.separations[p].axis;
      Vector<T> axis = frame * kept;
      if (const Mask<T> fresh = live && !(dot(kept, kept) > T(0)); any(fresh)) {
        const Mask<T> smaller = s_.geoms[pair.a].radius < s_.geoms[pair.b].radius;
        axis = select(
            fresh,
            select(smaller, distance_to(b, a.centre).normal, -distance_to(a, b.centre).normal),
            axis);
      }
      const T cores = dot(support(a, -axis) - support(b, axis), axis);
      gap = select(live, cores - a.rounding() - b.rounding(), gap);
      live = live && gap <= margin;
      if (!any(live)) return gap;
      nearest = between_convex(a, b, axis, cores, margin, graze, live);
      kept = select(live, frame.back(nearest.normal), kept);
    }
    // Parts that only pass each other need no rows.
    const int body_a = s_.geom_index[pair.a].body;
    const int body_b = s_.geom_index[pair.b].body;
    const T approach =
        dot(s_.velocity_at(body_b, nearest.point) - s_.velocity_at(body_a, nearest.point),
            nearest.normal);
    const T closing =
        mad(T(2) * s_.dt(), max(approach, T(0)), mad(T(0.2), margin, T(least_reach))) +
        w_.bodies[body_a].jolt;
    const Mask<T> touches = live && nearest.distance <= min(margin, closing + s_.globals[0].margin);
    gap = select(live, nearest.distance, gap);
    if (!any(touches)) return gap;

    const Vector<T> travel = s_.dt() * (surface_velocity(a, body_a, nearest.point) -
                                        surface_velocity(b, body_b, nearest.point));
    const Mask<T> heads =
        touches && heads_into(-dot(travel, nearest.normal), nearest.distance, norm(travel), graze);
    if (any(heads) && s_.body_index[body_a].tree != s_.body_index[body_b].tree) {
      follow_travel(a, b, travel, graze, heads, nearest);
      Vector<T>& kept = c_.separations[p].axis;
      kept = select(heads, frame.back(nearest.normal), kept);
      if (s_.body_index[body_b].moves != 0) {
        jolt(body_a, a, approach, heads);
        jolt(body_b, b, approach, heads);
      }
    }
    add_patch(pair, a, b, nearest, margin, graze, touches);
    return gap;
  }

  /// Spin that takes a round shape into itself does not count.
  [[nodiscard]] WRIGGLE_INLINE Vector<T> surface_velocity(const Solid<T>& g, int body,
                                                          const Vector<T>& point) const {
    if (g.kind == ShapeKind::box || g.kind == ShapeKind::mesh) return s_.velocity_at(body, point);
    const T along = g.kind == ShapeKind::sphere ? T(0) : dot(point - g.centre, g.axes.z);
    return s_.velocity_at(body, mad(along, g.axes.z, g.centre));
  }

  /// What is struck hard may fly off in this very step, so it looks that much further.
  WRIGGLE_INLINE void jolt(int body, const Solid<T>& g, T approach, Mask<T> struck) const {
    if (s_.body_index[body].moves == 0) return;
    BodyWork<T>& work = w_.bodies[body];
    const T flight = T(2) * s_.dt() * approach;
    const T more = select(struck && flight > min(g.half.x, min(g.half.y, g.half.z)),
                          max(flight - work.jolt, T(0)), T(0));
    work.jolt = work.jolt + more;
    work.reach = work.reach + more;
  }

  /// The feet of each on a face of the other, and the nearest points unless the feet do as well.
  WRIGGLE_KERNEL void add_patch(const GeomPair& pair, const Solid<T>& a, const Solid<T>& b,
                                const ContactPoint<T>& nearest, T margin, T graze, Mask<T> live) {
    int slot = 1;
    T deepest = T(huge);
    const auto stand = [&](const Solid<T>& upper, const Solid<T>& lower, bool swapped) {
      if (!has_faces(lower.kind) || upper.kind == ShapeKind::sphere) return;
      const Vector<T> up = swapped ? -nearest.normal : nearest.normal;
      for (int k = 0; k < foot_count(upper.kind); ++k) {
        const auto [point, counts] = foot(upper, k, up);
        const SignedDistance<T> below = distance_to(lower, point);
        ContactPoint<T> found{point, below.normal, below.distance};
        const Mask<T> overhangs = live && counts && dot(below.normal, up) <= T(0.999);
        if (has_faces(upper.kind) && any(overhangs)) {
          // The edge that it overhangs may hold its face instead.
          const Vector<T> beside = nmad(below.distance, below.normal, point);
          const Vector<T> edge = nmad(dot(beside - nearest.point, up), up, beside);
          const Vector<T> on_lower = nmad(distance_to(lower, edge).distance, up, edge);
          const SignedDistance<T> above = distance_to(upper, on_lower);
          found = {select(overhangs, on_lower, found.point),
                   select(overhangs, -above.normal, found.normal),
                   select(overhangs, above.distance, found.distance)};
        }
        const Mask<T> stands =
            live && counts && found.distance <= margin && dot(found.normal, up) > T(0.999);
        deepest = select(stands, min(found.distance, deepest), deepest);
        add(pair, slot++, {found.point, swapped ? -found.normal : found.normal, found.distance},
            stands);
      }
    };
    stand(a, b, false);
    stand(b, a, true);
    add(pair, 0, nearest, live && deepest > mad(T(0.25), graze, nearest.distance));
  }

  const System<T>& s_;
  const ContactTables<T>& c_;
  Workspace<T>& w_;
  Mask<T> running_;
};

}  // namespace wriggle::native
