#include <mpi.h>
#include <sched.h>

#include <climits>
#include <stdexcept>

#include "runner/cluster/network.h"

namespace wriggle {
namespace {

/// Launchers bind ranks to cores, sockets or nothing, so two that share any core share their first.
int first_core() {
#ifdef __linux__
  cpu_set_t cores;
  const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  for (int core = 0; known && core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores)) return core;
  }
#endif
  return 0;
}

class MpiNetwork final : public Network {
 public:
  MpiNetwork() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm cores = MPI_COMM_NULL;
    MPI_Comm_split(machine, first_core(), 0, &cores);
    MPI_Comm_size(cores, &neighbours_);
    MPI_Comm_free(&cores);
    MPI_Comm_free(&machine);
  }
  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;
  ~MpiNetwork() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int ranks_on_these_cores() const override { return neighbours_; }

  void send(int to, std::string_view bytes) override {
    if (bytes.size() > INT_MAX) throw std::length_error("a message between ranks is over 2 GB");
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }

  std::optional<Message> poll() override {
    int waiting = 0;
    MPI_Status status;
    // The first probe may only take in what has arrived.
    for (int i = 0; i < 2 && waiting == 0; ++i)
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return {};
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    Message message{status.MPI_SOURCE, std::string(length, '\0')};
    MPI_Recv(message.bytes.data(), length, MPI_BYTE, message.from, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return message;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
  int neighbours_ = 1;
};

}  // namespace
}  // namespace wriggle

extern "C" __attribute__((visibility("default"))) wriggle::Network* wriggle_join_network() {
  return new wriggle::MpiNetwork;
}
