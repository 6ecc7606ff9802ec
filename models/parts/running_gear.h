// Finds the wheels and the steering of a body of links.
#pragma once

#include <wriggle/world.h>

#include "plugins/capabilities/wheeled.h"

namespace wriggle {

class WheeledBody : public Wheeled {
 public:
  [[nodiscard]] std::optional<RunningGear> running_gear(Site& site,
                                                        const Actuators& actuators) const final;

 protected:
  /// The group `vehicle`.
  void declare_vehicle(Parameters& parameters);

 private:
  std::vector<std::string> wheels_;
  std::vector<std::string> steering_;
  bool steering_named_ = false;
  double turning_radius_ = automatic;
};

}  // namespace wriggle
