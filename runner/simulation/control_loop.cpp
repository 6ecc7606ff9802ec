#include "runner/simulation/control_loop.h"

#include <algorithm>
#include <climits>

#include "runner/simulation/traced_channel.h"

namespace wriggle {
namespace {

template <class T>
inline T clamped(T value, const Range& range) {
  using Real = typename ChannelRef<T>::Real;
  const auto low = static_cast<Real>(range.min);
  const auto high = static_cast<Real>(range.max);
  for (Real& number : numbers_of(value)) {
    const Real raised = number < low ? low : number;
    number = raised > high ? high : raised;
  }
  return value;
}

Traced clamped(const Traced& value, const Range& range) {
  return Traced::of(Traced::Op::min, Traced(range.max),
                    Traced::of(Traced::Op::max, Traced(range.min), value));
}

}  // namespace

template <class T>
ControlLoop<T>::ControlLoop(const SignalGraph& signals, const Channels& channels,
                            const ChannelRefs<T>& refs, Control control)
    : channels_(channels), control_(std::move(control)) {
  for (const Imperfection& imperfection : signals.imperfections) {
    const ChannelEntry& entry = channels[imperfection.channel];
    const ChannelRef<T> ref = refs(imperfection.channel);
    lines_.push_back({&imperfection, ref, entry.role == Role::actuator, entry.own.range,
                      imperfection.random, std::vector<T>(imperfection.delay, ref.read()),
                      ref.read()});
  }
  const auto end_of = [&](std::size_t channel) {
    const auto line =
        std::ranges::find(lines_, channel, [](const Line& l) { return l.imperfection->channel; });
    return End{refs(channel), line == lines_.end() ? nullptr : &*line, channels[channel].own.range};
  };
  for (const Connection& connection : signals.connections) {
    Unit& unit = units_.emplace_back(Unit{&connection, SensorSums<T>(connection)});
    for (const std::size_t channel : connection.inputs) unit.inputs.push_back(end_of(channel));
    for (const std::size_t channel : connection.outputs) unit.outputs.push_back(end_of(channel));
    unit.sensors.resize(unit.inputs.size());
    for (const End& end : unit.outputs)
      unit.actuators.push_back(connection.adds ? T{} : end.ref.read());
  }
  for (Unit& unit : units_) {
    for (const Unit& other : units_) {
      if (&other == &unit || !(unit.connection->adds || other.connection->adds)) continue;
      const std::vector<std::size_t>& theirs = other.connection->outputs;
      for (std::size_t i = 0; i < unit.outputs.size(); ++i) {
        const auto same = std::ranges::find(theirs, unit.connection->outputs[i]);
        if (same != theirs.end())
          unit.outputs[i].others.push_back(&other.actuators[same - theirs.begin()]);
      }
    }
  }
}

// All lanes get the same noise, so that candidates are compared on equal terms.
template <class T>
T ControlLoop<T>::noisy(T value, double deviation, Random& random) {
  if (deviation == 0) return value;
  const auto noise = static_cast<typename ChannelRef<T>::Real>(deviation * random.normal());
  for (auto& number : numbers_of(value)) number += noise;
  return value;
}

template <class T>
T ControlLoop<T>::carry(Line& line, T value, long step) {
  if (!line.queue.empty())
    std::swap(value, line.queue[static_cast<std::size_t>(step) % line.queue.size()]);
  return noisy(value, line.imperfection->noise, line.random);
}

template <class T>
WRIGGLE_WIDE void SensorSums<T>::add(std::span<const T> sensors) {
  if (sums.empty()) return;
  ++ticks;
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    const T seen = sensors[i];
    auto& sum = sums[i];
    auto& squares = sums[sensors.size() + i];
    for (std::size_t k = 0; k < ChannelRef<T>::width; ++k) sum[k] += numbers_of(seen)[k];
    for (std::size_t k = 0; k < ChannelRef<T>::width; ++k)
      squares[k] += static_cast<double>(numbers_of(seen)[k]) * numbers_of(seen)[k];
  }
}

