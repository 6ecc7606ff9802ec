// The build compiles this file for each instruction set, with WRIGGLE_LANE_KERNEL as its name.
#include "physics/lanes/kernel.h"

#include <bit>
#include <cstring>

#include "physics/lanes/collide.h"
#include "physics/native/step.h"

#ifndef WRIGGLE_ONE_LANE
#include "physics/lanes/floats.h"
#endif

namespace wriggle::native {
namespace {

#ifdef WRIGGLE_ONE_LANE
using Real = float;
#else
using Real = Floats;
#endif

// The tables are pointers and counts, whatever their real type.
System<Real> system_of(const LaneTables& tables) {
  return std::bit_cast<System<Real>>(tables.system);
}

Capacity capacity_of(const LaneTables& tables) {
  return capacity_for(system_of(tables), tables.contacts.slots);
}

std::size_t workspace_bytes(const LaneTables& tables) {
  return Workspace<Real>::bytes(capacity_of(tables));
}

void place(const LaneTables& tables) {
  const System<Real> s = system_of(tables);
  for (int t = 0; t < s.tree_index.size; ++t) update_kinematics(s, t);
}

void advance(LaneTables& tables, void* workspace, int phase, int steps) {
  const System<Real> s = system_of(tables);
  const Capacity most = capacity_of(tables);
  auto contacts = std::bit_cast<ContactTables<Real>>(tables.contacts);
  Real& running = s.globals[0].running;
  for (int i = 0; i < steps && any(running > Real(0)); ++i) {
    contacts.step = ++tables.contacts.step;
    auto w = Workspace<Real>::in(workspace, most);
    begin_step(s, phase);
    apply_fluids(s);
    ContactFinder<Real>(s, contacts, w).find_all();
    add_described_rows(s, w);
    finish_step(s, w, phase);
    for (const int t : s.moving) {
      running = select(running > Real(0) && !sound(s, t), Real(-1), running);
    }
    phase = (phase + 1) % s.options.refine;
  }
}

void read(const LaneTables& tables, Span<const int> sensors, float* const* into, int first_lane) {
  const System<Real> s = system_of(tables);
  for (int i = 0; i < sensors.size; ++i) {
    const Real value = read_sensor(s, sensors[i]);
    std::memcpy(into[i] + first_lane, &value, sizeof value);
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-sizeof-expression): in a kernel of one lane, `Real` is a float
extern const LaneKernel WRIGGLE_LANE_KERNEL{sizeof(Real) / sizeof(float), workspace_bytes, place,
                                            advance, read};

}  // namespace wriggle::native
