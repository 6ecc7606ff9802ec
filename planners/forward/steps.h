// The random changes of command that a search tries.
#pragma once

#include "planners/forward/simulator.h"

namespace wriggle::forward {

class Steps {
 public:
  enum class Kind { smooth, independent };

  /// `size` is a part of half an actuator's range: about the most that a step changes each by.
  /// Steps come in all sizes up to that.
  Steps(const ForwardModel& world, Kind kind, double size);

  /// `away` is the distance to go, in the body's sizes.
  [[nodiscard]] Command from(const Command& command, double away, Random& random) const;

  /// A smooth change of about `size`, whatever the kind.
  [[nodiscard]] Command nudge(double size, Random& random) const;

  /// `command` plus `scale` times `change`, kept within the actuators' ranges.
  [[nodiscard]] Command moved(Command command, const Command& change, double scale = 1) const;

  /// The length of the difference, with each actuator in halves of its range.
  [[nodiscard]] double distance(const Command& a, const Command& b) const;

 private:
  Kind kind_;
  double size_;
  std::vector<Range> ranges_;
  std::vector<double> scales_;
  Parameters::Rows synergies_;
};

}  // namespace wriggle::forward
