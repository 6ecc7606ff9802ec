#include "runner/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <fstream>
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

double cpu_quota(const std::string& groups, const std::string& own) {
  double least = HUGE_VAL;
  for (std::string group = own;; group.erase(group.rfind('/'))) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(groups + group + "/cpu.max") >> quota >> period)) {
      std::ifstream(groups + "/cpu" + group + "/cpu.cfs_quota_us") >> quota;
      std::ifstream(groups + "/cpu" + group + "/cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
    if (group.find('/') == std::string::npos) return least;
  }
}

int usable_cores() {
  static const double quota = [] {
    std::string own;
    std::ifstream memberships("/proc/self/cgroup");  // Other systems have neither it nor quotas.
    for (std::string line; own.empty() && std::getline(memberships, line);) {
      if (line.starts_with("0::") || line.find(":cpu,") != std::string::npos)
        own = line.substr(line.rfind(':') + 1);
    }
    return cpu_quota("/sys/fs/cgroup", own);
  }();
  return static_cast<int>(std::min<double>(tbb::info::default_concurrency(), std::ceil(quota)));
}

void with_threads(int threads, const std::function<void()>& job) {
  if (threads == 0 && thread_count() > usable_cores()) threads = usable_cores();
  if (threads == 0) {
    job();
    return;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(job);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace wriggle
