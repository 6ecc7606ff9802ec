// The impulses that one axis gets in one step from its spring, its drive and its limits.
#pragma once

#include <algorithm>
#include <utility>

#include "physics/tree.h"

namespace wriggle {

/// Springs and drives are linear in the change of rate, so they are folded into the joint's inertia
/// and cost no iterations. Only a drive at or near its force limit is iterated instead.
class JointLaw {
 public:
  /// Moves the drive's set point on by one step.
  JointLaw(Axis& axis, Tree::Memory& memory, double dt)
      : axis_(&axis), memory_(&memory), most_(axis.drive.max_force * dt) {
    const Axis::Drive& drive = axis.drive;
    const double stride = drive.max_speed * dt;
    memory.set_point += std::clamp(drive.target - memory.set_point, -stride, stride);

    const Axis::Spring& spring = axis.spring;
    spring_ = linear(spring.stiffness * (spring.rest - axis.angle) - spring.damping * axis.rate,
                     spring.stiffness, spring.damping, dt);
    drive_ = linear(drive.force + drive.stiffness * (memory.set_point - axis.angle) +
                        drive.damping * (drive.speed - axis.rate),
                    drive.stiffness, drive.damping, dt);
    iterated_ = std::abs(axis.load * dt) >= near_limit * most_;
    driven_ = std::clamp(axis.load * dt, -most_, most_);

    // A joint may move up to a limit in one step, and comes back from beyond it in several.
    const auto change_to_cover = [&](double gap, bool beyond) {
      return (beyond ? 0.2 : 1) * gap / dt - axis.rate;
    };
    changes_ = {change_to_cover(axis.limits.min - axis.angle, axis.angle < axis.limits.min),
                change_to_cover(axis.limits.max - axis.angle, axis.angle > axis.limits.max)};
    const double room = std::min(axis.angle - axis.limits.min, axis.limits.max - axis.angle);
    near_stop_ = memory.limit_impulse != 0 || room < 2 * dt * std::abs(axis.rate) + 1e-3;
  }

  /// Whether `relax` has anything to do.
  [[nodiscard]] bool active() const { return iterated_ || near_stop_; }

  [[nodiscard]] double armature() const {
    return spring_.inertia + (iterated_ ? 0 : drive_.inertia);
  }

  /// The impulse on the joint so far, but for what `armature` stands for.
  [[nodiscard]] double impulse() const {
    return spring_.impulse + (iterated_ ? driven_ : drive_.impulse) + memory_->limit_impulse;
  }

  /// One Gauss-Seidel update, given the change of rate so far. Returns the further impulse.
  double relax(double change, double mobility) {
    double more = 0;
    if (iterated_) {
      more = (drive_.at(change) - driven_) / (1 + drive_.inertia * mobility);
      more = std::clamp(driven_ + more, -most_, most_) - driven_;
      driven_ += more;
      change += more * mobility;
    }
    double& stop = memory_->limit_impulse;
    if (stop != 0 || change < changes_.min || change > changes_.max) {
      const double unstopped = change - stop * mobility;
      const double needed =
          (std::clamp(unstopped, changes_.min, changes_.max) - unstopped) / mobility;
      more += needed - std::exchange(stop, needed);
    }
    return more;
  }

  /// Whether the solution has taken a folded drive past its limit, or the joint past a stop that
  /// was thought far. The joint is then active, and the solution must be found again.
  bool overrun(double change) {
    const bool stopped = !near_stop_ && (change < changes_.min || change > changes_.max);
    near_stop_ = near_stop_ || stopped;
    if (iterated_) return stopped;
    driven_ = std::clamp(drive_.at(change), -most_, most_);
    iterated_ = std::abs(drive_.at(change)) > most_;
    return iterated_ || stopped;
  }

  /// Writes the axis's readings.
  void finish(double change, double dt) const {
    axis_->load = driven_ / dt;
    axis_->work += std::max(0.0, driven_ * (axis_->rate + change / 2));
  }

 private:
  /// An impulse that falls as the rate rises.
  struct Linear {
    double impulse;
    double inertia;

    [[nodiscard]] double at(double change) const { return impulse - inertia * change; }
  };

  static constexpr double near_limit = 0.9;

  /// Damping is backward Euler. Stiffness is Newmark's average acceleration (β = 1/4), which is as
  /// stable but adds no damping that would depend on the step.
  static Linear linear(double force, double stiffness, double damping, double dt) {
    return {dt * force, dt * (damping + dt * stiffness / 4)};
  }

  Axis* axis_;
  Tree::Memory* memory_;
  double most_;
  Linear spring_{};
  Linear drive_{};
  bool iterated_ = false;
  bool near_stop_ = false;
  double driven_ = 0;
  Range changes_;
};

}  // namespace wriggle
