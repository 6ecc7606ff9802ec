#include "models/muscle/cloth.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "models/muscle/cloth_kernel.h"
#include "models/muscle/sack.h"
#include "models/soft/soft_body.h"
#include "physics/bullet/soft_law.h"

namespace wriggle::muscle {
namespace {

/// Sub-steps a second, beyond which a run would seem to hang.
constexpr double most_sub_steps = 2e6;

/// A contact's angular frequency times the longest stable sub-step.
constexpr double contact_share = 0.5;

/// s, in which the pressure follows its command. Without it the cloth would ring with each tick.
constexpr double filling_time = 0.03;

/// The nodes keep half a step behind the links, as leapfrog's velocities do: each step takes the
/// poles from the middle of the last to the middle of the next. The mean force is then that of the
/// links' present places, which neither feeds nor damps their motion.
class Cloth final : public SoftMuscle {
 public:
  Cloth(World& world, const Settings& settings, const Attachment& from, const Attachment& to,
        const Command& command)
      : SoftMuscle(world, settings, from, to, command), f_(settings.rings - 2, settings.around) {
    const Vec3 origin = from.place();
    const std::vector<Vec3> nodes =
        spindle({}, to.place() - origin, settings.radius, settings.rings, settings.around);
    f_.poles = {nodes.front(), nodes.back()};
    f_.node_mass = static_cast<float>(settings.mass / (f_.rings * f_.around));
    f_.damping = static_cast<float>(settings.cloth_damping);
    // Waves along the fibres are faster than any step, and would beat with it if left to ring.
    f_.axial_damping = static_cast<float>(1.5 * std::sqrt(settings.along / settings.mass));
    for (int i = 0; i < f_.rings * f_.around; ++i) {
      const double share = (i / f_.around + 1.0) / (f_.rings + 1);  // NOLINT(*-integer-division)
      f_.set(f_.places, i / f_.around, i % f_.around, nodes[i + 1]);
      f_.set(f_.velocities, i / f_.around, i % f_.around,
             from.velocity() + share * (to.velocity() - from.velocity()));
    }
    weave(nodes);

    std::vector<double> masses(nodes.size(), f_.node_mass);
    masses.front() = masses.back() = 0;
    soft_body_.emplace(world, outline(), masses, fibres(settings.rings, settings.around));
  }

  void state(State& state, const std::string& name) override {
    SoftMuscle::state(state, name);
    std::vector<double> saved;
    for (const float* rows : {f_.places, f_.velocities}) {
      each_node([&](int ring, int node) {
        const Vec3 v = f_.get(rows, ring, node);
        saved.insert(saved.end(), {v.x, v.y, v.z});
      });
    }
    state.add(name + "nodes", saved);
    state.add(name + "started", started_);
    state.add(name + "origin", origin_);
    state.add(name + "last_pole", f_.poles[1]);
    state.add(name + "first_pole", f_.poles[0]);
    state.add(name + "pressure", pressure_);
    state.add(name + "volume", f_.volume);
    state.add(name + "steadying", steadying_);
    state.add(name + "step", f_.dt);
    if (!state.loading()) return;
    const double* next = saved.data();
    for (float* rows : {f_.places, f_.velocities}) {
      each_node([&](int ring, int node) {
        f_.set(rows, ring, node, {next[0], next[1], next[2]});
        next += 3;
      });
    }
    store_nodes();
  }

  void account(Totals& totals) const override {
    SoftMuscle::account(totals);
    const double mass = f_.node_mass;
    const Vec3 start = origin();
    const Vec3 gravity = world_.gravity();
    each_node([&](int ring, int node) {
      const Vec3 velocity = f_.get(f_.velocities, ring, node);
      const Vec3 place = start + f_.get(f_.places, ring, node) + f_.dt / 2 * velocity;
      totals.mass += mass;
      totals.moment += mass * place;
      totals.momentum += mass * velocity;
      totals.angular_momentum += mass * cross(place, velocity);
      totals.energy += mass * (dot(velocity, velocity) / 2 - dot(gravity, place));
    });
    totals.energy += elastic_energy();
  }

