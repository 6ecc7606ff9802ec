// NVIDIA's driver, which is opened when it is first needed. Nothing of CUDA is linked.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>

namespace wriggle::gpu {

struct Launch;

class DriverError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public DriverError {
 public:
  using DriverError::DriverError;
};

/// One GPU, with the kernel loaded. Any thread may use it. All of it throws `DriverError`.
class Device {
 public:
  struct Free {
    const Device* device;
    void operator()(void* memory) const;
  };
  using Memory = std::unique_ptr<void, Free>;

  /// Ranks on one machine take its GPUs in turn.
  Device(const std::filesystem::path& kernel, int local_rank);

  [[nodiscard]] Memory allocate(std::size_t bytes) const;
  void upload(void* to, std::span<const std::byte> bytes) const;
  void download(const void* from, std::span<std::byte> bytes) const;

  /// With a thread for each lane, and waits for them.
  void run(const Launch& launch) const;

 private:
  template <class... Arguments>
  [[nodiscard]] int attempt(const char* function, Arguments... arguments) const;
  template <class... Arguments>
  void call(const char* function, Arguments... arguments) const;

  void* library_;
  void* context_ = nullptr;
  void* kernel_ = nullptr;
};

}  // namespace wriggle::gpu
