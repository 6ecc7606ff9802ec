// The step, compiled once for each width of SIMD. The host sees its tables as floats: each number
// of a record stands `width` times in a row, once for each lane.
#pragma once

#include <cstddef>

#include "physics/lanes/contact_tables.h"

namespace wriggle::native {

struct LaneTables {
  System<float> system;
  ContactTables<float> contacts;
};

/// Visits the tables that each lane has for itself, but for the stamps.
void each_own_table(auto& tables, const auto& visit) {
  each_real_table(tables.system, tables.system, [&](auto& own, const auto&) { visit(own); });
  visit(tables.contacts.clearances);
  visit(tables.contacts.separations);
  visit(tables.contacts.impulses);
}

struct LaneKernel {
  int width;
  std::size_t (*workspace_bytes)(const LaneTables& tables);

  /// Brings the caches of all trees up to the state.
  void (*place)(const LaneTables& tables);

  /// Adds a force at a link's centre of mass, for the next step. Its x, y and z begin at `force`
  /// and are `pitch` apart.
  void (*push)(const LaneTables& tables, int link, const float* force, std::size_t pitch);

  /// Takes `steps` steps from `phase` on. A lane that diverges gets a `running` of −1.
  void (*advance)(LaneTables& tables, void* workspace, int phase, int steps);

  /// Writes each sensor's readings to `into[i] + first_lane`.
  void (*read)(const LaneTables& tables, Span<const int> sensors, float* const* into,
               int first_lane);
};

// One for each instruction set of widest.h.
extern const LaneKernel baseline_kernel, avx2_kernel, avx512_kernel;

}  // namespace wriggle::native
