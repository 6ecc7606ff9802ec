// What the solver iterates on: one Jacobian row with bounds, or the three rows of a contact.
//
// With J the rows, M the mass matrix and λ the impulses, it seeks
//
//     J Δv + R λ = b,    lower ≤ λ ≤ upper,    Δv = Δv_free + M⁻¹ Jᵀ λ,
//
// where b is the change in speed that is wanted and R is the softness. A row that is at a bound
// gives up its equation.
#pragma once

#include "physics/description/tables.h"
#include "physics/native/cones.h"

namespace wriggle::native {

/// The part of J that acts on one node's bodies.
template <class T>
struct End {
  Spatial<T> jacobian[3];
  int node;
};

/// What conjugate gradients remember of three impulses.
template <class T>
struct Search {
  Vector<T> last, direction;
};

/// How three rows belong together. All but the first are in cones.h.
enum class Cone { coulomb, pyramid, elliptic, block };

template <class T>
struct Constraint {
  // For a contact, these triples are along its normal and its two tangents.
  Vector<T> impulse, wanted;
  Vector<T> effective_mass;  ///< 1 / (K + R) of each row; 0 where nothing gives.
  Symmetric<T> delassus;     ///< K = J M⁻¹ Jᵀ
  Spatial<T> response[3];    ///< M⁻¹ Jᵀ at a lone end.
  T slip_mass;               ///< One step length for both tangents.
  T softness;
  T lower, upper;
  T forward, backward, sideways;  ///< Coulomb's coefficients.
  Mask<T> directional;
  bool any_directional, any_round;
  int rows;
  Cone cone;
  int first_end, ends;
  int next;  ///< Of those whose lone end is on the same node.

  Mask<T> present;  ///< The lanes that have it.
  T slip_softness;  ///< Of an elliptic cone's tangents.
  T gains[7];       ///< Of a pyramid or a block.
  Rotation<T> axes;
  int link_a, link_b;  ///< Those that feel it as a touch, or -1.
  ContactImpulse<T>* contact;
  T* force;
  Search<T> search;

  /// J v at one end.
  [[nodiscard]] WRIGGLE_INLINE Vector<T> speeds(const End<T>& end, const Spatial<T>& v) const {
    if (rows == 1) return {dot(end.jacobian[0], v), T(0), T(0)};
    return {dot(end.jacobian[0], v), dot(end.jacobian[1], v), dot(end.jacobian[2], v)};
  }

  /// sum += amounts · units, where those are an end's rows or the responses.
  WRIGGLE_INLINE void add_to(Spatial<T>& sum, const Spatial<T>* units,
                             const Vector<T>& amounts) const {
    sum.add(amounts.x, units[0]);
    if (rows == 1) return;
    sum.add(amounts.y, units[1]);
    sum.add(amounts.z, units[2]);
  }

  /// Once `delassus` is known. A direction that gives less than `rigid` cannot be moved along, as
  /// up is for a planar tree.
  WRIGGLE_INLINE void prepare(T rigid) {
    const auto inverse_of = [&](T k) {
      return select(present && k > rigid, T(1) / max(k, rigid), T(0));
    };
    if (cone != Cone::coulomb) return prepare_cone(rigid);
    effective_mass.x = inverse_of(delassus.xx + softness);
    impulse.x = select(effective_mass.x > T(0), impulse.x, T(0));
    if (rows == 1) return;
    effective_mass.y = inverse_of(delassus.yy);
    effective_mass.z = inverse_of(delassus.zz);
    impulse.y = select(effective_mass.y > T(0), impulse.y, T(0));
    impulse.z = select(effective_mass.z > T(0), impulse.z, T(0));
    slip_mass = inverse_of(max(delassus.yy, delassus.zz) + abs(delassus.yz));
  }

  WRIGGLE_KERNEL void prepare_cone(T rigid) {
    const T trace = delassus.xx + delassus.yy + delassus.zz;
    present = present && (cone == Cone::block ? trace : delassus.xx + softness) > rigid;
    impulse = select(present, impulse, zero<T>());
    // A planar linkage cannot give across its plane, so its loop has a row too many.
    softness = max(softness, cone == Cone::block ? mad(T(1e-5), trace, rigid) : T(1e-12));
    if (cone == Cone::pyramid) Pyramid<T>::prepare(delassus, sideways, softness, gains);
    if (cone == Cone::block) Block<T>::prepare(delassus, softness, gains);
  }

