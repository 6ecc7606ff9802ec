// What a hydrostat offers to searches and planners: copies of itself in lanes, and its synergies.
#include <algorithm>

#include "models/hydrostat/hydrostat.h"
#include "models/hydrostat/lanes.h"

namespace wriggle::hydrostat {

std::optional<Objection> Hydrostat::objection_to_lanes(const SceneView& /*scene*/) const {
  if (settings_.integrator == Settings::Integrator::rk4) {
    return Objection{.parameter = "integrator", .reason = "lanes have only 'semi_implicit'"};
  }
  return {};
}

std::unique_ptr<ModelLanes> Hydrostat::lanes(const Block& block) const {
  Tissue<float> t(settings_);
  std::array<Placement, lane_count> placements;
  // This model is whichever candidate came first, so its own frame must not round the others.
  const Surroundings in_world(*world_, {});
  t.frames_apart.emplace();
  for (int lane = 0; lane < t.bodies; ++lane) {
    Settings s = static_cast<const Hydrostat*>(block.models[lane])->settings_;
    Pose& pose = (placements[lane] = block.placements[lane]).world_from_model;
    s.fixed = settings_.fixed;
    s.rides_on.clear();
    s.check();
    t.fill(lane, s, inverse(pose.orientation) * block.gravity[lane], block.dt,
           world_->refinement());
    t.restore(starting_state(s, placements[lane]), lane, 1);

    double height = ground_.empty() ? 0 : -unlimited;
    for (int bead = 0; bead < s.segments * s.beads && !ground_.empty(); ++bead) {
      const double outer = (bead % s.beads + 1.0) / s.beads;
      const Vec3 centre = (1 - outer) * t.mean(t.lattice.position, bead / s.beads, lane) +
                          outer * t.mean(t.lattice.position, bead / s.beads + 1, lane);
      height = std::max(
          height, in_world.rest_height(pose * centre, s.radius((bead + 1.0) / s.beads), ground_));
    }
    if (height == -unlimited)
      throw InvalidParameter("rest_on", "no part of it is above '" + ground_ + "'");
    pose.position.z += height;

    const std::array parts{pose.position, pose.orientation * Vec3{1, 0, 0},
                           pose.orientation * Vec3{0, 1, 0}, pose.orientation * Vec3{0, 0, 1}};
    for (int i = 0; i < 12; ++i)
      (*t.frames_apart)[i / 3][i % 3 * t.bodies + lane] = static_cast<float>(parts[i / 3][i % 3]);
  }
  t.mount = mount_;
  t.obstacles = in_world.near({}, unlimited, 0);
  return make_lanes(std::move(t), placements);
}

Parameters::Rows Hydrostat::synergies() const {
  const auto wave = [this](int halves) {
    std::vector<double> amounts(settings_.segments);
    for (int cell = 0; cell < settings_.segments; ++cell) {
      amounts[cell] = std::cos(pi * halves * (cell + 0.5) / settings_.segments);
    }
    return amounts;
  };
  Parameters::Rows patterns;
  const auto add = [&](std::vector<double> Posture::* way, int halves) {
    Posture posture;
    posture.*way = wave(halves);
    patterns.push_back(settings_.commands_for(posture));
  };
  for (int halves = 0; halves < std::min(4, settings_.segments); ++halves) {
    add(&Posture::bend, halves);
    if (settings_.dimensions == 3) add(&Posture::lift, halves);
  }
  add(&Posture::stretch, 0);
  return patterns;
}

std::vector<Vec3> Hydrostat::outline() const { return outline_of(*tissue_, world_from_model_); }

Supple::Reach Hydrostat::reach() const {
  return settings_.anchored() ? Reach{world_from_model_.position, longest()} : Reach{};
}

std::unique_ptr<Fork> Hydrostat::fork(double period) const {
  const auto moves = [](const Body* body) { return body->info().moves; };
  if (settings_.integrator == Settings::Integrator::rk4 ||
      std::ranges::any_of(world_->bodies(), moves)) {
    return nullptr;
  }
  Tissue<float> t(settings_);
  copy_to(t, period / world_->refinement());
  t.surveyed = settings_.dimensions == 3;  // A flat body is far less easily compressed.
  const int frames = t.frames * world_->refinement();
  return make_fork(std::move(t), world_from_model_, frames);
}

void Hydrostat::copy_to(Tissue<float>& t, double dt) const {
  for (int lane = 0; lane < t.bodies; ++lane)
    t.fill(lane, settings_, own_gravity(), dt, world_->refinement());
  t.restore(tissue_->save());
  t.mount = mount_;
  t.set_baths(*world_, world_from_model_);
  t.obstacles = surroundings_->near({}, reach().radius + 4 * settings_.radius(0), 0);
  std::erase_if(t.obstacles, [](const Obstacle& obstacle) { return obstacle.link->info().moves; });
}

std::unique_ptr<Futures> Hydrostat::futures(double dt) const {
  if (!anchors_.empty()) return nullptr;
  Tissue<float> t(settings_);
  copy_to(t, dt);
  return make_lanes(std::move(t), std::vector(lane_count, Placement{world_from_model_}),
                    [this, dt](Tissue<float>& lanes) { copy_to(lanes, dt); });
}

}  // namespace wriggle::hydrostat
