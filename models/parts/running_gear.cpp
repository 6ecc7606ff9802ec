#include "models/parts/running_gear.h"

#include "formats/plain_text.h"
#include "physics/world/link.h"

namespace wriggle {
namespace {

/// A hinge as it stands now.
struct Hinge {
  TableLink* link;
  Vec3 anchor, axis;
  std::vector<const TableLink*> welded;  ///< The links that turn with it, itself among them.

  [[nodiscard]] double reach(const Vec3& direction) const {
    double most = -unlimited;
    for (const TableLink* part : welded) most = std::max(most, reach_along(*part, direction));
    return most - dot(anchor, direction);
  }
};

Hinge hinge_of(TableLink& link, std::span<TableLink* const> links) {
  const Pose world_from_tree = link.pose() * inverse(link.tree_from_link);
  Hinge hinge{&link,
              world_from_tree * link.joint_plan.anchor,
              normalized(world_from_tree.orientation * link.joint_plan.axis),
              {}};
  std::ranges::copy_if(links, std::back_inserter(hinge.welded),
                       [&](const TableLink* other) { return other->body == link.body; });
  return hinge;
}

bool is_hinge(const TableLink& link) {
  return link.parent >= 0 && link.joint_plan.kind == JointPlan::Kind::hinge;
}

/// About a level axle, it reaches as far every way.
bool is_round(const Hinge& hinge, const Vec3& up) {
  if (std::abs(dot(hinge.axis, up)) > 0.35) return false;
  const Vec3 ahead = normalized(cross(hinge.axis, up));
  const double radius = hinge.reach(ahead);
  return radius > 0 && std::ranges::all_of(std::array{0.8, 1.6, 3.1, 4.7}, [&](double turn) {
           return std::abs(hinge.reach(rotation(hinge.axis, turn) * ahead) / radius - 1) < 0.15;
         });
}

bool named(const std::vector<std::string>& patterns, const TableLink& link) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return matches(pattern, link.info().name); });
}

/// Puts the origin between the wheels that do not steer, and returns the tightest turn about it.
double centre_wheels(std::vector<RunningGear::Wheel>& wheels, std::span<const double> locks) {
  const bool all_steer = std::ranges::count(locks, 0.0) == 0;
  Vec3 middle;
  double fixed = 0;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    middle.y += wheels[i].place.y / static_cast<double>(wheels.size());
    if (locks[i] > 0 && !all_steer) continue;
    middle.x += wheels[i].place.x;
    ++fixed;
  }
  middle.x /= fixed;
  double radius = 0;
  for (std::size_t i = 0; RunningGear::Wheel & wheel : wheels) {
    wheel.place -= middle;
    const double lock = locks[i++];
    if (lock > 0)
      radius = std::max(radius, std::abs(wheel.place.x) / std::tan(lock) + std::abs(wheel.place.y));
  }
  return radius;
}

}  // namespace

void WheeledBody::declare_vehicle(Parameters& p) {
  p.group("vehicle",
          "For `channel` and `physical_target`, where the body does not show this itself.", [&] {
            p.add("wheels", wheels_,
                  "Patterns of the links that are its wheels. By default they are the round ones "
                  "that it stands on.");
            steering_named_ = p.add("steering", steering_,
                                    "Patterns of the links that turn wheels. By default they are "
                                    "those on upright hinges with a servo.");
            p.add(
                "turning_radius", turning_radius_,
                "The tightest turn of a route. By default it is what the steering's limits allow.",
                {.unit = "m", .limits = {0, 1e4}});
          });
}

