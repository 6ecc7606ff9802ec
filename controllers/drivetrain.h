// From where a vehicle should go to what its wheels and steering are told.
#pragma once

#include <wriggle/controller.h>

#include "plugins/capabilities/wheeled.h"

namespace wriggle {

class Drivetrain {
 public:
  struct Wish {
    double speed;   ///< m/s
    double error;   ///< rad, from its heading to the way that it should go.
    double gain;    ///< m/(s·rad); the difference between the sides' speeds.
    double cruise;  ///< m/s
    Vec3 pull;      ///< N, for a vehicle that takes a force.
  };

  /// It goes by the running gear, if the model has one and `by_names` is not set. Otherwise each
  /// actuator's name tells its side, and `radius` is that of wheels that take rad/s. Throws
  /// InvalidParameter.
  Drivetrain(Wiring& wiring, bool by_names, double radius);

  [[nodiscard]] bool found_from_body() const { return gear_ != nullptr; }
  void drive(const Wish& wish, const Tick& tick);
  void state(State& state) { state.add("most_load", most_load_); }

 private:
  struct Output {
    enum class Kind { none, force, wheel, steering } kind = Kind::none;
    int axis = 0;
    Vec3 place{};      ///< Of its wheel. Without a running gear, y is ±1.
    double scale = 1;  ///< The actuator's unit for a m/s of the rim, or for a rad to the left.
    bool steered = false;
  };

  [[nodiscard]] Output by_gear(const Channel& actuator) const;
  [[nodiscard]] double unwinding(const Tick& tick);

  const RunningGear* gear_ = nullptr;
  std::vector<Output> outputs_;
  double half_track_ = 1;
  double top_speed_ = unlimited;
  std::array<std::vector<std::size_t>, 2>
      loads_;  ///< Sensors of the left motors, and of the right.
  double most_load_ = 0;
};

}  // namespace wriggle
