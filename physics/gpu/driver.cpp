#include "physics/gpu/driver.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <string>

#include "physics/gpu/launch.h"

namespace wriggle::gpu {
namespace {

constexpr int out_of_memory = 2;  // The driver's own code.

/// A thread needs nearly all the registers that it may have, so small blocks fill a GPU best.
constexpr unsigned block_size = 32;

}  // namespace

// The driver's handles and addresses are all as wide as a pointer.
template <class... Arguments>
int Device::attempt(const char* function, Arguments... arguments) const {
  auto* const found = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, function));
  return found == nullptr ? -1 : found(arguments...);
}

template <class... Arguments>
void Device::call(const char* function, Arguments... arguments) const {
  int code = context_ == nullptr ? 0 : attempt("cuCtxSetCurrent", context_);
  if (code == 0) code = attempt(function, arguments...);
  if (code == 0) return;
  const char* cause = nullptr;
  std::ignore = attempt("cuGetErrorString", code, &cause);
  const std::string message = std::string("the GPU's driver failed in ") + function + ": " +
                              (cause != nullptr ? cause : "it may be too old");
  if (code == out_of_memory) throw OutOfMemory(message);
  throw DriverError(message);
}

Device::Device(const std::filesystem::path& kernel, int local_rank)
    : library_(dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr)
    throw DriverError(std::string("NVIDIA's driver cannot be opened: ") + dlerror());
  call("cuInit", 0U);
  int count = 0;
  call("cuDeviceGetCount", &count);
  if (count == 0) throw DriverError("NVIDIA's driver finds no GPU");
  if (!std::filesystem::exists(kernel))
    throw DriverError("Wriggle was built without clang, and so without its kernel for the GPU");
  int device = 0;
  call("cuDeviceGet", &device, local_rank % count);
  call("cuDevicePrimaryCtxRetain", &context_, device);
  void* module = nullptr;
  call("cuModuleLoad", &module, kernel.c_str());
  call("cuModuleGetFunction", &kernel_, module, kernel_name);
}

void Device::Free::operator()(void* memory) const {
  std::ignore = device->attempt("cuCtxSetCurrent", device->context_);
  std::ignore = device->attempt("cuMemFree_v2", memory);
}

Device::Memory Device::allocate(std::size_t bytes) const {
  void* memory = nullptr;
  call("cuMemAlloc_v2", &memory, std::max<std::size_t>(bytes, 1));
  return {memory, {this}};
}

void Device::upload(void* to, std::span<const std::byte> bytes) const {
  if (!bytes.empty())
    call("cuMemcpyHtoD_v2", to, static_cast<const void*>(bytes.data()), bytes.size());
}

void Device::download(const void* from, std::span<std::byte> bytes) const {
  if (!bytes.empty()) call("cuMemcpyDtoH_v2", static_cast<void*>(bytes.data()), from, bytes.size());
}

void Device::run(const Launch& launch) const {
  Launch copy = launch;
  std::array<void*, 1> parameters{&copy};
  void* const default_stream = nullptr;
  void** const no_extras = nullptr;
  call("cuLaunchKernel", kernel_, (launch.lanes + block_size - 1) / block_size, 1U, 1U, block_size,
       1U, 1U, 0U, default_stream, parameters.data(), no_extras);
  call("cuCtxSynchronize");
}

}  // namespace wriggle::gpu
