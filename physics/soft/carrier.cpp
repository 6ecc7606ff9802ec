#include "physics/soft/carrier.h"

#include <utility>

#include "physics/world/link.h"

namespace wriggle {
namespace {

/// The part of the last step's news that the foreseen acceleration takes up. More would ring on a
/// link that is held fast.
constexpr double learning_share = 0.25;

Vec3 at_most(double size, const Vec3& v) { return norm(v) > size ? size / norm(v) * v : v; }

}  // namespace

Carrier::Carrier(const TableLink& link, const Memory* last, double dt) : body_(link.body) {
  const native::System<double>& s = *link.system;
  const Vec3 centre = s.centre_of(body_);
  now_ = first_ = {centre, link.velocity_at(centre), link.spin()};
  if (!link.yields() || !(s.bodies[body_].mass > 0)) return;

  inverse_mass_ = 1 / s.bodies[body_].mass;
  const native::BodyMotion<double>& motion = link.motion();
  for (int i = 0; i < 3; ++i) {
    const double moment = s.bodies[body_].moments[i];
    Vec3 axis;
    axis[i] = 1;
    axis = motion.orientation * axis;
    for (int row = 0; row < 3 && moment > 0; ++row)
      inverse_inertia_[row] += axis[row] / moment * axis;
  }
  if (last == nullptr) return;

  // What lasts is gravity, or an answer to the soft bodies' own push. More than that is a blow.
  const double most = 1.5 * norm(s.globals[0].gravity) + last->linear_gain / dt;
  const Vec3 linear = at_most(most, (first_.velocity - last->velocity) / dt);
  const Vec3 angular = at_most(last->spin_gain / dt, (first_.spin - last->spin) / dt);
  acceleration_ = last->acceleration + learning_share * (linear - last->acceleration);
  spin_acceleration_ =
      last->spin_acceleration + learning_share * (angular - last->spin_acceleration);
}

Vec3 Carrier::spin_from(const Vec3& angular_impulse) const {
  return {dot(inverse_inertia_[0], angular_impulse), dot(inverse_inertia_[1], angular_impulse),
          dot(inverse_inertia_[2], angular_impulse)};
}

Carrier::Memory Carrier::memory() const {
  const Vec3 linear = inverse_mass_ * impulse_;
  const Vec3 angular = spin_from(angular_impulse_);
  return {static_cast<double>(body_),
          first_.velocity + linear,
          first_.spin + angular,
          norm(linear),
          norm(angular),
          acceleration_,
          spin_acceleration_};
}

// The trace of the point's mobility matrix, less its two smaller shares of the inverse mass.
double Carrier::mobility(const Vec3& arm) const {
  double sum = inverse_mass_;
  for (int i = 0; i < 3; ++i) {
    Vec3 direction;
    direction[i] = 1;
    const Vec3 torque = cross(arm, direction);
    sum += dot(torque, spin_from(torque));
  }
  return sum;
}

const Carrier::Motion& Carrier::advance_to(double time) {
  const double h = time - time_;
  if (!(h > 0)) return now_;
  time_ = time;
  now_.velocity = first_.velocity + inverse_mass_ * impulse_ + time * acceleration_;
  now_.spin = first_.spin + spin_from(angular_impulse_) + time * spin_acceleration_;
  now_.centre += h * now_.velocity;
  now_.shift += h * now_.velocity;
  now_.turn += h * now_.spin;
  return now_;
}

void Carrier::push(const Vec3& impulse, const Vec3& angular_impulse) {
  impulse_ += impulse;
  angular_impulse_ += angular_impulse;
}

CarrierView::CarrierView(Carrier& carrier, Link& link, const Quat& world_from_frame,
                         const Vec3& origin)
    : carrier_(&carrier), link_(&link), world_from_frame_(world_from_frame), origin_(origin) {
  follow(0);
}

void CarrierView::follow(double time) {
  const Carrier::Motion& motion = carrier_->advance_to(time);
  const Quat back = inverse(world_from_frame_);
  motion_ = {back * (motion.centre - origin_), back * motion.velocity, back * motion.spin,
             back * motion.shift, back * motion.turn};
}

void CarrierView::hand_over() {
  if (fresh_ == Vec3{} && fresh_angular_ == Vec3{}) return;
  const Vec3 linear = world_from_frame_ * std::exchange(fresh_, {});
  const Vec3 angular = world_from_frame_ * std::exchange(fresh_angular_, {});
  carrier_->push(linear, angular);
  impulse_ += linear;
  angular_impulse_ += angular;
}

void CarrierView::finish(double dt, Ledger& ledger) {
  if (carrier_->yields()) {
    const TableLink& link = table_link(link_);
    link_->apply_force(impulse_ / dt, link.system->centre_of(link.body));
    link_->apply_torque(angular_impulse_ / dt);
    return;
  }
  const Carrier::Motion& motion = carrier_->advance_to(dt);
  ledger.impulse = ledger.impulse.value_or(Vec3{}) - impulse_;
  ledger.supplied +=
      std::max(0.0, -dot(impulse_, motion.velocity) - dot(angular_impulse_, motion.spin));
}

}  // namespace wriggle
