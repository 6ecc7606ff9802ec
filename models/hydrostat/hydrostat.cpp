#include "models/hydrostat/hydrostat.h"

#include <algorithm>
#include <numeric>

#include "models/hydrostat/lanes.h"
#include "models/hydrostat/runge_kutta.h"
#include "models/hydrostat/skin.h"
#include "physics/bullet/soft_law.h"

namespace wriggle::hydrostat {
namespace {

void send(std::span<const double> commands, Tissue<double>& t) {
  for (int i = 0; const double command : commands) {
    t.row(t.lattice.command + i % t.lattice.muscles)[t.at(i / t.lattice.muscles)] = command;
    ++i;
  }
}

/// The state in which a body starts: at rest in its posture, or else straight.
std::vector<double> starting_state(Settings s, const Placement& placement) {
  const bool moves = !s.anchored();
  const double wave_speed = std::sqrt(s.stiffness / s.density);
  const double slowest = 5 * s.radius(s.segments / 2.0) * wave_speed / (s.length * s.length);
  s.fixed = true;
  s.rides_on.clear();
  s.water = 0;
  s.drag = 2 * slowest;
  s.muscle_speed = slowest / 2;
  Tissue<double> t(s);
  t.surveyed = false;
  t.fill(0, s, {}, 10 * s.stable_step(), 1);
  send(s.commands_for(s.posture), t);

  // It is damped about critically, so its slowest mode dies away as fast as it can.
  const double settled = s.posture.empty() ? 0 : std::min(14 / slowest / t.frame, 1e5);
  for (int frame = 0; frame < settled; ++frame) advance(t);
  const Vec3 velocity = inverse(placement.world_from_model.orientation) * placement.velocity;
  for (int ring = 0; ring <= t.cells; ++ring) {
    for (int node = 0; node < t.lattice.ring; ++node) {
      t.set_vector(t.lattice.velocity, ring, node, 0, moves ? velocity : Vec3{});
    }
  }
  return t.save();
}

}  // namespace

void Hydrostat::build(Site& site) {
  settings_.check();
  world_ = &site.world();
  world_from_model_ = site.placement().world_from_model;
  mount(site);
  for (int ring = 0; ring <= settings_.segments; ++ring)
    masses_.push_back(settings_.node_mass(ring));
  commands_ = settings_.commands_for(settings_.posture);

  // The step is not known yet, so the first one fills the tissue again.
  tissue_.emplace(settings_);
  tissue_->fill(0, settings_, {}, 1, 1);
  tissue_->restore(starting_state(settings_, site.placement()));
  survey(*tissue_);
  if (site.placement().rests) lay_down();
  surroundings_.emplace(*world_, world_from_model_);
  add_soft_body();
  add_channels(site);
}

void Hydrostat::mount(Site& site) {
  if (settings_.rides_on.empty()) return;
  const Body* body = site.world().find(settings_.rides_on);
  const auto found = std::ranges::find(world_->links(), body);
  if (found == world_->links().end()) {
    throw InvalidParameter("rides_on", "'" + settings_.rides_on + "' has no rigid body");
  }
  mount_ = *found;
  if (!mount_->info().moves) {
    settings_.rides_on.clear();
    settings_.fixed = true;
    return;
  }
  const Pose mount_from_model = inverse(mount_->pose()) * world_from_model_;
  for (int node = 0; node < settings_.lattice().ring; ++node) {
    anchors_.push_back(mount_from_model * settings_.place(0, node));
  }
}

void Hydrostat::lay_down() {
  if (mount_ != nullptr) throw InvalidParameter("rest_on", "give either 'rest_on' or 'rides_on'");
  double lift = -unlimited;
  for (int ring = 0; ring <= settings_.segments; ++ring) {
    const Vec3 centre = world_from_model_ * tissue_->mean(tissue_->lattice.position, ring);
    if (const std::optional<RayHit> below = world_->ground(centre.x, centre.y)) {
      lift = std::max(lift, below->point.z +
                                settings_.radius(ring) / std::max(below->normal.z, 0.5) - centre.z);
    }
  }
  if (lift == -unlimited) throw InvalidParameter("rest_on", "no part of it is above any scenery");
  world_from_model_.position.z += lift;
}

void Hydrostat::add_soft_body() {
  const Lattice& l = tissue_->lattice;
  std::vector<double> masses;
  std::vector<std::pair<int, int>> links;
  for (int ring = 0; ring <= settings_.segments; ++ring) {
    masses.insert(masses.end(), l.ring, ring == 0 && settings_.anchored() ? 0 : masses_[ring]);
    for (const Spring& spring : l.springs) {
      if (ring == 0) break;
      links.emplace_back((ring - 1) * l.ring + spring.from, (ring - 1) * l.ring + spring.to);
    }
  }
  soft_body_.emplace(*world_, outline(), masses, links);
}

void Hydrostat::add_channels(Site& site) {
  const Tissue<double>& t = *tissue_;
  const Lattice& l = t.lattice;
  for (int i = 0; double& command : commands_) {
    site.actuator({actuator_name(l, i / l.muscles, i % l.muscles),
                   "",
                   "1 contracts the muscle fully, and -1 lengthens it.",
                   {-1, 1}},
                  command);
    ++i;
  }
  for (int cell = 0; cell < t.cells; ++cell) {
    site.sensor({"angle." + std::to_string(cell), "rad", "How far the segment bends to the left."},
                [&t, cell] { return bend_of(t, cell); });
  }
  for (int axis = 0; axis < 3; ++axis) {
    site.metric({std::string("tip_") + "xyz"[axis], "m", "The centre of the last ring."},
                [this, &t, axis] {
                  return (world_from_model_ * t.mean(t.lattice.position, t.cells))[axis];
                });
  }
  site.metric({"volume_error", "", "The most that any cell's volume has been off, as a fraction."},
              [this] { return volume_error(); });
  site.metric({"penetration", "m", "The deepest that it has pressed into anything."},
              [&t] { return t.penetration; });
}

Vec3 Hydrostat::own_gravity() const {
  return inverse(world_from_model_.orientation) * world_->gravity();
}

// Muscles lengthen it by `contraction`, and squeezing it adds to that. A load may add a little.
double Hydrostat::longest() const { return settings_.length * 1.05 / (1 - settings_.contraction); }

void Hydrostat::gather_surroundings(double dt) {
  Tissue<double>& t = *tissue_;
  const Vec3 middle = t.mean(t.lattice.position, t.cells / 2);
  const Vec3 drift = t.mean(t.lattice.velocity, t.cells / 2);
  t.obstacles =
      surroundings_->near(middle, longest() + 4 * settings_.radius(0) + 2 * norm(drift) * dt, dt);
  t.mount = mount_;
  t.carriers.clear();
  t.ties.clear();
  if (!anchors_.empty()) t.carriers.emplace_back(*mount_, world_from_model_);
  for (const Vec3& anchor : anchors_) {
    t.ties.push_back(
        {static_cast<int>(t.ties.size()), inverse(world_from_model_) * (mount_->pose() * anchor)});
  }
  t.carriers = carriers_for(t.obstacles, world_from_model_, std::move(t.carriers));
}

void Hydrostat::step(double dt) {
  step_soft_body(*world_, [this, dt] { advance_tissue(dt); });
}

void Hydrostat::advance_tissue(double dt) {
  Tissue<double>& t = *tissue_;
  if (dt != dt_ || world_->gravity() != gravity_) {
    dt_ = dt;
    gravity_ = world_->gravity();
    const std::vector<double> saved = t.save();
    t.sub_steps = 0;
    t.fill(0, settings_, own_gravity(), dt, world_->refinement());
    t.restore(saved);
  }
  send(commands_, t);
  load_nodes(dt);
  gather_surroundings(dt);
  for (int frame = 0; frame < t.frames; ++frame) {
    const Vec3 before = t.anchored ? Vec3{} : moment();
    if (settings_.integrator == Settings::Integrator::rk4) {
      advance_by_runge_kutta(t, settings_.tolerance * settings_.length / world_->refinement(),
                             reference_step_);
    } else {
      advance(t);
    }
    if (!t.anchored) book_frame(before);
  }
  if (!(norm(t.mean(t.lattice.velocity, t.cells)) < 1e6)) {
    throw std::runtime_error(
        "it diverged. Raise world.refine, or look for a load that is very large for its stiffness");
  }
  for (Carrier& carrier : t.carriers) {
    carrier.finish(dt);
    ledger_.supplied += carrier.supplied();
    if (carrier.yields()) t.impulse += carrier.impulse();
  }
  for (const auto& [node, anchor] : t.ties) {
    const Vec3 place = t.vector(t.lattice.position, 0, node);
    ledger_.gap = std::max(ledger_.gap, norm(anchor + t.carriers[0].displacement(place) - place));
  }
  store_nodes();
}

void Hydrostat::load_nodes(double dt) {
  Tissue<double>& t = *tissue_;
  for (int i = 0; i < (t.cells + 1) * t.lattice.ring; ++i) {
    const std::optional<SoftBody::Disturbance> found = soft_body_->take_disturbance(i, dt);
    if (!found) continue;
    const auto [ring, node] = std::div(i, t.lattice.ring);
    for (const auto& [rows, change] : {std::pair(t.lattice.position, found->shift),
                                       std::pair(t.lattice.velocity, found->kick)}) {
      t.set_vector(rows, ring, node, 0,
                   t.vector(rows, ring, node) + inverse(world_from_model_.orientation) * change);
    }
  }
}

Vec3 Hydrostat::moment() const {
  const Tissue<double>& t = *tissue_;
  Vec3 sum;
  for (int ring = 0; ring <= t.cells; ++ring) {
    sum += masses_[ring] * t.lattice.ring * t.mean(t.lattice.position, ring);
  }
  return sum;
}

// Drag is in proportion to speed, so its impulse is in proportion to the way gone.
void Hydrostat::book_frame(const Vec3& moment_before) {
  Tissue<double>& t = *tissue_;
  t.impulse -= settings_.drag * (moment() - moment_before);
  for (int ring = 0; ring <= t.cells; ++ring) {
    t.impulse += t.frame * masses_[ring] * t.lattice.ring * t.vector(t.lattice.pull, ring);
  }
}

double Hydrostat::volume_error() const {
  const double* worst = tissue_->row(tissue_->lattice.worst_error) + Tissue<double>::at(0);
  return *std::max_element(worst, worst + tissue_->cells);
}

std::optional<Ledger> Hydrostat::ledger() const {
  Ledger ledger = ledger_;
  if (!tissue_->anchored) ledger.impulse = world_from_model_.orientation * tissue_->impulse;
  ledger.thickness = 2 * settings_.radius(settings_.segments / 2.0);
  ledger.penetration = tissue_->penetration;
  ledger.volume_error = volume_error();
  return ledger;
}

void Hydrostat::store_nodes() {
  const Tissue<double>& t = *tissue_;
  const Quat& turn = world_from_model_.orientation;
  const std::array axes{turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0}, turn * Vec3{0, 0, 1}};
  const auto turned = [&](const Vec3& v) { return v.x * axes[0] + v.y * axes[1] + v.z * axes[2]; };
  for (int ring = 0; ring <= t.cells; ++ring) {
    for (int node = 0; node < t.lattice.ring; ++node) {
      soft_body_->move(
          ring * t.lattice.ring + node,
          world_from_model_.position + turned(t.vector(t.lattice.position, ring, node)),
          turned(t.vector(t.lattice.velocity, ring, node)));
    }
  }
}

