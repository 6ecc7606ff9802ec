#pragma once

#include <wriggle/controller.h>

#include "controllers/kernels.h"

namespace wriggle {

/// A controller whose equations are a kernel. It fills in `kernel_`; ticks and lanes follow.
template <template <class> class Kernel>
class KernelController : public Controller {
 public:
  void control(const Tick& tick) final { tick_(kernel_, tick.sensors, tick.actuators); }

  [[nodiscard]] std::unique_ptr<ControllerLanes> lanes(
      std::span<const Controller* const> block) const final {
    auto made = std::make_unique<InLanes>();
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const Kernel<double>& one = static_cast<const KernelController*>(block[lane])->kernel_;
      if constexpr (requires { one.layout.widths; }) {
        if (one.layout != kernel_.layout) return nullptr;
      }
      Kernel<double>::pair_up(one, made->kernel, CopyTo{lane});
    }
    return made;
  }

 protected:
  Kernel<double> kernel_;

 private:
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
