// The search across primitives: which foot goes where, in what order.
#pragma once

#include "kinematics/figure/legs.h"
#include "planners/sequencing/script.h"

namespace wriggle::sequencing {

/// Finds level places for feet on the scenery.
class GroundContact {
 public:
  /// Both must outlive it. `model` is the figure's own, which rays pass through.
  GroundContact(const Figure& figure, const SceneView& scene, std::string model);

  /// The foot moved up or down, by no more than a step, to where its whole sole is borne.
  [[nodiscard]] std::optional<Foot> settle(Foot foot) const;
  [[nodiscard]] std::optional<Feet> settle(const Feet& feet) const;

 private:
  const Figure* figure_;
  const SceneView* scene_;
  std::string model_;
};

void draw_sole(const Figure& figure, const Foot& foot, Drawing& drawing);

/// Takes an upright figure to `goal`, in static balance throughout. On success it adds the frames
/// to the script and updates the posture. It gives up after looking at `budget` stances.
bool step_to(PlanningScene& scene, const GroundContact& footing, Feet goal, int budget,
             Random random, Script& script);

}  // namespace wriggle::sequencing