std::optional<RunningGear> WheeledBody::running_gear(Site& site, const Actuators& actuators) const {
  std::vector<TableLink*> links;
  bool rolls = !wheels_.empty();
  for (Link* link : site.world().links()) {
    if (link->info().model != site.name()) continue;
    TableLink& own = *links.emplace_back(static_cast<TableLink*>(link));
    rolls = rolls || (is_hinge(own) && !actuators(own.joint[0].drive.speed).empty());
  }
  if (!rolls || !links[0]->info().moves) return {};

  const Quat placed = site.placement().world_from_model.orientation;
  const Vec3 up = placed * Vec3{0, 0, 1};
  std::vector<Hinge> hinges;
  for (TableLink* link : links) {
    if (!is_hinge(*link) || link->tree() != links[0]->tree()) continue;
    Hinge hinge = hinge_of(*link, links);
    if (wheels_.empty() ? is_round(hinge, up) : named(wheels_, *link) && hinge.reach(-up) > 0)
      hinges.push_back(std::move(hinge));
  }
  double ground = unlimited;
  for (const Hinge& hinge : hinges)
    ground = std::min(ground, dot(hinge.anchor, up) - hinge.reach(-up));
  std::erase_if(hinges, [&](const Hinge& hinge) {
    return wheels_.empty() && dot(hinge.anchor, up) - 2 * hinge.reach(-up) > ground;
  });
  const auto driven = std::ranges::find_if(hinges, [&](const Hinge& hinge) {
    return !actuators(hinge.link->joint[0].drive.speed).empty();
  });
  if (hinges.size() < 2 || driven == hinges.end()) {
    if (wheels_.empty()) return {};
    throw InvalidParameter(
        "vehicle.wheels",
        "expected two links or more that have shapes and hinges, and one with `drive: velocity`");
  }

  // It faces its own x, unless its axles lie along that.
  const bool sideways =
      std::abs(dot(driven->axis, placed * Vec3{1, 0, 0})) > std::numbers::sqrt2 / 2;
  const Quat vehicle = placed * rotation({0, 0, 1}, sideways ? pi / 2 : 0);
  RunningGear gear{links[0], inverse(links[0]->pose().orientation) * vehicle};
  std::vector<double> locks;
  std::vector<const TableLink*> used;
  for (const Hinge& hinge : hinges) {
    const Axis::Drive& drive = hinge.link->joint[0].drive;
    const double sense = std::copysign(1.0, dot(hinge.axis, vehicle * Vec3{0, 1, 0}));
    const Vec3 hub =
        hinge.anchor + (hinge.reach(hinge.axis) - hinge.reach(-hinge.axis)) / 2 * hinge.axis;
    const Pose wheel_from_world = inverse(hinge.link->pose());
    const double radius = hinge.reach(-normalized(up - dot(up, hinge.axis) * hinge.axis));
    RunningGear::Wheel& wheel = gear.wheels.emplace_back(
        RunningGear::Wheel{hinge.link->info().name, hinge.link, wheel_from_world * hub,
                           wheel_from_world.orientation * (sense * hinge.axis), radius,
                           inverse(vehicle) * (hub - links[0]->pose().position),
                           actuators(drive.speed), sense, drive.max_speed * radius});
    used.push_back(hinge.link);

    double& lock = locks.emplace_back();
    for (int above = hinge.link->parent; above > 0 && lock == 0; above = links[above]->parent) {
      TableLink& link = *links[above];
      if (!is_hinge(link) || (steering_named_ && !named(steering_, link))) continue;
      const double upright = dot(hinge_of(link, links).axis, up);
      const Axis& axis = link.joint[0];
      if (std::abs(upright) < 0.8 || actuators(axis.drive.target).empty()) continue;
      wheel.steering = actuators(axis.drive.target);
      wheel.steering_sense = std::copysign(1.0, upright);
      lock = std::clamp(std::min(-axis.limits.min, axis.limits.max), 0.01, 1.0);
      used.push_back(&link);
    }
  }
  if (!steering_.empty() && std::ranges::max(locks) == 0) {
    throw InvalidParameter(
        "vehicle.steering",
        "no such link carries a wheel on an upright hinge with `drive: position`");
  }
  gear.turning_radius = given_or(turning_radius_, centre_wheels(gear.wheels, locks));
  for (const TableLink* link : links) {
    for (const Axis& axis : link->joint) {
      if (std::ranges::count(used, link) == 0 && !actuators(axis.drive.target).empty())
        gear.only_drives = false;
    }
  }
  return gear;
}

}  // namespace wriggle
