#pragma once

#include <wriggle/controller.h>

#include "controllers/kernels.h"

namespace wriggle {

/// A controller whose equations are a kernel. It fills in `kernel_`; ticks and lanes follow.
template <template <class> class Kernel>
class KernelController : public Controller, public Traceable {
 public:
  void control(const Tick& tick) final { tick_(kernel_, tick.sensors, tick.actuators); }

  [[nodiscard]] std::unique_ptr<ControllerLanes> lanes(
      std::span<const Controller* const> block) const final {
    auto made = std::make_unique<InLanes>();
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (!is_like(kernel_of(block[lane]))) return nullptr;
      Kernel<double>::pair_up(kernel_of(block[lane]), made->kernel, CopyTo{lane});
    }
    return made;
  }

  [[nodiscard]] Ticks traced(std::span<const Controller* const> lanes, Tape& tape) const final {
    Kernel<Traced> kernel{};
    std::vector<Column> columns;
    for (const Controller* lane : lanes) {
      if (!is_like(kernel_of(lane))) return {};
      std::size_t next = 0;
      Kernel<double>::pair_up(kernel_of(lane), kernel, Gather{columns, next});
    }
    for (Column& column : columns) *column.number = tape.input(std::move(column.values));
    return [kernel](std::span<const Traced> sensors, std::span<Traced> actuators) mutable {
      trace_tick(kernel, sensors, actuators);
    };
  }

 protected:
  Kernel<double> kernel_;

 private:
  static const Kernel<double>& kernel_of(const Controller* controller) {
    return static_cast<const KernelController*>(controller)->kernel_;
  }
  [[nodiscard]] bool is_like(const Kernel<double>& other) const {
    if constexpr (requires { other.layout.widths; }) return other.layout == kernel_.layout;
    return true;
  }

  /// One number of the kernel, lane by lane.
  struct Column {
    Traced* number;
    std::vector<float> values{};
  };

  struct Gather {
    std::vector<Column>& columns;
    std::size_t& next;

    void operator()(double value, Traced& number) const {
      if (next == columns.size()) columns.push_back({&number});
      columns[next++].values.push_back(static_cast<float>(value));
    }
    void operator()(const std::vector<double>& values, std::vector<Traced>& numbers) const {
      numbers.resize(values.size());
      for (std::size_t i = 0; i < values.size(); ++i) (*this)(values[i], numbers[i]);
    }
  };

  struct CopyTo {
    std::size_t lane;

    void operator()(double value, Lanes& lanes) const { lanes[lane] = static_cast<float>(value); }
    void operator()(const std::vector<double>& values, std::vector<Lanes>& lanes) const {
      lanes.resize(values.size());
      for (std::size_t i = 0; i < values.size(); ++i) (*this)(values[i], lanes[i]);
    }
  };

  struct CopyBetween {
    std::size_t lane, from_lane;

    void operator()(const Lanes& from, Lanes& to) const { to[lane] = from[from_lane]; }
    void operator()(const std::vector<Lanes>& from, std::vector<Lanes>& to) const {
      for (std::size_t i = 0; i < from.size(); ++i) (*this)(from[i], to[i]);
    }
  };

  struct InLanes final : RefillableLanes {
    void refill(std::size_t lane, const RefillableLanes& from, std::size_t from_lane) override {
      Kernel<Lanes>::pair_up(static_cast<const InLanes&>(from).kernel, kernel,
                             CopyBetween{lane, from_lane});
    }

    void control(double /*time*/, std::span<const Lanes> sensors,
                 std::span<Lanes> actuators) override {
      tick(kernel, sensors, actuators);
    }

    Kernel<Lanes> kernel{};
    Ticker<Kernel, Lanes> tick = std::get<Ticker<Kernel, Lanes>>(best_kernels());
  };

  Ticker<Kernel, double> tick_ = std::get<Ticker<Kernel, double>>(best_kernels());
};

}  // namespace wriggle
