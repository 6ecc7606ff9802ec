#pragma once

#include "models/muscle/muscle.h"

namespace wriggle::muscle {

/// A closed, pressurised soft body that is moved by its own kernel.
std::unique_ptr<Muscle> make_cloth(World& world, const Settings& settings, const Attachment& from,
                                   const Attachment& to, const Command& command);

}  // namespace wriggle::muscle
