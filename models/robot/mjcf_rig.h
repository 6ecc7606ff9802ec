// All of an MJCF model that is not its trees: the joints' laws, actuators, tendons, equalities, the
// medium and the sensors.
#pragma once

#include "models/robot/mjcf_plan.h"
#include "models/robot/motors.h"

namespace wriggle::robot {

/// `links` are the plan's trees in the world. Adds a motor for each hinge, slide and axis of a
/// ball.
void rig_mjcf(Site& site, const mjcf::Model& model, const mjcf::Keyframe& start,
              const MjcfPlan& plan, std::span<Link* const> links, Motors& motors,
              std::deque<double>& controls);

}  // namespace wriggle::robot
