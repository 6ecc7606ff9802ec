#pragma once

#include "models/muscle/muscle.h"

namespace wriggle::muscle {

/// `distance` or `spring`: a row of the solver between the two ends, which has no mass.
std::unique_ptr<Muscle> make_rod(World& world, const Settings& settings, const Attachment& from,
                                 const Attachment& to, const Command& command);

}  // namespace wriggle::muscle
