// Buoyancy and drag, geom by geom. Along each of a geom's own axes the drag is
//
//     f = −wet · (ρ/2 · C_d A |v| + 6π μ r) · v,
//
// which is Rayleigh's term plus Stokes's. The load is that at the speeds as they are. An engine
// makes it implicit, from the resistances.
#pragma once

#include "physics/description/tables.h"

namespace wriggle::native {

template <class T>
struct Immersion {
  T fraction;
  Vector<T> centre;  ///< Of the part under water, from the geom's own.
};

/// A sphere is exact. Any other shape is cut into eighths, each of which counts as an upright
/// prism: exact for a level box, and enough to right a tilted one.
template <class T>
WRIGGLE_INLINE Immersion<T> immersion(ShapeKind kind, const Vector<T>& half,
                                      const Rotation<T>& axes, T depth) {
  if (kind == ShapeKind::sphere) {
    const T wet = clamp(depth / half.x + T(1), T(0), T(2));
    return {T(0.25) * wet * wet * (T(3) - wet), zero<T>()};
  }
  const Mask<T> under = depth >= norm(half);
  if (!any(!under)) return {T(1), zero<T>()};
  const Vector<T> x = (T(0.5) * half.x) * axes.x;
  const Vector<T> y = (T(0.5) * half.y) * axes.y;
  const Vector<T> z = (T(0.5) * half.z) * axes.z;
  const T height = max(T(2) * (abs(x.z) + abs(y.z) + abs(z.z)), T(1 / huge));
  Immersion<T> sum{T(0), zero<T>()};
  for (int i = 0; i < 8; ++i) {
    Vector<T> offset = (i % 2 == 0 ? x : -x) + (i % 4 < 2 ? y : -y) + (i < 4 ? z : -z);
    const T wet = clamp((depth - offset.z) / height + T(0.5), T(0), T(1));
    offset.z = nmad(T(0.5) * height, T(1) - wet, offset.z);
    sum = {sum.fraction + wet, mad(wet, offset, sum.centre)};
  }
  return {select(under, T(1), T(0.125) * sum.fraction),
          select(under, zero<T>(), (T(1) / max(sum.fraction, T(1 / huge))) * sum.centre)};
}

template <class T>
WRIGGLE_KERNEL void apply_fluid(const System<T>& s, const FluidSettings<T>& fluid, int g) {
  const GeomIndex& index = s.geom_index[g];
  const Geom<T>& geom = s.geoms[g];
  const DragLaw<T>& law = s.drag[g];
  const BodyMotion<T>& body = s.motions[index.body];
  const Rotation<T> axes = body.axes * geom.axes;
  const Vector<T> arm = body.axes * geom.position;
  const Vector<T> centre = s.centre_of(index.body) + arm;
  const auto [wet, buoyant] =
      immersion<T>(index.kind, geom.half, axes, min(fluid.level - centre.z, T(huge)));
  if (!any(wet > T(0))) return;

  const Vector<T> velocity = axes.back(s.velocity_at(index.body, centre) - fluid.flow);
  const Vector<T> spin = axes.back(body.velocity.angular);
  const T dynamic = T(0.5) * fluid.density;
  const auto times = [](const Vector<T>& a, const Vector<T>& b) {
    return Vector<T>{a.x * b.x, a.y * b.y, a.z * b.z};
  };
  const T viscous = T(6) * fluid.viscosity * law.volume;
  const Spatial<T> resistance =
      select(law.mass > T(0), wet, T(0)) *
      Spatial<T>{mad(dynamic, times({abs(spin.x), abs(spin.y), abs(spin.z)}, law.swept),
                     Vector<T>{viscous, viscous, viscous}),
                 mad(dynamic * norm(velocity), law.area, fluid.viscosity * law.stokes)};
  s.resistances[g] += resistance;
  s.loads[index.body] += Spatial<T>::force_at(
      arm + buoyant, (-fluid.density * law.volume * wet) * s.globals[0].gravity);
  s.loads[index.body] += Spatial<T>::force_at(arm, -(axes * times(resistance.linear, velocity)));
  s.loads[index.body].angular += -(axes * times(resistance.angular, spin));
}

/// A `Medium`'s drag is explicit, as in MuJoCo, and kept below what would stop the link within the
/// step.
template <class T>
WRIGGLE_KERNEL void apply_medium(const System<T>& s, int i) {
  const MediumLaw<T>& law = s.media[i];
  const LinkFrame<T>& link = s.links[s.medium_link[i]];
  const int b = s.link_body[s.medium_link[i]];
  const BodyMotion<T>& body = s.motions[b];
  const Rotation<T> axes = body.axes * law.axes;
  const Vector<T> arm = body.axes * link.centre;
  const Spatial<T> speeds{axes.back(body.velocity.angular),
                          axes.back(body.velocity.velocity_at(body.offset + arm) - law.wind)};
  const T per_dt = T(1) / s.dt();
  T drag[6];
  WRIGGLE_UNROLLED
  for (int k = 0; k < 6; ++k) {
    const T most = (k < 3 ? component(law.moments, k) : link.mass) * per_dt;
    drag[k] = -min(mad(law.quadratic[k], abs(speeds[k]), law.viscous[k]), most) * speeds[k];
  }
  const Vector<T> force =
      nmad(law.lift * link.mass, s.globals[0].gravity, axes * Vector<T>{drag[3], drag[4], drag[5]});
  s.loads[b] += {cross_add(arm, force, axes * Vector<T>{drag[0], drag[1], drag[2]}), force};
}

template <class T>
WRIGGLE_KERNEL void apply_fluids(const System<T>& s) {
  for (Spatial<T>& resistance : s.resistances) resistance = Spatial<T>::none();
  for (int i = 0; i < s.medium_link.size; ++i) apply_medium(s, i);
  for (const FluidSettings<T>& fluid : s.fluids) {
    for (int g = 0; g < s.geom_index.size; ++g) {
      if (s.body_index[s.geom_index[g].body].yields != 0) apply_fluid(s, fluid, g);
    }
  }
}

}  // namespace wriggle::native
