#include "physics/gpu/driver.h"

#include <dlfcn.h>

#include <algorithm>
#include <string>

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

Device::Device(std::filesystem::path kernels, int local_rank)
    : kernels_(std::move(kernels)), library_(dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr)
    throw DriverError(std::string("NVIDIA's driver cannot be opened: ") + dlerror());
  call("cuInit", 0U);
  int count = 0;
  call("cuDeviceGetCount", &count);
  if (count == 0) throw DriverError("NVIDIA's driver finds no GPU");
  if (!std::filesystem::exists(kernels_ / "wriggle_worlds.ptx"))
    throw DriverError("Wriggle was built without clang, and so without its kernels for the GPU");
  int device = 0;
  call("cuDeviceGet", &device, local_rank % count);
  call("cuDevicePrimaryCtxRetain", &context_, device);
}

void* Device::function_of(const std::string& kernel) const {
  const std::scoped_lock lock(mutex_);
  void*& function = functions_[kernel];
  if (function != nullptr) return function;
  const std::string name = "wriggle_" + kernel;
  void* module = nullptr;
  call("cuModuleLoad", &module, (kernels_ / (name + ".ptx")).c_str());
  call("cuModuleGetFunction", &function, module, name.c_str());
  return function;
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

void Device::run(const std::string& kernel, void* argument, unsigned threads) const {
  void* const default_stream = nullptr;
  void** const no_extras = nullptr;
  call("cuLaunchKernel", function_of(kernel), (threads + block_size - 1) / block_size, 1U, 1U,
       block_size, 1U, 1U, 0U, default_stream, &argument, no_extras);
  call("cuCtxSynchronize");
}

}  // namespace wriggle::gpu