  [[nodiscard]] double elastic_energy() const override {
    double twice = 0;
    const auto add = [&](const Vec3& span, double rest, double stiffness) {
      const double stretch = std::max(0.0, norm(span) - rest);
      twice += stiffness * stretch * stretch;
    };
    each_node([&](int ring, int node) {
      const Vec3 x = f_.get(f_.places, ring, node);
      const Fabric::Ring& own = f_.make[ring];
      add(x - (ring > 0 ? f_.get(f_.places, ring - 1, node) : f_.poles[0]), own.along_rest,
          own.along_stiffness);
      add(x - f_.get(f_.places, ring, (node + 1) % f_.around), own.hoop_rest, own.hoop_stiffness);
      if (ring + 1 < f_.rings) return;
      add(x - f_.poles[1], f_.make.back().along_rest, f_.make.back().along_stiffness);
    });
    return twice / 2;
  }

  [[nodiscard]] double volume() const override { return f_.volume; }
  [[nodiscard]] double pressure() const override { return pressure_; }

  void draw(Drawing& drawing) const override {
    drawing.skins.push_back(closed_skin(outline(), f_.around, colour()));
  }

 private:
  template <class Visit>
  void each_node(const Visit& visit) const {
    for (int ring = 0; ring < f_.rings; ++ring) {
      for (int node = 0; node < f_.around; ++node) visit(ring, node);
    }
  }

  /// Until its first step it goes wherever its model is put, as by `rest_on`.
  [[nodiscard]] Vec3 origin() const { return started_ ? origin_ : from_.place(); }

  [[nodiscard]] std::vector<Vec3> outline() const {
    const Vec3 start = origin();
    std::vector<Vec3> nodes{start + f_.poles[0]};
    each_node([&](int ring, int node) { nodes.push_back(start + f_.get(f_.places, ring, node)); });
    nodes.push_back(start + f_.poles[1]);
    return nodes;
  }

  /// Sets the fibres' lengths and stiffnesses, and from those the sub-step.
  void weave(const std::vector<Vec3>& nodes) {
    const Settings& s = settings_;
    const int last = static_cast<int>(nodes.size()) - 1;
    const double pitch = natural_ / (f_.rings + 1);
    const double along = s.along * (f_.rings + 1) / f_.around;
    const double hoop = s.hoop * pitch / (2 * s.radius * std::sin(pi / f_.around));
    for (int ring = 0; ring <= f_.rings; ++ring) {
      const int i = std::min(1 + ring * f_.around, last);
      const double chord = i < last ? norm(nodes[i + 1] - nodes[i]) : 1;
      f_.make.push_back(
          {static_cast<float>(norm(nodes[i] - nodes[ring > 0 ? 1 + (ring - 1) * f_.around : 0])),
           static_cast<float>(along), static_cast<float>(chord), static_cast<float>(hoop)});
    }

    // Fibres along and round are at right angles, but each stiffens the other's way when it is
    // taut, and so does the pressure.
    const double taut = s.pressure.max * s.reference_pressure * pitch;
    const double stiffness = std::max(along, hoop) + std::min(along, hoop) / 3 + taut;
    stable_step_ = (s.collide ? 0.8 : 0.9) * std::sqrt(f_.node_mass / stiffness);
    f_.contact_stiffness =
        static_cast<float>(f_.node_mass * std::pow(contact_share / stable_step_, 2));
    if (1 / stable_step_ > most_sub_steps) {
      throw InvalidParameter(
          "muscle.mass",
          fmt::format("a cloth so light and stiff would need {:.2g} sub-steps a second, and the "
                      "limit is {:.2g}",
                      1 / stable_step_, most_sub_steps));
    }
  }

  void pull(double dt) override {
    step_soft_body(world_, [this, dt] { advance_fabric(dt); });
  }

