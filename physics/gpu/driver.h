// NVIDIA's driver, which is opened when it is first needed. Nothing of CUDA is linked.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>

namespace wriggle::gpu {

class DriverError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public DriverError {
 public:
  using DriverError::DriverError;
};

/// One GPU. Any thread may use it. All of it throws `DriverError`.
class Device {
 public:
  struct Free {
    const Device* device;
    void operator()(void* memory) const;
  };
  using Memory = std::unique_ptr<void, Free>;

  /// `kernels` is their folder. Ranks on one machine take its GPUs in turn.
  Device(std::filesystem::path kernels, int local_rank);

  [[nodiscard]] Memory allocate(std::size_t bytes) const;
  void upload(void* to, std::span<const std::byte> bytes) const;
  void download(const void* from, std::span<std::byte> bytes) const;

  /// Loads the kernel of that name if need be, gives it its one argument, and waits for it.
  void run(const std::string& kernel, void* argument, unsigned threads) const;

 private:
  template <class... Arguments>
  [[nodiscard]] int attempt(const char* function, Arguments... arguments) const;
  template <class... Arguments>
  void call(const char* function, Arguments... arguments) const;

  [[nodiscard]] void* function_of(const std::string& kernel) const;

  std::filesystem::path kernels_;
  void* library_;
  void* context_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::map<std::string, void*> functions_;
};

}  // namespace wriggle::gpu
