#include "controllers/kernels.h"

#include <numbers>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "controllers/kernels.cpp"
#include <hwy/foreach_target.h>
// clang-format off: these two must follow
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using hn::MulAdd;
using hn::NegMulAdd;

constexpr double full_turn = 2 * std::numbers::pi;

/// As much of a `T` as fits one SIMD vector.
template <class T>
struct Slice {
  static constexpr bool alone = std::is_same_v<T, double>;
  using Real = std::conditional_t<alone, double, float>;
  using Tag = hn::CappedTag<Real, alone ? 1 : lane_count>;
  using V = hn::Vec<Tag>;

  std::size_t offset;

  static HWY_INLINE V all(double value) { return hn::Set(Tag(), static_cast<Real>(value)); }
  [[nodiscard]] HWY_INLINE V get(const T& value) const {
    return hn::LoadU(Tag(), reinterpret_cast<const Real*>(&value) + offset);
  }
  HWY_INLINE V put(T& target, V value) const {
    hn::StoreU(value, Tag(), reinterpret_cast<Real*>(&target) + offset);
    return value;
  }
  static HWY_INLINE V sin(V angle) { return hn::Sin(Tag(), angle); }
  static HWY_INLINE V cos(V angle) { return hn::Cos(Tag(), angle); }
  static HWY_INLINE V sigmoid(V x) {
    return all(1) / (all(1) + hn::Exp(Tag(), hn::Min(hn::Max(hn::Neg(x), all(-40)), all(40))));
  }
};

template <class T>
HWY_INLINE void advance(Slice<T> s, Wave<T>& wave, std::span<const T> /*sensors*/,
                        std::span<T> actuators) {
  const auto turns = s.get(wave.turns);
  auto phase = s.all(full_turn) * turns;
  for (T& actuator : actuators) {
    s.put(actuator, MulAdd(s.get(wave.amplitude), s.sin(phase), s.get(wave.offset)));
    phase = phase - s.get(wave.lag);
  }
  const auto next = MulAdd(s.all(wave.dt), s.get(wave.frequency), turns);
  s.put(wave.turns, next - hn::Round(next));
}

