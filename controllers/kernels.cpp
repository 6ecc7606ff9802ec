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
  static HWY_INLINE V mad(V a, V b, V c) { return hn::MulAdd(a, b, c); }
  static HWY_INLINE V nmad(V a, V b, V c) { return hn::NegMulAdd(a, b, c); }
  static HWY_INLINE V min(V a, V b) { return hn::Min(a, b); }
  static HWY_INLINE V max(V a, V b) { return hn::Max(a, b); }
  static HWY_INLINE V round(V a) { return hn::Round(a); }
  static HWY_INLINE V if_zero(V a, V b, V c) { return hn::IfThenElse(a == all(0), b, c); }
  static HWY_INLINE V power_of_two(V whole) {
    const hn::RebindToSigned<Tag> bits;
    return hn::BitCast(Tag(), hn::ShiftLeft<23>(hn::ConvertTo(bits, whole) + hn::Set(bits, 127)));
  }
};

/// The same operations, on a tape.
template <>
struct Slice<Traced> {
  static constexpr bool alone = false;
  using V = Traced;
  using Op = Instruction::Op;

  static V all(double value) { return V(value); }
  static V get(const V& value) { return value; }
  static V put(V& target, const V& value) { return target = value; }
  static V mad(const V& a, const V& b, const V& c) { return V::of(Op::mad, a, b, c); }
  static V nmad(const V& a, const V& b, const V& c) { return mad(a, all(-1) * b, c); }
  static V min(const V& a, const V& b) { return V::of(Op::min, a, b); }
  static V max(const V& a, const V& b) { return V::of(Op::max, a, b); }
  static V round(const V& a) { return V::of(Op::round, a); }
  static V if_zero(const V& a, const V& b, const V& c) { return V::of(Op::if_zero, a, b, c); }
  static V power_of_two(const V& whole) { return V::of(Op::power_of_two, whole); }
};

// In single precision these functions are Taylor's series, so that a GPU gets the very same bits.

/// sin(`angle` + `shift` · π)
template <class S, class V>
HWY_INLINE V shifted_sine(S s, const V& angle, double shift) {
  const V halves = s.round(s.mad(angle, s.all(std::numbers::inv_pi), s.all(shift)));
  const V taken = halves - s.all(shift);
  const V x = s.mad(taken, s.all(-9.676535897932e-4), s.mad(taken, s.all(-3.140625), angle));
  const V xx = x * x;
  V sum = s.mad(xx, s.mad(xx, s.all(-1.0 / 39916800), s.all(1.0 / 362880)), s.all(-1.0 / 5040));
  sum = s.mad(xx, s.mad(xx, sum, s.all(1.0 / 120)), s.all(-1.0 / 6));
  const V odd = s.mad(s.round(halves * s.all(0.5)), s.all(-2), halves);
  return s.mad(odd * odd, s.all(-2), s.all(1)) * s.mad(x * xx, sum, x);
}

template <class S, class V>
HWY_INLINE V sine(S s, const V& angle) {
  if constexpr (S::alone) {
    return hn::Sin(typename S::Tag(), angle);
  } else {
    return shifted_sine(s, angle, 0);
  }
}

template <class S, class V>
HWY_INLINE V cosine(S s, const V& angle) {
  if constexpr (S::alone) {
    return hn::Cos(typename S::Tag(), angle);
  } else {
    return shifted_sine(s, angle, 0.5);
  }
}

template <class S, class V>
HWY_INLINE V sigmoid(S s, const V& value) {
  const V x = s.min(s.max(s.all(0) - value, s.all(-40)), s.all(40));
  if constexpr (S::alone) {
    return s.all(1) / (s.all(1) + hn::Exp(typename S::Tag(), x));
  } else {
    const V twos = s.round(x * s.all(std::numbers::log2e));
    const V rest = s.mad(twos, s.all(2.12194440e-4), s.mad(twos, s.all(-0.693359375), x));
    V sum = s.mad(rest, s.all(1.0 / 720), s.all(1.0 / 120));
    sum = s.mad(rest, s.mad(rest, sum, s.all(1.0 / 24)), s.all(1.0 / 6));
    sum = s.mad(rest, s.mad(rest, s.mad(rest, sum, s.all(0.5)), s.all(1)), s.all(1));
    return s.all(1) / s.mad(sum, s.power_of_two(twos), s.all(1));
  }
}

