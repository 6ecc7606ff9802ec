#pragma once

#include <vector>

#include "models/parts/articulated.h"
#include "models/snake/course.h"

namespace wriggle {

/// What all snakes share: servos on the joints, sensors, waypoints and the ground's friction.
class Snake : public ArticulatedModel {
 public:
  void changed() override;
  void act(double period) override;
  void state(State& state) override;
  void draw(Drawing& drawing) const override;

 protected:
  explicit Snake(const SnakeSettings& settings) : course_{&settings} {}

  [[nodiscard]] const SnakeSettings& settings() const { return *course_.settings; }

  /// Names the channels, once `links_` and `joints_` are there.
  void connect(Site& site);

  /// The channels of joint `index`, and the settings of its drive.
  virtual void add_joint(Site& site, std::size_t index);
  virtual void tune(Axis& joint) const;

  /// At the centre of each link, along and across it.
  void add_ground_friction(World& world, bool needs_touch);

  World* world_ = nullptr;
  std::vector<Link*> links_;
  std::vector<Joint> joints_;
  std::vector<World::GroundFriction*> frictions_;  ///< For each link, or none.

 private:
  [[nodiscard]] Vec3 centre() const;
  [[nodiscard]] Vec3 ahead() const;
  void add_course_channels(Site& site);

  Course course_;
  Parameters::Rows followed_;  ///< The waypoints that `course_` counts.
  int seized_ = -1;            ///< The joint that is held, and where.
  double seized_at_ = 0;
};

}  // namespace wriggle
