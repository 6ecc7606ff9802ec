// As much of Highway as the soft kernels use, for a thread of a GPU. Its vector is one lane of a
// block: it holds one float, and a loop over vectors strides over the whole block. Include this
// before the kernels.
#pragma once

#include <cstddef>

#define WRIGGLE_GPU_THREAD
#define HWY_NAMESPACE one_lane
#define HWY_INLINE __attribute__((always_inline)) inline
#define HWY_NOINLINE
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)

// NOLINTBEGIN(readability-identifier-naming): the names are Highway's
namespace hwy::one_lane {

template <class T, std::size_t width>
struct CappedTag {};
template <class Tag>
using TFromD = float;
template <class Tag>
using Vec = float;
template <class Tag>
using Mask = bool;

template <std::size_t width>
constexpr std::size_t MaxLanes(CappedTag<float, width> /*tag*/) {
  return width;
}

HWY_INLINE float Set(auto /*tag*/, float value) { return value; }
HWY_INLINE float LoadU(auto /*tag*/, const float* from) { return *from; }
HWY_INLINE void StoreU(float value, auto /*tag*/, float* to) { *to = value; }
HWY_INLINE float GetLane(float a) { return a; }
HWY_INLINE float MinOfLanes(auto /*tag*/, float a) { return a; }

// Each rounds, and treats NaN, as x86's instruction does.
HWY_INLINE float MulAdd(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
HWY_INLINE float NegMulAdd(float a, float b, float c) { return __builtin_fmaf(-a, b, c); }
HWY_INLINE float Min(float a, float b) { return a < b ? a : b; }
HWY_INLINE float Max(float a, float b) { return a > b ? a : b; }
HWY_INLINE float Sqrt(float a) { return __builtin_sqrtf(a); }
HWY_INLINE float Neg(float a) { return -a; }
HWY_INLINE float Abs(float a) { return __builtin_fabsf(a); }
HWY_INLINE float CopySign(float size, float sign) { return __builtin_copysignf(size, sign); }

HWY_INLINE bool And(bool a, bool b) { return a && b; }
HWY_INLINE bool AllTrue(auto /*tag*/, bool mask) { return mask; }
HWY_INLINE bool AllFalse(auto /*tag*/, bool mask) { return !mask; }
HWY_INLINE bool FirstN(auto /*tag*/, std::size_t count) { return count > 0; }
HWY_INLINE float IfThenElse(bool mask, float yes, float no) { return mask ? yes : no; }
HWY_INLINE float IfThenElseZero(bool mask, float yes) { return mask ? yes : 0; }

}  // namespace hwy::one_lane
// NOLINTEND(readability-identifier-naming)