template <class T>
HWY_INLINE void advance(Slice<T> s, Wave<T>& wave, std::span<const T> /*sensors*/,
                        std::span<T> actuators) {
  const auto turns = s.get(wave.turns);
  auto phase = s.all(full_turn) * turns;
  for (T& actuator : actuators) {
    s.put(actuator, s.mad(s.get(wave.amplitude), sine(s, phase), s.get(wave.offset)));
    phase = phase - s.get(wave.lag);
  }
  const auto next = s.mad(s.all(wave.dt), s.get(wave.frequency), turns);
  s.put(wave.turns, next - s.round(next));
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
  const auto fire = [&](T& potential, const V& sum, const T& gain) HWY_ATTR {
    const V now =
        s.put(potential, s.mad(s.get(net.leak), sum - s.get(potential), s.get(potential)));
    return sigmoid(s, now * s.mad(s.all(0.4), s.get(gain), s.all(3)));
  };

  // Layer by layer across all nets, so that the CPU has independent work at hand.
  for (std::size_t i = 0; i < count; ++i) {
    const T* weight = &net.weights[layout.starts[i]];
    const std::size_t* sources = layout.sources.data() + i * layout.inputs;
    for (std::size_t h = 0; h < layout.hidden; ++h) {
      V sum = s.all(0);
      for (std::size_t k = 0; k < layout.inputs; ++k)
        sum = s.mad(s.get(*weight++), s.get(inputs[sources[k]]), sum);
      s.put(hidden[i * layout.hidden + h],
            fire(net.potentials[i * (layout.hidden + 2) + h], sum, *weight++));
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    const T* weight = &net.weights[layout.starts[i] + layout.hidden * (layout.inputs + 1)];
    const auto output = [&](std::size_t side, const V& own, const V& other) HWY_ATTR {
      V sum = s.all(0);
      for (std::size_t h = 0; h < layout.hidden; ++h)
        sum = s.mad(s.get(*weight++), s.get(hidden[i * layout.hidden + h]), sum);
      sum = s.mad(s.get(weight[0]), own, s.mad(s.get(weight[1]), other, sum));
      weight += 3;
      return s.put(
          net.outputs[2 * i + side],
          fire(net.potentials[i * (layout.hidden + 2) + layout.hidden + side], sum, weight[-1]));
    };
    const V was_left = s.get(net.outputs[2 * i]);
    const V was_right = s.get(net.outputs[2 * i + 1]);
    const V left = output(0, was_left, was_right);
    const V right = output(1, was_right, was_left);
    s.put(actuators[i],
          s.mad(s.all(layout.spans[i]) * s.get(net.scale), left - right, s.all(layout.middles[i])));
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
    s.put(sum, s.mad(s.get(cpg.gains[r++]), s.get(sensors[route.sensor]), s.get(sum)));
  }

  // Kuramoto's coupling of all to all, through their mean: it costs time linear in their number.
  T* const sines = &cpg.scratch[4 * count];
  T* const cosines = sines + count;
  V mean_sin = s.all(0);
  V mean_cos = s.all(0);
  for (std::size_t i = 0; i < count; ++i) {
    const V own = s.get(cpg.phases[i]) - s.get(cpg.shifts[i]);
    mean_sin =
        s.mad(s.all(1.0 / static_cast<double>(count)), s.put(sines[i], sine(s, own)), mean_sin);
    mean_cos =
        s.mad(s.all(1.0 / static_cast<double>(count)), s.put(cosines[i], cosine(s, own)), mean_cos);
  }

  const V dt = s.all(cpg.dt);
  const V ease = dt / (dt + s.get(cpg.rise));
  const V pull = s.min(s.get(cpg.coupling), s.all(1 / cpg.dt));
  const V begun = s.get(cpg.onset);
  const V onset = s.put(cpg.onset, s.mad(ease, s.all(1) - s.get(cpg.onset), s.get(cpg.onset)));
  for (std::size_t i = 0; i < count; ++i) {
    const V phase = s.get(cpg.phases[i]);
    const V steer =
        s.min(s.max(s.get(cpg.steer) + s.get(fed(Onto::steer, i)), s.all(-1)), s.all(1));
    const V sought =
        s.mad(s.get(cpg.amplitudes[i]), s.mad(steer, s.get(cpg.steer_amplitudes[i]), s.all(1)),
              s.get(fed(Onto::amplitude, i)));
    const V radius =
        s.put(cpg.radii[i], s.mad(ease, sought - s.get(cpg.radii[i]), s.get(cpg.radii[i])));
    const V offset = s.mad(steer, s.get(cpg.steer_offsets[i]),
                           s.get(cpg.offsets[i]) + s.get(fed(Onto::offset, i)));
    const V start =
        s.put(cpg.starts[i], s.if_zero(begun, s.get(actuators[i]), s.get(cpg.starts[i])));
    s.put(actuators[i], s.mad(radius, sine(s, phase), s.mad(onset, offset - start, start)));

    V rate = s.mad(pull, s.nmad(mean_cos, s.get(sines[i]), mean_sin * s.get(cosines[i])),
                   s.all(full_turn) * s.get(cpg.frequency));
    if (!cpg.routes.empty()) rate = s.mad(s.get(fed(Onto::phase, i)), cosine(s, phase), rate);
    const V next = s.mad(dt, rate, phase);
    s.put(cpg.phases[i], s.nmad(s.round(next * s.all(1 / full_turn)), s.all(full_turn), next));
  }
}

template <class T>
HWY_INLINE void advance(Slice<T> s, Perceptron<T>& net, std::span<const T> sensors,
                        std::span<T> actuators) {
  using V = typename Slice<T>::V;
  const PerceptronLayout& layout = net.layout;
  const auto within = [&](const V& x, double most)
                          HWY_ATTR { return s.min(s.max(x, s.all(-most)), s.all(most)); };
  T* next = net.values.data();
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    s.put(*next++, within((s.get(sensors[i]) - s.get(net.means[i])) * s.get(net.gains[i]),
                          net.widest_input));
  }
  for (const T& command : net.commands) s.put(*next++, s.get(command));
  if (layout.clocked) {
    const V phase = s.all(full_turn) * s.get(net.turns);
    s.put(*next++, sine(s, phase));
    s.put(*next++, cosine(s, phase));
    const V turns = s.mad(s.all(layout.dt), s.get(net.frequency), s.get(net.turns));
    s.put(net.turns, turns - s.round(turns));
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
        even = s.mad(s.get(weight[k]), s.get(below[k]), even);
        odd = s.mad(s.get(weight[k + 1]), s.get(below[k + 1]), odd);
      }
      if (inputs % 2 != 0) even = s.mad(s.get(weight[inputs - 1]), s.get(below[inputs - 1]), even);
      s.put(next[n], even + odd);
    }
    // tanh x = 2 / (1 + exp(−2 x)) − 1
    for (std::size_t n = 0; layer + 1 < layout.widths.size() && n < layout.widths[layer]; ++n)
      s.put(next[n], s.mad(s.all(2), sigmoid(s, s.all(2) * s.get(next[n])), s.all(-1)));
    below = next;
    next += layout.widths[layer];
  }

  const V begun = s.get(net.begun);
  s.put(net.begun, s.all(1));
  for (std::size_t i = 0; i < actuators.size(); ++i) {
    const V start =
        s.put(net.starts[i], s.if_zero(begun, s.get(actuators[i]), s.get(net.starts[i])));
    const V output = s.put(net.outputs[i], within(s.get(below[i]), 1));
    s.put(actuators[i], s.mad(s.get(net.scales[i]), output, start));
  }
}

