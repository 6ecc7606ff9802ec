// Owns the tables of one scene, in double precision, and compiles what models describe into them.
#pragma once

#include <span>
#include <vector>

#include "physics/description/tables.h"

namespace wriggle::native {

template <class U>
using Table = std::vector<U>;

/// A point of a link, by the link's number.
struct LinkPoint {
  int link;
  Vec3 point;  ///< In the link's own frame.
};

class Description : public Structure<Table>, public Reals<double, Table> {
 public:
  Description(const Vec3& gravity, double dt, const SolverOptions& options);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;

  /// Points into the tables as they are now.
  [[nodiscard]] const System<double>& system() const { return system_; }

  /// Welds fixed links into bodies, and leaves the tree's caches to the caller. `inertias` are
  /// those of the plan's links. Throws std::invalid_argument if it cannot move as described.
  void add_tree(const TreePlan& plan, std::span<const Inertia> inertias);

  void add_coupling(int follower_node, int leader_node, const CouplingLaw<double>& law);
  void add_loop(const LinkPoint& a, const LinkPoint& b);
  void add_tendon(std::span<const LinkPoint> path);
  void add_friction(int link, bool viscous, bool needs_touch);
  void add_fluid();
  int add_sensor(const SensorIndex& index, const SensorState<double>& state);

  /// A link's point in its body's frame.
  [[nodiscard]] Vec3 in_body(const LinkPoint& at) const {
    return links[at.link].position + links[at.link].orientation * at.point;
  }

 private:
  void add_body(const TreePlan& plan, const LinkPlan& first, const Pose& tree_from_parent,
                const Inertia& in_tree, double mass, int parent);
  void add_link(const LinkPlan& link, const Inertia& inertia, int body, const Pose& body_from_link);
  int add_anchors(std::span<const LinkPoint> points);
  int add_rows(int count);
  void point_system();

  System<double> system_{};
};

[[nodiscard]] Material<double> material_of(const Surface& surface);

/// `mass` is the part's share of its link's.
[[nodiscard]] DragLaw<double> drag_law_of(const Part& part, const Surface& surface, double mass);

}  // namespace wriggle::native
