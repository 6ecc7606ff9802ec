#include "runner/simulation/vehicle_channels.h"

#include <wriggle/world.h>

namespace wriggle {
namespace {

using Wheel = RunningGear::Wheel;

double load_on(const Wheel& wheel) { return static_cast<const Link*>(wheel.body)->touch(); }

/// m/s
struct Rolling {
  double rim, hub;

  [[nodiscard]] double faster() const { return std::max(std::abs(rim), std::abs(hub)); }
};

Rolling rolling_of(const Wheel& wheel, const RunningGear& gear) {
  const Pose pose = wheel.body->pose();
  const Vec3 axle = pose.orientation * wheel.axle;
  const Vec3 ahead = normalized(cross(axle, gear.orientation() * Vec3{0, 0, 1}));
  return {wheel.radius * dot(wheel.body->spin(), axle),
          dot(wheel.body->velocity_at(pose * wheel.hub), ahead)};
}

double slip_of(const Wheel& wheel, const RunningGear& gear) {
  const Rolling now = rolling_of(wheel, gear);
  return now.faster() > 1e-3
             ? std::clamp((now.rim - now.hub) / now.faster(), -1.0, 1.0) * (now.rim < 0 ? -1 : 1)
             : 0;
}

double slipping_of(const RunningGear& gear) {
  double slipped = 0;
  double moved = 0;
  for (const Wheel& wheel : gear.wheels) {
    if (wheel.drive.empty()) continue;
    const double weight = load_on(wheel) * rolling_of(wheel, gear).faster();
    slipped += weight * std::abs(slip_of(wheel, gear));
    moved += weight;
  }
  return moved > 0 ? slipped / moved : 0;
}

double sinkage_of(const Wheel& wheel, const SceneView& world) {
  const Pose pose = wheel.body->pose();
  const Vec3 hub = pose * wheel.hub;
  const std::optional<RayHit> ground = world.cast(
      hub + Vec3{0, 0, wheel.radius}, hub - Vec3{0, 0, 2 * wheel.radius}, wheel.body->info().model);
  if (!ground) return 0;
  const double upright = norm(cross(pose.orientation * wheel.axle, ground->normal));
  return std::max(0.0, upright * wheel.radius - dot(hub - ground->point, ground->normal));
}

}  // namespace

std::vector<std::pair<Channel, Site::Reading>> vehicle_channels(const RunningGear& gear,
                                                                const SceneView& world) {
  std::vector<std::pair<Channel, Site::Reading>> all;
  all.emplace_back(Channel{"heading", "rad", "Where it faces."}, [&gear] {
    const Vec3 ahead = gear.orientation() * Vec3{1, 0, 0};
    return std::atan2(ahead.y, ahead.x);
  });
  all.emplace_back(Channel{"tilt", "rad", "How far from upright it is."}, [&gear] {
    return std::acos(std::clamp((gear.orientation() * Vec3{0, 0, 1}).z, -1.0, 1.0));
  });
  all.emplace_back(
      Channel{"slipping", "", "Its driven wheels' slip, each counted by its load and speed."},
      [&gear] { return slipping_of(gear); });
  for (const Wheel& wheel : gear.wheels) {
    all.emplace_back(
        Channel{"slip." + wheel.name, "",
                "By how much a wheel's rim outruns its hub, over the faster. A skid is negative."},
        [&] { return slip_of(wheel, gear); });
    all.emplace_back(
        Channel{"sinkage." + wheel.name, "m", "How deep it is below the ground's first surface."},
        [&] { return sinkage_of(wheel, world); });
    all.emplace_back(Channel{"touch." + wheel.name, "N", "The load on it."},
                     [&wheel] { return load_on(wheel); });
  }
  return all;
}

}  // namespace wriggle
