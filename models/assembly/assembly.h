// A body of the user's own, described in the scene.
#pragma once

#include <optional>

#include "models/assembly/tendons.h"
#include "models/parts/running_gear.h"
#include "plugins/capabilities/exportable.h"

namespace wriggle {

class Assembly final : public ArticulatedModel, public Exportable, public WheeledBody {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override;
  void draw(Drawing& drawing) const override;
  [[nodiscard]] bool scenery() const override;
  [[nodiscard]] Text as_mjcf(const SceneView& scene, double dt) const override;

 private:
  class MjcfWriter;

  void add_tree(Site& site, const std::vector<int>& tree);
  void close_loop(World& world, int stand_in) const;
  void add_channels(Site& site, int link);
  void add_coupling(World& world, const CouplingSettings& coupling) const;
  [[nodiscard]] Axis::Drive servo_of(const JointSettings& joint) const;

  std::vector<LinkSettings> link_settings_;
  std::vector<JointSettings> joint_settings_;
  std::vector<CouplingSettings> couplings_;
  Axis::Drive servo_{.stiffness = 50, .damping = 1, .max_force = 5, .max_speed = 10};
  bool self_collision_ = false;
  Paint paint_{{0.3, 0.52, 0.78}};
  Tendons tendons_;

  std::optional<Layout> layout_;
  std::vector<Link*> links_;  ///< For each of the layout's.
  std::vector<Joint> joints_;
};

}  // namespace wriggle
