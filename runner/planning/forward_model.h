// A scene that a planner can step, steer, save and restore.
#pragma once

#include <memory>

#include "runner/scene/scene.h"

namespace wriggle {

/// Runs the scene up to the step `start`. If `steered`, the goal's model then obeys the commands.
std::unique_ptr<ForwardModel> make_forward_model(const Value& document, const Catalogue& catalogue,
                                                 const GoalEntry& entry, long start, bool steered);

}  // namespace wriggle
