// The soft body of `add_soft_body`: point masses under a model's law, by semi-implicit Euler.
#include <wriggle/soft.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "physics/soft/bullet_nodes.h"
#include "physics/soft/system.h"

namespace wriggle {
namespace {

/// s. A limp body takes no longer sub-steps than this, so that its contacts are firm.
constexpr double longest_sub_step = 1 / 3000.0;
constexpr double shortest_sub_step = 2e-7;

/// A contact's angular frequency times the longest stable sub-step.
constexpr double node_contact_share = 0.45;

/// Of a flat plate across the flow.
constexpr double plate_drag = 1.2;

void check_plan(const SoftPlan& plan) {
  const auto nodes = std::ssize(plan.mesh.vertices);
  const auto known = [&](int node) { return node >= 0 && node < nodes; };
  if (nodes == 0 || std::ssize(plan.masses) != nodes ||
      !std::ranges::all_of(plan.masses, [](double mass) { return mass > 0; })) {
    throw std::invalid_argument("a soft body needs nodes, each with a mass");
  }
  if (!std::ranges::all_of(plan.pins, known, &SoftPlan::Pin::node) ||
      !std::ranges::all_of(plan.mesh.triangles,
                           [&](const auto& t) { return std::ranges::all_of(t, known); })) {
    throw std::invalid_argument("a soft body's pin or triangle names a node that it lacks");
  }
}

class NodeBody final : public SoftBody, public Deformable {
 public:
  NodeBody(World& world, const SoftPlan& plan, ForceLaw& law)
      : world_(world),
        plan_(plan),
        law_(law),
        x_(plan.mesh.vertices),
        v_(x_.size(), plan.velocity),
        forces_(x_.size()),
        first_step_(std::min(law.stable_step(x_), longest_sub_step)) {
    skin = {.beads = beads_at_nodes(static_cast<int>(x_.size()), plan.thickness / 2),
            .triangles = plan.mesh.triangles,
            .friction = plan.friction,
            .deepest = plan.thickness,
            .meets_itself = plan.self_contact};
    std::vector<double> masses = plan.masses;
    for (const auto& [node, link] : plan.pins) {
      skin.beads[node].pinned_to = link;
      if (link != nullptr && link->info().moves) {
        ties_.push_back({node, link});
      } else {
        masses[node] = 0;
        v_[node] = {};
        held_ = true;
      }
    }
    for (const double mass : masses) skin.inverse_masses.push_back(mass > 0 ? 1 / mass : 0);

    std::vector<std::pair<int, int>> links;
    double cells = 0;
    for (const auto& [a, b, c] : skin.triangles) {
      links.insert(links.end(), {{a, b}, {b, c}, {c, a}});
      cells += norm(x_[a] - x_[b]) / static_cast<double>(skin.triangles.size());
    }
    std::erase_if(links, [](const auto& link) { return link.first > link.second; });
    skin.deepest = std::max(skin.deepest, cells / 4);
    nodes_.emplace(world, x_, masses, links);
    settle();
  }

  [[nodiscard]] std::span<const Vec3> places() const override { return x_; }
  [[nodiscard]] double touch() const override { return touch_; }

  void state(State& state) override {
    for (auto [name, vectors] : {std::pair("places", &x_), std::pair("velocities", &v_)})
      state.add(name, std::span(&vectors->front().x, 3 * vectors->size()));
    state.add("touch", touch_);
    if (state.loading()) store();
  }

  void account(Totals& totals) const override {
    const Vec3 gravity = world_.gravity();
    for (std::size_t i = 0; const double mass : plan_.masses) {
      totals.mass += mass;
      totals.moment += mass * x_[i];
      totals.momentum += mass * v_[i];
      totals.angular_momentum += mass * cross(x_[i], v_[i]);
      totals.energy += mass * (dot(v_[i], v_[i]) / 2 - dot(gravity, x_[i]));
      ++i;
    }
  }

  [[nodiscard]] Ledger ledger() const override {
    Ledger own = booked;
    own.thickness = 16 * skin.deepest;
    if (held_) own.impulse.reset();
    return own;
  }

