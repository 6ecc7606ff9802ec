// Runs controllers at their rates and carries values between them and the channels.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "runner/simulation/channel_ref.h"
#include "runner/simulation/signal_graph.h"
#include "runner/simulation/snapshot.h"

namespace wriggle {

/// What a connection that learns statistics has sensed. For `double` and `Lanes`.
template <class T>
struct SensorSums {
  explicit SensorSums(const Connection& connection)
      : learns(!connection.statistics.empty()), sums(learns ? 2 * connection.inputs.size() : 0) {}

  void add(std::span<const T> sensors);

  /// Its ticks so far, then each sensor's sum, then the sums of their squares.
  void append(std::size_t lane, std::vector<double>& moments) const {
    if (learns) moments.push_back(ticks);
    for (const auto& sum : sums) moments.push_back(sum[lane]);
  }

  bool learns;
  double ticks = 0;
  std::vector<std::array<double, ChannelRef<T>::width>> sums;
};

/// For `double` and `Lanes`; and for `Traced`, which only runs.
template <class T>
class ControlLoop {
 public:
  /// Ticks the controller of the connection with that index.
  using Control = std::function<void(std::size_t, double time, std::span<const T>, std::span<T>)>;

  /// The signal graph and channels must outlive the loop.
  ControlLoop(const SignalGraph& signals, const Channels& channels, const ChannelRefs<T>& refs,
              Control control);

  /// Does what is due at the start of a scene step.
  void run(long step, double time);

  [[nodiscard]] std::span<const T> written(std::size_t connection) const {
    return units_[connection].actuators;
  }

  /// The next step in which `run` has anything to do.
  [[nodiscard]] long next_due(long step) const;

  /// Zero, but NaN in each lane where a controller has written a value that is not finite.
  [[nodiscard]] const T& poison() const { return poison_; }

  /// Of each connection, as `SensorSums::append` gives them. They are not state.
  [[nodiscard]] std::vector<double> moments(std::size_t lane) const;

  /// Makes a lane go on as one of `from`, which has the same signal graph and is at the same step.
  void refill(std::size_t lane, const ControlLoop& from, std::size_t from_lane);

  /// For an agent from outside, between two steps: what a controller would read at the start of
  /// `step`, and its way to write. Both pass by channels that have no noise or delay.
  [[nodiscard]] std::optional<T> sense(std::size_t channel, long step) const;
  bool command(std::size_t channel, const T& value);

  /// `step` is the simulation's, which has been restored already.
  void state(Archive& archive, long step)
    requires std::same_as<T, double>;

 private:
  /// A channel with noise or delay. Controllers use `near`; the body is at the other end.
  struct Line {
    const Imperfection* imperfection;
    ChannelRef<T> ref;
    bool to_body;
    Range range;
    Random random;
    std::vector<T> queue;
    T near;
  };
  struct End {
    ChannelRef<T> ref;
    Line* line;
    Range range;
    std::vector<const T*> others{};  ///< What other controllers give the same actuator.
  };
  struct Unit {
    const Connection* connection;
    SensorSums<T> seen;
    std::vector<End> inputs{};
    std::vector<End> outputs{};
    std::vector<T> sensors{};
    std::vector<T> actuators{};
    long due = 0;
  };

  static T noisy(T value, double deviation, Random& random);
  T carry(Line& line, T value, long step);
  void deliver(Unit& unit);

  const Channels& channels_;
  Control control_;
  std::vector<Line> lines_;
  std::vector<Unit> units_;
  T poison_{};
};

}  // namespace wriggle
