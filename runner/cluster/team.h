// The ranks of one job. The first leads: it alone decides, writes and prints. The others only turn
// requests into replies, so no result can depend on how many there are.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "runner/cluster/network.h"
#include "runner/cluster/packet.h"
#include "runner/document/value.h"

namespace wriggle {

/// Items that can be worked on in any order and anywhere.
struct Workload {
  /// The items from `first` up to but not including `last`.
  struct Share {
    std::size_t first;
    std::size_t last;
  };

  std::string identity;  ///< Of the job. A rank that has read another refuses to work.
  std::size_t count;
  std::size_t grain;    ///< How many items one thread takes at a time.
  bool singly = false;  ///< Never hand out more than a grain for each thread.
  std::function<void(Share)> work_here{};
  // These two are called from another thread than `work_here`, and at the same time.
  std::function<void(Share, Packet& request)> ask{};
  std::function<void(Share, Packet& reply)> take{};
};

/// The other side of a `Workload`.
struct Service {
  std::string identity;
  std::function<void(Packet& request, Packet& reply)> work;
};

class Team {
 public:
  /// Null unless an MPI launcher has started this process as one of several. Throws `Error`.
  static std::unique_ptr<Team> join();

  explicit Team(std::unique_ptr<Network> network) : network_(std::move(network)) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  /// The leader dismisses the others.
  ~Team();

  [[nodiscard]] bool leads() const { return network_->rank() == 0; }

  /// This rank's fair number of threads.
  [[nodiscard]] int threads() const;

  /// For the leader. Whoever is free gets the next share, and shares shrink toward the end, which
  /// evens out uneven items. A rank's failure is thrown here.
  void spread(const Workload& workload);

  /// For the others, until they are dismissed. `prepare` is called for the first request.
  void serve(const std::function<Service()>& prepare);

  /// What limits scaling, so far: the `ranks`, the items `sent` to others, the `bytes` that went
  /// both ways, and the `serial_seconds` that the leader spent between workloads.
  [[nodiscard]] Value statistics() const;

 private:
  class Queue;

  void dispatch(const Workload& workload, Queue& queue);
  Network::Message receive();

  std::unique_ptr<Network> network_;
  std::size_t traffic_ = 0;
  std::size_t sent_ = 0;
  std::chrono::duration<double> serial_{};
  std::optional<std::chrono::steady_clock::time_point> idle_since_;
};

}  // namespace wriggle
