// Clang compiles this to PTX with no header or library of CUDA's.

// The standard library's own functions are left as they are.
#include <wriggle/mechanism.h>

#include <bit>
#include <cmath>
#include <concepts>

#pragma clang force_cuda_host_device begin
#include "physics/gpu/world_thread.h"
#pragma clang force_cuda_host_device end

extern "C" __attribute__((global)) void wriggle_worlds(const wriggle::gpu::WorldLaunch launch) {
  wriggle::gpu::WorldThread::run(launch, wriggle::gpu::thread_number());
}
