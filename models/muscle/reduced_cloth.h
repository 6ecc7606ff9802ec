#pragma once

#include "models/muscle/muscle.h"

namespace wriggle::muscle {

/// What stands for a round cloth muscle in lanes.
std::unique_ptr<Muscle> make_reduced_cloth(World& world, const Settings& settings,
                                           const Attachment& from, const Attachment& to,
                                           const Command& command);

}  // namespace wriggle::muscle
