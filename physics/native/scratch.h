#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace wriggle::native {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

/// Memory that suits the widest SIMD. It is not cleared, so pages that are never used cost nothing.
inline std::unique_ptr<std::byte, Free> aligned_bytes(std::size_t bytes) {
  constexpr std::size_t alignment = 64;
  void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return std::unique_ptr<std::byte, Free>(static_cast<std::byte*>(memory));
}

/// For one step's workspace. All the worlds on a thread share it, which keeps it in the cache.
inline void* scratch(std::size_t bytes) {
  thread_local std::unique_ptr<std::byte, Free> memory;
  thread_local std::size_t size = 0;
  if (bytes > size) {
    memory = aligned_bytes(2 * bytes);
    size = 2 * bytes;
  }
  return memory.get();
}

}  // namespace wriggle::native
