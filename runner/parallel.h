// Spreading work over threads. No result may depend on how many there are.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace wriggle {

/// Calls `work` with each index below `count`, in any order; it may itself call this. If some calls
/// throw, the exception of the lowest index is thrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs `job` with at most `threads` threads, or one for each core if that is 0.
void with_threads(int threads, const std::function<void()>& job);

/// Those that the process is bound to, or fewer under a container's quota.
int usable_cores();

/// In cores: the tightest quota of the control group `own` and of those above it, in either version
/// of the hierarchy at `groups`. Infinite if there is none.
double cpu_quota(const std::string& groups, const std::string& own);

int thread_count();

/// While it is set, every simulation and every `parallel_for` throws this. It is for a front end
/// that outlives Ctrl-C, and is no `Error`, so that nothing takes it for a failed rollout.
struct Interrupted {};
void interrupt_all(bool set);
void stop_if_interrupted();

}  // namespace wriggle
