#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace wriggle {

/// What fades away would end as denormal numbers, which are slow on x86. A GPU's kernels flush them
/// too.
class [[maybe_unused]] FlushToZero {
#ifdef __x86_64__
 public:
  FlushToZero() { _mm_setcsr(before_ | 0x8040U); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

}  // namespace wriggle
