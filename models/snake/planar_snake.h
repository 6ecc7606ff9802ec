#pragma once

#include <vector>

#include "models/parts/sensors.h"
#include "models/snake/settings.h"

namespace wriggle {

/// The snake robot of Liljebäck et al. as Dale (2014) uses it: a chain in a horizontal plane, with
/// the ground's friction acting at the centre of each link.
class PlanarSnake final : public Model {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override;
  void act(double period) override { sensors_.act(period); }
  void step(double dt) override;
  void state(State& state) override;
  void draw(Drawing& drawing) const override;

  [[nodiscard]] std::optional<Objection> objection_to_lanes(const SceneView& scene) const override;
  [[nodiscard]] std::unique_ptr<ModelLanes> lanes(const Block& block) const override;

 private:
  [[nodiscard]] TreePlan plan(const Placement& placement) const;

  SnakeSettings settings_;
  LinkSensors sensors_;
  World* world_ = nullptr;
  std::vector<Link*> links_;
  std::vector<double> friction_;  ///< N, along and across each link: the solver's first guess.
};

}  // namespace wriggle
