#include "runner/cluster/team.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "runner/document/yaml.h"
#include "runner/error.h"
#include "runner/host.h"
#include "runner/parallel.h"

namespace wriggle {
namespace {

using Clock = std::chrono::steady_clock;
using Share = Workload::Share;

/// How many ranks the launcher has started, where it says: Open MPI does, and so do those that
/// speak PMI, such as MPICH's, Intel's and `srun --mpi=pmi2`. Otherwise 0.
int ranks_launched() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) return std::atoi(size);
  }
  return 0;
}

bool launched() {
  return ranks_launched() == 0 ? std::getenv("PMIX_RANK") != nullptr : ranks_launched() > 1;
}

/// Ranks give the same bits only with the same job, build and class of CPU.
std::string credentials(const std::string& identity) {
  static const std::string build = to_text(provenance());
  return identity + " on " + build;
}

}  // namespace

class Team::Queue {
 public:
  Queue(const Workload& workload, std::size_t ranks)
      : workload_(workload), ranks_(ranks), least_(workload.grain * thread_count()) {}

  std::optional<Share> next() {
    const std::scoped_lock lock(mutex_);
    if (failure_ || next_ == workload_.count) return {};
    const std::size_t left = workload_.count - next_;
    const std::size_t lots = workload_.singly ? 0 : left / (2 * ranks_ * least_);
    const std::size_t first = next_;
    next_ += std::min(left, std::max<std::size_t>(lots, 1) * least_);
    return Share{first, next_};
  }

  /// After a failure, nothing more is handed out.
  void attempt(const std::function<void()>& call) {
    try {
      call();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }
  void throw_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  const Workload& workload_;
  std::size_t ranks_;
  std::size_t least_;
  std::mutex mutex_;
  std::size_t next_ = 0;
  std::exception_ptr failure_;
};

std::unique_ptr<Team> Team::join() {
  if (!launched()) return nullptr;
  const std::filesystem::path module = library_folder() / "libwriggle_mpi.so";
  if (!std::filesystem::exists(module)) {
    throw Error(
        "this Wriggle was built without MPI, so its ranks cannot work together. Install an MPI's "
        "headers and build it again, or run it without the launcher.");
  }
  // Open MPI's own components look for its symbols in the global scope.
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library != nullptr ? dlsym(library, join_network_symbol) : nullptr;
  if (entry == nullptr) throw Error(std::string("MPI cannot be loaded: ") + dlerror());
  std::unique_ptr<Network> network(reinterpret_cast<JoinNetwork>(entry)());
  if (network->size() < ranks_launched()) {
    throw Error(
        "this launcher belongs to another MPI than Wriggle was built with, so each rank would work "
        "alone. Use that MPI's launcher, or build again with -DMPI_CXX_COMPILER naming this "
        "one's.");
  }
  return std::make_unique<Team>(std::move(network));
}

Team::~Team() {
  for (int rank = 1; leads() && rank < network_->size(); ++rank) network_->send(rank, {});
}

int Team::threads() const { return std::max(1, usable_cores() / network_->ranks_on_these_cores()); }

// MPI's own waiting would spin, and take a core from the threads that work.
Network::Message Team::receive() {
  for (const auto began = Clock::now();;) {
    if (auto message = network_->poll()) return std::move(*message);
    std::this_thread::sleep_for(std::clamp<Clock::duration>(
        (Clock::now() - began) / 16, std::chrono::microseconds(40), std::chrono::milliseconds(2)));
  }
}

void Team::spread(const Workload& workload) {
  if (idle_since_) serial_ += Clock::now() - *idle_since_;
  Queue queue(workload, network_->size());
  {
    const std::jthread dispatcher([&] { dispatch(workload, queue); });
    while (const std::optional<Share> share = queue.next())
      queue.attempt([&] { workload.work_here(*share); });
  }
  idle_since_ = Clock::now();
  queue.throw_failure();
}

Value Team::statistics() const {
  return Value::Map{{"ranks", network_->size()},
                    {"sent", sent_},
                    {"bytes", traffic_},
                    {"serial_seconds", serial_.count()}};
}

void Team::dispatch(const Workload& workload, Queue& queue) {
  std::vector<Share> shares(network_->size());
  int busy = 0;
  const auto employ = [&](int rank) {
    const std::optional<Share> share = queue.next();
    if (!share) return;
    queue.attempt([&] {
      Packet request;
      request.put(credentials(workload.identity));
      workload.ask(shares[rank] = *share, request);
      network_->send(rank, request.bytes());
      traffic_ += request.bytes().size();
      sent_ += share->last - share->first;
      ++busy;
    });
  };

  for (int rank = 1; rank < network_->size(); ++rank) employ(rank);
  for (; busy > 0; --busy) {
    Network::Message message = receive();
    const int rank = message.from;
    traffic_ += message.bytes.size();
    Packet reply(std::move(message.bytes));
    queue.attempt([&] {
      if (const auto status = static_cast<Status>(reply.number<int>()); status != Status::done)
        throw Error(fmt::format("{} (on rank {})", reply.text(), rank), status);
      workload.take(shares[rank], reply);
    });
    employ(rank);
  }
}

void Team::serve(const std::function<Service()>& prepare) {
  std::optional<Service> service;
  for (Packet request(receive().bytes); !request.exhausted(); request = Packet(receive().bytes)) {
    Packet reply;
    const auto begin = [&](Status status) {
      reply = {};
      reply.put(static_cast<int>(status));
    };
    try {
      if (!service) service = prepare();
      if (const std::string wanted = request.text(); wanted != credentials(service->identity)) {
        throw Error(fmt::format(
            "all ranks need the same scene, files, build and class of CPU, but there is {} and {}",
            wanted, credentials(service->identity)));
      }
      begin(Status::done);
      service->work(request, reply);
    } catch (const std::exception& failure) {
      const auto* error = dynamic_cast<const Error*>(&failure);
      begin(error != nullptr ? error->status() : Status::bad_input);
      reply.put(failure.what());
    }
    network_->send(0, reply.bytes());
  }
}

}  // namespace wriggle