void Hydrostat::state(State& state) {
  std::vector<double> saved = tissue_->save();
  state.add("tissue", saved);
  state.add("penetration", tissue_->penetration);
  state.add("reference_step", reference_step_);
  if (!state.loading()) return;
  tissue_->restore(saved);
  survey(*tissue_);
  store_nodes();
}

void Hydrostat::account(Totals& totals) const {
  const Tissue<double>& t = *tissue_;
  const Lattice& l = t.lattice;
  Vec3 weight = (1 - settings_.water / settings_.density) * own_gravity();
  if (l.dimensions == 2) weight.z = 0;
  weight = world_from_model_.orientation * weight;
  for (int ring = 0; ring <= t.cells; ++ring) {
    const double mass = masses_[ring];
    for (int node = 0; node < l.ring; ++node) {
      const Vec3 place = world_from_model_ * t.vector(l.position, ring, node);
      const Vec3 velocity = world_from_model_.orientation * t.vector(l.velocity, ring, node);
      totals.mass += mass;
      totals.moment += mass * place;
      totals.momentum += mass * velocity;
      totals.angular_momentum += mass * cross(place, velocity);
      totals.energy += mass * (dot(velocity, velocity) / 2 - dot(weight, place));
    }
    totals.energy += t.row(l.energy)[t.at(ring - 1)];
    totals.work += t.row(l.work)[t.at(ring)];
  }
}

