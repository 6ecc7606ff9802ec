#include "models/snake/snake_lanes.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/snake/chain.h"

namespace wriggle {
namespace {

class SnakeLanes final : public ModelLanes {
 public:
  SnakeLanes(std::span<const SnakeSettings* const> settings, const Block& block) {
    chain_.dt = static_cast<float>(block.dt);
    chain_.viscous = settings[0]->law == SnakeSettings::Law::viscous;
    chain_.segments.resize(settings[0]->links);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      fill(lane, *settings[lane], block.placements[lane], block.gravity[lane], block.dt);
    }
  }

  Lanes* channel(std::string_view name) override {
    if (name == "work") return &chain_.work;
    if (name == "z") return &z_;
    for (Derived& derived : derived_) {
      if (name != derived.name) continue;
      derived.wanted = true;
      derive();
      return &derived.values;
    }
    const std::string_view quantity = name.substr(0, name.find('.'));
    std::size_t joint = chain_.segments.size();
    std::from_chars(name.data() + std::min(name.size(), quantity.size() + 1),
                    name.data() + name.size(), joint);
    if (joint + 1 >= chain_.segments.size()) return nullptr;
    Chain::Segment& segment = chain_.segments[joint + 1];
    if (quantity == "angle") return &segment.angle;
    if (quantity == "rate") return &segment.rate;
    if (quantity == "load") return &segment.load;
    return quantity == "target" ? &segment.target : nullptr;
  }

  void advance(int steps) override {
    wriggle::advance(chain_, steps);
    derive();
  }

  [[nodiscard]] bool diverged(std::size_t lane) const override {
    return !(std::abs(chain_.x[lane]) + std::abs(chain_.y[lane]) < 1e9F);
  }

 private:
  struct Derived {
    std::string_view name;
    bool wanted = false;
    Lanes values{};
  };

  void fill(std::size_t lane, const SnakeSettings& s, const Placement& placement,
            const Vec3& gravity, double dt) {
    const auto set = [lane](Lanes& lanes, double value) {
      lanes[lane] = static_cast<float>(value);
    };
    const auto friction = [&](double coefficient) {
      return chain_.viscous ? coefficient * dt / (s.link_mass + coefficient * dt)
                            : coefficient * s.link_mass * std::max(0.0, -gravity.z);
    };
    set(chain_.length, s.link_length);
    set(chain_.mass, s.link_mass);
    set(chain_.inertia, s.link_inertia());
    set(chain_.stiffness, s.servo.stiffness);
    set(chain_.damping, s.servo.damping);
    set(chain_.max_torque, s.servo.max_force);
    set(chain_.max_speed, s.servo.max_speed);
    set(chain_.forward, friction(s.friction.forward));
    set(chain_.backward, friction(s.friction.backward));
    set(chain_.sideways, friction(s.friction.sideways));
    set(chain_.gravity_x, gravity.x);
    set(chain_.gravity_y, gravity.y);

    const Pose& pose = placement.world_from_model;
    const Vec3 ahead = pose.orientation * Vec3{1, 0, 0};
    set(chain_.heading, std::atan2(ahead.y, ahead.x));
    set(chain_.vx, placement.velocity.x);
    set(chain_.vy, placement.velocity.y);
    set(ahead_x_, ahead.x);
    set(ahead_y_, ahead.y);
    set(start_x_, pose.position.x);
    set(start_y_, pose.position.y);
    set(z_, pose.position.z);
  }

  void derive() {
    const auto update = [](Derived& derived, const auto& formula) {
      if (!derived.wanted) return;
      Lanes values;
      for (std::size_t k = 0; k < lane_count; ++k) values[k] = formula(k);
      derived.values = values;
    };
    const Chain& c = chain_;
    auto& [x, y, distance, onward, speed] = derived_;
    update(x, [&](std::size_t k) { return start_x_[k] + c.x[k]; });
    update(y, [&](std::size_t k) { return start_y_[k] + c.y[k]; });
    update(distance, [&](std::size_t k) { return std::sqrt(c.x[k] * c.x[k] + c.y[k] * c.y[k]); });
    update(onward, [&](std::size_t k) { return c.x[k] * ahead_x_[k] + c.y[k] * ahead_y_[k]; });
    update(speed, [&](std::size_t k) { return std::sqrt(c.vx[k] * c.vx[k] + c.vy[k] * c.vy[k]); });
  }

  Chain chain_{};
  Lanes start_x_{}, start_y_{}, z_{}, ahead_x_{}, ahead_y_{};
  std::array<Derived, 5> derived_{{{"x"}, {"y"}, {"distance"}, {"advance"}, {"speed"}}};
};

}  // namespace

std::unique_ptr<ModelLanes> make_snake_lanes(std::span<const SnakeSettings* const> settings,
                                             const Block& block) {
  return std::make_unique<SnakeLanes>(settings, block);
}

}  // namespace wriggle
