// The build compiles this file for each instruction set, with WRIGGLE_LANE_KERNEL as its name.
#include "physics/lanes/kernel.h"

#include <cstring>

#include "physics/lanes/lane_step.h"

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

using Step = LaneStep<Real>;

void read(const LaneTables& tables, Span<const int> sensors, float* const* into, int first_lane) {
  const System<Real> s = Step::system_of(tables);
  for (int i = 0; i < sensors.size; ++i) {
    const Real value = read_sensor(s, sensors[i]);
    std::memcpy(into[i] + first_lane, &value, sizeof value);
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-sizeof-expression): in a kernel of one lane, `Real` is a float
extern const LaneKernel WRIGGLE_LANE_KERNEL{sizeof(Real) / sizeof(float),
                                            Step::workspace_bytes,
                                            Step::place,
                                            Step::push,
                                            Step::advance,
                                            read};

}  // namespace wriggle::native
