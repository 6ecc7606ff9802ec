// A scene that a planner can step, steer, save and restore.
#pragma once

#include <memory>

#include "plugins/capabilities/convoy.h"
#include "runner/scene/scene.h"

namespace wriggle {

/// Runs the scene up to the step `start`. If `steered`, the goal's model then obeys the commands.
std::unique_ptr<ForwardModel> make_forward_model(const Value& document, const Catalogue& catalogue,
                                                 const GoalEntry& entry, long start, bool steered);

/// Of forward models that were made so.
std::unique_ptr<Convoy> make_convoy(std::span<const std::unique_ptr<ForwardModel>> members);

}  // namespace wriggle