template <class T>
WRIGGLE_WIDE void ControlLoop<T>::deliver(Unit& unit) {
  T poison = poison_;
  for (std::size_t i = 0; i < unit.outputs.size(); ++i) {
    const End& end = unit.outputs[i];
    T value = unit.actuators[i];
    for (const T* other : end.others) {
      for (std::size_t k = 0; k < ChannelRef<T>::width; ++k)
        numbers_of(value)[k] += numbers_of(*other)[k];
    }
    for (std::size_t k = 0; k < ChannelRef<T>::width; ++k)
      numbers_of(poison)[k] += typename ChannelRef<T>::Real(0) * numbers_of(value)[k];
    if (end.line != nullptr) {
      end.line->near = value;
    } else {
      end.ref.write(clamped(value, end.range));
    }
  }
  poison_ = poison;
}

template <class T>
void ControlLoop<T>::run(long step, double time) {
  for (Line& line : lines_) {
    if (!line.to_body) line.near = carry(line, line.ref.read(), step);
  }
  for (std::size_t u = 0; u < units_.size(); ++u) {
    Unit& unit = units_[u];
    if (step < unit.due) continue;
    unit.due = unit.connection->next_tick(step + 1);
    for (std::size_t i = 0; i < unit.inputs.size(); ++i) {
      const End& end = unit.inputs[i];
      unit.sensors[i] = end.line != nullptr ? end.line->near : end.ref.read();
    }
    if constexpr (!std::is_same_v<T, Traced>) unit.seen.add(unit.sensors);
    control_(u, time, unit.sensors, unit.actuators);
    deliver(unit);
  }
  for (Line& line : lines_) {
    if (line.to_body) line.ref.write(clamped(carry(line, line.near, step), line.range));
  }
}

template <class T>
long ControlLoop<T>::next_due(long step) const {
  long due = lines_.empty() ? LONG_MAX : step + 1;
  for (const Unit& unit : units_) due = std::min(due, unit.due);
  return due;
}

template <class T>
std::vector<double> ControlLoop<T>::moments(std::size_t lane) const {
  std::vector<double> all;
  for (const Unit& unit : units_) unit.seen.append(lane, all);
  return all;
}

template <class T>
void ControlLoop<T>::refill(std::size_t lane, const ControlLoop& from, std::size_t from_lane) {
  const LaneCopy copy{lane, from_lane};
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    copy(lines_[i].queue, from.lines_[i].queue);
    copy(lines_[i].near, from.lines_[i].near);
  }
  for (std::size_t i = 0; i < units_.size(); ++i) {
    copy(units_[i].actuators, from.units_[i].actuators);
    copy(units_[i].seen.sums, from.units_[i].seen.sums);
  }
  copy(poison_, from.poison_);
}

template <class T>
std::optional<T> ControlLoop<T>::sense(std::size_t channel, long step) const {
  for (const Line& line : lines_) {
    if (line.imperfection->channel != channel || line.to_body) continue;
    Random random = line.random;
    return noisy(line.queue.empty()
                     ? line.ref.read()
                     : line.queue[static_cast<std::size_t>(step) % line.queue.size()],
                 line.imperfection->noise, random);
  }
  return {};
}

template <class T>
bool ControlLoop<T>::command(std::size_t channel, const T& value) {
  const auto line =
      std::ranges::find(lines_, channel, [](const Line& l) { return l.imperfection->channel; });
  if (line != lines_.end()) line->near = value;
  return line != lines_.end();
}

template <class T>
void ControlLoop<T>::state(Archive& archive, long step)
  requires std::same_as<T, double>
{
  for (Unit& unit : units_) {
    archive.in("loop." + unit.connection->path).add("actuators", unit.actuators);
    unit.due = unit.connection->next_tick(step);
  }
  for (Line& line : lines_) {
    archive.in("line." + channels_[line.imperfection->channel].name).add("queue", line.queue);
    archive.add("near", line.near);
    archive.add("random", line.random);
  }
}

template struct SensorSums<Lanes>;
template ControlLoop<Traced>::ControlLoop(const SignalGraph&, const Channels&,
                                          const ChannelRefs<Traced>&, Control);
template void ControlLoop<Traced>::run(long, double);
template class ControlLoop<double>;
template class ControlLoop<Lanes>;

}  // namespace wriggle
