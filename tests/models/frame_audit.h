// A second opinion on a humanoid's motion. It looks only at the bodies as Bullet has placed them,
// and shares no code with the planners but the outline of a shoulder's reach.
#pragma once

#include <string>

#include "runner/simulation/simulation.h"

namespace wriggle {

/// The worst of each over all frames.
struct FrameAudit {
  double overlap = 0;  ///< m
  std::string overlapping{};
  double beyond_limit = 0;  ///< rad
  double slide = 0;         ///< m, of a foot that is flat on the ground.
  int unbalanced = 0;       ///< Frames with the centre of mass outside such feet.

  /// What is wrong, or else nothing. A walk need not be in static balance.
  [[nodiscard]] std::string fault(bool walks) const;
};

/// Runs the simulation to its end, and looks at 120 frames a second.
FrameAudit audit_frames(Simulation& simulation, const std::string& model = "person");

}  // namespace wriggle
