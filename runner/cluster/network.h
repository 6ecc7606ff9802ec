// What the runner needs of MPI. It sits in a module of its own, opened only under a launcher, so
// that the program starts quickly and runs where there is no MPI.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wriggle {

/// For one thread at a time. If a rank is lost, the launcher ends all the others.
class Network {
 public:
  struct Message {
    int from;
    std::string bytes;
  };

  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Those on this machine that are bound as this one is, and so share its cores.
  [[nodiscard]] virtual int ranks_on_these_cores() const = 0;

  /// Waits until the other rank polls.
  virtual void send(int to, std::string_view bytes) = 0;
  /// Does not wait.
  virtual std::optional<Message> poll() = 0;
};

/// The module's entry. The caller owns the result.
using JoinNetwork = Network* (*)();
inline constexpr const char* join_network_symbol = "wriggle_join_network";

}  // namespace wriggle
