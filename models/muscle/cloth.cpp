#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "models/muscle/cloth_kernel.h"
#include "models/muscle/muscle.h"
#include "models/muscle/sack.h"
#include "physics/soft/bullet_nodes.h"
#include "physics/soft/system.h"

namespace wriggle::muscle {
namespace {

/// Sub-steps a second, beyond which a run would seem to hang.
constexpr double most_sub_steps = 2e6;

/// A contact's angular frequency times the longest stable sub-step.
constexpr double contact_share = 0.5;

/// The nodes keep half a step behind the links, as leapfrog's velocities do: each step takes the
/// poles from the middle of the last to the middle of the next. The mean force is then that of the
/// links' present places, which neither feeds nor damps their motion.
class Cloth final : public SoftMuscle, private Deformable {
 public:
  Cloth(World& world, const Settings& settings, const Attachment& from, const Attachment& to,
        const Command& command)
      : SoftMuscle(world, settings, from, to, command), f_(settings.rings - 2, settings.around) {
    const Vec3 origin = from.place();
    const std::vector<Vec3> nodes = sack({}, to.place() - origin, settings);
    f_.poles = {nodes.front(), nodes.back()};
    f_.node_mass = static_cast<float>(settings.mass / (f_.rings * f_.around));
    f_.damping = static_cast<float>(settings.cloth_damping);
    f_.axial_damping = static_cast<float>(axial_damping_of(settings));
    for (int i = 0; i < f_.rings * f_.around; ++i) {
      const double share = (i / f_.around + 1.0) / (f_.rings + 1);  // NOLINT(*-integer-division)
      f_.set(f_.places, i / f_.around, i % f_.around, nodes[i + 1]);
      f_.set(f_.velocities, i / f_.around, i % f_.around,
             from.velocity() + share * (to.velocity() - from.velocity()));
    }
    weave(nodes);

    std::vector<double> masses(nodes.size(), f_.node_mass);
    masses.front() = masses.back() = 0;
    nodes_.emplace(world, outline(), masses, fibres(settings.rings, settings.around));

    const std::vector<std::array<int, 3>> triangles =
        closed_skin(nodes, f_.around, {}).mesh.triangles;
    for (const auto& [a, b, c] : triangles) volume_ += dot(nodes[a], cross(nodes[b], nodes[c])) / 6;
    const int count = f_.rings * f_.around;
    skin = {.inverse_masses = std::vector<double>(count, 1 / f_.node_mass),
            .friction = settings.friction,
            .deepest = settings.radius / 5,
            .meets_links = settings.collide};
    if (settings.collide) {
      skin.beads = beads_at_nodes(count, 0);
      for (const auto& [a, b, c] : triangles) {
        if (std::min({a, b, c}) > 0 && std::max({a, b, c}) <= count)
          skin.triangles.push_back({a - 1, b - 1, c - 1});
      }
    }
    SoftSystem::of(world).add(*this);
  }

  void add_to(Ledger& ledger) const override {
    add(ledger_, ledger);
    add(booked, ledger);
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
    state.add(name + "volume", volume_);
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
      const Vec3 rests = f_.get(f_.rests, ring, node);
      add(x - (ring > 0 ? f_.get(f_.places, ring - 1, node) : f_.poles[0]), rests.x,
          f_.along_stiffness);
      add(x - f_.get(f_.places, ring, (node + 1) % f_.around), rests.z, f_.hoop_stiffness);
      if (ring + 1 < f_.rings) return;
      add(x - f_.poles[1], f_.get(f_.rests, ring + 1, node).x, f_.along_stiffness);
    });
    return twice / 2;
  }

  [[nodiscard]] double volume() const override { return volume_; }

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
    const double pitch = natural_ / (f_.rings + 1);
    const auto [along, hoop] = weave_of(s, natural_);
    f_.along_stiffness = static_cast<float>(along);
    f_.hoop_stiffness = static_cast<float>(hoop);
    f_.half_tangent = std::tan(pi / f_.around);
    f_.rounding = 0.3 * pitch * f_.around / pi;
    const auto at = [&](int ring, int node) {
      if (ring < 0 || ring == f_.rings) return ring < 0 ? nodes.front() : nodes.back();
      return nodes[1 + ring * f_.around + (node + f_.around) % f_.around];
    };
    for (int ring = 0; ring <= f_.rings; ++ring) {
      for (int node = 0; node < f_.around; ++node) {
        const Vec3 x = at(ring, node);
        f_.set(f_.rests, ring, node,
               {norm(x - at(ring - 1, node)), norm(x - at(ring, node - 1)),
                norm(x - at(ring, node + 1))});
      }
    }

