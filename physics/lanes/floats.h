// The real type of SIMD lanes: as many floats as the instruction set being compiled for holds.
#pragma once

#include <hwy/highway.h>

#include "physics/description/real.h"

namespace wriggle::native {
inline namespace HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, 16>;

struct FloatMask {
  hn::Mask<FloatTag> bits;

  friend WRIGGLE_INLINE FloatMask operator&&(FloatMask a, FloatMask b) {
    return {hn::And(a.bits, b.bits)};
  }
  friend WRIGGLE_INLINE FloatMask operator||(FloatMask a, FloatMask b) {
    return {hn::Or(a.bits, b.bits)};
  }
  friend WRIGGLE_INLINE FloatMask operator!(FloatMask a) { return {hn::Not(a.bits)}; }
  friend WRIGGLE_INLINE bool any(FloatMask a) { return !hn::AllFalse(FloatTag(), a.bits); }
};

struct Floats {
  using Raw = hn::Vec<FloatTag>;

  Floats() = default;
  WRIGGLE_INLINE explicit Floats(double number)
      : v(hn::Set(FloatTag(), static_cast<float>(number))) {}
  WRIGGLE_INLINE explicit Floats(Raw raw) : v(raw) {}

  friend WRIGGLE_INLINE Floats operator+(Floats a, Floats b) { return Floats(hn::Add(a.v, b.v)); }
  friend WRIGGLE_INLINE Floats operator-(Floats a, Floats b) { return Floats(hn::Sub(a.v, b.v)); }
  friend WRIGGLE_INLINE Floats operator*(Floats a, Floats b) { return Floats(hn::Mul(a.v, b.v)); }
  friend WRIGGLE_INLINE Floats operator/(Floats a, Floats b) { return Floats(hn::Div(a.v, b.v)); }
  friend WRIGGLE_INLINE Floats operator-(Floats a) { return Floats(hn::Neg(a.v)); }

  friend WRIGGLE_INLINE FloatMask operator<(Floats a, Floats b) { return {hn::Lt(a.v, b.v)}; }
  friend WRIGGLE_INLINE FloatMask operator>(Floats a, Floats b) { return {hn::Gt(a.v, b.v)}; }
  friend WRIGGLE_INLINE FloatMask operator<=(Floats a, Floats b) { return {hn::Le(a.v, b.v)}; }
  friend WRIGGLE_INLINE FloatMask operator>=(Floats a, Floats b) { return {hn::Ge(a.v, b.v)}; }

  friend WRIGGLE_INLINE Floats mad(Floats a, Floats b, Floats c) {
    return Floats(hn::MulAdd(a.v, b.v, c.v));
  }
  friend WRIGGLE_INLINE Floats nmad(Floats a, Floats b, Floats c) {
    return Floats(hn::NegMulAdd(a.v, b.v, c.v));
  }
  friend WRIGGLE_INLINE Floats select(FloatMask mask, Floats yes, Floats no) {
    return Floats(hn::IfThenElse(mask.bits, yes.v, no.v));
  }
  // Only x86's own instructions treat NaN as real.h asks.
  friend WRIGGLE_INLINE Floats min(Floats a, Floats b) {
    return HWY_ARCH_X86 ? Floats(hn::Min(a.v, b.v)) : select(a < b, a, b);
  }
  friend WRIGGLE_INLINE Floats max(Floats a, Floats b) {
    return HWY_ARCH_X86 ? Floats(hn::Max(a.v, b.v)) : select(a > b, a, b);
  }
  friend WRIGGLE_INLINE Floats abs(Floats a) { return Floats(hn::Abs(a.v)); }
  friend WRIGGLE_INLINE Floats sqrt(Floats a) { return Floats(hn::Sqrt(a.v)); }
  friend WRIGGLE_INLINE Floats floor(Floats a) { return Floats(hn::Floor(a.v)); }

  friend WRIGGLE_INLINE Floats gather(const float* grid, int columns, Floats row, Floats column) {
    return Floats(hn::GatherIndex(FloatTag(), grid, index_of(columns, row, column)));
  }

  /// A load for each lane and a transposition are several times faster than four gathers.
  friend WRIGGLE_INLINE void gather_four(const float* grid, int columns, Floats row, Floats column,
                                         Floats (&into)[4]) {
    const FloatTag d;
    const hn::RebindToSigned<FloatTag> whole;
    alignas(64) std::int32_t index[hn::MaxLanes(d)];
    hn::Store(index_of(columns, row, column), whole, index);
    const Raw lanes[4] = {load_blocks(d, grid, index), load_blocks(d, grid, index + 1),
                          load_blocks(d, grid, index + 2), load_blocks(d, grid, index + 3)};
    const Raw low_even = hn::InterleaveLower(d, lanes[0], lanes[2]);
    const Raw low_odd = hn::InterleaveLower(d, lanes[1], lanes[3]);
    const Raw high_even = hn::InterleaveUpper(d, lanes[0], lanes[2]);
    const Raw high_odd = hn::InterleaveUpper(d, lanes[1], lanes[3]);
    into[0].v = hn::InterleaveLower(d, low_even, low_odd);
    into[1].v = hn::InterleaveUpper(d, low_even, low_odd);
    into[2].v = hn::InterleaveLower(d, high_even, high_odd);
    into[3].v = hn::InterleaveUpper(d, high_even, high_odd);
  }

  Raw v;

 private:
  static WRIGGLE_INLINE hn::Vec<hn::RebindToSigned<FloatTag>> index_of(int columns, Floats row,
                                                                       Floats column) {
    const hn::RebindToSigned<FloatTag> whole;
    return hn::Add(hn::Mul(hn::ConvertTo(whole, row.v), hn::Set(whole, columns)),
                   hn::ConvertTo(whole, column.v));
  }

  /// Four floats from each fourth of `index`.
  template <class Tag>
  static WRIGGLE_INLINE hn::Vec<Tag> load_blocks(Tag d, const float* grid,
                                                 const std::int32_t* index) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
      return hn::LoadU(d, grid + *index);
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(d, load_blocks(half, grid, index + hn::MaxLanes(half)),
                         load_blocks(half, grid, index));
    }
  }
};

}  // namespace HWY_NAMESPACE
}  // namespace wriggle::native
