#include "models/snake/snake_lanes.h"

#include <algorithm>
#include <cmath>

#include "models/snake/chain.h"
#include "models/snake/lane_channels.h"

namespace wriggle {
namespace {

/// The most steps between two looks at whether a waypoint has been reached.
constexpr int course_stride = 8;

/// Steps between two looks at the map, which changes slowly, where there is nothing to bump into.
constexpr unsigned slope_stride = 4;

class SnakeLanes final : public LaneChannels, private Chain::Surroundings {
 public:
  SnakeLanes(std::span<const PlanarSettings* const> settings, const Block& block,
             const CellMap& loaded, const std::vector<Obstacle>& scenery)
      : LaneChannels(settings, block) {
    chain_.dt = static_cast<float>(block.dt);
    chain_.viscous = settings[0]->law == SnakeSettings::Law::viscous;
    chain_.segments.resize(settings[0]->links);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      fill(lane, *settings[lane], block.placements[lane], block.gravity[lane], block.dt);
    }
    chain_.ahead_x = ahead_x;
    chain_.ahead_y = ahead_y;
    if (loaded.empty() && scenery.empty()) return;

    chain_.surroundings = this;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const PlanarSettings& s = *settings[lane];
      CellMap map = s.map;
      map.load(&loaded);
      std::vector<Obstacle> obstacles = scenery;
      for (const Vec3& wall : map.walls())
        obstacles.push_back({.centre = wall, .half_x = map.cell() / 2, .half_y = map.cell() / 2});
      grounds_.push_back({std::move(map), Obstacles(std::move(obstacles), s, block.dt),
                          s.link_mass * std::max(0.0, -block.gravity[lane].z),
                          std::vector<Obstacles::Grips>(s.links)});
    }
  }

  void advance(int steps) override {
    for (int stride = on_course() ? course_stride : steps; steps > 0; steps -= stride) {
      wriggle::advance(chain_, std::min(steps, stride));
      derive();
    }
  }

 private:
  /// What one lane's snake lies on and among.
  struct Ground {
    CellMap map;
    Obstacles obstacles;
    double weight;  ///< N, of a link.
    std::vector<Obstacles::Grips> grips;
    unsigned steps = 0;
  };

  [[nodiscard]] Motion motion() const override {
    return {chain_.x, chain_.y, chain_.vx, chain_.vy, chain_.ahead_x, chain_.ahead_y};
  }
  Lanes* work() override { return &chain_.work; }
  std::optional<Joint> joint(std::size_t index) override {
    if (index + 1 >= chain_.segments.size()) return {};
    Chain::Segment& segment = chain_.segments[index + 1];
    return Joint{&segment.angle, &segment.rate, &segment.load, &segment.target};
  }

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
    set(chain_.heading, std::atan2(ahead_y[lane], ahead_x[lane]));
    set(chain_.vx, placement.velocity.x);
    set(chain_.vy, placement.velocity.y);
  }

  void push(std::size_t k) override {
    Ground& ground = grounds_[k];
    if (ground.obstacles.empty() && ground.steps++ % slope_stride != 0) return;
    for (auto grips = ground.grips.begin(); Chain::Segment & s : chain_.segments) {
      Chain::Outside& out = s.outside;
      const Rod rod{{out.x[k] + start_x[k], out.y[k] + start_y[k], 0},
                    {s.cos[k], s.sin[k], 0},
                    {out.vx[k], out.vy[k], 0},
                    out.spin[k]};
      const Vec3 slope = ground.weight * ground.map.slope(rod.centre.x, rod.centre.y);
      Vec3 push = ground.obstacles.empty() ? Vec3{} : ground.obstacles.push(rod, *grips++);
      if (ground.map.slopes == CellMap::Slopes::gravity) {
        push -= slope;
      } else {
        out.rise_along[k] = static_cast<float>(dot(rod.direction, slope));
        out.rise_across[k] = static_cast<float>(cross(rod.direction, slope).z);
      }
      out.force_x[k] = static_cast<float>(push.x);
      out.force_y[k] = static_cast<float>(push.y);
      out.torque[k] = static_cast<float>(push.z);
    }
  }

  Chain chain_{};
  std::vector<Ground> grounds_;
};

}  // namespace

std::unique_ptr<ModelLanes> make_snake_lanes(std::span<const PlanarSettings* const> settings,
                                             const Block& block, const CellMap& loaded,
                                             const std::vector<Obstacle>& scenery) {
  return std::make_unique<SnakeLanes>(settings, block, loaded, scenery);
}

}  // namespace wriggle
