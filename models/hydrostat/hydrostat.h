// A muscular hydrostat in the world.
#pragma once

#include <wriggle/rigged.h>
#include <wriggle/world.h>

#include <optional>

#include "models/hydrostat/tissue.h"
#include "physics/soft/bullet_nodes.h"
#include "physics/soft/deformable.h"
#include "plugins/capabilities/forward.h"

namespace wriggle::hydrostat {

class Hydrostat final : public Model,
                        public Supple,
                        public Forkable,
                        public Predictable,
                        public Rigged,
                        private Deformable {
 public:
  void declare(Parameters& parameters) override { settings_.declare(parameters); }
  void build(Site& site) override;
  void state(State& state) override;
  void account(Totals& totals) const override;
  [[nodiscard]] std::optional<Ledger> ledger() const override;
  void draw(Drawing& drawing) const override;
  [[nodiscard]] Rig rig() const override;
  [[nodiscard]] std::vector<Pose> bone_poses() const override;

  [[nodiscard]] std::optional<Objection> objection_to_lanes(const SceneView& scene) const override;
  [[nodiscard]] std::unique_ptr<ModelLanes> lanes(const Block& block) const override;

  [[nodiscard]] Parameters::Rows synergies() const override;
  [[nodiscard]] std::vector<Vec3> outline() const override;
  [[nodiscard]] Reach reach() const override;
  [[nodiscard]] std::unique_ptr<Fork> fork(double period) const override;

  [[nodiscard]] std::unique_ptr<Futures> futures(double dt) const override;

 private:
  /// Makes each lane as the body is now, among the scenery.
  void copy_to(Tissue<float>& lanes, double dt) const;

  [[nodiscard]] Vec3 place(int node) const override;
  [[nodiscard]] Vec3 velocity(int node) const override;
  void kick(int node, const Vec3& impulse) override;
  void lift(double height, std::string_view ground) override;
  Pace begin(double dt) override;
  void sub_step(int index) override;
  void finish(double dt) override;

  void mount(Site& site);
  void add_channels(Site& site);
  void add_soft_body();
  void gather_surroundings(double dt);
  void load_nodes(double dt);
  void store_nodes();
  void book_frame();
  [[nodiscard]] Vec3 moment() const;
  [[nodiscard]] Vec3 own_gravity() const;
  [[nodiscard]] double longest() const;

  Settings settings_;
  World* world_ = nullptr;
  std::string name_;
  Pose world_from_model_;
  std::optional<Tissue<double>> tissue_;
  std::optional<Surroundings> surroundings_;
  std::optional<BulletNodes> nodes_;
  std::vector<double> masses_;  ///< Of a node of each ring.
  std::vector<double> commands_;
  std::string ground_;  ///< The model that it was laid on, if any.
  Link* mount_ = nullptr;
  std::vector<Vec3> anchors_;  ///< Of the base's nodes, in the mount's frame.

  // Caches of what the tissue was last filled for.
  double dt_ = 0;
  Vec3 gravity_;

  Vec3 moment_before_;  ///< Of the frame.

  // State, besides the tissue's.
  double reference_step_ = 0;
  std::vector<double> touches_;  ///< N on each segment.
};

}  // namespace wriggle::hydrostat
