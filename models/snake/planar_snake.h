#pragma once

#include <vector>

#include "models/snake/snake.h"

namespace wriggle {

/// The snake robot of Liljebäck et al. as Dale (2014) uses it: a chain in a horizontal plane, with
/// the ground's friction acting at the centre of each link.
class PlanarSnake final : public Snake {
 public:
  PlanarSnake() : Snake(settings_) {}

  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void step(double dt) override;
  void draw(Drawing& drawing) const override;

  [[nodiscard]] bool declarative() const override { return !simplified() && settings_.map.empty(); }
  [[nodiscard]] std::optional<Objection> objection_to_lanes(const SceneView& scene) const override;
  [[nodiscard]] std::unique_ptr<ModelLanes> lanes(const Block& block) const override;

 private:
  [[nodiscard]] bool simplified() const {
    return settings_.dynamics == PlanarSettings::Dynamics::simplified;
  }
  void add_joint(Site& site, std::size_t index) override;
  void tune(Axis& joint) const override;
  void add_walls(double z);
  void step_simplified();

  PlanarSettings settings_;
  std::vector<double> targets_;  ///< Of the simplified model's joints, as angles.
};

}  // namespace wriggle
