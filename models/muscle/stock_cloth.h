#pragma once

#include "models/muscle/muscle.h"

namespace wriggle::muscle {

/// The same sack as Bullet itself would move it. Its pressure is not the gradient of any energy and
/// does not sum to zero, so it pushes against nothing. It is here to be compared with, and audited.
std::unique_ptr<Muscle> make_stock_cloth(World& world, const Settings& settings,
                                         const Attachment& from, const Attachment& to,
                                         const Command& command);

}  // namespace wriggle::muscle