 private:
  struct Tie {
    int node;
    Link* link;
    Vec3 on_link{};
    Vec3 anchor{};  ///< This and the rest are as of the start of a step.
    int view = 0;
    double mass = 0;
  };

  /// What a fluid does to a node throughout a step.
  struct Bath {
    Vec3 lift;  ///< N
    Vec3 flow;
    Vec3 area;        ///< m², along the normal.
    double drag = 0;  ///< 1/(m⁴·s); times the area twice.
  };

  [[nodiscard]] Vec3 place(int node) const override { return x_[node]; }
  [[nodiscard]] Vec3 velocity(int node) const override { return v_[node]; }
  void kick(int node, const Vec3& impulse) override {
    v_[node] += skin.inverse_masses[node] * impulse;
  }

  void lift(double height, std::string_view /*ground*/) override {
    for (Vec3& x : x_) x.z += height;
    settle();
  }

  void settle() {
    for (Tie& tie : ties_) tie.on_link = inverse(tie.link->pose()) * x_[tie.node];
    store();
  }

  void store() {
    for (int i = 0; i < std::ssize(x_); ++i) nodes_->move(i, x_[i], v_[i]);
  }

  Pace begin(double dt) override {
    for (int i = 0; i < std::ssize(x_); ++i) {
      const std::optional<BulletNodes::Disturbance> found = nodes_->take_disturbance(i, dt);
      if (!found) continue;
      x_[i] += found->shift;
      v_[i] += found->kick;
    }
    const double stable = std::min(law_.stable_step(x_), first_step_);
    if (!(stable > std::max(shortest_sub_step, first_step_ / 20))) {
      throw std::runtime_error("it has been stretched until it burst");
    }
    const int count = static_cast<int>(std::ceil(dt * world_.refinement() / stable));
    h_ = dt / count;
    gravity_ = world_.gravity();
    if (plan_.damping > 0) damp(dt);
    bathe();

    views_.clear();
    for (Tie& tie : ties_) {
      tie.view = SoftSystem::of(world_).view(*tie.link, {}, views_);
      tie.anchor = tie.link->pose() * tie.on_link;
      const double shared =
          static_cast<double>(ties_.size()) * views_[tie.view].mobility(tie.anchor);
      tie.mass = 1 / (skin.inverse_masses[tie.node] + shared);
      booked.gap = std::max(booked.gap, norm(tie.anchor - x_[tie.node]));
    }
    return {count, node_contact_share / first_step_, !ties_.empty()};
  }

  // It leaves the momenta alone, by going toward the rigid motion that has the same.
  void damp(double dt) {
    Totals all;
    account(all);
    const Vec3 centre = all.moment / all.mass;
    const Vec3 drift = all.momentum / all.mass;
    const Vec3 turning = all.angular_momentum - cross(centre, all.momentum);
    std::array<Vec3, 3> rows{};
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const Vec3 arm = x_[i] - centre;
      for (int k = 0; k < 3; ++k) {
        rows[k] -= plan_.masses[i] * arm[k] * arm;
        rows[k][k] += (1 + 1e-9) * plan_.masses[i] * dot(arm, arm);
      }
    }
    const double determinant = dot(rows[0], cross(rows[1], rows[2]));
    if (!(determinant > 0)) return;
    const Vec3 spin = (turning.x * cross(rows[1], rows[2]) + turning.y * cross(rows[2], rows[0]) +
                       turning.z * cross(rows[0], rows[1])) /
                      determinant;
    const double share = 1 - std::exp(-plan_.damping * dt);
    for (std::size_t i = 0; i < x_.size(); ++i) {
      if (skin.inverse_masses[i] > 0)
        v_[i] += share * (drift + cross(spin, x_[i] - centre) - v_[i]);
    }
  }

