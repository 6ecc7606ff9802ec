// A muscular hydrostat in the world.
#pragma once

#include <wriggle/world.h>

#include <optional>

#include "models/hydrostat/tissue.h"
#include "models/soft/soft_body.h"
#include "plugins/capabilities/forward.h"

namespace wriggle::hydrostat {

class Hydrostat final : public Model, public Supple, public Forkable {
 public:
  void declare(Parameters& parameters) override { settings_.declare(parameters); }
  void build(Site& site) override;
  void step(double dt) override;
  void state(State& state) override;
  void account(Totals& totals) const override;
  [[nodiscard]] std::optional<Ledger> ledger() const override;
  void draw(Drawing& drawing) const override;

  [[nodiscard]] std::optional<Objection> objection_to_lanes(const SceneView& scene) const override;
  [[nodiscard]] std::unique_ptr<ModelLanes> lanes(const Block& block) const override;

  [[nodiscard]] Parameters::Rows synergies() const override;
  [[nodiscard]] std::vector<Vec3> outline() const override;
  [[nodiscard]] Reach reach() const override;
  [[nodiscard]] std::unique_ptr<Fork> fork(double period) const override;

 private:
  void mount(Site& site);
  void add_channels(Site& site);
  void add_soft_body();
  void lay_down();
  void gather_surroundings(double dt);
  void advance_tissue(double dt);
  void load_nodes(double dt);
  void store_nodes();
  void book_frame(const Vec3& moment_before);
  [[nodiscard]] Vec3 moment() const;
  [[nodiscard]] double volume_error() const;
  [[nodiscard]] Vec3 own_gravity() const;
  [[nodiscard]] double longest() const;

  Settings settings_;
  World* world_ = nullptr;
  Pose world_from_model_;
  std::optional<Tissue<double>> tissue_;
  std::optional<Surroundings> surroundings_;
  std::optional<SoftBody> soft_body_;
  std::vector<double> masses_;  ///< Of a node of each ring.
  std::vector<double> commands_;
  Link* mount_ = nullptr;
  std::vector<Vec3> anchors_;  ///< Of the base's nodes, in the mount's frame.

  // Caches of what the tissue was last filled for.
  double dt_ = 0;
  Vec3 gravity_;

  // For an audit, which starts with the run.
  Ledger ledger_;

  // State, besides the tissue's.
  double reference_step_ = 0;
};

}  // namespace wriggle::hydrostat
