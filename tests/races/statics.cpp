// Tells Helgrind that a function's static variable is made before it is used. The compiler asks
// these functions unless the guard's first byte is set, so they never set it.
#include <valgrind/helgrind.h>

#include <atomic>
#include <cstdint>
#include <thread>

namespace {

enum Progress : std::uint8_t { not_begun, begun, made };

std::atomic_ref<std::uint8_t> progress_of(std::int64_t* guard) {
  return std::atomic_ref(reinterpret_cast<std::uint8_t*>(guard)[1]);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int __cxa_guard_acquire(std::int64_t* guard) {
  for (;; std::this_thread::yield()) {
    std::uint8_t found = not_begun;
    if (progress_of(guard).compare_exchange_strong(found, begun)) return 1;
    if (found != made) continue;
    ANNOTATE_HAPPENS_AFTER(guard);
    return 0;
  }
}

void __cxa_guard_release(std::int64_t* guard) noexcept {
  ANNOTATE_HAPPENS_BEFORE(guard);
  progress_of(guard).exchange(made);
}

void __cxa_guard_abort(std::int64_t* guard) noexcept { progress_of(guard).exchange(not_begun); }
}
#pragma GCC visibility pop
