// Glette and Hovin's biped (their figure 5): two legs of two hinged limbs, on a boom round a hub.
#pragma once

#include <array>

#include "models/muscle/muscle.h"
#include "models/parts/articulated.h"

namespace wriggle::muscle {

class Biped final : public ArticulatedModel {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void act(double period) override;
  void step(double dt) override;
  void state(State& state) override;
  void account(Totals& totals) const override;
  [[nodiscard]] std::optional<Ledger> ledger() const override;
  [[nodiscard]] bool declarative() const override {
    return !muscles_.empty() && muscles_[0].muscle->declarative();
  }
  void draw(Drawing& drawing) const override;

 private:
  /// A muscle, and how it answers its joint's command.
  struct Strung {
    std::unique_ptr<Muscle> muscle;
    std::size_t joint;
    double sign;
  };

  /// Where a joint's muscles are fastened, in the model's frame: `sign` is 1 in front, -1 behind.
  struct Fastening {
    Vec3 origin, insertion, ahead;
    double lever;

    [[nodiscard]] Vec3 top(double sign, double offset) const {
      return origin + sign * offset * ahead;
    }
    [[nodiscard]] Vec3 bottom(double sign) const { return insertion + sign * lever * ahead; }
  };

  [[nodiscard]] TreePlan plan(const Placement& placement) const;
  void add_leg(TreePlan& tree, int side) const;
  void add_channels(Site& site);
  [[nodiscard]] Fastening fastening(int side, bool knee) const;
  [[nodiscard]] Vec3 hip(int side) const;
  [[nodiscard]] Vec3 thigh_way() const;
  [[nodiscard]] Vec3 shank_way() const;
  [[nodiscard]] int torso_index() const { return boom_ ? 3 : 0; }
  [[nodiscard]] Link& torso() const { return *links_[torso_index()]; }
  [[nodiscard]] Link& limb(std::size_t joint) const { return *links_[torso_index() + 1 + joint]; }
  [[nodiscard]] Vec3 foot(int side) const;
  void add_progress(Site& site);

  Settings settings_;
  bool boom_ = true;
  double boom_radius_ = 1.2;
  double thigh_ = 0.2;
  double shank_ = 0.2;
  double hip_angle_ = 0.25;
  double knee_angle_ = 0.5;
  double hip_origin_ = 0.18;
  double knee_origin_ = 0.9;
  double hip_lever_ = 0.018;
  double knee_lever_ = 0.018;
  double offset_ = 0.045;
  double body_mass_ = 0.8;
  double limb_mass_ = 0.4;
  double friction_ = 0.9;

  std::vector<Link*> links_;
  std::vector<Strung> muscles_;
  std::array<double, 4> commands_{};
  World::Tendon* upper_rod_ = nullptr;
};

}  // namespace wriggle::muscle
