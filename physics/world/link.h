// A link as models see it: a window on the tables.
#pragma once

#include <stdexcept>

#include "physics/description/tables.h"

namespace wriggle {

class TableWorld;

/// The centre frame of a tree's first link, and its motion.
struct TreeBase {
  Pose centre;
  Vec3 spin{};
  Vec3 velocity{};
};

class TableLink final : public Link {
 public:
  [[nodiscard]] const BodyInfo& info() const override { return description; }
  [[nodiscard]] const Surface& surface() const override { return material; }
  [[nodiscard]] Pose pose() const override { return pose_of(body_from_link()); }
  [[nodiscard]] Vec3 velocity_at(const Vec3& point) const override {
    return system->velocity_at(body, point);
  }
  [[nodiscard]] Vec3 spin() const override { return motion().velocity.angular; }
  [[nodiscard]] std::span<Axis> axes() override { return joint; }
  [[nodiscard]] Vec3 centre_of_mass() const override {
    return system->place(body, system->links[index].centre);
  }
  [[nodiscard]] Inertia own_inertia() const override { return inertia; }
  [[nodiscard]] double touch() const override { return system->touch[index]; }

  void apply_force(const Vec3& force, const Vec3& point) override {
    if (!yields()) return;
    system->loads[body] +=
        native::Spatial<double>::force_at(point - system->centre_of(body), force);
  }
  void apply_torque(const Vec3& torque) override {
    if (yields()) system->loads[body].angular += torque;
  }
  void set_surface(const Surface& surface) override;
  void set_velocity(const Vec3& velocity, const Vec3& spin) override;

  [[nodiscard]] const native::BodyIndex& body_index() const { return system->body_index[body]; }
  [[nodiscard]] int tree() const { return body_index().tree; }
  [[nodiscard]] TreePlan::Root root() const { return system->tree_index[tree()].root; }
  [[nodiscard]] bool yields() const { return body_index().yields != 0; }
  [[nodiscard]] const native::BodyMotion<double>& motion() const { return system->motions[body]; }
  [[nodiscard]] const native::BodyMotion<double>& root_motion() const {
    return system->motions[system->tree_index[tree()].first_body];
  }
  [[nodiscard]] Pose body_from_link() const {
    return {system->links[index].position, system->links[index].orientation};
  }
  /// Where a frame on its welded body is in the world.
  [[nodiscard]] Pose pose_of(const Pose& body_from_frame) const {
    return {system->place(body, body_from_frame.position),
            motion().orientation * body_from_frame.orientation};
  }
  /// The node of one of its axes.
  [[nodiscard]] int node(std::size_t axis) const {
    return body_index().node + 1 - static_cast<int>(joint.size() - axis);
  }
  /// Puts its joint into the tables from the form that Bullet has, in which a ball's turn and rates
  /// are in the link's centre frame.
  void set_joint(const double* place, const double* rates) const;
  [[nodiscard]] std::string full_name() const { return description.model + "." + description.name; }

  TableWorld* world = nullptr;
  const native::System<double>* system = nullptr;
  int index = 0;  ///< In the tables, as is `body`.
  int body = 0;
  int parent = -1;  ///< Within its tree.
  BodyInfo description;
  Surface material;
  Inertia inertia;
  Pose tree_from_link;  ///< This and the next are as planned.
  JointPlan joint_plan;
  std::span<Axis> joint;
  bool self_collision = false;
  bool meets_scenery = true;
  bool ruled = false;  ///< Whether contact rules say which parts of its tree touch.
};

/// Throws std::invalid_argument for null.
inline const TableLink& table_link(const Link* link) {
  if (link == nullptr) throw std::invalid_argument("a link is missing");
  return static_cast<const TableLink&>(*link);
}

}  // namespace wriggle
