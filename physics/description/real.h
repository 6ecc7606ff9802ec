// What the kernel asks of a real type. It is `double` in a single run, `Floats` (floats.h) in SIMD
// lanes, and `float` where a lane runs alone, as on a GPU.
//
// Kernel code branches on a real only through `select` and `any`, and writes each fused
// multiply-add itself. So a lane's bits depend on neither its neighbours nor their number.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#if defined(__CUDACC__) || defined(__CUDA__)
#define WRIGGLE_KERNEL __attribute__((host, device)) inline
#define WRIGGLE_UNROLLED _Pragma("unroll")
#else
#define WRIGGLE_KERNEL inline
#define WRIGGLE_UNROLLED _Pragma("GCC unroll 8")
#endif

/// For arithmetic whose operands should stay in registers.
#define WRIGGLE_INLINE __attribute__((always_inline)) WRIGGLE_KERNEL

namespace wriggle::native {

/// A truth value for each lane of `T`.
template <class T>
using Mask = decltype(std::declval<T>() < std::declval<T>());

/// The spacing of `T` at 1.
template <class T>
inline constexpr double epsilon = std::is_same_v<T, double> ? 0x1p-52 : 0x1p-23;

/// Above any quantity that the kernel meets, and still finite when it is squared.
inline constexpr double huge = 1e18;

/// a · b + c
WRIGGLE_INLINE double mad(double a, double b, double c) { return a * b + c; }
WRIGGLE_INLINE float mad(float a, float b, float c) {
#if defined(__FP_FAST_FMAF) || defined(__FMA__) || defined(__CUDA_ARCH__)
  return __builtin_fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

WRIGGLE_INLINE bool any(bool mask) { return mask; }

/// c − a · b
template <std::floating_point T>
WRIGGLE_INLINE T nmad(T a, T b, T c) {
  return mad(-a, b, c);
}
template <std::floating_point T>
WRIGGLE_INLINE T select(bool mask, T yes, T no) {
  return mask ? yes : no;
}
/// These two give `b` if either is NaN.
template <std::floating_point T>
WRIGGLE_INLINE T min(T a, T b) {
  return a < b ? a : b;
}
template <std::floating_point T>
WRIGGLE_INLINE T max(T a, T b) {
  return a > b ? a : b;
}
using std::abs;
using std::floor;
using std::sqrt;

/// From a grid of floats, at a row and a column that are whole numbers.
template <std::floating_point T>
WRIGGLE_INLINE T gather(const float* grid, int columns, T row, T column) {
  return grid[static_cast<std::ptrdiff_t>(row) * columns + static_cast<int>(column)];
}

/// The same for that column and the next three.
template <std::floating_point T>
WRIGGLE_INLINE void gather_four(const float* grid, int columns, T row, T column, T (&into)[4]) {
  for (int i = 0; i < 4; ++i) into[i] = gather(grid + i, columns, row, column);
}

/// `low` for NaN, so that the result can be made an index.
template <class T>
WRIGGLE_INLINE T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class T>
struct SineCosine {
  T sine, cosine;
};

/// Of `angle` or of `angle` + π, which make the same rotation as the half angle of a quaternion.
template <class T>
WRIGGLE_INLINE SineCosine<T> sine_cosine_mod_pi(T angle) {
  if constexpr (std::is_same_v<T, double>) {
    return {std::sin(angle), std::cos(angle)};
  } else {
    // Taylor's series within ±π/2, which is reached by taking π off in two parts.
    const T turns = floor(mad(angle, T(0.3183098861837907), T(0.5)));
    const T x = nmad(turns, T(9.676535897932e-4), nmad(turns, T(3.140625), angle));
    const T xx = x * x;
    T sine = mad(xx, T(-1.0 / 39916800), T(1.0 / 362880));
    T cosine = mad(xx, T(1.0 / 479001600), T(-1.0 / 3628800));
    sine = mad(xx, mad(xx, mad(xx, sine, T(-1.0 / 5040)), T(1.0 / 120)), T(-1.0 / 6));
    cosine = mad(xx, mad(xx, mad(xx, cosine, T(1.0 / 40320)), T(-1.0 / 720)), T(1.0 / 24));
    return {mad(x * xx, sine, x), mad(xx, mad(xx, cosine, T(-0.5)), T(1))};
  }
}

/// To single precision: Gregory's series within ±tan(π/8), unfolded by the octagon's symmetries.
template <class T>
WRIGGLE_INLINE T arc_tangent_by_series(T y, T x) {
  const T low = min(abs(x), abs(y));
  const T high = max(max(abs(x), abs(y)), T(1 / huge));
  const Mask<T> steep = low > T(0.41421356) * high;
  const T t = select(steep, low - high, low) / select(steep, low + high, high);
  T sum = T(-1.0 / 15);
  WRIGGLE_UNROLLED
  for (int n = 13; n > 0; n -= 2) sum = mad(sum, t * t, T((n % 4 == 1 ? 1.0 : -1.0) / n));
  T angle = mad(sum, t, select(steep, T(0.7853981633974483), T(0)));
  angle = select(abs(y) > abs(x), T(1.5707963267948966) - angle, angle);
  angle = select(x < T(0), T(3.141592653589793) - angle, angle);
  return select(y < T(0), -angle, angle);
}

template <class T>
WRIGGLE_INLINE T arc_tangent(T y, T x) {
  if constexpr (std::is_same_v<T, double>) {
    return std::atan2(y, x);
  } else {
    return arc_tangent_by_series(y, x);
  }
}

}  // namespace wriggle::native
