// Clang compiles this to PTX with no header or library of CUDA's. What the kernel does not call is
// left to the host.

// Clang's wrapper of <algorithm> expects these of CUDA.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))

#include <bit>
#include <cmath>
#include <numbers>

#pragma clang force_cuda_host_device begin
#include <wriggle/geometry.h>
#pragma clang force_cuda_host_device end

#include <algorithm>
#include <concepts>
#include <utility>

#include "physics/collision/hull.h"
#include "physics/soft/carrier.h"
#include "physics/soft/surroundings.h"

#pragma clang force_cuda_host_device begin
#include "models/hydrostat/thread.h"
#pragma clang force_cuda_host_device end

extern "C" __attribute__((global)) void wriggle_hydrostat(const wriggle::gpu::ImageLaunch launch) {
  wriggle::hydrostat::run_thread(launch, wriggle::gpu::thread_number());
}