    // Fibres along and round are at right angles, but each stiffens the other's way when it is
    // taut, and so does the pressure.
    const double taut = s.pressure.max * s.reference_pressure * pitch;
    const double round = hoop + s.pressure.max * s.reference_pressure * f_.rounding;
    const double stiffness = std::max(along, round) + std::min(along, round) / 3 + taut;
    stable_step_ = (s.collide ? 0.8 : 0.9) * std::sqrt(f_.node_mass / stiffness);
    if (1 / stable_step_ > most_sub_steps) {
      throw InvalidParameter(
          "muscle.mass",
          fmt::format("a cloth so light and stiff would need {:.2g} sub-steps a second, and the "
                      "limit is {:.2g}",
                      1 / stable_step_, most_sub_steps));
    }
  }

  [[nodiscard]] Vec3 place(int node) const override {
    return origin() + f_.get(f_.places, node / f_.around, node % f_.around);
  }
  [[nodiscard]] Vec3 velocity(int node) const override {
    return f_.get(f_.velocities, node / f_.around, node % f_.around);
  }
  void kick(int node, const Vec3& impulse) override {
    f_.set(f_.velocities, node / f_.around, node % f_.around,
           velocity(node) + impulse / f_.node_mass);
  }

  Pace begin(double dt) override {
    const Vec3 a = from_.place();
    const Vec3 b = to_.place();
    const Vec3 shift = std::exchange(started_, true) ? origin_ - a : Vec3{};
    f_.poles = {f_.poles[0] + shift, f_.poles[1] + shift};
    f_.goals = {dt / 2 * from_.link->velocity_at(a), b - a + dt / 2 * to_.link->velocity_at(b)};
    f_.axis = normalized(f_.goals[1] - f_.goals[0]);
    origin_ = a;
    f_.pressures = {fill(dt), pressure_};
    f_.gravity = world_.gravity();
    f_.dt = dt;
    f_.sub_steps = static_cast<int>(std::ceil(dt * world_.refinement() / stable_step_));
    std::fill_n(f_.sums, 6 * f_.pitch, 0.F);
    int index = 0;
    each_node([&](int ring, int node) {
      const std::optional<BulletNodes::Disturbance> found = nodes_->take_disturbance(++index, dt);
      f_.set(f_.places, ring, node,
             f_.get(f_.places, ring, node) + shift + (found ? found->shift : Vec3{}));
      if (found) f_.set(f_.velocities, ring, node, f_.get(f_.velocities, ring, node) + found->kick);
    });
    return {f_.sub_steps, contact_share / stable_step_};
  }

  void sub_step(int index) override { muscle::sub_step(f_, index); }

  void finish(double dt) override {
    std::array<Vec3, 2> impulses;
    const double volume_before = std::exchange(volume_, 0);
    for (int node = 0; node < f_.around; ++node) {
      for (int end = 0; end < 2; ++end)
        impulses[end] += dt / f_.sub_steps * f_.get(f_.sums, end, node);
      volume_ += f_.get(f_.sums, 2, node).x / 18;
    }
    if (!(volume_ < 1e3 * std::pow(natural_ + settings_.radius, 3))) {
      throw std::runtime_error("a cloth muscle burst. Lower its pressure, or raise world.rate");
    }
    work_ += std::max(0.0, (f_.pressures[0] + pressure_) / 2 * (volume_ - volume_before));
    f_.poles = f_.goals;

    push(from_, impulses[0], dt);
    push(to_, impulses[1], dt);
    *ledger_.impulse += f_.node_mass * f_.rings * f_.around * dt * f_.gravity;
    const Vec3 a = from_.place();
    const Vec3 b = to_.place();
    const Vec3 direction = normalized(b - a);
    tension_ = dot(impulses[0] - impulses[1], direction) / (2 * dt);
    steady(a, b, dot(from_.velocity() - to_.velocity(), direction), dt);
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

    // A tenth of that across it keeps the cloth's sideways swing from fluttering a light link.
    const Vec3 along = normalized(b - a);
    const Vec3 across =
        normalized(cross(along, std::abs(along.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
    for (const Vec3& way : {across, cross(along, across)}) {
      world_.add(Row{.a = from_.link,
                     .point_a = a,
                     .b = to_.link,
                     .point_b = b,
                     .direction = way,
                     .target = dot(from_.velocity() - to_.velocity(), way),
                     .compliance = 10 / inertia});
    }
  }

  void store_nodes() {
    const Vec3 start = origin();
    int index = 0;
    nodes_->move(index++, start + f_.poles[0], from_.velocity());
    each_node([&](int ring, int node) {
      nodes_->move(index++, start + f_.get(f_.places, ring, node),
                   f_.get(f_.velocities, ring, node));
    });
    nodes_->move(index, start + f_.poles[1], to_.velocity());
  }

  Fabric f_;
  std::optional<BulletNodes> nodes_;
  double stable_step_ = 0;

  // State, besides the fabric's.
  bool started_ = false;
  Vec3 origin_;
  double volume_ = 0;
  double steadying_ = 0;
};

}  // namespace

std::unique_ptr<Muscle> make_cloth(World& world, const Settings& settings, const Attachment& from,
                                   const Attachment& to, const Command& command) {
  return std::make_unique<Cloth>(world, settings, from, to, command);
}

}  // namespace wriggle::muscle
