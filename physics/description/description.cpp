#include "physics/description/description.h"

#include <algorithm>
#include <stdexcept>

#include "physics/description/mass.h"
#include "physics/description/sack.h"
#include "physics/engine.h"

namespace wriggle::native {
namespace {

bool starts_body(const LinkPlan& link) {
  return link.parent < 0 || link.joint.kind != JointKind::fixed;
}

void check_shape(const TreePlan& plan) {
  if (plan.links.empty()) throw std::invalid_argument("a tree needs a link");
  if (plan.root == Root::guided && plan.links.size() > 1) {
    throw std::invalid_argument("a guided tree has only one link");
  }
  for (int i = 0; const LinkPlan& link : plan.links) {
    if (link.parent >= i || (link.parent < 0 && i > 0)) {
      throw std::invalid_argument("the parent of link '" + link.name + "' must come before it");
    }
    ++i;
  }
}

void check_masses(const TreePlan& plan) {
  const bool floats = plan.root != Root::fixed && plan.root != Root::guided;
  std::vector<double> carried(plan.links.size());
  for (std::size_t i = plan.links.size(); i-- > 0;) {
    const LinkPlan& link = plan.links[i];
    carried[i] += link.mass;
    if (carried[i] <= 0 && (i == 0 ? floats : starts_body(link))) {
      throw InvalidParameter(
          link.name, "link '" + link.name + "' moves, so it or a link beyond it needs a mass");
    }
    if (i > 0) carried[link.parent] += carried[i];
  }
}

}  // namespace

Description::Description(const Vec3& gravity, double dt, const SolverOptions& options) {
  globals.push_back({gravity, {}, dt, 0, 1});
  system_.options = options;
  point_system();
}

void Description::point_system() {
  const auto point = [](auto& span, auto& table) {
    span = {table.data(), static_cast<int>(table.size())};
  };
  each_structure_table(system_, *this, point);
  each_real_table(system_, *this, point);
}

void Description::add_tree(const TreePlan& plan, std::span<const Inertia> inertias) {
  check_shape(plan);
  check_masses(plan);

  // The links of each body, in the tree's frame.
  std::vector<std::size_t> body_of;
  std::vector<std::vector<Lump>> welded;
  for (std::size_t i = 0; const LinkPlan& link : plan.links) {
    body_of.push_back(starts_body(link) ? welded.size() : body_of[link.parent]);
    if (starts_body(link)) welded.emplace_back();
    const Inertia& own = inertias[i++];
    welded[body_of.back()].push_back(
        {link.mass, {link.tree_from_link * own.link_from_centre, own.moments}});
  }

  const int first_body = static_cast<int>(bodies.size());
  TreeIndex tree{plan.root, first_body, 0, static_cast<int>(joints.size()), 0, ruled_.damping_last};
  std::vector<Pose> tree_from_body;
  for (std::size_t i = 0; i < plan.links.size(); ++i) {
    const LinkPlan& link = plan.links[i];
    if (starts_body(link)) {
      const auto [mass, inertia] = weld(welded[body_of[i]]);
      const int parent = i == 0 ? -1 : static_cast<int>(body_of[link.parent]);
      add_body(plan, link, i == 0 ? Pose{} : tree_from_body[parent], inertia, mass,
               i == 0 ? -1 : first_body + parent);
      tree_from_body.push_back(inertia.link_from_centre);
    }
    add_link(link, inertias[i], first_body + static_cast<int>(body_of[i]),
             inverse(tree_from_body[body_of[i]]) * link.tree_from_link);
  }
  tree.end_body = static_cast<int>(bodies.size());
  tree.end_node = static_cast<int>(joints.size());

  if (body_index.back().moves != 0) moving.push_back(static_cast<int>(tree_index.size()));
  tree_index.push_back(tree);
  const Pose world_from_root = plan.placement.world_from_model * tree_from_body[0];
  roots.push_back({world_from_root.position, world_from_root.orientation, {}, {}});
  frames.push_back({world_from_root.position, {}, 0});
  point_system();
}

void Description::add_body(const TreePlan& plan, const LinkPlan& first,
                           const Pose& tree_from_parent, const Inertia& in_tree, double mass,
                           int parent) {
  const JointPlan joint = parent < 0 ? JointPlan{JointKind::fixed} : first.joint;
  const Pose body_from_tree = inverse(in_tree.link_from_centre);
  const Quat body_from_joint = body_from_tree.orientation * first.tree_from_link.orientation;
  const int tree = static_cast<int>(tree_index.size());

  int node = parent < 0 ? -1 : body_index[parent].node;
  for (int k = 0; k < (joint.kind == JointKind::ball ? 3 : 1); ++k) {
    node_index.push_back({tree, node, joint.kind == JointKind::slider, DriveLaw::plain, -1});
    node = static_cast<int>(joints.size());
    joints.emplace_back().angle = joint.angle;
    joints.back().rate = joint.rates[k];
    joint_settings.emplace_back();
    joint_axes.emplace_back();
  }

  const bool yields = parent >= 0 || (plan.root != Root::fixed && plan.root != Root::guided);
  body_index.push_back({tree, parent, joint.kind, node, mass > 0 || in_tree.moments != Vec3{},
                        yields, yields || plan.root == Root::guided});
  bodies.push_back({.mass = mass,
                    .moments = in_tree.moments,
                    .parent_from_body = inverse(tree_from_parent.orientation) *
                                        in_tree.link_from_centre.orientation,
                    .parent_anchor = inverse(tree_from_parent) * joint.anchor,
                    .anchor = body_from_tree * joint.anchor,
                    .axis = body_from_tree.orientation * direction_of(joint.axis, Vec3{0, 0, 1}),
                    .body_from_joint = body_from_joint,
                    .radius = 0});
  turns.push_back(turn_by(body_from_joint * joint.turn, 1.0));
  loads.emplace_back();
  motions.emplace_back();
}

void Description::add_link(const LinkPlan& link, const Inertia& inertia, int body,
                           const Pose& body_from_link) {
  for (const Part& part : link.parts) {
    const Pose place = body_from_link * part.body_from_part;
    GeomIndex& index = geom_index.emplace_back(
        GeomIndex{part.shape.kind, static_cast<int>(links.size()), body, 0, 0, 0, rigid_contact});
    geoms.push_back({place.position, Basis::of(place.orientation), half_extents(part.shape),
                     bounding_radius(part.shape), 0});
    const int count = static_cast<int>(ruled_.parts.size());
    if (const int k = static_cast<int>(geoms.size()) - 1 - ruled_.first_geom; k < count) {
      index.first_peer = ruled_.first_geom;
      index.end_peer = ruled_.first_geom + count;
      index.first_pair = ruled_.first_pair + k * count;
      if (body_index[body].moves != 0) index.law = ruled_.parts[k].law;
      geoms.back().inverse_mass = ruled_.parts[k].inverse_mass;
    }
    if (part.shape.kind == ShapeKind::plane) continue;
    bodies[body].radius = std::max(bodies[body].radius, norm(place.position) + geoms.back().radius);
  }
  link_body.push_back(body);
  links.push_back({body_from_link.position, body_from_link.orientation,
                   body_from_link.orientation * Vec3{1, 0, 0},
                   body_from_link * inertia.link_from_centre.position, link.mass});
  materials.push_back(material_of(link.surface));
  touch.push_back(0);
  if (!fluids.empty()) {
    drag.resize(geoms.size());
    resistances.resize(geoms.size());
  }
}

int Description::add_anchors(std::span<const LinkPoint> points) {
  for (const LinkPoint& at : points) {
    anchor_body.push_back(link_body[at.link]);
    anchors.push_back(in_body(at));
  }
  return static_cast<int>(anchors.size() - points.size());
}

int Description::add_rows(int count) {
  forces.resize(forces.size() + count);
  return static_cast<int>(forces.size()) - count;
}

void Description::add_tendon(std::span<const LinkPoint> path) {
  const int first = add_anchors(path);
  tendon_index.push_back({first, static_cast<int>(anchors.size()), add_rows(1)});
  tendon_settings.emplace_back();
  tendons.emplace_back();
  point_system();
}

void Description::add_sack(const Sack& sack) {
  const double dt = system_.dt();
  const int count = static_cast<int>(sack.radii.size());
  const int first = static_cast<int>(rings.size());
  const double spacing = tendon_length(system_, tendon_index.back()) / (count - 1);
  for (int i = 0; const double radius : sack.radii) {
    const double rest = i == 0 ? 0 : std::hypot(spacing, radius - rings.back().radius);
    rings.push_back({{spacing * i++, radius}, radius, rest});
  }
  ring_work.resize(rings.size());
  sack_index.push_back({static_cast<int>(tendons.size()) - 1, first, first + count, add_rows(1)});

  const double ring_mass = sack.mass / (count - 2);
  const double per_rate = ring_mass / sack.around / dt;
  const double damping = std::max(sack.damping, 1 / dt);
  sack_laws.push_back({.strips = static_cast<double>(sack.around),
                       .mass = sack.mass,
                       .along = sack.along,
                       .hoop = sack.hoop,
                       .chord = 2 * std::sin(pi / sack.around),
                       .wedge = std::sin(2 * pi / sack.around) / 6,
                       .least_pressure = sack.pressure.min,
                       .most_pressure = sack.pressure.max,
                       .speed = sack.speed,
                       .unfilled = std::exp(-dt / sack.filling_time),
                       .axial_drag = per_rate * (damping + sack.axial_damping),
                       .radial_drag = per_rate * damping,
                       .tilt_drag = ring_mass / 2 * (sack.damping + sack.axial_damping),
                       .newmark = sack.stiffness * dt / 4,
                       .own_weight = (2.0 * count - 3) / (6 * (count - 1))});
  sack_commands.push_back(sack.command);
  sacks.emplace_back().activation = sack.command;
  point_system();
  SackStep(system_, system_.sacks.size - 1).find_forces(0);
}

void Description::add_friction(int link, bool viscous, bool needs_touch) {
  friction_index.push_back({link, viscous, needs_touch, add_rows(2)});
  frictions.emplace_back();
  point_system();
}

void Description::add_fluid() {
  fluids.emplace_back();
  drag.resize(geoms.size());
  resistances.resize(geoms.size());
  point_system();
}

int Description::add_sensor(const SensorIndex& index, const SensorState<double>& state) {
  sensor_index.push_back(index);
  sensors.push_back(state);
  point_system();
  return static_cast<int>(sensors.size()) - 1;
}

void Description::add_summand(int sensor, double scale, double origin) {
  term_index.push_back({TermKind::sensor, sensor, 0});
  terms.push_back({scale, origin, {}});
}

Material<double> material_of(const Surface& surface) {
  const DirectionalFriction ways = surface.directional.value_or(DirectionalFriction{});
  return {.friction = surface.friction,
          .restitution = surface.restitution,
          .directional = surface.directional ? 1.0 : 0.0,
          .forward = ways.forward,
          .backward = ways.backward,
          .sideways = ways.sideways};
}

// The coefficients are the usual ones for blunt bodies at Reynolds numbers of 10⁴ to 10⁵.
DragLaw<double> drag_law_of(const Part& part, const Surface& surface, double mass) {
  const Shape& shape = part.shape;
  if (mass == 0) return {};
  const Vec3 half = half_extents(shape);
  const double disc = pi * shape.radius * shape.radius;
  const double side = 2 * shape.radius * shape.length;
  DragLaw<double> law{volume_of(shape), mass, {}, {}, {}};
  if (shape.kind == ShapeKind::sphere) {
    law.area = 0.47 * Vec3{disc, disc, disc};
  } else if (shape.kind == ShapeKind::cylinder) {
    law.area = {side, side, 0.82 * disc};
  } else if (shape.kind == ShapeKind::capsule) {
    law.area = {side + 0.47 * disc, side + 0.47 * disc, 0.47 * disc};
  } else {
    law.area = 4 * 1.05 * Vec3{half.y * half.z, half.x * half.z, half.x * half.y};
  }

  const auto axes = Basis::of(part.body_from_part.orientation);
  for (int i = 0; const Vec3& own : {axes.x, axes.y, axes.z}) {
    const double scale = dot(surface.drag, {own.x * own.x, own.y * own.y, own.z * own.z});
    law.area[i] *= scale;
    law.stokes[i++] = 6 * pi * std::cbrt(law.volume * 3 / (4 * pi)) * scale;
  }
  // Turning about i sweeps the faces that look along j and k through the fluid, unless it is round.
  for (int i = 0; i < 3; ++i) {
    if (shape.kind == ShapeKind::sphere || (i == 2 && shape.kind != ShapeKind::box)) continue;
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    law.swept[i] = (law.area[j] * std::pow(half[k], 3) + law.area[k] * std::pow(half[j], 3)) / 4;
  }
  return law;
}

}  // namespace wriggle::native