  // A closed body is pressed by the depth below its own top, which sums to Archimedes' lift.
  void bathe() {
    const std::vector<World::Fluid> fluids = SoftSystem::of(world_).fluids();
    if ((fluids.empty() && plan_.air == 0) || skin.triangles.empty()) return;
    baths_.assign(x_.size(), {});
    for (const auto& [a, b, c] : skin.triangles) {
      const Vec3 third = cross(x_[b] - x_[a], x_[c] - x_[a]) / 6;
      for (const int node : {a, b, c}) baths_[node].area += third;
    }
    const double top = std::ranges::max(x_, {}, &Vec3::z).z;
    for (std::size_t i = 0; Bath & bath : baths_) {
      double density = plan_.air;
      const double area = std::max(norm(bath.area), 1e-30);
      for (const World::Fluid& fluid : fluids) {
        if (!(x_[i].z < fluid.level)) continue;
        density = fluid.density;
        bath.flow = fluid.flow;
        bath.lift = plan_.closed
                        ? density * gravity_.z * (std::min(top, fluid.level) - x_[i].z) * bath.area
                        : -density * area * plan_.thickness * gravity_;
      }
      // Only one side of a closed skin meets the flow.
      const double speed = std::abs(dot(v_[i] - bath.flow, bath.area)) / area;
      const double rate =
          density * plate_drag * area * speed / (plan_.closed ? 4 : 2) * skin.inverse_masses[i];
      bath.drag = rate / (1 + rate * h_) / (area * area);
      ++i;
    }
  }

  void sub_step(int index) override {
    std::ranges::fill(forces_, Vec3{});
    law_.add_forces(x_, v_, forces_);
    for (CarrierView& view : views_) view.follow(index * h_);
    for (const Tie& tie : ties_) {
      forces_[tie.node] += views_[tie.view].hold(tie.anchor, x_[tie.node], v_[tie.node], tie.mass,
                                                 1.5 * node_contact_share / first_step_, h_);
    }
    for (CarrierView& view : views_) view.hand_over();
    for (std::size_t i = 0; const Bath& bath : baths_) {
      const Vec3 force =
          bath.lift - plan_.masses[i] * bath.drag * dot(v_[i] - bath.flow, bath.area) * bath.area;
      forces_[i] += force;
      from_fluids_ += force;
      fluids_power_ += dot(force, v_[i++]);
    }
    for (std::size_t i = 0; const double inverse_mass : skin.inverse_masses) {
      if (inverse_mass > 0) v_[i] += h_ * (inverse_mass * forces_[i] + gravity_);
      x_[i] += h_ * v_[i];
      ++i;
    }
  }

  void finish(double dt) override {
    if (!std::ranges::all_of(v_, [](const Vec3& v) { return dot(v, v) < 1e12; })) {
      throw std::runtime_error(
          "it diverged. Raise world.refine, or look for a load that is very large for its "
          "stiffness");
    }
    for (CarrierView& view : views_) view.finish(dt, booked);
    const double mass = std::reduce(plan_.masses.begin(), plan_.masses.end());
    *booked.impulse += mass * dt * gravity_ + h_ * std::exchange(from_fluids_, {});
    booked.supplied += std::max(0.0, h_ * std::exchange(fluids_power_, 0));
    touch_ = 0;
    for (const Bead& bead : skin.beads) touch_ += bead.pressed / dt;
    store();
  }

  World& world_;
  SoftPlan plan_;
  ForceLaw& law_;
  std::vector<Vec3> x_;
  std::vector<Vec3> v_;
  std::vector<Vec3> forces_;
  double touch_ = 0;
  double first_step_;
  bool held_ = false;
  std::vector<Tie> ties_;
  std::optional<BulletNodes> nodes_;

  // For one step.
  double h_ = 0;
  Vec3 gravity_;
  std::vector<CarrierView> views_;
  std::vector<Bath> baths_;
  Vec3 from_fluids_;
  double fluids_power_ = 0;
};

}  // namespace

SoftBody& add_soft_body(World& world, const SoftPlan& plan, ForceLaw& law) {
  check_plan(plan);
  auto body = std::make_unique<NodeBody>(world, plan, law);
  SoftBody& added = *body;
  SoftSystem::of(world).adopt(std::move(body));
  return added;
}

}  // namespace wriggle
