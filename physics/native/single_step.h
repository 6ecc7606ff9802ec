#pragma once

#include <span>

#include "physics/collision/narrowphase.h"

namespace wriggle {

/// The native step in double precision, from after `begin_step` and the fluids. The contacts get
/// their impulses, and `row_forces` those of the rows, in newtons.
void step_natively(const native::System<double>& system, std::span<Contact> contacts,
                   std::span<const Row> rows, std::span<double> row_forces, int phase);

}  // namespace wriggle
