// The nearest points of two convex shapes.
#pragma once

#include "physics/lanes/convex.h"
#include "physics/native/contact_rows.h"

namespace wriggle::native {

/// Of two segments (Ericson, "Real-Time Collision Detection", section 5.1.9).
template <class T>
WRIGGLE_INLINE ContactPoint<T> between_round(const Solid<T>& a, const Solid<T>& b) {
  const T reach_a = a.half.z - a.half.x;
  const T reach_b = b.half.z - b.half.x;
  const Vector<T> apart = a.centre - b.centre;
  const T cosine = dot(a.axes.z, b.axes.z);
  const T along_a = dot(apart, a.axes.z);
  const T along_b = dot(apart, b.axes.z);
  T s = clamp(mad(cosine, along_b, -along_a) / max(nmad(cosine, cosine, T(1)), T(1e-6)), -reach_a,
              reach_a);
  const T t = clamp(mad(cosine, s, along_b), -reach_b, reach_b);
  s = clamp(mad(cosine, t, -along_a), -reach_a, reach_a);
  const Vector<T> gap = nmad(t, b.axes.z, mad(s, a.axes.z, apart));
  const Vector<T> normal = direction_of(gap, a.axes.x);
  return {nmad(a.half.x, normal, mad(s, a.axes.z, a.centre)), normal,
          norm(gap) - a.half.x - b.half.x};
}

/// A point of the difference of two cores, and the point of the first core that it comes from.
template <class T>
struct Witness {
  Vector<T> point, on_a;

  friend WRIGGLE_INLINE Witness select(Mask<T> mask, const Witness& yes, const Witness& no) {
    return {select(mask, yes.point, no.point), select(mask, yes.on_a, no.on_a)};
  }
};

/// One iteration of Gilbert, Johnson and Keerthi (1988): the nearest point to the origin lies on an
/// edge or a face that has the new corner. Returns the lanes in which it has come nearer.
template <class T>
WRIGGLE_KERNEL Mask<T> reduce_simplex(Witness<T> (&corners)[3], Witness<T>& nearest,
                                      const Witness<T>& w, Mask<T> live) {
  const T before = dot(nearest.point, nearest.point);
  T least = before;
  Witness<T> kept[2] = {corners[0], corners[1]};
  const auto consider = [&](Mask<T> valid, const Witness<T>& found, int i, int j) {
    const T square = dot(found.point, found.point);
    const Mask<T> better = live && valid && square < least;
    least = select(better, square, least);
    nearest = select(better, found, nearest);
    kept[0] = select(better, corners[i], kept[0]);
    kept[1] = select(better, corners[j], kept[1]);
  };
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const Vector<T> e = corners[i].point - w.point;
    const Vector<T> f = corners[j].point - w.point;
    const Vector<T> to_i = corners[i].on_a - w.on_a;
    const T t = clamp(-dot(w.point, e) / max(dot(e, e), T(1e-30)), T(0), T(1));
    consider(live, {mad(t, e, w.point), mad(t, to_i, w.on_a)}, i, i);

    const Vector<T> n = cross(e, f);
    const T per_area = T(1) / max(dot(n, n), T(1e-30));
    const Vector<T> across = cross(n, w.point);
    const T u = -dot(across, f) * per_area;
    const T v = dot(across, e) * per_area;
    consider(
        u >= T(0) && v >= T(0) && u + v <= T(1) && dot(n, n) > T(1e-9) * dot(e, e) * dot(f, f),
        {(dot(n, w.point) * per_area) * n, mad(u, to_i, mad(v, corners[j].on_a - w.on_a, w.on_a))},
        i, j);
  }
  corners[0] = kept[0];
  corners[1] = kept[1];
  corners[2] = select(least < before, w, corners[2]);
  return least < before;
}

