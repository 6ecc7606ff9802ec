// Points and vectors of Highway's vectors, for kernels. Included once for each instruction set.
#if defined(WRIGGLE_SOFT_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_SOFT_SIMD_INL_H
#undef WRIGGLE_SOFT_SIMD_INL_H
#else
#define WRIGGLE_SOFT_SIMD_INL_H
#endif

#ifndef WRIGGLE_GPU_THREAD
#include <hwy/highway.h>
#endif
#include <wriggle/geometry.h>

/// For loops over a lattice's few nodes and springs, whose values then stay in registers.
/// clang would take a count to mean that many copies, and so need many minutes.
#ifdef __CUDA__
#define WRIGGLE_UNROLL _Pragma("unroll")
#elif defined(__clang__)
#define WRIGGLE_UNROLL
#else
#define WRIGGLE_UNROLL _Pragma("GCC unroll 32")
#endif

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using hn::MulAdd;
using hn::NegMulAdd;

/// `Tag` says how many values of which type a vector holds. In two dimensions z is left out of all
/// arithmetic, and stays zero.
template <class Tag, int dimensions = 3>
struct Space {
  using T = hn::TFromD<Tag>;
  using V = hn::Vec<Tag>;

  static constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));

  static HWY_INLINE V all(double value) { return hn::Set(Tag(), static_cast<T>(value)); }
  static HWY_INLINE V get(const T* from) { return hn::LoadU(Tag(), from); }
  static HWY_INLINE void put(T* to, V value) { hn::StoreU(value, Tag(), to); }
  static HWY_INLINE V clamp(V value, V low, V high) { return hn::Min(hn::Max(value, low), high); }

  struct Point {
    V x, y, z;

    // GCC would compile implicit constructors for the wrong instruction set.
    HWY_INLINE Point() : x(all(0)), y(all(0)), z(all(0)) {}
    HWY_INLINE Point(V to_x, V to_y, V to_z = all(0)) : x(to_x), y(to_y), z(to_z) {}

    HWY_INLINE Point operator+(const Point& b) const {
      return {x + b.x, y + b.y, dimensions == 3 ? z + b.z : z};
    }
    HWY_INLINE Point operator-(const Point& b) const {
      return {x - b.x, y - b.y, dimensions == 3 ? z - b.z : z};
    }
    HWY_INLINE Point operator*(V s) const { return {x * s, y * s, dimensions == 3 ? z * s : z}; }

    /// Adds `s` times `b`.
    HWY_INLINE void add(V s, const Point& b) {
      *this = {MulAdd(s, b.x, x), MulAdd(s, b.y, y), dimensions == 3 ? MulAdd(s, b.z, z) : z};
    }
    HWY_INLINE void subtract(V s, const Point& b) {
      *this = {NegMulAdd(s, b.x, x), NegMulAdd(s, b.y, y),
               dimensions == 3 ? NegMulAdd(s, b.z, z) : z};
    }
  };

  static HWY_INLINE V dot(const Point& a, const Point& b) {
    const V flat = MulAdd(a.x, b.x, a.y * b.y);
    return dimensions == 3 ? MulAdd(a.z, b.z, flat) : flat;
  }
  static HWY_INLINE Point cross(const Point& a, const Point& b) {
    return {NegMulAdd(a.z, b.y, a.y * b.z), NegMulAdd(a.x, b.z, a.z * b.x),
            NegMulAdd(a.y, b.x, a.x * b.y)};
  }

  /// Never quite zero, so that it can be divided by.
  static HWY_INLINE V length(const Point& a) {
    const V flat = MulAdd(a.x, a.x, MulAdd(a.y, a.y, all(1e-24)));
    return hn::Sqrt(dimensions == 3 ? MulAdd(a.z, a.z, flat) : flat);
  }

  static HWY_INLINE Point all(const Vec3& v) {
    return {all(v.x), all(v.y), all(dimensions == 3 ? v.z : 0)};
  }
  static HWY_INLINE Vec3 first(const Point& p) {
    return {hn::GetLane(p.x), hn::GetLane(p.y), hn::GetLane(p.z)};
  }

  /// A point's coordinates lie `pitch` values apart.
  static HWY_INLINE Point get(const T* from, std::ptrdiff_t pitch) {
    return {get(from), get(from + pitch), dimensions == 3 ? get(from + 2 * pitch) : all(0)};
  }
  static HWY_INLINE void put(T* to, std::ptrdiff_t pitch, const Point& p) {
    put(to, p.x);
    put(to + pitch, p.y);
    if constexpr (dimensions == 3) put(to + 2 * pitch, p.z);
  }
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
