// The way to a channel for a control loop that writes a tape.
#pragma once

#include "plugins/capabilities/tape.h"
#include "runner/simulation/channel_ref.h"

namespace wriggle {

struct TracedChannel {
  Tape* tape;
  int sensor = -1;  ///< The world's, or -1 for an actuator and for the time.
  Traced value{};
  bool stale = true;  ///< A sensor has to be read, or an actuator to be handed to the world.
};

inline std::span<Traced, 1> numbers_of(Traced& value) { return std::span<Traced, 1>(&value, 1); }
inline std::span<const Traced, 1> numbers_of(const Traced& value) {
  return std::span<const Traced, 1>(&value, 1);
}

template <>
struct ChannelRef<Traced> {
  using Real = Traced;
  static constexpr std::size_t width = 1;

  [[nodiscard]] Traced read() const {
    if (channel->sensor >= 0 && std::exchange(channel->stale, false))
      channel->value = channel->tape->add(Instruction::Op::sense, channel->sensor);
    return channel->value;
  }
  void write(const Traced& value) const {
    channel->value = value;
    channel->stale = true;
  }

  TracedChannel* channel;
};

}  // namespace wriggle
