#include "runner/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace wriggle {

namespace {
std::atomic<bool> interrupted = false;
}

void interrupt_all(bool set) { interrupted = set; }

void stop_if_interrupted() {
  if (interrupted.load(std::memory_order_relaxed)) throw Interrupted();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  const auto attempt = [&](std::size_t index) {
    if (index > first_failed) return;
    try {
      stop_if_interrupted();
      work(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  };
  if (count == 1) attempt(0);
  // Isolated, so that a thread that waits here does not take up a whole outer job in the meantime.
  if (count > 1)
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, count, attempt, tbb::simple_partitioner()); });
  if (failure) std::rethrow_exception(failure);
}

void with_threads(int threads, const std::function<void()>& job) {
  if (threads == 0) {
    job();
    return;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(job);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace wriggle
