// The paper's rover: three axles, and six conical wheels that all keep to the ground.
#include "models/rover/vehicle.h"

namespace wriggle::rover {
namespace {

/// The part of a wheel that tapers toward the middle of its axle, from y = `from` to `to`.
Part cone(double radius, double from, double to) {
  constexpr int sides = 12;
  auto mesh = std::make_shared<Mesh>();
  for (int i = 0; i < sides; ++i) {
    const double turn = std::copysign(2 * pi * i / sides, to);
    const Vec3 spoke{radius * std::cos(turn), 0, radius * std::sin(turn)};
    mesh->vertices.push_back(0.88 * spoke + Vec3{0, from, 0});
    mesh->vertices.push_back(0.4 * spoke + Vec3{0, to, 0});
    const int next = 2 * ((i + 1) % sides);
    mesh->triangles.push_back({2 * i, 2 * i + 1, next + 1});
    mesh->triangles.push_back({2 * i, next + 1, next});
    if (i == 0 || next == 0) continue;
    mesh->triangles.push_back({0, 2 * i, next});
    mesh->triangles.push_back({1, next + 1, 2 * i + 1});
  }
  return {{.kind = Shape::Kind::mesh, .mesh = mesh}, {}, steel};
}

class Rover final : public Vehicle {
 public:
  Rover() : Vehicle(70) {}

 private:
  void declare_chassis(Parameters& p) override {
    p.add("wheel_radius", radius_, "Of a wheel's widest part.", dimension);
    p.add("wheelbase", wheelbase_, "From the front axle to the rear one.", dimension);
    p.add("width", width_, "Over the wheels.", dimension);
    p.add("locked", locked_, "Makes the passive joints rigid.");
  }

  [[nodiscard]] Chassis chassis(double mass, Colour colour) const override {
    constexpr Range swing{-0.6, 0.6};
    const double r = radius_;
    const double reach = wheelbase_ / 2;
    const double tread = 0.14 * width_;
    const Vec3 housing{1.3 * r, 0.3 * width_, r};
    const auto beam = [&](double side) {
      return box({reach, 0.4 * r, 0.4 * r}, {side * reach / 2, 0, 0.3 * r}, steel);
    };
    Chassis made;
    const auto joined = [&](const char* name, int parent, double x, double share, const Part& part,
                            const Vec3& axis) {
      const auto joint = locked_ ? JointPlan::Kind::fixed : JointPlan::Kind::hinge;
      const int index = made.add(name, parent, {x, 0, r}, share * mass, {part}, {joint, {}, axis});
      made.limits.emplace_back(index, swing);
      return index;
    };

    // The middle axle is one with the rear beam. The front beam pitches on it, and the end axles
    // roll on their beams: three freedoms, for the three wheels more than a rigid body can place.
    const Part pod = box(housing, {0, 0, 0.35 * r}, colour);
    made.add("body", -1, {0, 0, r}, 0.24 * mass, {pod, beam(-1)});
    made.links[0].looks = {pod, beam(-1), box({0.2 * r, 0.2 * r, 2.4 * r}, {0, 0, 2 * r}, steel),
                           box({0.5 * r, 1.1 * r, 0.4 * r}, {0.1 * r, 0, 3.3 * r}, colour)};
    const int pitch = joined("pitch", 0, 0, 0.04, beam(1), {0, 1, 0});
    const std::array axles{
        std::pair("front", joined("front_roll", pitch, reach, 0.18, pod, {1, 0, 0})),
        std::pair("middle", 0),
        std::pair("rear", joined("rear_roll", 0, -reach, 0.18, pod, {1, 0, 0}))};
    for (const auto& [name, axle] : axles) {
      const Vec3 hub = made.links[axle].tree_from_link.position + Vec3{0, (width_ - tread) / 2, 0};
      made.add_wheels(name, axle, hub, r, tread, 0.06 * mass, true);
    }
    for (const Chassis::Wheel& wheel : made.wheels) {
      const double inward = wheel.left() ? -1 : 1;
      made.links[wheel.link].parts.push_back(cone(r, inward * tread / 2, inward * 0.28 * width_));
    }
    return made;
  }

  double radius_ = 0.175;
  double wheelbase_ = 0.96;
  double width_ = 0.95;
  bool locked_ = false;
};

}  // namespace

void add_rover(Registry& registry) {
  registry.add<Rover>("rover",
                      "Three axles on passive roll and pitch joints, with six driven conical "
                      "wheels. It steers by skidding.");
}

}  // namespace wriggle::rover
