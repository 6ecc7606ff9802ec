// One Gauss-Seidel update of three rows that belong together: a soft contact, or a loop. With w the
// change in speed that is still wanted, each lowers
//
//     ½ λᵀ (K + R) λ − λᵀ (w + K λ_now)
//
// within its cone. That is the convex problem of MuJoCo's manual, in which what slides also lifts.
#pragma once

#include "physics/description/algebra.h"

namespace wriggle::native {

/// Friction as four edges, n ± μ t, whose forces cannot be negative and each have the softness R.
template <class T>
struct Pyramid {
  /// The inverse curvatures along the two tangents, then the four edges; and 1 / μ.
  static WRIGGLE_INLINE void prepare(const Symmetric<T>& k, T mu, T r, T* gains) {
    gains[6] = T(1) / mu;
    for (int t = 0; t < 2; ++t) {
      const T own = mu * mu * (t == 0 ? k.yy : k.zz);
      const T shared = (mu + mu) * (t == 0 ? k.xy : k.xz);
      gains[t] = T(1) / mad(T(4), own, r + r);
      gains[2 + 2 * t] = T(1) / (max(k.xx + own + shared, T(0)) + r);
      gains[3 + 2 * t] = T(1) / (max(k.xx + own - shared, T(0)) + r);
    }
  }

  static WRIGGLE_INLINE Vector<T> relax(const Symmetric<T>& k, T mu, T r, const T* gains,
                                        const Vector<T>& impulse, Vector<T> w) {
    // Of all edge forces that make this impulse, the best are the most even.
    const T skew[2] = {impulse.y * gains[6], impulse.z * gains[6]};
    const T first = clamp(T(0.5) * impulse.x, abs(skew[0]), impulse.x - abs(skew[1]));
    const T sums[2] = {first, impulse.x - first};
    const Vector<T> normal{k.xx, k.xy, k.xz};
    T across[2];
    T more = T(0);
    WRIGGLE_UNROLLED
    for (int t = 0; t < 2; ++t) {
      const Vector<T> column =
          mu * (t == 0 ? Vector<T>{k.xy, k.yy, k.yz} : Vector<T>{k.xz, k.yz, k.zz});
      const T plus = T(0.5) * (sums[t] + skew[t]);
      const T minus = T(0.5) * (sums[t] - skew[t]);
      const auto slip = [&] { return mu * (t == 0 ? w.y : w.z); };

      // Force moves from one edge to its opposite, then each edge takes more or less.
      const T shift = clamp(nmad(r, skew[t], slip() + slip()) * gains[t], -plus, minus);
      w = nmad(shift + shift, column, w);
      const T up = max(nmad(r, plus + shift, w.x + slip()) * gains[2 + 2 * t], -(plus + shift));
      w = nmad(up, normal + column, w);
      const T down = max(nmad(r, minus - shift, w.x - slip()) * gains[3 + 2 * t], shift - minus);
      w = nmad(down, normal - column, w);
      more = more + (up + down);
      across[t] = mu * (shift + shift + (up - down));
    }
    return {more, across[0], across[1]};
  }
};

/// A round cone. `h` is K + R.
template <class T>
WRIGGLE_INLINE Vector<T> relax_elliptic(const Symmetric<T>& h, T mu, const Vector<T>& impulse,
                                        Vector<T> w) {
  const auto size = [](T y, T z) { return sqrt(mad(y, y, mad(z, z, T(1e-36)))); };
  Vector<T> more = zero<T>();
  const auto move = [&](const Vector<T>& by) {
    more += by;
    w = w - h * by;
  };

  // Along the cone's side, through the friction that there is or else toward the slip.
  const T held = size(impulse.y, impulse.z);
  const Mask<T> holds = held > T(1e-15);
  const T scale = mu / select(holds, held, size(w.y, w.z));
  const Vector<T> side{T(1), scale * select(holds, impulse.y, w.y),
                       scale * select(holds, impulse.z, w.z)};
  const T along = max(dot(side, w) / dot(side, h * side), select(holds, -held / mu, T(0)));
  move(along * side);

  // Along the normal.
  Vector<T> now = impulse + more;
  const T least = select(holds, held / mu, T(0)) + along;
  move({max(w.x / h.xx, least - now.x), T(0), T(0)});

  // Across it: exactly if it sticks, and with one step length for both tangents if it slides.
  now = impulse + more;
  const T limit = mu * max(now.x, T(0));
  const T per_area = T(1) / max(nmad(h.yz, h.yz, h.yy * h.zz), T(1e-6) * h.yy * h.zz);
  const T y = mad(nmad(h.yz, w.z, h.zz * w.y), per_area, now.y);
  const T z = mad(nmad(h.yz, w.y, h.yy * w.z), per_area, now.z);
  const T step = T(1) / (max(h.yy, h.zz) + abs(h.yz));
  const T u = mad(w.y, step, now.y);
  const T v = mad(w.z, step, now.z);
  const T shrink = min(limit / size(u, v), T(1));
  const Mask<T> slides = size(y, z) > limit;
  return {more.x, select(slides, shrink * u, y) - impulse.y,
          select(slides, shrink * v, z) - impulse.z};
}

/// Three rows without bounds, solved exactly by K + R = L D Lᵀ.
template <class T>
struct Block {
  static WRIGGLE_INLINE void prepare(const Symmetric<T>& k, T r, T* factors) {
    const T per_x = T(1) / (k.xx + r);
    const T yx = k.xy * per_x;
    const T zx = k.xz * per_x;
    const T per_y = T(1) / (max(nmad(yx, k.xy, k.yy), T(0)) + r);
    const T shared = nmad(zx, k.xy, k.yz);
    const T zy = shared * per_y;
    const T per_z = T(1) / (max(nmad(zy, shared, nmad(zx, k.xz, k.zz)), T(0)) + r);
    const T all[6] = {per_x, per_y, per_z, yx, zx, zy};
    for (int i = 0; i < 6; ++i) factors[i] = all[i];
  }

  static WRIGGLE_INLINE Vector<T> solve(const T* f, const Vector<T>& w) {
    const T second = nmad(f[3], w.x, w.y);
    const T z = nmad(f[5], second, nmad(f[4], w.x, w.z)) * f[2];
    const T y = nmad(f[5], z, second * f[1]);
    return {nmad(f[3], y, nmad(f[4], z, w.x * f[0])), y, z};
  }
};

}  // namespace wriggle::native
