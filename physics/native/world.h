// The native engine for a single run. Models work on `Axis`, `Tendon` and the like, whose addresses
// hold. Each step copies their settings into the tables, and the readings back.
#pragma once

#include <deque>
#include <map>

#include "physics/bullet/mirror.h"
#include "physics/collision/collisions.h"
#include "physics/description/description.h"
#include "physics/engine.h"
#include "physics/native/energy_audit.h"

namespace wriggle {

class NativeWorld final : public Engine {
 public:
  /// A number in the tables that follows an actuator.
  struct Transmission {
    const double* actuator;
    double* setting;  ///< The model's own copy.
    double gain;
    double offset;
  };

  explicit NativeWorld(const WorldSettings& settings);

  // SceneView
  [[nodiscard]] Vec3 gravity() const override { return tables_.globals[0].gravity; }
  [[nodiscard]] std::span<const Body* const> bodies() const override { return bodies_; }
  [[nodiscard]] const Body* find(std::string_view name) const override;
  [[nodiscard]] std::optional<RayHit> cast(const Vec3& from, const Vec3& to,
                                           std::string_view ignore) const override;
  [[nodiscard]] std::optional<RayHit> ground(double x, double y) const override;

  // World; world_building.cpp has what is only for a model that builds.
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
  [[nodiscard]] Site::Reading sense(const Sensor& sensor) override;
  void transmit(const double& actuator, double& setting, double gain, double offset) override;

  // Engine
  void begin_model(const std::string& name) override;
  bool rest(std::string_view model, std::string_view ground) override;
  void check_contents() const override { bullet_.check_contents(); }
  void set_gravity(const Vec3& gravity) override;
  void collide() override;
  void advance() override;
  [[nodiscard]] std::optional<std::string> diverged() const override;
  void account(std::string_view model, Totals& totals) const override;
  [[nodiscard]] std::vector<Touch> touches() const override;
  void state(State& state) override;
  void state_of(std::string_view model, State& state) override;
  [[nodiscard]] int sensor_behind(const Site::Reading& reading) const override;
  MassSensors sense_mass(const Vec3& heading) override;
  void begin_audit() override { auditor_.emplace(*this); }
  Vec3 attribute_forces(bool from_outside) override {
    return auditor_->attribute_forces(from_outside, rows_.size());
  }
  [[nodiscard]] const RigidAudit& audit() const override { return auditor_->result; }

  // For links, lanes and the audit.
  [[nodiscard]] const native::System<double>& system() const { return tables_.system(); }
  [[nodiscard]] const Collisions& collisions() const { return collisions_; }
  [[nodiscard]] const NativeLink& link(int index) const {
    return static_cast<const NativeLink&>(*links_[index]);
  }
  [[nodiscard]] const NativeLink& link_of_body(int body) const;
  [[nodiscard]] bool has_rows() const { return !rows_.empty(); }
  [[nodiscard]] bool shown_to_bullet() const { return bullet_.mirrors(); }

  /// From now on Bullet's objects follow the links.
  BulletMirror& bullet();

  /// With no gravity this is kinetic and elastic energy alone.
  void account(Totals& totals, const Vec3& gravity) const;

  /// Of a tree's root body, at its centre.
  void set_root_motion(int tree, const native::Spatial<double>& motion);

  /// The settings in the tables that an actuator decides.
  [[nodiscard]] std::vector<Transmission> transmissions_from(const double& actuator) const;

  /// Copy between the models' objects and the tables.
  void write_tables();
  void read_tables();

  /// What a model has changed besides settings, since lanes last cleared these.
  bool surfaces_changed = true;
  bool state_changed = true;
  bool drag_stale = true;

 private:
  /// What a model has added: ranges of trees, tendons, ground frictions and sensors.
  struct Share {
    struct Rows {
      int first = 0;
      int end = 0;
    };
    Rows trees, tendons, frictions, sensors;
  };

  void account(const Share& share, const Vec3& gravity, Totals& totals) const;
  [[nodiscard]] Share share_of(std::string_view model) const;
  [[nodiscard]] const double* table_setting(const double& setting) const;
  void write_drag_laws();
  void load_released_state(State& state);
  void load_released_tree(std::span<NativeLink> tree, std::span<const double> values);

  native::Description tables_;
  std::string model_;
  std::map<std::string, Share, std::less<>> shares_;
  std::deque<std::vector<NativeLink>> trees_;
  std::deque<std::vector<Axis>> axes_;  ///< Of each tree: one for each node but the root.
  std::vector<Link*> links_;
  std::vector<const Body*> bodies_;
  std::deque<Tendon> tendons_;
  std::deque<GroundFriction> frictions_;
  std::deque<Fluid> fluids_;
  std::vector<Transmission> transmissions_;

  BulletMirror bullet_;
  Collisions collisions_;
  std::vector<Row> rows_;
  int phase_ = 0;  ///< Refined steps since the scene's step began.
  std::optional<EnergyAudit> auditor_;
};

}  // namespace wriggle
