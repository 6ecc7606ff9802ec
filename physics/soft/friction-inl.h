// The contact law of all soft bodies. Included once for each instruction set.
#if defined(WRIGGLE_SOFT_FRICTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_SOFT_FRICTION_INL_H
#undef WRIGGLE_SOFT_FRICTION_INL_H
#else
#define WRIGGLE_SOFT_FRICTION_INL_H
#endif

#include "physics/soft/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

/// A damped spring along the normal, and one across it that slips at Coulomb's limit (Cundall and
/// Strack, 1979). So a body that friction can hold stops.
template <class Tag, int dimensions = 3>
struct ContactLaw : Space<Tag, dimensions> {
  using S = Space<Tag, dimensions>;
  using S::all, S::dot, S::length;
  using typename S::Point, typename S::V;

  /// The spring grows no stronger beyond `deepest`, so a body that starts inside another is eased
  /// out. `adhesion` is a sucker's pull, which fades to nothing at a gap of `deepest`.
  HWY_INLINE ContactLaw(V stiffness, V damping, V friction, V deepest, V adhesion,
                        const Point& normal, V depth, Point velocity, const Point& last_grip, V h) {
    const V parting = dot(velocity, normal);
    push = hn::IfThenElseZero(
        depth > all(0),
        hn::Max(all(0), NegMulAdd(damping, parting, stiffness * hn::Min(depth, deepest))));
    const V limit = push * friction;
    velocity.subtract(parting, normal);
    grip = last_grip;
    grip.subtract(dot(grip, normal), normal);
    grip.subtract(stiffness * h, velocity);
    grip = grip * hn::Min(all(1), limit / length(grip));
    force = grip;
    force.subtract(damping, velocity);
    force = force * hn::Min(all(1), limit / length(force));
    force.add(NegMulAdd(adhesion, S::clamp(all(1) + depth / deepest, all(0), all(1)), push),
              normal);
  }

  V push;
  Point grip;  ///< The force of the spring across, for the next sub-step.
  Point force;
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
