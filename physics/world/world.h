// The world of a single run, under either engine. Models work on `Axis`, `Tendon` and the like,
// whose addresses hold. Each step copies their settings into the tables, and the readings back.
#pragma once

#include <deque>
#include <unordered_map>

#include "physics/collision/collisions.h"
#include "physics/description/description.h"
#include "physics/engine.h"
#include "physics/world/energy_audit.h"

namespace wriggle {

class BulletScene;
class SoftSystem;

class TableWorld final : public Engine {
 public:
  /// A number in the tables that follows an actuator.
  struct Transmission {
    const double* actuator;
    double* setting;  ///< The model's own copy.
    double gain;
    double offset;
  };

  explicit TableWorld(const WorldSettings& settings);
  ~TableWorld() override;

  // SceneView
  [[nodiscard]] Vec3 gravity() const override { return tables_.globals[0].gravity; }
  [[nodiscard]] std::span<const Body* const> bodies() const override { return bodies_; }
  [[nodiscard]] const Body* find(std::string_view name) const override;
  [[nodiscard]] std::optional<RayHit> cast(const Vec3& from, const Vec3& to,
                                           std::string_view ignore) const override;
  [[nodiscard]] std::optional<RayHit> ground(double x, double y) const override;

  // World; building.cpp has what is only for a model that builds.
  std::vector<Link*> add(const TreePlan& plan) override;
  void ignore_contacts(const Link& a, const Link& b) override { collisions_.exempt(a, b); }
  void add(const Row& row) override { rows_.push_back(row); }
  [[nodiscard]] std::span<Link* const> links() override { return links_; }
  [[nodiscard]] int refinement() const override { return system().options.refine; }
  void couple(const Coupling& coupling) override;
  void close_loop(const Anchor& a, const Anchor& b) override;
  Tendon& add_tendon(const Tendon& tendon) override;
  GroundFriction& add_ground_friction(const GroundFriction& friction) override;
  Fluid& add_fluid(const Fluid& fluid) override;
  void add_loop(const Loop& loop) override { tables_.add_loop(loop); }
  void add_limit(const Limit& limit) override { tables_.add_limit(limit); }
  ActuatorHandle add_actuator(const Actuator& actuator) override;
  void add_medium(const Medium& medium) override { tables_.add_medium(medium); }
  void soften_limits(const Link& link, const Softness& softness) override;
  void set_contact_rules(const ContactRules& rules) override;
  [[nodiscard]] Site::Reading sense(const Sensor& sensor) override;
  [[nodiscard]] Site::Reading sense_length(const Length& length) override;
  [[nodiscard]] Site::Reading sense_tension(const Tendon& tendon) override;
  void transmit(const double& actuator, double& setting, double gain, double offset) override;

  // Engine
  void begin_model(const std::string& name) override;
  bool rest(std::string_view model, std::string_view ground) override;
  [[nodiscard]] bool has_soft_body(std::string_view model) const override;
  void end_model() override;
  [[nodiscard]] EngineKind kind() const override {
    return wanted_ == EngineKind::bullet || needs_bullet_ ? EngineKind::bullet : EngineKind::native;
  }
  [[nodiscard]] bool needs_bullet() const override { return needs_bullet_; }
  void draw(Drawing& drawing) const override;
  void set_gravity(const Vec3& gravity) override;
  void collide() override;
  void advance() override;
  [[nodiscard]] std::optional<std::string> diverged() const override;
  void account(std::string_view model, Totals& totals) const override;
  [[nodiscard]] std::vector<Touch> touches() const override;
  [[nodiscard]] Excess intrusion() override;
  void state(State& state) override;
  void state_of(std::string_view model, State& state) override;
  [[nodiscard]] int sensor_behind(const Site::Reading& reading) const override;
  Sack& add_sack(const Sack& sack) override;
  [[nodiscard]] Site::Reading sense_sum(std::vector<Summand> summands, bool none) override;
  MassSensors sense_mass(const Vec3& heading) override;
  void begin_audit() override { auditor_.emplace(*this); }
  Vec3 attribute_forces(std::string_view model, bool from_outside) override {
    return auditor_->attribute_forces(model, from_outside, rows_.size());
  }
  [[nodiscard]] const RigidAudit& audit() const override { return auditor_->result; }

