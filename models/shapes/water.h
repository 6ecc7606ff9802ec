#pragma once

#include <wriggle/world.h>

namespace wriggle {

/// Still or flowing water below a level. It lifts and drags every link of every model, part by
/// part. There is no added mass, no lift from circulation and no wake.
class Water final : public Model {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void step(double dt) override;
  void draw(Drawing& drawing) const override;

 private:
  void push(Link& link, const Part& part, const Pose& pose, double dt) const;

  double density_ = 1000;
  double viscosity_ = 1e-3;
  Vec3 flow_;

  World* world_ = nullptr;
  Vec3 origin_;
};

}  // namespace wriggle
