// runner/parallel.h on plain threads. A race detector cannot see how oneTBB orders its tasks, and
// would report them all. Here nothing orders the two threads between their start and their end.
#include <exception>
#include <thread>
#include <vector>

#include "runner/parallel.h"

namespace wriggle {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  const auto every_other = [&](std::size_t first) {
    for (std::size_t index = first; index < count; index += 2) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  {
    const std::jthread other(every_other, 1);
    every_other(0);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void with_threads(int /*threads*/, const std::function<void()>& job) { job(); }
int thread_count() { return 2; }
int usable_cores() { return 2; }
void interrupt_all(bool /*set*/) {}
void stop_if_interrupted() {}

}  // namespace wriggle