void Hydrostat::draw(Drawing& drawing) const {
  drawing.skins.push_back(skin_of(*tissue_, world_from_model_, settings_.paint.colour()));
}

// Lanes are made from this model's settings alone, and a gene or a draw may move the scenery.
std::optional<Objection> Hydrostat::objection_to_lanes(const SceneView& scene) const {
  if (settings_.integrator == Settings::Integrator::rk4) {
    return Objection{.parameter = "integrator", .reason = "lanes have only 'semi_implicit'"};
  }
  if (scene.bodies().empty()) return {};
  return Objection{.model = scene.bodies()[0]->info().model,
                   .reason = "the hydrostat could touch this, and its lanes evolve in empty space"};
}

std::unique_ptr<ModelLanes> Hydrostat::lanes(const Block& block) const {
  Tissue<float> t(settings_);
  std::array<const Settings*, lane_count> all{};
  for (int lane = 0; lane < t.bodies; ++lane) {
    const Settings& s = static_cast<const Hydrostat*>(block.models[lane])->settings_;
    const Placement& placement = block.placements[lane];
    s.check();
    all[lane] = &s;
    t.fill(lane, s, inverse(placement.world_from_model.orientation) * block.gravity[lane], block.dt,
           world_->refinement());
    t.restore(starting_state(s, placement), lane, 1);
  }
  return make_lanes(std::move(t), block.placements, all);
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
  const int refinement = world_->refinement();
  for (int lane = 0; lane < t.bodies; ++lane) {
    t.fill(lane, settings_, own_gravity(), period / refinement, refinement);
  }
  t.restore(tissue_->save());
  t.surveyed = false;
  t.mount = mount_;
  t.obstacles = surroundings_->near({}, reach().radius + 4 * settings_.radius(0), 0);
  const int frames = t.frames * refinement;
  return make_fork(std::move(t), world_from_model_, frames);
}

}  // namespace wriggle::hydrostat
