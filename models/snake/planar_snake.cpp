#include "models/snake/planar_snake.h"

#include <algorithm>

#include "models/snake/simplified.h"
#include "models/snake/snake_lanes.h"

namespace wriggle {

void PlanarSnake::declare(Parameters& parameters) {
  settings_.declare(parameters);
  declare_sensors(parameters);
}

void PlanarSnake::build(Site& site) {
  if ((site.placement().world_from_model.orientation * Vec3{0, 0, 1}).z < 1 - 1e-9) {
    throw InvalidParameter(
        "orientation",
        "a planar snake lies flat; give it a slope by a `map`, or tilt world.gravity");
  }
  TreePlan tree{.root = TreePlan::Root::planar, .placement = site.placement()};
  for (int i = 0; i < settings_.links; ++i) tree.links.push_back(settings_.link(i));
  if (simplified()) simplify(tree);
  links_ = site.world().add(tree);
  for (Link* link : std::span(links_).subspan(1))
    joints_.push_back({std::to_string(joints_.size()), link});
  add_ground_friction(site.world(), false);
  targets_.resize(joints_.size());
  connect(site);
  settings_.map.load();
  add_walls(site.placement().world_from_model.position.z);
}

void PlanarSnake::add_walls(double z) {
  const CellMap& map = settings_.map;
  if (map.walls().empty()) return;
  const double radius = settings_.thickness();
  const Shape block{.kind = Shape::Kind::box, .size = {map.cell(), map.cell(), 4 * radius}};
  LinkPlan walls{.name = "walls"};
  for (const Vec3& centre : map.walls())
    walls.parts.push_back({block, {centre + Vec3{0, 0, z + radius}}, {0.42F, 0.42F, 0.46F}});
  world_->add({.root = TreePlan::Root::fixed, .links = {walls}});
}

// A joint of the simplified model slides. Its shift, in links' lengths, stands for an angle.
void PlanarSnake::add_joint(Site& site, std::size_t index) {
  if (!simplified()) {
    Snake::add_joint(site, index);
    return;
  }
  const std::string& name = joints_[index].name;
  Axis* joint = &joints_[index].axis();
  const double length = settings_.link_length;
  const double reach = simplified_reach(settings_.friction);
  site.sensor({"angle." + name, "rad", "Its shift over a link's length."},
              [=] { return joint->angle / length; });
  site.sensor({"rate." + name, "rad/s", "How fast that changes."},
              [=] { return joint->rate / length; });
  site.sensor({"load." + name, "N·m", "Its servo's force times a link's length."},
              [=] { return joint->load * length; });
  site.actuator({"target." + name, "rad", "The angle that its servo seeks.", {-reach, reach}},
                targets_[index]);
  site.world().transmit(targets_[index], joint->drive.target, length, 0);
}

void PlanarSnake::tune(Axis& joint) const {
  Snake::tune(joint);
  if (!simplified()) return;
  retune(joint.drive, sliding_servo(settings_));
  joint.limits = {};
}

void PlanarSnake::step(double /*dt*/) {
  if (simplified()) {
    step_simplified();
    return;
  }
  const CellMap& map = settings_.map;
  for (std::size_t i = 0; i < links_.size() && !map.empty(); ++i) {
    const Vec3 centre = links_[i]->centre_of_mass();
    const Vec3 slope = map.slope(centre.x, centre.y);
    const bool pulls = map.slopes == CellMap::Slopes::gravity;
    if (pulls) links_[i]->apply_force(settings_.link_mass * world_->gravity().z * slope, centre);
    frictions_[i]->slope = pulls ? Vec3{} : slope;
  }
}

void PlanarSnake::step_simplified() {
  const DirectionalFriction& c = settings_.friction;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    Link& link = *links_[i];
    const Quat orientation = link.pose().orientation;
    const Vec3 velocity = inverse(orientation) * link.velocity_at(link.centre_of_mass());
    const double shifts = (i > 0 ? joints_[i - 1].axis().angle : 0) +
                          (i < joints_.size() ? joints_[i].axis().angle : 0);
    const double coupling = -(c.sideways - c.forward) * shifts / (2 * settings_.link_length);
    link.apply_force(orientation * (coupling * Vec3{velocity.y, velocity.x, 0}),
                     link.centre_of_mass());
  }
}

void PlanarSnake::draw(Drawing& drawing) const {
  Snake::draw(drawing);
  settings_.map.draw(drawing, links_[0]->pose().position.z - 0.9 * settings_.thickness());
}

std::optional<Objection> PlanarSnake::objection_to_lanes(const SceneView& scene) const {
  if (settings_.locked >= 0)
    return Objection{.parameter = "locked", .reason = "lanes have no locked joints"};
  if (!simplified() && settings_.servo.damping < std::pow(settings_.servo.stiffness, 2) / 1e5) {
    return Objection{
        .parameter = "damping",
        .reason = "the snake's own lanes would ring with less than stiffness² / 100,000"};
  }
  const Body* unknown = obstacles_of(scene, *links_[0]).unknown;
  if (unknown == nullptr) return {};
  return Objection{.model = unknown->info().model,
                   .reason =
                       "the snake could touch this, and its lanes know only level planes "
                       "and upright cylinders and boxes that reach above and below it"};
}

std::unique_ptr<ModelLanes> PlanarSnake::lanes(const Block& block) const {
  std::array<const PlanarSettings*, lane_count> settings{};
  std::ranges::transform(block.models, settings.begin(), [](const Model* model) {
    return &static_cast<const PlanarSnake*>(model)->settings_;
  });
  if (simplified()) return make_simplified_lanes(settings, block);
  return make_snake_lanes(settings, block, settings_.map, obstacles_of(*world_, *links_[0]).known);
}

}  // namespace wriggle
