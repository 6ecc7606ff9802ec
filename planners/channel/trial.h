// The physical half: one drive along a corridor, stopped as soon as it goes wrong.
#pragma once

#include <wriggle/planner.h>

#include "planners/channel/corridor.h"

namespace wriggle::channel {

struct Limits {
  double max_tilt = 0.7;  ///< rad
  double max_slip = 0.7;  ///< As a mean over a few seconds.
  double patience = 12;   ///< s without getting on.
};

struct Trial {
  std::string trouble;  ///< What the vehicle did, such as "sticks"; empty if it arrived.
  double along = 0;     ///< m of the corridor that it had done by then.
  double duration = 0;  ///< s, until it arrived for good or was stopped.

  // Samples.
  std::vector<Vec3> places;
  std::vector<double> times;
  std::vector<double> slips;
  std::vector<double> tilts;
};

/// Where the part of a model is that a goal means. Its z is the model's own.
std::function<Vec3()> locator(const ForwardModel& model);

/// `model` follows a plan for the corridor. Without the sensors `slipping` and `tilt` it is judged
/// by its progress alone.
Trial drive(ForwardModel& model, const Corridor& corridor, const Limits& limits, double hold);

/// The same for up to `lane_count` plans at once, in lanes where the scene allows it.
std::vector<Trial> drive_together(const Task& task, std::span<const Plan> plans,
                                  std::span<const Corridor> corridors, const Limits& limits);

}  // namespace wriggle::channel
