#include "models/snake/planar_snake.h"

#include <algorithm>

#include "models/snake/snake_lanes.h"

namespace wriggle {

void PlanarSnake::declare(Parameters& parameters) {
  settings_.declare(parameters);
  sensors_.declare(parameters);
}

TreePlan PlanarSnake::plan(const Placement& placement) const {
  const SnakeSettings& s = settings_;
  const double radius = s.thickness();
  const Shape body{.kind = Shape::Kind::capsule, .radius = radius, .length = s.link_length};
  const Vec3 moments{s.link_mass * radius * radius / 2, s.link_inertia(), s.link_inertia()};

  TreePlan tree{.root = TreePlan::Root::planar, .placement = placement};
  for (int i = 0; i < s.links; ++i) {
    const double x = ((s.links - 1) / 2.0 - i) * s.link_length;
    const Paint paint{(i % 2 == 0 ? 1 : 0.75) * s.paint.rgb};
    tree.links.push_back({.name = std::to_string(i),
                          .tree_from_link = {{x, 0, 0}},
                          .parts = {{body, {{}, turning_z_to({1, 0, 0})}, paint.colour()}},
                          .mass = s.link_mass,
                          .inertia = Inertia{.moments = moments},
                          .parent = i - 1,
                          .joint = {.anchor = {x + s.link_length / 2, 0, 0}}});
  }
  return tree;
}

void PlanarSnake::build(Site& site) {
  if ((site.placement().world_from_model.orientation * Vec3{0, 0, 1}).z < 1 - 1e-9) {
    throw InvalidParameter("orientation",
                           "a planar snake lies flat; to give it a slope, tilt world.gravity");
  }
  world_ = &site.world();
  links_ = world_->add(plan(site.placement()));
  friction_.resize(2 * links_.size());
  for (std::size_t i = 1; i < links_.size(); ++i) {
    Axis& axis = links_[i]->axes()[0];
    axis.limits = {-SnakeSettings::joint_limit, SnakeSettings::joint_limit};
    const std::string name = std::to_string(i - 1);
    add_joint_sensors(site, name, axis);
    site.actuator({"target." + name, "rad", "The angle that its servo seeks.", axis.limits},
                  axis.drive.target);
  }
  changed();
  sensors_.build(site, [&](const std::string& name, const std::string& key) {
    const auto found =
        std::ranges::find(links_, name, [](const Link* link) { return link->info().name; });
    if (found == links_.end()) {
      throw InvalidParameter(
          key, "expected a link's number, from 0 at the head to " + links_.back()->info().name);
    }
    return std::vector<LinkSensors::Mount>{{*found}};
  });
}

// Against a peg, Coulomb's coefficients hold too.
void PlanarSnake::changed() {
  const bool coulomb = settings_.law == SnakeSettings::Law::coulomb;
  for (Link* link : links_) {
    link->set_surface({.directional = coulomb ? std::optional(settings_.friction) : std::nullopt});
    for (Axis& axis : link->axes()) retune(axis.drive, settings_.servo);
  }
}

void PlanarSnake::state(State& state) {
  state.add("friction", friction_);
  sensors_.state(state);
}

// Friction is a pair of bounded constraints for each link. A smoothed force would be cheaper, but
// it does not converge, and evolution finds gaits that live on the error.
void PlanarSnake::step(double /*dt*/) {
  const double weight = settings_.link_mass * std::max(0.0, -world_->gravity().z);
  const DirectionalFriction& mu = settings_.friction;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Vec3 centre = links_[i]->centre_of_mass();
    const auto resist = [&](const Vec3& direction, double onward, double back, double& force) {
      Row row{.a = links_[i], .point_a = centre, .direction = direction, .result = &force};
      if (settings_.law == SnakeSettings::Law::coulomb) {
        row.force = {-onward * weight, back * weight};
      } else {
        const double coefficient =
            dot(links_[i]->velocity_at(centre), direction) > 0 ? onward : back;
        row.compliance = coefficient > 0 ? 1 / coefficient : 0;
        if (coefficient == 0) row.force = {0, 0};
      }
      world_->add(row);
    };
    const Vec3 ahead = links_[i]->pose().orientation * Vec3{1, 0, 0};
    resist(ahead, mu.forward, mu.backward, friction_[2 * i]);
    resist({-ahead.y, ahead.x, 0}, mu.sideways, mu.sideways, friction_[2 * i + 1]);
  }
}

void PlanarSnake::draw(Drawing& drawing) const {
  sensors_.draw(drawing);
  const double radius = settings_.thickness();
  for (const double side : {-1, 1}) {
    const Vec3 eye = Vec3{settings_.link_length / 2, 0, 0} + radius * Vec3{0.4, 0.5 * side, 0.62};
    drawing.balls.push_back({links_[0]->pose() * eye, radius / 4, {0.08F, 0.08F, 0.1F}});
  }
}

std::optional<Objection> PlanarSnake::objection_to_lanes(const SceneView& scene) const {
  for (const Body* body : scene.bodies()) {
    const BodyInfo& info = body->info();
    const bool floor = info.parts.size() == 1 && info.parts[0].shape.kind == Shape::Kind::plane &&
                       (body->pose().orientation * Vec3{0, 0, 1}).z > 0.999;
    if (info.model != links_[0]->info().model && !floor) {
      return Objection{.model = info.model,
                       .reason = "the snake could touch this, and its lanes have no contacts"};
    }
  }
  return {};
}

std::unique_ptr<ModelLanes> PlanarSnake::lanes(const Block& block) const {
  std::array<const SnakeSettings*, lane_count> settings{};
  std::ranges::transform(block.models, settings.begin(), [](const Model* model) {
    return &static_cast<const PlanarSnake*>(model)->settings_;
  });
  return make_snake_lanes(settings, block);
}

}  // namespace wriggle