/// Of the cores, with the first moved by `shift` and drawn out along `sweep`. The distance is a
/// lower bound, which is loose only beyond `margin`, and is not positive where they overlap.
template <class T>
WRIGGLE_KERNEL ContactPoint<T> between_cores(const Solid<T>& a, const Solid<T>& b,
                                             const Vector<T>& shift, const Vector<T>& sweep,
                                             Vector<T> normal, T margin, T graze, Mask<T> live) {
  constexpr int most_iterations = 16;
  const auto corner = [&] {
    const Vector<T> on_a = support(a, -normal);
    return Witness<T>{
        on_a + select(dot(sweep, normal) < T(0), shift + sweep, shift) - support(b, normal), on_a};
  };
  Witness<T> nearest = corner();
  Witness<T> corners[3] = {nearest, nearest, nearest};
  ContactPoint<T> best{nearest.on_a, normal, dot(nearest.point, normal)};
  for (int i = 0; i < most_iterations && any(live); ++i) {
    normal = direction_of(nearest.point, normal);
    const Witness<T> w = corner();
    const T bound = dot(w.point, normal);
    const Mask<T> tighter = live && bound > best.distance;
    best = {select(live, nearest.on_a, best.point), select(tighter, normal, best.normal),
            select(tighter, bound, best.distance)};
    const T enough = max(T(0.1) * (best.distance - margin), T(0.1) * graze);
    live = live && norm(nearest.point) - best.distance > enough;
    if (any(live)) live = reduce_simplex(corners, nearest, w, live);
  }
  return best;
}

/// `axis` is the last step's normal, and `gap` the cores' separation along it. Cores that touch are
/// first moved apart along that axis, which keeps their normal well defined.
template <class T>
WRIGGLE_KERNEL ContactPoint<T> between_convex(const Solid<T>& a, const Solid<T>& b,
                                              const Vector<T>& axis, T gap, T margin, T graze,
                                              Mask<T> live) {
  const T rounding = a.rounding() + b.rounding();
  const T parting = max(T(5) * graze - gap, T(0));
  T shift = select(gap > -margin, parting, T(0));
  ContactPoint<T> found{a.centre, axis, T(huge)};
  for (int attempt = 0; attempt < 2 && any(live); ++attempt) {
    const ContactPoint<T> cores =
        between_cores(a, b, shift * axis, zero<T>(), axis, margin + rounding + shift, graze, live);
    found = {select(live, nmad(a.rounding(), cores.normal, cores.point), found.point),
             select(live, cores.normal, found.normal),
             select(live, nmad(shift, dot(cores.normal, axis), cores.distance) - rounding,
                    found.distance)};
    live = live && cores.distance <= T(0);
    shift = parting;
  }
  return found;
}

/// Turns the normal of the nearest points to what it is where the two are nearest within the step,
/// in which the first moves by `travel`. physics/collision/manifold.h has the reason.
template <class T>
WRIGGLE_KERNEL void follow_travel(const Solid<T>& a, const Solid<T>& b, const Vector<T>& travel,
                                  T graze, Mask<T> live, ContactPoint<T>& met) {
  const T rounding = a.rounding() + b.rounding();
  const auto shrunk = [&](Solid<T> g) {
    const auto scale = [&](T half) { return max(T(1) - T(0.5) * graze / half, T(0.5)); };
    if (!g.round())
      g.axes = {scale(g.half.x) * g.axes.x, scale(g.half.y) * g.axes.y, scale(g.half.z) * g.axes.z};
    return g;
  };
  const auto take = [&](Mask<T> where, const Vector<T>& point, const Vector<T>& normal) {
    const T distance = dot(support(a, -normal) - support(b, normal), normal) - rounding;
    met = {select(where, point, met.point), select(where, normal, met.normal),
           select(where, distance, met.distance)};
  };

  const Vector<T> sweep = max(T(least_sweep) * graze / max(norm(travel), T(1e-12)), T(1)) * travel;
  const ContactPoint<T> beside =
      between_cores(shrunk(a), shrunk(b), zero<T>(), sweep, met.normal, T(huge), graze, live);
  const Mask<T> passes = live && beside.distance > max(rounding - graze, T(0));
  take(passes, mad(a.round() ? a.rounding() : -b.rounding(), met.normal - beside.normal, met.point),
       beside.normal);

  // Conservative advancement.
  live = live && !passes;
  for (int i = 0; i < 3 && any(live = live && met.distance > T(2) * graze); ++i) {
    const T time = min((met.distance - graze) / max(-dot(met.normal, travel), T(1e-12)), T(1));
    const ContactPoint<T> there =
        between_cores(a, b, time * travel, zero<T>(), met.normal, T(huge), graze, live);
    live = live && there.distance > T(0) && dot(there.normal, met.normal) < T(0.9999);
    take(live, nmad(a.rounding(), there.normal, there.point), there.normal);
  }
}

}  // namespace wriggle::native
