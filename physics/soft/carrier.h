// A rigid body as soft bodies meet it between two steps of the world.
#pragma once

#include <wriggle/world.h>

#include <algorithm>
#include <array>

namespace wriggle {

class TableLink;

/// A contact's damping over its critical damping, times two.
inline constexpr double contact_damping = 0.5;

/// Within a step the body gives way as if it were free, which is the most that it can. So a soft
/// body of any stiffness stays stable against a link of any mass. It also goes on accelerating as
/// gravity and its own joints and contacts have lately made it, or else what is held would creep.
class __attribute__((visibility("default"))) Carrier {
 public:
  struct Motion {
    Vec3 centre, velocity, spin;
    Vec3 shift{}, turn{};  ///< Since the step began.
  };

  /// What one step leaves for the next. It is state.
  struct Memory {
    double body;
    Vec3 velocity, spin;                    ///< Had nothing but soft bodies pushed it.
    double linear_gain = 0, spin_gain = 0;  ///< How much of that they gave it.
    Vec3 acceleration{}, spin_acceleration{};
  };

  /// `last` is null if no soft body was near it in the last step.
  Carrier(const TableLink& link, const Memory* last, double dt);

  [[nodiscard]] int body() const { return body_; }
  [[nodiscard]] bool yields() const { return inverse_mass_ > 0; }
  [[nodiscard]] Memory memory() const;

  /// 1/kg; no impulse at `arm` from its centre changes the velocity there by more than this times
  /// itself.
  [[nodiscard]] double mobility(const Vec3& arm) const;

  /// Takes up what it was pushed with, and moves on to `time` unless it is there already.
  const Motion& advance_to(double time);
  void push(const Vec3& impulse, const Vec3& angular_impulse);

 private:
  [[nodiscard]] Vec3 spin_from(const Vec3& angular_impulse) const;

  int body_;
  double inverse_mass_ = 0;
  std::array<Vec3, 3> inverse_inertia_{};
  Motion first_;
  Vec3 acceleration_;
  Vec3 spin_acceleration_;

  Motion now_;
  double time_ = 0;
  Vec3 impulse_;
  Vec3 angular_impulse_;
};

/// One soft body's dealings with a carrier, in a frame of its own that is at rest. At the end the
/// link is handed the very impulses that the soft body took, so momentum is conserved.
class __attribute__((visibility("default"))) CarrierView {
 public:
  CarrierView(Carrier& carrier, Link& link, const Quat& world_from_frame, const Vec3& origin);

  [[nodiscard]] const Carrier& carrier() const { return *carrier_; }

  /// Each sub-step begins with the first, and ends with the second.
  void follow(double time);
  void hand_over();

  /// How far the link's point that is now at `point` has come since the step began.
  [[nodiscard]] Vec3 displacement(const Vec3& point) const {
    return motion_.shift + cross(motion_.turn, point - motion_.centre);
  }
  [[nodiscard]] Vec3 velocity(const Vec3& point) const {
    return motion_.velocity + cross(motion_.spin, point - motion_.centre);
  }
  [[nodiscard]] double mobility(const Vec3& point) const {
    return carrier_->mobility(world_from_frame_ * (point - motion_.centre));
  }
  void push(const Vec3& impulse, const Vec3& point) {
    fresh_ += impulse;
    fresh_angular_ += cross(point - motion_.centre, impulse);
  }

  /// A spring that rings at `rate` holds a node of `mass` to where `anchor` was as the step began.
  /// Returns the force on the node, and pushes back for `h` seconds.
  Vec3 hold(const Vec3& anchor, const Vec3& place, const Vec3& node_velocity, double mass,
            double rate, double h) {
    const Vec3 stretch = anchor + displacement(place) - place;
    const Vec3 force =
        mass * rate * (rate * stretch + contact_damping * (velocity(place) - node_velocity));
    push(-h * force, place);
    return force;
  }

  /// Hands the link forces for a step of `dt`. Books what a link that does not yield has given, in
  /// the world's frame.
  void finish(double dt, Ledger& ledger);

 private:
  Carrier* carrier_;
  Link* link_;
  Quat world_from_frame_;
  Vec3 origin_;
  Carrier::Motion motion_;
  Vec3 fresh_;
  Vec3 fresh_angular_;
  Vec3 impulse_;  ///< In the world's frame, as is the next.
  Vec3 angular_impulse_;
};

}  // namespace wriggle
