// Clang compiles this to PTX with no header or library of CUDA's.

// The standard library's own functions are left as they are.
#include <wriggle/mechanism.h>

#include <bit>
#include <cmath>
#include <concepts>

#pragma clang force_cuda_host_device begin
#include "physics/gpu/play.h"
#pragma clang force_cuda_host_device end

extern "C" __attribute__((global)) void wriggle_play(const wriggle::gpu::Launch launch) {
  wriggle::gpu::play(launch, static_cast<std::size_t>(__nvvm_read_ptx_sreg_ctaid_x()) *
                                     __nvvm_read_ptx_sreg_ntid_x() +
                                 __nvvm_read_ptx_sreg_tid_x());
}