  // For links, lanes, the audit and the Bullet engine.
  [[nodiscard]] const native::System<double>& system() const { return tables_.system(); }
  [[nodiscard]] const Collisions& collisions() const { return collisions_; }
  [[nodiscard]] const TableLink& link(int index) const {
    return static_cast<const TableLink&>(*links_[index]);
  }
  [[nodiscard]] const TableLink& link_of_body(int body) const { return link(first_links_[body]); }
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  /// N, for each row: the first guess, and after the step what was found.
  [[nodiscard]] std::span<double> row_forces() { return row_forces_; }
  [[nodiscard]] bool shown_to_bullet() const { return shown_to_bullet_; }

  // For soft bodies.
  SoftSystem& soft();
  [[nodiscard]] const std::string& building() const { return model_; }
  [[nodiscard]] const std::deque<Fluid>& fluids() const { return fluids_; }
  [[nodiscard]] bool stands_for_lanes() const { return for_lanes_; }

  /// Bullet's objects, which a model may hold on to from now on.
  BulletScene& bullet_for_model();

  /// Within `advance`, once models have added all their forces and rows.
  void gather_forces();

  [[nodiscard]] std::vector<std::string> models() const;
  [[nodiscard]] bool owns_tendon(std::string_view model, int tendon) const {
    return tendon >= share_of(model).tendons.first && tendon < share_of(model).tendons.end;
  }
  /// J, kinetic and elastic.
  [[nodiscard]] double lively_energy(std::string_view model) const;

  /// Of a tree's root body, at its centre.
  void set_root_motion(int tree, const native::Spatial<double>& motion);

  /// Once its joints are in the tables.
  void set_tree(int tree, const TreeBase& base);

  /// The settings in the tables that an actuator decides.
  [[nodiscard]] std::vector<Transmission> transmissions_from(const double& actuator) const;

  /// Copy between the models' objects and the tables.
  void write_tables();
  void read_tables();

  /// What a model has changed besides settings, since lanes last cleared these.
  bool surfaces_changed = true;
  bool state_changed = true;
  bool drag_stale = true;
  bool restoring = false;

 private:
  /// What a model has added: its rows of the tables, and whether it has contact rules.
  struct Share {
    struct Rows {
      int first = 0;
      int end = 0;
    };
    Rows trees, tendons, frictions, sensors, actuators;
    bool ruled = false;
  };

  void account(const Share& share, const Vec3& gravity, Totals& totals) const;
  [[nodiscard]] Share share_of(std::string_view model) const;
  [[nodiscard]] const double* table_setting(const double& setting) const;
  std::vector<Link*> add(const TreePlan& plan, btCollisionObject* plain);
  Site::Reading add_sensor(const native::SensorIndex& index, const Vec3& point = {});
  BulletScene& bullet();
  void move_root(int tree, const native::Spatial<double>& motion);
  void write_drag_laws();
  void report_rows();
  void load_released_state(State& state);
  void load_released_tree(std::span<TableLink> tree, std::span<const double> values);

  native::Description tables_;
  std::string model_;
  std::unordered_map<std::string, Share> shares_;
  std::deque<std::vector<TableLink>> trees_;
  std::deque<std::vector<Axis>> axes_;  ///< Of each tree: one for each node but the root.
  std::vector<Link*> links_;
  std::vector<const Body*> bodies_;
  std::deque<Tendon> tendons_;
  std::deque<Sack> sacks_;
  std::deque<double> inputs_;  ///< Of each actuator.
  std::deque<GroundFriction> frictions_;
  std::deque<Fluid> fluids_;
  std::vector<Transmission> transmissions_;

  std::vector<int> first_links_;  ///< Of each body.

  EngineKind wanted_;
  bool for_lanes_;
  bool needs_bullet_ = false;
  bool shown_to_bullet_ = false;
  bool under_way_ = false;
  Collisions collisions_;
  std::unique_ptr<BulletScene> bullet_;
  std::unique_ptr<SoftSystem> soft_;
  std::vector<Row> rows_;
  std::vector<double> row_forces_;
  int phase_ = 0;  ///< Refined steps since the scene's step began.
  std::optional<EnergyAudit> auditor_;
};

}  // namespace wriggle