  WRIGGLE_KERNEL Vector<T> relax_cone(const Vector<T>& change, Mask<T> live, T& residual) {
    const Vector<T> lacking = wanted - change;
    const Symmetric<T>& k = delassus;
    Vector<T> more;
    if (cone == Cone::pyramid) {
      more = Pyramid<T>::relax(k, sideways, softness, gains, impulse, lacking);
    } else if (cone == Cone::block) {
      more = Block<T>::solve(gains, nmad(softness, impulse, lacking));
    } else {
      const T r = slip_softness;
      more = relax_elliptic<T>(
          {k.xx + softness, k.yy + r, k.zz + r, k.xy, k.xz, k.yz}, sideways, impulse,
          lacking - Vector<T>{softness * impulse.x, r * impulse.y, r * impulse.z});
    }
    more = select(live && present, more, zero<T>());
    impulse += more;
    const Vector<T> moved = k * more;
    residual = max(max(abs(moved.x), max(abs(moved.y), abs(moved.z))), residual);
    return more;
  }

  /// Whether no live lane has it, or it is a contact that bears nothing and is not about to close,
  /// given J Δv so far along its normal. Most that were found ahead of time are, and `relax` would
  /// leave them as they are.
  [[nodiscard]] WRIGGLE_INLINE bool idle(T change, Mask<T> live) const {
    if (rows == 1 || cone != Cone::coulomb) return !any(live && present);
    const Mask<T> bears = impulse.x + abs(impulse.y) + abs(impulse.z) > T(0);
    return !any(live && (bears || (present && wanted.x > change)));
  }

  /// One projected Gauss-Seidel update of the lanes that are `live`. Takes J Δv so far, and returns
  /// the further impulses. Raises `residual` to the change in speed that they make.
  WRIGGLE_INLINE Vector<T> relax(const Vector<T>& change, Mask<T> live, T& residual) {
    if (cone != Cone::coulomb) return relax_cone(change, live, residual);
    const T error = nmad(softness, impulse.x, wanted.x) - change.x;
    const T normal =
        select(live, clamp(mad(error, effective_mass.x, impulse.x), lower, upper), impulse.x);
    Vector<T> more{normal - impulse.x, T(0), T(0)};
    impulse.x = normal;
    residual = max(abs(more.x) * delassus.xx, residual);
    if (rows == 1) return more;

    const T slip_along = nmad(delassus.xy, more.x, wanted.y - change.y);
    const T slip_across = nmad(delassus.xz, more.x, wanted.z - change.z);
    const T limit = sideways * normal;
    T along = mad(slip_along, effective_mass.y, impulse.y);
    if (any_directional) {
      along = select(directional, clamp(along, -forward * normal, backward * normal), along);
    }
    T across = mad(nmad(delassus.yz, along - impulse.y, slip_across), effective_mass.z, impulse.z);
    if (any_directional) across = select(directional, clamp(across, -limit, limit), across);
    if (any_round) {
      // Outside the cone it slides. With one step length for both tangents, friction settles
      // exactly against the slip.
      const Mask<T> slides = !directional && mad(along, along, across * across) > limit * limit;
      const T u = mad(slip_along, slip_mass, impulse.y);
      const T v = mad(slip_across, slip_mass, impulse.z);
      const T scale = min(limit / sqrt(mad(u, u, mad(v, v, T(1e-36)))), T(1));
      along = select(slides, scale * u, along);
      across = select(slides, scale * v, across);
    }
    along = select(live, along, impulse.y);
    across = select(live, across, impulse.z);
    more.y = along - impulse.y;
    more.z = across - impulse.z;
    impulse.y = along;
    impulse.z = across;
    residual = max(max(abs(more.y) * delassus.yy, abs(more.z) * delassus.zz), residual);
    return more;
  }
};

}  // namespace wriggle::native
