#include "models/snake/simplified.h"

#include <algorithm>
#include <utility>

#include "models/snake/lane_channels.h"

namespace wriggle {
namespace {

class SimplifiedLanes final : public LaneChannels {
 public:
  SimplifiedLanes(std::span<const PlanarSettings* const> settings, const Block& block)
      : LaneChannels(settings, block),
        dt_(static_cast<float>(block.dt)),
        links_(settings[0]->links) {
    for (std::size_t k = 0; k < lane_count; ++k) {
      const SnakeSettings& s = *settings[k];
      const Quat back = inverse(block.placements[k].world_from_model.orientation);
      const Vec3 velocity = back * block.placements[k].velocity;
      const Vec3 gravity = back * block.gravity[k];
      const auto set = [k](Lanes& lanes, double value) { lanes[k] = static_cast<float>(value); };
      set(length_, s.link_length);
      set(mass_, s.link_mass);
      set(stiffness_, s.servo.stiffness);
      set(damping_, s.servo.damping);
      set(max_torque_, s.servo.max_force);
      set(max_speed_, s.servo.max_speed);
      set(forward_, s.friction.forward);
      set(backward_, s.friction.backward);
      set(sideways_, s.friction.sideways);
      set(gravity_along_, gravity.x);
      set(gravity_across_, gravity.y);
      set(along_, velocity.x);
      for (Link& link : links_) set(link.across, velocity.y);
    }
  }

  void advance(int steps) override {
    for (int i = 0; i < steps; ++i) {
      eliminate();
      substitute();
    }
    derive();
  }

 private:
  /// A link and the joint at its front end, which the head lacks.
  struct Link {
    Lanes across;  ///< Its sideways speed.
    Lanes angle, rate, acceleration, set_point, target, load;
    Lanes share, free;  ///< Its acceleration is `free + share ·` that of the link before.
  };

  [[nodiscard]] Motion motion() const override { return {x_, y_, vx_, vy_, ahead_x, ahead_y}; }
  Lanes* work() override { return &work_; }
  std::optional<Joint> joint(std::size_t index) override {
    if (index + 1 >= links_.size()) return {};
    Link& link = links_[index + 1];
    return Joint{&link.angle, &link.rate, &link.load, &link.target};
  }

  [[nodiscard]] float armature(std::size_t k) const {
    return dt_ * (damping_[k] + dt_ / 4 * stiffness_[k]);
  }

  // From the tail to the head. Servos and friction are implicit, which makes a tridiagonal system.
  void eliminate() {
    Lanes rear_angle{}, rear_force{}, rear_mass{}, thrust{};
    for (std::size_t i = links_.size(); i-- > 0;) {
      Link link = links_[i];
      const float jointed = i > 0 ? 1 : 0;
      for (std::size_t k = 0; k < lane_count; ++k) {
        const float stride = max_speed_[k] * dt_;
        link.set_point[k] += std::clamp(link.target[k] - link.set_point[k], -stride, stride);
        const float lagged = armature(k) * link.acceleration[k];
        const float wanted = stiffness_[k] * (link.set_point[k] - link.angle[k]) -
                             damping_[k] * link.rate[k] - lagged;
        link.load[k] = std::clamp(wanted, -max_torque_[k], max_torque_[k]) + lagged;
        const float drive = link.load[k] / length_[k];
        const float added = jointed * armature(k) / (length_[k] * length_[k]);

        const float coupling = (forward_[k] - sideways_[k]) * (link.angle[k] + rear_angle[k]) / 2;
        thrust[k] += coupling * link.across[k];
        const float force = coupling * along_[k] - sideways_[k] * link.across[k] +
                            mass_[k] * gravity_across_[k] + drive + rear_force[k];
        const float inverse = 1 / (mass_[k] + dt_ * sideways_[k] + added + rear_mass[k]);
        link.share[k] = added * inverse;
        link.free[k] = force * inverse;
        rear_angle[k] = link.angle[k];
        rear_force[k] = added * link.free[k] - drive;
        rear_mass[k] = added * (1 - link.share[k]);
      }
      links_[i] = link;
    }
    const auto count = static_cast<float>(links_.size());
    for (std::size_t k = 0; k < lane_count; ++k) {
      const float drag = along_[k] > 0 ? forward_[k] : backward_[k];
      along_[k] = (mass_[k] * (along_[k] + dt_ * gravity_along_[k]) + dt_ * thrust[k] / count) /
                  (mass_[k] + dt_ * drag);
    }
  }

  // From the head to the tail.
  void substitute() {
    Lanes before{}, sum{}, work = work_;
    for (std::size_t i = 0; i < links_.size(); ++i) {
      Link link = links_[i];
      const float jointed = i > 0 ? 1 : 0;
      for (std::size_t k = 0; k < lane_count; ++k) {
        const float acceleration = link.free[k] + link.share[k] * before[k];
        link.acceleration[k] = jointed * (acceleration - before[k]) / length_[k];
        link.load[k] = std::clamp(link.load[k] - armature(k) * link.acceleration[k],
                                  -max_torque_[k], max_torque_[k]);
        const float gained = dt_ * link.acceleration[k];
        work[k] += dt_ * std::max(0.F, link.load[k] * (link.rate[k] + gained / 2));
        link.rate[k] += gained;
        link.angle[k] += dt_ * link.rate[k];
        sum[k] += link.across[k] += dt_ * acceleration;
        before[k] = acceleration;
      }
      links_[i] = link;
    }
    work_ = work;
    for (std::size_t k = 0; k < lane_count; ++k) {
      const float across = sum[k] / static_cast<float>(links_.size());
      x_[k] += dt_ * (vx_[k] = along_[k] * ahead_x[k] - across * ahead_y[k]);
      y_[k] += dt_ * (vy_[k] = along_[k] * ahead_y[k] + across * ahead_x[k]);
    }
  }

  Lanes length_{}, mass_{}, stiffness_{}, damping_{}, max_torque_{}, max_speed_{};
  Lanes forward_{}, backward_{}, sideways_{}, gravity_along_{}, gravity_across_{};
  Lanes along_{}, x_{}, y_{}, vx_{}, vy_{}, work_{};
  float dt_;
  std::vector<Link> links_;
};

}  // namespace

// The thesis lets it go one way only.
void simplify(TreePlan& tree) {
  tree.root = TreePlan::Root::sliding;
  for (LinkPlan& link : tree.links) {
    link.joint = {.kind = JointPlan::Kind::slider, .anchor = link.joint.anchor, .axis = {0, 1, 0}};
    link.looks = std::exchange(link.parts, {});
  }
}

Axis::Drive sliding_servo(const SnakeSettings& s) {
  const double length = s.link_length;
  return {.stiffness = s.servo.stiffness / (length * length),
          .damping = s.servo.damping / (length * length),
          .max_force = s.servo.max_force / length,
          .max_speed = s.servo.max_speed * length};
}

double simplified_reach(const DirectionalFriction& c) {
  const double contrast = std::abs(c.sideways - c.forward);
  const double mean = std::sqrt(std::min(c.forward, c.backward) * c.sideways);
  return contrast * SnakeSettings::joint_limit > mean ? mean / contrast
                                                      : SnakeSettings::joint_limit;
}

std::unique_ptr<ModelLanes> make_simplified_lanes(std::span<const PlanarSettings* const> settings,
                                                  const Block& block) {
  return std::make_unique<SimplifiedLanes>(settings, block);
}

}  // namespace wriggle
