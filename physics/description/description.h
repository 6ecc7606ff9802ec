// Owns the tables of one scene, in double precision, and compiles what models describe into them.
#pragma once

#include <span>
#include <vector>

#include "physics/description/tables.h"

namespace wriggle {
struct Sack;
}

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

  // `Link`s in these must be the world's own. All throw std::invalid_argument.
  void set_contact_rules(const ContactRules& rules);
  void soften_limits(int node, const Softness& softness);
  LengthIndex add_length(const Length& length);
  void add_limit(const Limit& limit);
  void add_actuator(const Actuator& actuator);
  void add_loop(const Loop& loop);
  void add_medium(const Medium& medium);

  void add_tendon(std::span<const LinkPoint> path);
  /// Between the poles of the last tendon.
  void add_sack(const Sack& sack);
  void add_friction(int link, bool viscous, bool needs_touch);
  void add_fluid();
  int add_sensor(const SensorIndex& index, const SensorState<double>& state);
  /// A term for the sum of the sensor that is added next.
  void add_summand(int sensor, double scale, double origin);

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
  [[nodiscard]] SoftLaw<double> soft_law_of(const Softness& softness) const;
  int add_soft_law(const std::optional<Softness>& softness);
  void point_system();

  /// The contact rules of the geoms to come.
  struct {
    std::vector<ContactRules::Part> parts;
    int first_geom = 0;
    int first_pair = 0;
    bool damping_last = false;
  } ruled_;

  System<double> system_{};
};

[[nodiscard]] Material<double> material_of(const Surface& surface);

/// `mass` is the part's share of its link's.
[[nodiscard]] DragLaw<double> drag_law_of(const Part& part, const Surface& surface, double mass);

}  // namespace wriggle::native
