// A tree of links. Bullet's multibody holds its state and integrates it. The change of velocity in
// a step comes from the articulation, which the solver has to factor anyway: Bullet's own pass for
// the free motion gives the same to rounding, and would factor the tree a second time.
#pragma once

#include <wriggle/world.h>

#include <memory>
#include <string>
#include <vector>

#include "physics/articulation.h"

class btMultiBody;

namespace wriggle {

class Tree;

/// About a link's centre of mass.
struct Load {
  Vec3 force{};   ///< N
  Vec3 torque{};  ///< N·m
};

/// A link's "centre" frame is at its centre of mass, along its principal axes: Bullet's link frame.
class TreeLink final : public Link {
 public:
  [[nodiscard]] const BodyInfo& info() const override { return description; }
  [[nodiscard]] const Surface& surface() const override { return material; }
  [[nodiscard]] Pose pose() const override { return pose_of(centre_from_link); }
  [[nodiscard]] inline Vec3 velocity_at(const Vec3& point) const override;
  [[nodiscard]] Vec3 spin() const override { return motion.angular(); }
  [[nodiscard]] std::span<Axis> axes() override { return joint; }
  [[nodiscard]] inline Vec3 centre_of_mass() const override;
  [[nodiscard]] Inertia own_inertia() const override { return {link_from_centre, moments}; }
  [[nodiscard]] double touch() const override { return normal_force; }
  void set_surface(const Surface& surface) override { material = surface; }
  void apply_force(const Vec3& force, const Vec3& point) override;
  void apply_torque(const Vec3& torque) override;
  void set_velocity(const Vec3& velocity, const Vec3& spin) override;

  /// Where a frame on the link is in the world.
  [[nodiscard]] Pose pose_of(const Pose& centre_from_frame) const {
    return {centre_of_mass() + basis * centre_from_frame.position,
            orientation * centre_from_frame.orientation};
  }

  Tree* tree = nullptr;
  int index = 0;
  int parent = -1;
  int node = 0;  ///< In the articulation: the last of its joint's, or its parent's if welded.
  BodyInfo description;
  Surface material;
  Pose link_from_centre;
  Pose centre_from_link;
  Vec3 moments;
  JointPlan hinge;  ///< With the anchor and the axis in the centre frame.
  std::span<Axis> joint;

  // Caches of the multibody's state. `offset` and `motion` are about the root's centre.
  Quat orientation;
  Basis basis;
  Vec3 offset;
  Tensor inertia{};  ///< About its own centre, in the world's axes.
  Spatial motion{};
  Spatial drift{};  ///< The acceleration at steady rates of the joints.

  Load applied;  ///< For the next step.
  double normal_force = 0;
};

class Tree {
 public:
  /// What the solver remembers of an axis, and what it is told.
  struct Memory {
    double set_point = 0;
    double limit_impulse = 0;
  };

  Tree(const TreePlan& plan, const std::string& model);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree();

  [[nodiscard]] TreePlan::Root root() const { return root_; }
  [[nodiscard]] btMultiBody* body() const { return body_.get(); }
  [[nodiscard]] const Vec3& origin() const { return origin_; }  ///< The root's centre.
  [[nodiscard]] bool diverged() const;
  [[nodiscard]] bool floats() const {
    return root_ == TreePlan::Root::free || root_ == TreePlan::Root::planar;
  }
  [[nodiscard]] Spatial momentum() const;  ///< About the origin.

  /// What the forces of the last step should have left a floating tree with.
  [[nodiscard]] Vec3 owed_momentum() const { return felt(momentum_.linear()); }

  /// Puts what gravity, the applied forces and the links' own motion do in `dt` into the
  /// articulation.
  void load_forces(double dt, const Vec3& gravity);

  /// Puts the links' inertias into the articulation, ready for it to be factored.
  void load_inertias();

  /// Notes an impulse from outside, about the origin. The articulation has to be given it too.
  void receive(const Spatial& impulse) { momentum_ += impulse; }

  /// Adds the articulation's changes to the velocities and moves on by `dt`.
  void integrate(double dt);

  void shift(const Vec3& offset);
  void set_root_velocity(const Vec3& velocity, const Vec3& spin);
  void account(Totals& totals, const Vec3& gravity) const;
  void state(State& state);

  std::vector<TreeLink> links;
  std::vector<Axis> axes;      ///< Axis i is node i + 1 of the articulation.
  std::vector<Memory> memory;  ///< For each axis.
  Articulation articulation;
  bool self_collision;
  bool meets_scenery;
  std::size_t solver_index = 0;

 private:
  [[nodiscard]] Vec3 felt(const Vec3& gravity) const {
    return {gravity.x, gravity.y, root_ == TreePlan::Root::planar ? 0 : gravity.z};
  }
  [[nodiscard]] Vec3 centre_offset() const;
  [[nodiscard]] Vec3 rates_of(const TreeLink& link) const;
  void describe_links(const TreePlan& plan, const std::string& model);
  void check_masses() const;
  void make_body(const TreePlan& plan);
  void place_links();
  void move_links();
  void read_axes();
  void refresh();
  void conserve_momentum(const Vec3& centre_before, double dt);

  TreePlan::Root root_;
  std::unique_ptr<btMultiBody> body_;
  Vec3 origin_;
  double mass_ = 0;
  Spatial momentum_{};  ///< What a floating tree must have after this step.
};

inline Vec3 TreeLink::centre_of_mass() const { return tree->origin() + offset; }

inline Vec3 TreeLink::velocity_at(const Vec3& point) const {
  return motion.linear() + cross(motion.angular(), point - tree->origin());
}

}  // namespace wriggle
