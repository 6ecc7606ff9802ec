#include "models/snake/snake.h"

#include <algorithm>
#include <utility>

namespace wriggle {

void Snake::connect(Site& site) {
  world_ = &site.world();
  for (std::size_t i = 0; i < joints_.size(); ++i) add_joint(site, i);
  if (course_.size() > 0) add_course_channels(site);
  changed();
  mount_sensors(site, [&](const std::string& name, const std::string& key) {
    const auto found =
        std::ranges::find(links_, name, [](const Link* link) { return link->info().name; });
    if (found == links_.end()) {
      throw InvalidParameter(
          key, "expected a link's number, from 0 at the head to " + links_.back()->info().name);
    }
    return std::vector<LinkSensors::Mount>{{*found}};
  });
}

void Snake::add_joint(Site& site, std::size_t index) {
  add_joint_sensors(site, joints_[index]);
  site.actuator({"target." + joints_[index].name,
                 "rad",
                 "The angle that its servo seeks.",
                 {-SnakeSettings::joint_limit, SnakeSettings::joint_limit}},
                joints_[index].axis().drive.target);
}

void Snake::tune(Axis& joint) const {
  retune(joint.drive, settings().servo);
  joint.limits = {-SnakeSettings::joint_limit, SnakeSettings::joint_limit};
}

void Snake::add_course_channels(Site& site) {
  site.sensor({"bearing", "rad",
               "From the mean direction of its links to the next waypoint, positive to the left."},
              [this] { return course_.bearing(centre(), ahead()); });
  site.sensor({"separation", "m", "From its centre of mass to the next waypoint."},
              [this] { return norm(course_.way_from(centre())); });
  site.metric({"reached", "", "How many waypoints it has come to."},
              [this] { return course_.reached; });
  site.metric({"remaining", "m", "The way still to go through the waypoints; 0 after the last."},
              [this] { return course_.remaining(centre()); });
}

Vec3 Snake::centre() const {
  Vec3 sum;
  for (const Link* link : links_) sum += link->centre_of_mass();
  return sum / static_cast<double>(links_.size());
}

Vec3 Snake::ahead() const {
  Vec3 sum;
  for (const Link* link : links_) sum += link->pose().orientation * Vec3{1, 0, 0};
  return sum;
}

// Viscous friction is the ground's alone; Coulomb's coefficients hold against all that it touches.
void Snake::changed() {
  const SnakeSettings& s = settings();
  const Surface surface = s.law == SnakeSettings::Law::coulomb ? Surface{.directional = s.friction}
                                                               : Surface{.friction = 0};
  for (Link* link : links_) link->set_surface(surface);
  for (World::GroundFriction* friction : frictions_) friction->coefficients = s.friction;
  for (const Joint& joint : joints_) tune(joint.axis());
  if (std::exchange(followed_, s.waypoints) != s.waypoints) course_.reached = 0;
  if (std::exchange(seized_, s.locked) != s.locked && seized_ >= 0)
    seized_at_ = joints_.at(seized_).axis().angle;
  if (seized_ >= 0) {
    joints_[seized_].axis().limits = {seized_at_, seized_at_};
    joints_[seized_].axis().drive.max_force = 0;
  }
}

void Snake::act(double /*period*/) {
  if (course_.size() > 0) course_.update(centre());
}

void Snake::state(State& state) {
  state.add("reached", course_.reached);
  if (course_.reached < 0)
    throw std::invalid_argument("it has reached a waypoint before the first");
  state.add("seized_at", seized_at_);
  if (state.loading()) changed();
}

void Snake::add_ground_friction(World& world, bool needs_touch) {
  const bool viscous = settings().law == SnakeSettings::Law::viscous;
  for (Link* link : links_) {
    frictions_.push_back(&world.add_ground_friction({link, viscous, needs_touch}));
  }
}

void Snake::draw(Drawing& drawing) const {
  ArticulatedModel::draw(drawing);
  const double radius = settings().thickness();
  for (const double side : {-1, 1}) {
    const Vec3 eye = Vec3{settings().link_length / 2, 0, 0} + radius * Vec3{0.4, 0.5 * side, 0.62};
    drawing.balls.push_back({links_[0]->pose() * eye, radius / 4, {0.08F, 0.08F, 0.1F}});
  }
  Vec3 from = centre();
  for (int i = 0; i < course_.size(); ++i) {
    const bool ahead = i >= course_.reached;
    const Colour colour = ahead ? Colour{0.85F, 0.25F, 0.2F} : Colour{0.55F, 0.55F, 0.6F};
    Vec3 place = course_.point(i);
    const std::optional<RayHit> ground = world_->ground(place.x, place.y);
    place.z = ground ? ground->point.z + radius : centre().z;
    drawing.balls.push_back({place, 1.3 * radius, colour});
    if (ahead) drawing.lines.push_back({std::exchange(from, place), place, colour});
  }
}

}  // namespace wriggle