  void advance_fabric(double dt) {
    const Vec3 a = from_.place();
    const Vec3 b = to_.place();
    const Vec3 a_velocity = from_.link->velocity_at(a);
    const Vec3 b_velocity = to_.link->velocity_at(b);
    f_.shift = started_ ? origin_ - a : Vec3{};
    f_.poles = {f_.poles[0] + f_.shift, f_.poles[1] + f_.shift};
    f_.goals = {dt / 2 * a_velocity, b - a + dt / 2 * b_velocity};
    origin_ = a;

    // It starts empty, and fills through a valve.
    const Range& range = settings_.pressure;
    const double sought =
        std::lerp(range.min, range.max, activation_) * settings_.reference_pressure;
    f_.pressures[0] = pressure_;
    f_.pressures[1] = pressure_ = sought + (pressure_ - sought) * std::exp(-dt / filling_time);
    f_.gravity = world_.gravity();
    f_.dt = dt;
    f_.sub_steps = static_cast<int>(std::ceil(dt * world_.refinement() / stable_step_));
    if (settings_.collide) gather_obstacles(dt);
    int index = 0;
    each_node([&](int ring, int node) {
      const std::optional<SoftBody::Disturbance> found = soft_body_->take_disturbance(++index, dt);
      if (!found) return;
      f_.set(f_.places, ring, node, f_.get(f_.places, ring, node) + found->shift);
      f_.set(f_.velocities, ring, node, f_.get(f_.velocities, ring, node) + found->kick);
    });
    const double volume_before = f_.volume;
    advance(f_);
    if (!(f_.volume < 1e3 * std::pow(natural_ + settings_.radius, 3))) {
      throw std::runtime_error("a cloth muscle burst. Lower its pressure, or raise world.rate");
    }
    if (started_)
      work_ += std::max(0.0, (f_.pressures[0] + pressure_) / 2 * (f_.volume - volume_before));
    started_ = true;
    f_.poles = f_.goals;

    push(from_, f_.impulses[0], dt);
    push(to_, f_.impulses[1], dt);
    for (Carrier& carrier : f_.carriers) {
      carrier.finish(dt);
      ledger_.supplied += carrier.supplied();
    }
    *ledger_.impulse +=
        f_.node_mass * f_.rings * f_.around * dt * f_.gravity + std::exchange(f_.from_scenery, {});
    ledger_.penetration = f_.penetration;
    const Vec3 direction = normalized(b - a);
    tension_ = dot(f_.impulses[0] - f_.impulses[1], direction) / (2 * dt);
    steady(a, b, dot(a_velocity - b_velocity, direction), dt);
    store_nodes();
  }

  // The muscle's viscosity, and Newmark's term for the stiffest that it can be, which keeps a light
  // load stable. That is an inertia that vanishes with the square of the step.
  void steady(const Vec3& a, const Vec3& b, double speed, double dt) {
    if (!from_.yields() && !to_.yields()) return;
    const double inertia = settings_.along * dt / 4;
    const double compliance = 1 / (settings_.damping + inertia);
    tension_ += steadying_;
    world_.add(Row{.a = from_.link,
                   .point_a = a,
                   .b = to_.link,
                   .point_b = b,
                   .direction = normalized(b - a),
                   .target = compliance * inertia * speed,
                   .compliance = compliance,
                   .result = &steadying_});
  }

  void gather_obstacles(double dt) {
    const Pose world_from_muscle{origin_};
    f_.obstacles = Surroundings(world_, world_from_muscle)
                       .near((f_.poles[0] + f_.poles[1]) / 2, natural_ / 2 + settings_.radius, dt);
    f_.carriers = carriers_for(f_.obstacles, world_from_muscle);
  }

  void store_nodes() {
    const Vec3 start = origin();
    int index = 0;
    soft_body_->move(index++, start + f_.poles[0], from_.velocity());
    each_node([&](int ring, int node) {
      soft_body_->move(index++, start + f_.get(f_.places, ring, node),
                       f_.get(f_.velocities, ring, node));
    });
    soft_body_->move(index, start + f_.poles[1], to_.velocity());
  }

  Fabric f_;
  std::optional<SoftBody> soft_body_;
  double stable_step_ = 0;

  // State, besides the fabric's.
  bool started_ = false;
  Vec3 origin_;
  double pressure_ = 0;
  double steadying_ = 0;
};

}  // namespace

std::unique_ptr<Muscle> make_cloth(World& world, const Settings& settings, const Attachment& from,
                                   const Attachment& to, const Command& command) {
  return std::make_unique<Cloth>(world, settings, from, to, command);
}

}  // namespace wriggle::muscle
