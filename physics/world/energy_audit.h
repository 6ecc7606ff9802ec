// What an audit wants to know of the rigid bodies. It is kept only when asked for.
#pragma once

#include <span>
#include <vector>

#include "physics/description/tables.h"
#include "physics/engine.h"

namespace wriggle {

class TableWorld;
struct Collider;

/// Makes it the `worst` if it is.
void note_overlap(const Collider& a, const Collider& b, double depth, Excess& worst);

class EnergyAudit {
 public:
  explicit EnergyAudit(const TableWorld& world);

  /// As `Engine::attribute_forces`. `rows` have been added in this step so far.
  Vec3 attribute_forces(std::string_view model, bool from_outside, std::size_t rows);

  /// Loads that nothing has claimed by now are a fluid's.
  void before_step();
  void after_step(std::span<const double> row_forces);

  RigidAudit result;

 private:
  using Spatial = native::Spatial<double>;

  struct Entry {
    int model = 0;
    Spatial seen{};     ///< All that has been applied in this step.
    Spatial outside{};  ///< The part of that from outside.
    Vec3 origin{};      ///< This and the next two are as before the step.
    Vec3 offset{};
    Spatial motion{};  ///< At its centre; after the step, the mean of before and after.
  };

  [[nodiscard]] Vec3 mean_velocity(int body, const Vec3& point) const;
  [[nodiscard]] Vec3 guided_velocity(int body, const Vec3& point) const;
  void add_work_from_outside(std::span<const double> row_forces);
  void add_work_of_guided_bodies();
  void credit(int body, double work) { work_[entries_[body].model] += work; }
  [[nodiscard]] int number_of(std::string_view model) const;
  [[nodiscard]] int group_of(int model);
  void join(int model, int other);
  void join_bodies(int a, int b);
  void note_gaps();

  const TableWorld& world_;
  const native::System<double>& s_;
  std::vector<Entry> entries_;  ///< For each body.
  std::vector<double> work_;    ///< J that each model was supplied in this step.
  std::vector<int> node_body_;
  std::vector<Vec3> momenta_;  ///< Of each tree, as the last step left it.
  std::vector<bool> outside_rows_;
  std::vector<Pose> rubbing_;  ///< The link of each ground friction, before the step.
};

}  // namespace wriggle