template <class T>
HWY_INLINE void advance(Slice<T> s, Net<T>& net, std::span<const T> sensors,
                        std::span<T> actuators) {
  using V = typename Slice<T>::V;
  const NetLayout& layout = net.layout;
  const std::size_t count = actuators.size();
  net.scratch.resize(1 + sensors.size() + count * (1 + layout.hidden));
  T* const inputs = net.scratch.data();
  T* const last_outputs = inputs + 1 + sensors.size();
  T* const hidden = last_outputs + count;
  for (std::size_t i = 0; i < sensors.size(); ++i) s.put(inputs[1 + i], s.get(sensors[i]));
  for (std::size_t i = 0; i < count; ++i) {
    s.put(last_outputs[i], s.get(net.outputs[2 * i]) - s.get(net.outputs[2 * i + 1]));
  }

  // A gain is stored like a weight, and −5 to 5 stands for 1 to 5.
  const auto fire = [&](T& potential, V sum, const T& gain) HWY_ATTR {
    const V now =
        s.put(potential, MulAdd(s.get(net.leak), sum - s.get(potential), s.get(potential)));
    return s.sigmoid(now * MulAdd(s.all(0.4), s.get(gain), s.all(3)));
  };

  // Layer by layer across all nets, so that the CPU has independent work at hand.
  for (std::size_t i = 0; i < count; ++i) {
    const T* weight = &net.weights[layout.starts[i]];
    const std::size_t* sources = layout.sources.data() + i * layout.inputs;
    for (std::size_t h = 0; h < layout.hidden; ++h) {
      V sum = s.all(0);
      for (std::size_t k = 0; k < layout.inputs; ++k)
        sum = MulAdd(s.get(*weight++), s.get(inputs[sources[k]]), sum);
      s.put(hidden[i * layout.hidden + h],
            fire(net.potentials[i * (layout.hidden + 2) + h], sum, *weight++));
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    const T* weight = &net.weights[layout.starts[i] + layout.hidden * (layout.inputs + 1)];
    const auto output = [&](std::size_t side, V own, V other) HWY_ATTR {
      V sum = s.all(0);
      for (std::size_t h = 0; h < layout.hidden; ++h)
        sum = MulAdd(s.get(*weight++), s.get(hidden[i * layout.hidden + h]), sum);
      sum = MulAdd(s.get(weight[0]), own, MulAdd(s.get(weight[1]), other, sum));
      weight += 3;
      return s.put(
          net.outputs[2 * i + side],
          fire(net.potentials[i * (layout.hidden + 2) + layout.hidden + side], sum, weight[-1]));
    };
    const V was_left = s.get(net.outputs[2 * i]);
    const V was_right = s.get(net.outputs[2 * i + 1]);
    const V left = output(0, was_left, was_right);
    const V right = output(1, was_right, was_left);
    s.put(actuators[i], MulAdd(s.all(layout.spans[i]) * s.get(net.scale), left - right,
                               s.all(layout.middles[i])));
  }
}

template <class T>
HWY_INLINE void advance(Slice<T> s, Oscillators<T>& cpg, std::span<const T> sensors,
                        std::span<T> actuators) {
  using V = typename Slice<T>::V;
  using Onto = FeedbackRoute::Onto;
  const std::size_t count = actuators.size();
  const auto fed = [&](Onto onto, std::size_t i) -> T& {
    return cpg.scratch[4 * i + static_cast<std::size_t>(onto)];
  };
  cpg.scratch.resize(6 * count);
  for (T& sum : cpg.scratch) s.put(sum, s.all(0));
  for (std::size_t r = 0; const FeedbackRoute& route : cpg.routes) {
    T& sum = fed(route.onto, route.oscillator);
    s.put(sum, MulAdd(s.get(cpg.gains[r++]), s.get(sensors[route.sensor]), s.get(sum)));
  }

  // Kuramoto's coupling of all to all, through their mean: it costs time linear in their number.
  T* const sines = &cpg.scratch[4 * count];
  T* const cosines = sines + count;
  V mean_sin = s.all(0);
  V mean_cos = s.all(0);
  for (std::size_t i = 0; i < count; ++i) {
    const V own = s.get(cpg.phases[i]) - s.get(cpg.shifts[i]);
    mean_sin =
        MulAdd(s.all(1.0 / static_cast<double>(count)), s.put(sines[i], s.sin(own)), mean_sin);
    mean_cos =
        MulAdd(s.all(1.0 / static_cast<double>(count)), s.put(cosines[i], s.cos(own)), mean_cos);
  }

  const V dt = s.all(cpg.dt);
  const V ease = dt / (dt + s.get(cpg.rise));
  const V pull = hn::Min(s.get(cpg.coupling), s.all(1 / cpg.dt));
  const auto first_tick = s.get(cpg.onset) == s.all(0);
  const V onset = s.put(cpg.onset, MulAdd(ease, s.all(1) - s.get(cpg.onset), s.get(cpg.onset)));
  for (std::size_t i = 0; i < count; ++i) {
    const V phase = s.get(cpg.phases[i]);
    const V steer =
        hn::Min(hn::Max(s.get(cpg.steer) + s.get(fed(Onto::steer, i)), s.all(-1)), s.all(1));
    const V sought =
        MulAdd(s.get(cpg.amplitudes[i]), MulAdd(steer, s.get(cpg.steer_amplitudes[i]), s.all(1)),
               s.get(fed(Onto::amplitude, i)));
    const V radius =
        s.put(cpg.radii[i], MulAdd(ease, sought - s.get(cpg.radii[i]), s.get(cpg.radii[i])));
    const V offset = MulAdd(steer, s.get(cpg.steer_offsets[i]),
                            s.get(cpg.offsets[i]) + s.get(fed(Onto::offset, i)));
    const V start =
        s.put(cpg.starts[i], hn::IfThenElse(first_tick, s.get(actuators[i]), s.get(cpg.starts[i])));
    s.put(actuators[i], MulAdd(radius, s.sin(phase), MulAdd(onset, offset - start, start)));

    V rate = MulAdd(pull, NegMulAdd(mean_cos, s.get(sines[i]), mean_sin * s.get(cosines[i])),
                    s.all(full_turn) * s.get(cpg.frequency));
    if (!cpg.routes.empty()) rate = MulAdd(s.get(fed(Onto::phase, i)), s.cos(phase), rate);
    const V next = MulAdd(dt, rate, phase);
    s.put(cpg.phases[i], NegMulAdd(hn::Round(next * s.all(1 / full_turn)), s.all(full_turn), next));
  }
}

template <class T>
HWY_INLINE void advance(Slice<T> s, Perceptron<T>& net, std::span<const T> sensors,
                        std::span<T> actuators) {
  using V = typename Slice<T>::V;
  const PerceptronLayout& layout = net.layout;
  const auto within = [&](V x, double most)
                          HWY_ATTR { return hn::Min(hn::Max(x, s.all(-most)), s.all(most)); };
  T* next = net.values.data();
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    s.put(*next++, within((s.get(sensors[i]) - s.get(net.means[i])) * s.get(net.gains[i]),
                          net.widest_input));
  }
  for (const T& command : net.commands) s.put(*next++, s.get(command));
  if (layout.clocked) {
    const V phase = s.all(full_turn) * s.get(net.turns);
    s.put(*next++, s.sin(phase));
    s.put(*next++, s.cos(phase));
    const V turns = MulAdd(s.all(layout.dt), s.get(net.frequency), s.get(net.turns));
    s.put(net.turns, turns - hn::Round(turns));
  }
  for (std::size_t i = 0; layout.recurrent && i < actuators.size(); ++i)
    s.put(*next++, s.get(net.outputs[i]));

  const T* weight = net.weights.data();
  const T* below = net.values.data();
  for (std::size_t layer = 1; layer < layout.widths.size(); ++layer) {
    const std::size_t inputs = layout.widths[layer - 1];
    for (std::size_t n = 0; n < layout.widths[layer]; ++n, weight += inputs + 1) {
      // Two sums, so that the CPU need not wait for each product in turn.
      V even = s.get(weight[inputs]);
      V odd = s.all(0);
      for (std::size_t k = 0; k + 1 < inputs; k += 2) {
        even = MulAdd(s.get(weight[k]), s.get(below[k]), even);
        odd = MulAdd(s.get(weight[k + 1]), s.get(below[k + 1]), odd);
      }
      if (inputs % 2 != 0) even = MulAdd(s.get(weight[inputs - 1]), s.get(below[inputs - 1]), even);
      s.put(next[n], even + odd);
    }
    // tanh x = 2 / (1 + exp(−2 x)) − 1
    for (std::size_t n = 0; layer + 1 < layout.widths.size() && n < layout.widths[layer]; ++n)
      s.put(next[n], MulAdd(s.all(2), s.sigmoid(s.all(2) * s.get(next[n])), s.all(-1)));
    below = next;
    next += layout.widths[layer];
  }

  const auto first_tick = s.get(net.begun) == s.all(0);
  s.put(net.begun, s.all(1));
  for (std::size_t i = 0; i < actuators.size(); ++i) {
    const V start =
        s.put(net.starts[i], hn::IfThenElse(first_tick, s.get(actuators[i]), s.get(net.starts[i])));
    const V output = s.put(net.outputs[i], within(s.get(below[i]), 1));
    s.put(actuators[i], MulAdd(s.get(net.scales[i]), output, start));
  }
}

template <template <class> class Kernel, class T>
void run(Kernel<T>& kernel, std::span<const T> sensors, std::span<T> actuators) {
  const std::size_t width = Slice<T>::alone ? 1 : lane_count;
  for (std::size_t offset = 0; offset < width; offset += hn::Lanes(typename Slice<T>::Tag())) {
    advance(Slice<T>{offset}, kernel, sensors, actuators);
  }
}

KernelTable kernel_table() {
  return {run<Wave, double>,       run<Wave, Lanes>,         run<Net, double>,
          run<Net, Lanes>,         run<Oscillators, double>, run<Oscillators, Lanes>,
          run<Perceptron, double>, run<Perceptron, Lanes>};
}

}  // namespace
}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wriggle {

HWY_EXPORT(kernel_table);

KernelTable best_kernels() { return HWY_DYNAMIC_DISPATCH(kernel_table)(); }

}  // namespace wriggle
#endif