template <template <class> class Kernel, class T>
void run(Kernel<T>& kernel, std::span<const T> sensors, std::span<T> actuators) {
  const std::size_t width = Slice<T>::alone ? 1 : lane_count;
  for (std::size_t offset = 0; offset < width; offset += hn::Lanes(typename Slice<T>::Tag())) {
    advance(Slice<T>{offset}, kernel, sensors, actuators);
  }
}

template <template <class> class Kernel>
void trace(Kernel<Traced>& kernel, std::span<const Traced> sensors, std::span<Traced> actuators) {
  advance(Slice<Traced>(), kernel, sensors, actuators);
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

template <template <class> class Kernel>
void trace_tick(Kernel<Traced>& kernel, std::span<const Traced> sensors,
                std::span<Traced> actuators) {
  HWY_NAMESPACE::trace(kernel, sensors, actuators);
}

template void trace_tick(Wave<Traced>&, std::span<const Traced>, std::span<Traced>);
template void trace_tick(Net<Traced>&, std::span<const Traced>, std::span<Traced>);
template void trace_tick(Oscillators<Traced>&, std::span<const Traced>, std::span<Traced>);
template void trace_tick(Perceptron<Traced>&, std::span<const Traced>, std::span<Traced>);

}  // namespace wriggle
#endif
