#include "runner/simulation/measures.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/simulation/plugin_errors.h"

namespace wriggle {
namespace {

using Reduce = MeasureEntry::Reduce;

/// Lanes add in single precision, and hand their sum over to double precision this often.
constexpr long batch = 128;

/// a[k] = combine(a[k], b[k]) in each lane.
template <class T, class Combine>
[[gnu::always_inline]] inline void fold(T& a, const T& other, const Combine& combine) {
  T b = other;
  for (std::size_t k = 0; k < ChannelRef<T>::width; ++k) {
    numbers_of(a)[k] = combine(numbers_of(a)[k], numbers_of(b)[k]);
  }
}

template <class T>
[[gnu::always_inline]] inline void pool(Reduce reduce, T& into, const T& more) {
  using Real = typename ChannelRef<T>::Real;
  if (reduce == Reduce::min) {
    fold(into, more, [](Real a, Real b) { return a < b ? a : b; });
  } else if (reduce == Reduce::max) {
    fold(into, more, [](Real a, Real b) { return a > b ? a : b; });
  } else {
    fold(into, more, [](Real a, Real b) { return a + b; });
  }
}

}  // namespace

MeasurePlan::MeasurePlan(const Scene& scene, const MeasureEntry& measure, const Channels& all)
    : entry(&measure),
      first_step(std::max(scene.steps_in(measure.window.min), measure.derivative ? 1L : 0L)),
      last_step(scene.steps_in(measure.window.max)),
      period(1 / scene.world.rate) {
  for (const std::string& pattern : measure.of) {
    const std::vector<std::size_t> found = all.readable(pattern);
    if (found.empty())
      throw error_at(scene.document, measure.path() + ".of", all.no_match(pattern));
    channels.insert(channels.end(), found.begin(), found.end());
  }
  if (!measure.formula.empty()) {
    for (const std::string& name : formula.emplace(measure.formula).names()) {
      const Variable* variable = scene.variable(name);
      variables.push_back(variable != nullptr ? &variable->value : nullptr);
      if (variable != nullptr) continue;
      const std::optional<std::size_t> found = all.find(name);
      if (!found) throw error_at(scene.document, measure.path() + ".formula", all.no_match(name));
      channels.push_back(*found);
    }
  }
  if (measure.log_file.empty()) {
    if (measure.log_column.empty()) return;
    throw error_at(scene.document, measure.path() + ".against", "a log needs a 'file'");
  }
  while_building(scene, measure.path() + ".against", "in its log", [&] {
    log = Table::open(measure.log_file);
    for (std::size_t c = 0; c < width(); ++c) {
      std::string column = measure.log_column;
      if (column.empty() && formula) column = measure.name;
      if (column.empty()) {
        const ChannelEntry& named = all[channels[c]];
        column = log->has(named.own.name) ? named.own.name : named.name;
      }
      logged.push_back(&log->series(column));
      // A log says nothing of the time before it starts or after it ends.
      const std::vector<double>& times = logged.back()->times;
      first_step = std::max(first_step, scene.steps_in(std::max(0.0, times.front())));
      last_step = std::min(last_step, scene.steps_in(std::max(0.0, times.back())));
    }
  });
  if (first_step > last_step) {
    throw error_at(scene.document, measure.path() + ".against",
                   "the log has no times within the measure's window");
  }
}

template <class T>
Measure<T>::Measure(const MeasurePlan& plan, const ChannelRefs<T>& refs) : plan_(&plan) {
  for (const std::size_t channel : plan.channels) refs_.push_back(refs(channel));
  const MeasureEntry& entry = *plan.entry;
  if (entry.derivative) previous_.resize(plan.width());
  if (refs_.size() == 1 && !plan.formula && !entry.derivative && !plan.log && !plan.cuts_off()) {
    plain_ = {plan.last_step, refs_[0], static_cast<Real>(entry.minus), entry.absolute,
              entry.reduce};
  }
}

template <class T>
T Measure<T>::work_out() {
  const std::size_t count = plan_->variables.size();
  arguments_.resize(count * ChannelRef<T>::width);
  for (std::size_t i = 0, c = 0; i < count; ++i) {
    const double* variable = plan_->variables[i];
    const T read = variable != nullptr ? T{} : refs_[c++].read();
    for (std::size_t k = 0; k < ChannelRef<T>::width; ++k)
      arguments_[k * count + i] = variable != nullptr ? *variable : numbers_of(read)[k];
  }
  std::array<double, ChannelRef<T>::width> results{};
  plan_->formula->evaluate(arguments_, results);
  T value{};
  for (std::size_t k = 0; k < ChannelRef<T>::width; ++k)
    numbers_of(value)[k] = static_cast<Real>(results[k]);
  return value;
}

template <class T>
WRIGGLE_WIDE unsigned Measure<T>::sample(std::span<Measure> measures, long step) {
  using Pack = typename ChannelRef<T>::Pack;
  unsigned outside = 0;
  for (Measure& measure : measures) {
    const Plain& plain = measure.plain_;
    if (step > plain.last_step || measure.count_ == 0 || step % batch == 0) {
      outside |= measure.sample(step);
      continue;
    }
    ++measure.count_;
    const T& sampled = plain.ref.read();
    for (std::size_t k = 0; k * sizeof(Pack) < sizeof(T); ++k) {
      Pack value = reinterpret_cast<const Pack*>(&sampled)[k] - plain.minus;
      if (plain.absolute) value = value < 0 ? -value : value;
      if (plain.reduce == Reduce::rms) value *= value;
      reinterpret_cast<Pack*>(&measure.last_)[k] = value;
      Pack& running = reinterpret_cast<Pack*>(&measure.running_)[k];
      running = plain.reduce == Reduce::min   ? (running < value ? running : value)
                : plain.reduce == Reduce::max ? (running > value ? running : value)
                                              : running + value;
    }
  }
  return outside;
}

template <class T>
WRIGGLE_WIDE unsigned Measure<T>::sample(long step) {
  const MeasurePlan& plan = *plan_;
  const MeasureEntry& entry = *plan.entry;
  if (step < plan.first_step || step > plan.last_step) {
    for (std::size_t c = 0; c < previous_.size() && step + 1 == plan.first_step; ++c) {
      previous_[c] = plan.formula ? work_out() : refs_[c].read();
    }
    return 0;
  }

  unsigned outside = 0;
  T pooled{};
  for (std::size_t c = 0; c < plan.width(); ++c) {
    T value = plan.formula ? work_out() : refs_[c].read();
    if (entry.derivative) {
      const auto rate = static_cast<Real>(1 / plan.period);
      fold(value, std::exchange(previous_[c], value),
           [=](Real a, Real b) { return (a - b) * rate; });
    }
    const auto offset = static_cast<Real>(
        entry.minus + (plan.log ? plan.logged[c]->at(static_cast<double>(step) * plan.period) : 0));
    fold(value, value, [=](Real a, Real) { return a - offset; });
    if (entry.absolute) fold(value, value, [](Real a, Real) { return std::abs(a); });
    if (plan.cuts_off()) {
      const auto low = static_cast<Real>(entry.cutoff.min);
      const auto high = static_cast<Real>(entry.cutoff.max);
      for (std::size_t k = 0; k < ChannelRef<T>::width; ++k) {
        const Real number = numbers_of(value)[k];
        outside |= (static_cast<unsigned>(number < low) | static_cast<unsigned>(number > high))
                   << k;
      }
    }
    if (entry.reduce == Reduce::rms) fold(value, value, [](Real a, Real) { return a * a; });
    if (c == 0) {
      pooled = value;
    } else {
      pool(entry.reduce, pooled, value);
    }
  }

  last_ = pooled;
  if (count_++ == 0) {
    first_ = running_ = pooled;
  } else {
    pool(entry.reduce, running_, pooled);
  }
  if (step % batch == 0 && entry.reduce != Reduce::min && entry.reduce != Reduce::max) {
    for (std::size_t k = 0; k < ChannelRef<T>::width; ++k)
      total_[k] += std::exchange(numbers_of(running_)[k], 0);
  }
  return outside;
}

template <class T>
double Measure<T>::value(std::size_t lane) const {
  const auto in_lane = [lane](T value) -> double { return numbers_of(value)[lane]; };
  const auto channels = static_cast<double>(plan_->width());
  // The trapezoid rule.
  const double sum = total_[lane] + in_lane(running_) - (in_lane(first_) + in_lane(last_)) / 2;
  const double mean = (count_ > 1 ? sum / (count_ - 1) : in_lane(last_)) / channels;
  switch (plan_->entry->reduce) {
    case Reduce::final:
      return in_lane(last_) / channels;
    case Reduce::mean:
      return mean;
    case Reduce::rms:
      return std::sqrt(std::max(mean, 0.0));
    case Reduce::integral:
      return sum * plan_->period;
    default:
      return in_lane(running_);
  }
}

template <class T>
void Measure<T>::refill(std::size_t lane, const Measure& from, std::size_t from_lane) {
  const LaneCopy copy{lane, from_lane};
  copy(previous_, from.previous_);
  copy(first_, from.first_);
  copy(last_, from.last_);
  copy(running_, from.running_);
  copy(total_, from.total_);
}

template <class T>
void Measure<T>::state(State& state)
  requires std::same_as<T, double>
{
  state.add("count", count_);
  state.add("first", first_);
  state.add("last", last_);
  state.add("running", running_);
  state.add("total", total_);
  state.add("previous", previous_);
}

template class Measure<double>;
template class Measure<Lanes>;

}  // namespace wriggle
