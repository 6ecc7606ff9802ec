// The build compiles this file for each instruction set, with WRIGGLE_LANE_KERNEL as its name.
#include "physics/lanes/kernel.h"

#include <cstring>

#include "physics/lanes/kernel_real.h"
#include "physics/lanes/lane_step.h"

namespace wriggle::native {
namespace {

using Real = KernelReal;
using Step = LaneStep<Real>;

void push(const LaneTables& tables, int link, const float* force, std::size_t pitch) {
  Real parts[3];
  for (int axis = 0; axis < 3; ++axis)
    std::memcpy(static_cast<void*>(&parts[axis]), force + axis * pitch, sizeof(Real));
  Step::push(tables, link, {parts[0], parts[1], parts[2]});
}

void read(const LaneTables& tables, Span<const int> sensors, float* const* into, int first_lane) {
  const System<Real> s = Step::system_of(tables);
  for (int i = 0; i < sensors.size; ++i) {
    const Real value = read_sensor(s, sensors[i]);
    std::memcpy(into[i] + first_lane, &value, sizeof value);
  }
}

}  // namespace

extern const LaneKernel WRIGGLE_LANE_KERNEL{kernel_width, Step::workspace_bytes, Step::place,
                                            push,         Step::advance,         read};

}  // namespace wriggle::native
