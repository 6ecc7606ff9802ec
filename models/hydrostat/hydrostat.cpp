#include "models/hydrostat/hydrostat.h"

#include <algorithm>
#include <numeric>

#include "models/hydrostat/gauges.h"
#include "models/hydrostat/lanes.h"
#include "models/hydrostat/skin.h"
#include "models/hydrostat/tissue.h"
#include "physics/soft/system.h"

namespace wriggle::hydrostat {
namespace {

/// The middle of the ring at the far end of one of a cell's beads.
Blend centre_of_bead(const Settings& s, int bead) {
  const int ring = s.lattice().ring;
  const double outer = (bead % s.beads + 1.0) / s.beads;
  Blend centre{2 * ring};
  for (int i = 0; i < centre.count; ++i) {
    centre.nodes[i] = bead / s.beads * ring + i;
    centre.weights[i] = (i < ring ? 1 - outer : outer) / ring;
  }
  return centre;
}

}  // namespace

void Hydrostat::build(Site& site) {
  settings_.check();
  world_ = &site.world();
  name_ = site.name();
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
  if (site.placement().rests && mount_ != nullptr)
    throw InvalidParameter("rest_on", "give either 'rest_on' or 'rides_on'");
  touches_.resize(settings_.segments);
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

void Hydrostat::lift(double height, std::string_view ground) {
  world_from_model_.position.z += height;
  ground_ = ground;
  surroundings_.emplace(*world_, world_from_model_);
  store_nodes();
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
  nodes_.emplace(*world_, outline(), masses, links);

  skin = {.friction = settings_.friction,
          .deepest = deepest_share * settings_.radius(settings_.segments / 2.0),
          .meets_links = false};
  for (const double mass : masses) skin.inverse_masses.push_back(mass > 0 ? 1 / mass : 0);
  for (int bead = 0; bead < settings_.segments * settings_.beads; ++bead) {
    skin.beads.push_back(
        {centre_of_bead(settings_, bead), settings_.radius((bead + 1.0) / settings_.beads)});
  }
  SoftSystem::of(*world_).add(*this);
}

void Hydrostat::add_channels(Site& site) {
  const Tissue<double>& t = *tissue_;
  const Lattice& l = t.lattice;
  for (int i = 0; double& command : commands_) {
    const std::string name = actuator_name(l, t.cells, i);
    site.actuator(
        i < t.cells * l.muscles
            ? Channel{name, "", "1 contracts the muscle fully, and -1 lengthens it.", {-1, 1}}
            : Channel{name, "", "At 1, the segment clings to what it touches.", {0, 1}},
        command);
    ++i;
  }
  for (int cell = 0; cell < t.cells; ++cell) {
    site.sensor({"angle." + std::to_string(cell), "rad", "How far the segment bends to the left."},
                [&t, cell] {
                  const Bend bend = bend_of(t, cell);
                  return std::atan2(bend.left, bend.along);
                });
  }
  for (int cell = 0; cell < t.cells && settings_.touch; ++cell) {
    site.sensor({"touch." + std::to_string(cell), "N", "What presses on the segment."},
                [this, cell] { return touches_[cell]; });
  }
  for (int axis = 0; axis < 3; ++axis) {
    site.metric({std::string("tip_") + "xyz"[axis], "m", "The centre of the last ring."},
                [this, &t, axis] {
                  return (world_from_model_ * t.mean(t.lattice.position, t.cells))[axis];
                });
  }
  site.metric({"volume_error", "", "The most that any cell's volume has been off, as a fraction."},
              [&t] { return t.volume_error(); });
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
  SoftSystem& system = SoftSystem::of(*world_);
  if (!anchors_.empty()) system.view(*mount_, world_from_model_, t.carriers);
  for (const Vec3& anchor : anchors_) {
    t.ties.push_back(
        {static_cast<int>(t.ties.size()), inverse(world_from_model_) * (mount_->pose() * anchor)});
  }
  for (Obstacle& obstacle : t.obstacles) {
    if (obstacle.link->info().moves)
      obstacle.carrier = system.view(*obstacle.link, world_from_model_, t.carriers);
  }
  t.set_baths(*world_, world_from_model_);

  // Other soft bodies meet round beads, as wide as the rings are now.
  const int ring = t.lattice.ring;
  for (int i = 0; i < std::ssize(skin.beads) && system.crowded(); ++i) {
    const auto width = [&](int at) {
      return norm(t.vector(t.lattice.position, at) - t.vector(t.lattice.position, at, ring / 2));
    };
    const int cell = i / t.beads;
    skin.beads[i].radius =
        std::lerp(width(cell), width(cell + 1), (i % t.beads + 1.0) / t.beads) / 2;
    skin.beads[i].adhesion = t.suckers[0] * t.row(t.lattice.suction)[t.at(cell)];
  }
}

Vec3 Hydrostat::place(int node) const {
  const auto [ring, own] = std::div(node, tissue_->lattice.ring);
  return world_from_model_ * tissue_->vector(tissue_->lattice.position, ring, own);
}

Vec3 Hydrostat::velocity(int node) const {
  const auto [ring, own] = std::div(node, tissue_->lattice.ring);
  return world_from_model_.orientation * tissue_->vector(tissue_->lattice.velocity, ring, own);
}

// A flat body's plane takes what would lift it out of there.
void Hydrostat::kick(int node, const Vec3& impulse) {
  Tissue<double>& t = *tissue_;
  const auto [ring, own] = std::div(node, t.lattice.ring);
  const Vec3 turned = inverse(world_from_model_.orientation) * impulse;
  if (t.lattice.dimensions == 2) t.impulse.z -= turned.z;
  t.set_vector(t.lattice.velocity, ring, own, 0,
               t.vector(t.lattice.velocity, ring, own) + skin.inverse_masses[node] * turned);
}

Deformable::Pace Hydrostat::begin(double dt) {
  Tissue<double>& t = *tissue_;
  if (dt != dt_ || world_->gravity() != gravity_) {
    dt_ = dt;
    gravity_ = world_->gravity();
    const std::vector<double> saved = t.save();
    t.sub_steps = 0;
    t.fill(0, settings_, own_gravity(), dt, world_->refinement());
    t.restore(saved);
  }
  t.send(commands_);
  load_nodes(dt);
  gather_surroundings(dt);
  t.clock = 0;
  const bool reference = settings_.integrator == Settings::Integrator::rk4;
  return {t.frames * (reference ? 1 : t.sub_steps),
          t.row(t.lattice.contact_rate)[t.at(0)] / (reference ? t.sub_steps : 1),
          !t.carriers.empty()};
}

void Hydrostat::sub_step(int index) {
  Tissue<double>& t = *tissue_;
  const bool reference = settings_.integrator == Settings::Integrator::rk4;
  const int within = reference ? 0 : index < t.sub_steps ? index : index % t.sub_steps;
  const bool booking = !t.anchored || !t.baths.empty();
  if (within == 0 && booking) moment_before_ = moment();
  if (reference) {
    advance_by_runge_kutta(t, settings_.tolerance * settings_.length / world_->refinement(),
                           reference_step_);
  } else {
    hydrostat::sub_step(t, within);
  }
  if (booking && (reference || within + 1 == t.sub_steps)) book_frame();
}

void Hydrostat::finish(double dt) {
  Tissue<double>& t = *tissue_;
  if (!(norm(t.mean(t.lattice.velocity, t.cells)) < 1e6)) {
    throw std::runtime_error(
        "it diverged. Raise world.refine, or look for a load that is very large for its stiffness");
  }
  for (CarrierView& carrier : t.carriers) {
    carrier.follow(dt);
    carrier.finish(dt, booked);
  }
  for (int cell = 0; cell < t.cells && settings_.touch; ++cell) {
    touches_[cell] = t.row(t.lattice.touch)[t.at(cell)];
    for (int k = 0; k < t.beads; ++k) touches_[cell] += skin.beads[cell * t.beads + k].pressed / dt;
  }
  for (const auto& [node, anchor] : t.ties) {
    const Vec3 place = t.vector(t.lattice.position, 0, node);
    booked.gap = std::max(booked.gap, norm(anchor + t.carriers[0].displacement(place) - place));
  }
  store_nodes();
}

void Hydrostat::load_nodes(double dt) {
  Tissue<double>& t = *tissue_;
  for (int i = 0; i < (t.cells + 1) * t.lattice.ring; ++i) {
    const std::optional<BulletNodes::Disturbance> found = nodes_->take_disturbance(i, dt);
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
void Hydrostat::book_frame() {
  Tissue<double>& t = *tissue_;
  t.impulse -= settings_.drag * (moment() - moment_before_);
  double from_fluids = 0;
  for (int ring = 0; ring <= t.cells; ++ring) {
    const double scale = t.frame * masses_[ring] * t.lattice.ring;
    const Vec3 pull = t.vector(t.lattice.pull, ring);
    t.impulse += scale * pull;
    if (t.baths.empty()) continue;
    from_fluids +=
        scale * dot(pull - t.vector(t.lattice.gravity, ring), t.mean(t.lattice.velocity, ring));
  }
  booked.supplied += std::max(0.0, from_fluids);
}

std::optional<Ledger> Hydrostat::ledger() const {
  Ledger ledger = booked;
  *ledger.impulse += world_from_model_.orientation * tissue_->impulse;
  if (tissue_->anchored) ledger.impulse.reset();
  ledger.thickness = 2 * settings_.radius(settings_.segments / 2.0);
  ledger.penetration = std::max(ledger.penetration, tissue_->penetration);
  ledger.volume_error = tissue_->volume_error();
  return ledger;
}

void Hydrostat::store_nodes() {
  const Tissue<double>& t = *tissue_;
  const Quat& turn = world_from_model_.orientation;
  const std::array axes{turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0}, turn * Vec3{0, 0, 1}};
  const auto turned = [&](const Vec3& v) { return v.x * axes[0] + v.y * axes[1] + v.z * axes[2]; };
  for (int ring = 0; ring <= t.cells; ++ring) {
    for (int node = 0; node < t.lattice.ring; ++node) {
      nodes_->move(ring * t.lattice.ring + node,
                   world_from_model_.position + turned(t.vector(t.lattice.position, ring, node)),
                   turned(t.vector(t.lattice.velocity, ring, node)));
    }
  }
}

void Hydrostat::state(State& state) {
  std::vector<double> saved = tissue_->save();
  state.add("tissue", std::span(saved).first(tissue_->released_size()));
  state.add("grips", std::span(saved).subspan(tissue_->released_size()));
  if (settings_.touch) state.add("touches", touches_);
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
  totals.energy -= dot(settings_.tip_force, t.mean(l.position, t.cells));
}

Rig Hydrostat::rig() const {
  return rig_of(*tissue_, world_from_model_, settings_.paint.colour(), name_);
}

std::vector<Pose> Hydrostat::bone_poses() const { return bones_of(*tissue_, world_from_model_); }

void Hydrostat::draw(Drawing& drawing) const {
  drawing.skins.push_back(skin_of(*tissue_, world_from_model_, settings_.paint.colour()));
}

}  // namespace wriggle::hydrostat
