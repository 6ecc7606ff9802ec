#include "models/parts/grip.h"

namespace wriggle {

Grip::Grip(Link& hand, Link& object) : Grip(hand, object, inverse(hand.pose()) * object.pose()) {}

double Grip::slip() const {
  return norm(hand_->pose() * hand_from_object_.position - object_->pose().position);
}

void Grip::hold(World& world, double dt) {
  // A spring and a damper, so that two hands on one object share the load and do not fight.
  constexpr double stiffness = 1e6;  // N/m
  constexpr double damping = 1e4;    // N·s/m
  constexpr double lever = 0.1;      // m

  // Three rows hold the centre of mass. Each of the others stops one turn, on a lever.
  const Pose actual = object_->pose();
  const Pose wanted = hand_->pose() * hand_from_object_;
  const Vec3 centre = inverse(actual) * object_->centre_of_mass();
  for (int row = 0; row < 6; ++row) {
    Vec3 along;
    along[row % 3] = 1;
    Vec3 point = centre;
    if (row >= 3) point[(row + 1) % 3] += lever;
    const Vec3 direction = actual.orientation * along;
    const double gap = dot(wanted * point - actual * point, direction);
    world.add(Row{.a = object_,
                  .point_a = actual * point,
                  .b = hand_,
                  .point_b = wanted * point,
                  .direction = direction,
                  .target = stiffness * gap / (damping + dt * stiffness),
                  .compliance = 1 / (damping + dt * stiffness),
                  .result = &forces[row]});
  }
}

}  // namespace wriggle
