// The build compiles this file for each instruction set, with WRIGGLE_LANE_KERNEL as its name. All
// is flattened into the entries, so that no other file is linked to code for a wider CPU.
#include "kinematics/figure/posture_kernel.h"

#include <cstring>

#include "kinematics/figure/posing.h"
#include "physics/lanes/kernel_real.h"

namespace wriggle::figure {
namespace {

using collision::Lanes;
using native::any;
using native::lifted;
using Real = native::KernelReal;
constexpr std::size_t width = native::kernel_width;

void load(const Lanes* from, std::size_t first, std::span<Real> into) {
  for (Real& value : into) std::memcpy(&value, &(*from++)[first], sizeof value);
}
void store(std::span<const Real> values, Lanes* into, std::size_t first) {
  for (const Real& value : values) std::memcpy(&(*into++)[first], &value, sizeof value);
}
void store(const native::Vector<Real>& vector, Lanes* into, std::size_t first) {
  const Real parts[]{vector.x, vector.y, vector.z};
  store(parts, into, first);
}

[[gnu::flatten]] bool pose(const ControlLayer& layer, const Lanes* configurations,
                           std::size_t count, Lanes* postures) {
  constexpr double rounding = 1e-5;  // So that a joint may stand at its limit.
  const Figure& figure = layer.figure();
  for (std::size_t first = 0; first < count; first += width) {
    Real configuration[layer::count];
    Real posture[at::count];
    load(configurations, first, configuration);
    posing::pose_trunk(figure, layer.stance(), configuration, posture);
    auto valid = posing::plant(figure, layer.stance().ankles, posture);
    for (const Side side : sides) {
      valid = valid && posing::shoulder_excess(posture, side) <= Real(rounding);
    }
    for (int i = 0; i < at::count; ++i) {
      valid =
          valid && posing::beyond(posture[i], figure.tree.variables[i].limits) <= Real(rounding);
    }
    if (any(!valid)) return false;
    store(posture, postures, first);
  }
  return true;
}

[[gnu::flatten]] void weigh(const Figure& figure, const Lanes* postures, std::size_t count,
                            Lanes* centres) {
  for (std::size_t first = 0; first < count; first += width) {
    Real posture[at::count];
    load(postures, first, posture);
    store(posing::centre_of_mass(figure, posture), centres, first);
  }
}

[[gnu::flatten]] void mark(const ControlLayer& layer, const Lanes* configurations,
                           std::size_t count, Lanes* landmarks) {
  const Figure& figure = layer.figure();
  for (std::size_t first = 0; first < count; first += width) {
    Real configuration[layer::count];
    Real posture[at::count];
    load(configurations, first, configuration);
    posing::pose_trunk(figure, layer.stance(), configuration, posture);
    posing::put(posture, at::root,
                posing::three(posture, at::root) - lifted<Real>(layer.stance().middle.position));
    posing::Transform<Real> poses[Figure::most_frames];
    posing::place(figure, posture, poses, figure.legs[left].thigh);

    Lanes* next = landmarks;
    const auto add = [&](int frame, const Vec3& offset = {}) {
      store(Real(1 / figure.scale) * (poses[frame] * lifted<Real>(figure.scale * offset)), next,
            first);
      next += 3;
    };
    add(figure.pelvis);
    add(figure.head, {0, 0, 0.15});
    for (const Figure::Arm& arm : figure.arms) {
      add(arm.fore);
      add(arm.hand);
      for (const double z : {-0.1, 0.1}) add(arm.tool, {0, 0, z});
    }
  }
}

}  // namespace

extern const PostureKernel WRIGGLE_LANE_KERNEL{pose, weigh, mark};

}  // namespace wriggle::figure
