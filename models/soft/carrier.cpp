#include "models/soft/carrier.h"

namespace wriggle {

Carrier::Carrier(Link& link, const Pose& world_from_frame)
    : link_(&link), world_from_frame_(world_from_frame) {
  const Pose frame_from_world = inverse(world_from_frame);
  centre_ = frame_from_world * link.centre_of_mass();
  velocity_ = first_velocity_ =
      frame_from_world.orientation * link.velocity_at(link.centre_of_mass());
  spin_ = first_spin_ = frame_from_world.orientation * link.spin();
  if (!link.info().moves || link.info().mass == 0) return;

  inverse_mass_ = 1 / link.info().mass;
  const Inertia inertia = link.own_inertia();
  const Quat frame_from_centre =
      (frame_from_world * link.pose() * inertia.link_from_centre).orientation;
  for (int i = 0; i < 3; ++i) {
    if (!(inertia.moments[i] > 0)) continue;
    Vec3 axis;
    axis[i] = 1;
    axis = frame_from_centre * axis;
    for (int row = 0; row < 3; ++row)
      inverse_inertia_[row] += axis[row] / inertia.moments[i] * axis;
  }
}

// The trace of the point's mobility matrix, less its two smaller shares of the inverse mass.
double Carrier::mobility(const Vec3& point) const {
  double sum = inverse_mass_;
  for (int i = 0; i < 3; ++i) {
    Vec3 direction;
    direction[i] = 1;
    const Vec3 torque = cross(point - centre_, direction);
    for (int row = 0; row < 3; ++row) sum += torque[row] * dot(inverse_inertia_[row], torque);
  }
  return sum;
}

void Carrier::advance(double h) {
  velocity_ = first_velocity_ + inverse_mass_ * impulse_;
  for (int row = 0; row < 3; ++row) {
    spin_[row] = first_spin_[row] + dot(inverse_inertia_[row], angular_impulse_);
  }
  centre_ += h * velocity_;
  shift_ += h * velocity_;
  turn_ += h * spin_;
}

void Carrier::finish(double dt) {
  link_->apply_force(world_from_frame_.orientation * impulse_ / dt, link_->centre_of_mass());
  link_->apply_torque(world_from_frame_.orientation * angular_impulse_ / dt);
}

}  // namespace wriggle
