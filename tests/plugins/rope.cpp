// A third party's soft body, from the public headers alone.
#include <wriggle/soft.h>

namespace {

using wriggle::Vec3;

class Rope final : public wriggle::Model, wriggle::ForceLaw {
 public:
  void build(wriggle::Site& site) override {
    wriggle::SoftPlan plan{.masses = std::vector(nodes, mass),
                           .velocity = site.placement().velocity,
                           .thickness = 0.02,
                           .friction = 0.5};
    for (int i = 0; i < nodes; ++i)
      plan.mesh.vertices.push_back(site.placement().world_from_model * Vec3{i * pitch, 0, 0});
    body_ = &add_soft_body(site.world(), plan, *this);
  }
  void state(wriggle::State& state) override { body_->state(state); }
  void account(wriggle::Totals& totals) const override { body_->account(totals); }

 private:
  static constexpr int nodes = 10;
  static constexpr double mass = 0.01;
  static constexpr double pitch = 0.02;
  static constexpr double stiffness = 1e4;

  [[nodiscard]] double stable_step(std::span<const Vec3> /*places*/) const override {
    return 0.8 * std::sqrt(mass / stiffness);
  }
  void add_forces(std::span<const Vec3> x, std::span<const Vec3> /*velocities*/,
                  std::span<Vec3> forces) override {
    for (int i = 1; i < nodes; ++i) {
      const Vec3 span = x[i] - x[i - 1];
      forces[i - 1] += stiffness * (1 - pitch / norm(span)) * span;
      forces[i] -= stiffness * (1 - pitch / norm(span)) * span;
    }
  }

  wriggle::SoftBody* body_ = nullptr;
};

}  // namespace

WRIGGLE_PLUGIN(registry) { registry.add<Rope>("rope", "A chain of springs."); }
