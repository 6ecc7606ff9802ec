// The equations of the controllers that have lanes. Each is written once, in kernels.cpp, for `T`
// as `double` (one controller), as `Lanes` (a block of them) or as `Traced` (all on a GPU).
//
// `pair_up(one, block, visit)` calls `visit` on each parameter and state of the one with its twin
// in the block.
#pragma once

#include <wriggle/lanes.h>

#include <span>
#include <tuple>
#include <vector>

#include "plugins/capabilities/tape.h"

namespace wriggle {

/// A travelling sine wave.
template <class T>
struct Wave {
  T amplitude{}, frequency{}, lag{}, offset{};
  T turns{};  ///< State: the phase, within [−½, ½].
  double dt = 0;

  static void pair_up(const auto& a, auto& b, const auto& visit) {
    visit(a.amplitude, b.amplitude);
    visit(a.frequency, b.frequency);
    visit(a.lag, b.lag);
    visit(a.offset, b.offset);
    visit(a.turns, b.turns);
    b.dt = a.dt;
  }
};

/// Who feeds whom in a `Net`.
struct NetLayout {
  std::size_t inputs = 0;  ///< For each actuator's net.
  std::size_t hidden = 0;
  std::vector<std::size_t> starts;  ///< Of each net's weights, which it may share with others.
  /// For each input of each net, its place in: a zero, the sensors, then the nets' last outputs.
  std::vector<std::size_t> sources;
  std::vector<double> middles;  ///< Of the actuators' ranges.
  std::vector<double> spans;    ///< From the middle to either end.

  /// A hidden neuron has a weight for each input, then its gain. An output neuron has one for each
  /// hidden neuron, one for itself, one for the other output, then its gain.
  [[nodiscard]] std::size_t weights_per_net() const {
    return hidden * (inputs + 1) + 2 * (hidden + 3);
  }
};

/// A small net of leaky neurons for each actuator (Dale, 2014, section 3.2).
template <class T>
struct Net {
  NetLayout layout;
  T leak{}, scale{};
  std::vector<T> weights;
  std::vector<T> potentials;  ///< State: of each net's hidden neurons, then its two outputs.
  std::vector<T> outputs;     ///< State: of each net's two output neurons, from 0 to 1.
  std::vector<T> scratch;

  static void pair_up(const auto& a, auto& b, const auto& visit) {
    visit(a.leak, b.leak);
    visit(a.scale, b.scale);
    visit(a.weights, b.weights);
    visit(a.potentials, b.potentials);
    visit(a.outputs, b.outputs);
    if (b.layout.middles.empty()) b.layout = a.layout;
  }
};

/// What a sensor acts on in `Oscillators`.
struct FeedbackRoute {
  enum class Onto { phase, amplitude, offset, steer };

  Onto onto;
  std::size_t sensor;
  std::size_t oscillator;
};

/// Phase oscillators, one for each actuator, all drawn toward their set differences in phase.
template <class T>
struct Oscillators {
  T frequency{}, coupling{}, rise{}, steer{};
  std::vector<T> amplitudes, offsets, shifts, steer_offsets, steer_amplitudes;
  std::vector<FeedbackRoute> routes;
  std::vector<T> gains;   ///< Of each route.
  std::vector<T> phases;  ///< State.
  std::vector<T> radii;   ///< State: the amplitudes as they rise.
  T onset{};              ///< State: from 0 toward 1, which eases the offsets in.
  std::vector<T> starts;  ///< State: what the actuators held before, from which they ease.
  std::vector<T> scratch;
  double dt = 0;

  static void pair_up(const auto& a, auto& b, const auto& visit) {
    visit(a.frequency, b.frequency);
    visit(a.coupling, b.coupling);
    visit(a.rise, b.rise);
    visit(a.steer, b.steer);
    visit(a.amplitudes, b.amplitudes);
    visit(a.offsets, b.offsets);
    visit(a.shifts, b.shifts);
    visit(a.steer_offsets, b.steer_offsets);
    visit(a.steer_amplitudes, b.steer_amplitudes);
    visit(a.gains, b.gains);
    visit(a.phases, b.phases);
    visit(a.radii, b.radii);
    visit(a.onset, b.onset);
    visit(a.starts, b.starts);
    b.routes = a.routes;
    b.dt = a.dt;
  }
};

/// What a `Perceptron`'s candidates share.
struct PerceptronLayout {
  /// Of each layer, from the inputs to the outputs. The inputs are the sensors, the commands, any
  /// clock's sine and cosine, and any last outputs.
  std::vector<std::size_t> widths;
  bool clocked = false;
  bool recurrent = false;
  double dt = 0;

  bool operator==(const PerceptronLayout&) const = default;
};

/// A feed-forward net with tanh in its hidden layers.
template <class T>
struct Perceptron {
  /// A normalised sensor is kept within this, so that one wild reading does not swamp the others.
  static constexpr double widest_input = 10;

  PerceptronLayout layout;
  std::vector<T> weights;       ///< Layer by layer, each neuron's weights and then its bias.
  std::vector<T> means, gains;  ///< Of each sensor. A gain is 1 over its deviation.
  std::vector<T> commands;
  std::vector<T> scales;  ///< Of each actuator.
  T frequency{};
  T turns{};               ///< State: the clock's phase, within [−½, ½].
  T begun{};               ///< State: 1 after the first tick.
  std::vector<T> starts;   ///< State: what the actuators held before it.
  std::vector<T> outputs;  ///< State: from −1 to 1.
  std::vector<T> values;   ///< Of all neurons, inputs first, as the last tick left them.

  static void pair_up(const auto& a, auto& b, const auto& visit) {
    visit(a.weights, b.weights);
    visit(a.means, b.means);
    visit(a.gains, b.gains);
    visit(a.commands, b.commands);
    visit(a.scales, b.scales);
    visit(a.frequency, b.frequency);
    visit(a.turns, b.turns);
    visit(a.begun, b.begun);
    visit(a.starts, b.starts);
    visit(a.outputs, b.outputs);
    b.values.resize(a.values.size());
    b.layout = a.layout;
  }
};

/// One tick.
template <template <class> class Kernel, class T>
using Ticker = void (*)(Kernel<T>&, std::span<const T> sensors, std::span<T> actuators);

using KernelTable =
    std::tuple<Ticker<Wave, double>, Ticker<Wave, Lanes>, Ticker<Net, double>, Ticker<Net, Lanes>,
               Ticker<Oscillators, double>, Ticker<Oscillators, Lanes>, Ticker<Perceptron, double>,
               Ticker<Perceptron, Lanes>>;

/// Those for the widest SIMD that the CPU has.
KernelTable best_kernels();

template <template <class> class Kernel>
void trace_tick(Kernel<Traced>& kernel, std::span<const Traced> sensors,
                std::span<Traced> actuators);

}  // namespace wriggle
