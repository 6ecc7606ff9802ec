// A ball with a ledger, in which flaws can be planted for the audit to find.
#include <wriggle/world.h>

namespace wriggle {
namespace {

class Flawed final : public Model {
 public:
  void declare(Parameters& p) override {
    p.add("spin_up", spin_up_, "A torque that nothing pays for.");
    p.add("ghost_force", ghost_force_, "A force that nothing pushes back on.");
    p.add("kick", kick_, "A speed that it is simply given.");
    p.add("step_force", step_force_, "A force for each second of the step's length.");
  }

  void build(Site& site) override {
    ball_ = site.world().add(
        TreePlan{.links = {{.name = "ball", .parts = {{{.radius = 0.1}}}, .mass = 1}}})[0];
  }

  void step(double dt) override {
    ball_->apply_torque({0, 0, spin_up_});
    ball_->apply_force({ghost_force_ + step_force_ * dt, 0, 0}, ball_->centre_of_mass());
    if (kick_ != 0) ball_->set_velocity({kick_, 0, 0}, {});
  }

  [[nodiscard]] std::optional<Ledger> ledger() const override { return Ledger{.impulse = Vec3{}}; }

 private:
  double spin_up_ = 0;
  double ghost_force_ = 0;
  double kick_ = 0;
  double step_force_ = 0;
  Link* ball_ = nullptr;
};

}  // namespace
}  // namespace wriggle

WRIGGLE_PLUGIN(registry) { registry.add<wriggle::Flawed>("flawed", "For tests."); }
