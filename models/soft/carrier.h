// A rigid link as a soft body meets it between two steps of the world.
#pragma once

#include <wriggle/world.h>

#include <algorithm>
#include <array>

namespace wriggle {

/// Within a step the link gives way as if it were free, which is the most that it can. So a soft
/// body of any stiffness stays stable against a link of any mass. At the end the link is handed the
/// very impulses that the soft body took, so momentum is conserved.
///
/// Points and vectors are in the soft body's frame, which is at rest.
class Carrier {
 public:
  Carrier(Link& link, const Pose& world_from_frame);

  [[nodiscard]] const Link& link() const { return *link_; }

  /// How far the link's point that is now at `point` has come since the step began.
  [[nodiscard]] Vec3 displacement(const Vec3& point) const {
    return shift_ + cross(turn_, point - centre_);
  }
  [[nodiscard]] Vec3 velocity(const Vec3& point) const {
    return velocity_ + cross(spin_, point - centre_);
  }

  /// 1/kg; no impulse at `point` changes the velocity there by more than this times itself.
  [[nodiscard]] double mobility(const Vec3& point) const;

  /// `twist` is a further angular impulse.
  void push(const Vec3& impulse, const Vec3& point, const Vec3& twist = {}) {
    impulse_ += impulse;
    angular_impulse_ += cross(point - centre_, impulse) + twist;
  }

  /// Takes up what it was pushed with, and moves on by a sub-step.
  void advance(double h);

  [[nodiscard]] const Vec3& turn() const { return turn_; }
  [[nodiscard]] const Vec3& impulse() const { return impulse_; }
  [[nodiscard]] bool yields() const { return inverse_mass_ > 0; }

  /// J that a link which does not yield has given to the soft body in this step.
  [[nodiscard]] double supplied() const {
    return yields() ? 0 : std::max(0.0, -dot(impulse_, velocity_) - dot(angular_impulse_, spin_));
  }

  /// Hands all that to the link, as forces for a step of `dt`.
  void finish(double dt);

 private:
  Link* link_;
  Pose world_from_frame_;
  double inverse_mass_ = 0;
  std::array<Vec3, 3> inverse_inertia_{};
  Vec3 centre_;
  Vec3 first_velocity_;
  Vec3 first_spin_;

  Vec3 velocity_;
  Vec3 spin_;
  Vec3 shift_;
  Vec3 turn_;
  Vec3 impulse_;
  Vec3 angular_impulse_;
};

}  // namespace wriggle
