// Compiles what <wriggle/mechanism.h> describes.
#include <algorithm>
#include <stdexcept>

#include "physics/description/description.h"
#include "physics/world/link.h"

namespace wriggle::native {
namespace {

LinkPoint at_anchor(const World::Anchor& anchor) {
  return {table_link(anchor.link).index, anchor.point};
}

Vec3 vector_of(const std::array<double, 3>& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace

SoftLaw<double> Description::soft_law_of(const Softness& softness) const {
  const auto within_unit = [](double value) { return std::clamp(value, 1e-4, 0.9999); };
  const double most = within_unit(softness.most_impedance);
  const double time = most * std::max(softness.time_constant, 2 * system_.dt());
  const bool direct = softness.time_constant <= 0;
  const bool flat = softness.width < 1e-15;
  const double least = within_unit(softness.least_impedance);
  return {.stiffness = direct ? -softness.time_constant / (most * most)
                              : 1 / std::max(std::pow(time * softness.damping_ratio, 2), 1e-15),
          .damping = direct ? -softness.damping_ratio / most : 2 / time,
          .least = flat ? (least + most) / 2 : least,
          .most = flat ? (least + most) / 2 : most,
          .per_width = flat ? 0 : 1 / softness.width,
          .midpoint = within_unit(softness.midpoint),
          .power = static_cast<double>(std::clamp(softness.power, 1, 16)),
          .margin = softness.margin,
          .inverse_mass = softness.inverse_mass};
}

int Description::add_soft_law(const std::optional<Softness>& softness) {
  if (!softness) return -1;
  soft_laws.push_back(soft_law_of(*softness));
  return static_cast<int>(soft_laws.size()) - 1;
}

void Description::set_contact_rules(const ContactRules& rules) {
  const int first_law = static_cast<int>(contact_laws.size());
  const auto number = [&](int law) {
    if (law >= std::ssize(rules.laws)) throw std::invalid_argument("a contact law is missing");
    return law < 0 ? never_touch : first_law + law;
  };
  if (rules.pairs.size() != rules.parts.size() * rules.parts.size()) {
    throw std::invalid_argument("contact rules need a law for each pair of parts");
  }
  ruled_ = {rules.parts, static_cast<int>(geoms.size()), static_cast<int>(pair_laws.size()),
            rules.damping_last};
  for (ContactRules::Part& part : ruled_.parts) part.law = number(part.law);
  for (const int law : rules.pairs) pair_laws.push_back(number(law));
  for (const ContactRules::Law& law : rules.laws) {
    if (law.dimension != 1 && law.dimension != 3 && law.dimension != 4 && law.dimension != 6) {
      throw std::invalid_argument("a contact's dimension is 1, 3, 4 or 6");
    }
    contact_law_index.push_back({law.dimension, law.elliptic});
    contact_laws.push_back({soft_law_of(law.softness), law.friction, law.spinning, law.rolling,
                            std::max(law.impedance_ratio, 1e-6)});
    globals[0].margin = std::max(globals[0].margin, law.softness.margin);
  }
  point_system();
}

void Description::soften_limits(int node, const Softness& softness) {
  node_index[node].soft_limits = add_soft_law(softness);
  point_system();
}

LengthIndex Description::add_length(const Length& length) {
  const int first = static_cast<int>(terms.size());
  const auto add = [&](const TermIndex& index, const Term<double>& term) {
    term_index.push_back(index);
    terms.push_back(term);
  };
  for (const Length::Joint& joint : length.joints) {
    const TableLink& link = table_link(joint.link);
    const auto axes = std::ssize(link.joint);
    if (joint.axis >= axes || (joint.axis < 0 && axes != 3) || joint.power < 1) {
      throw std::invalid_argument("the joint of '" + link.info().name + "' has no such angle");
    }
    add({joint.axis < 0 ? TermKind::swing : TermKind::joint, link.node(std::max(joint.axis, 0)),
         joint.power},
        {joint.scale, joint.origin, {}});
  }
  for (const Length::Path& path : length.paths) {
    if (path.anchors.size() < 2) throw std::invalid_argument("a path needs two anchors or more");
    std::vector<LinkPoint> points(path.anchors.size());
    std::ranges::transform(path.anchors, points.begin(), at_anchor);
    const int start = add_anchors(points);
    add({TermKind::path, start, static_cast<int>(anchors.size())}, {path.scale, 0, {}});
  }
  for (const Length::Thrust& thrust : length.thrusts) {
    const LinkPoint at = at_anchor(thrust.anchor);
    const Quat body_from_link = links[at.link].orientation;
    add({TermKind::thrust, add_anchors({&at, 1}), 0},
        {1, 0, {body_from_link * thrust.torque, body_from_link * thrust.force}});
  }
  if (first == std::ssize(terms)) throw std::invalid_argument("a length needs a term");
  point_system();
  return {first, static_cast<int>(terms.size())};
}

void Description::add_limit(const Limit& limit) {
  limit_index.push_back({add_length(limit.length), add_soft_law(limit.softness), add_rows(1)});
  limits.push_back({limit.range.min, limit.range.max});
  point_system();
}

void Description::add_actuator(const Actuator& actuator) {
  const double dt = system_.dt();
  actuator_index.push_back({add_length(actuator.length), actuator.dynamics, add_rows(1)});
  actuators.push_back({.gain = vector_of(actuator.gain),
                       .bias = vector_of(actuator.bias),
                       .shortest = actuator.slack.min,
                       .longest = actuator.slack.max,
                       .least = actuator.force.min,
                       .most = actuator.force.max,
                       .blend = actuator.dynamics == Dynamics::filter
                                    ? -std::expm1(-dt / std::max(actuator.time_constant, 1e-15))
                                    : dt,
                       .least_activation = actuator.activations.min,
                       .most_activation = actuator.activations.max});
  inputs.push_back(0);
  activations.push_back({actuator.dynamics == Dynamics::passive ? 0 : actuator.activation, 0});
  point_system();
}

void Description::add_loop(const Loop& loop) {
  const std::array ends{at_anchor(loop.a), at_anchor(loop.b)};
  loop_index.push_back({add_anchors(ends), loop.a_from_b.has_value(), add_soft_law(loop.softness),
                        add_rows(loop.a_from_b ? 6 : 3)});
  loops.push_back({links[ends[0].link].orientation * loop.a_from_b.value_or(Quat{}) *
                       inverse(links[ends[1].link].orientation),
                   loop.inverse_inertia});
  point_system();
}

// Stokes's drag on a ball of the box's mean size, and Rayleigh's on each of its faces.
void Description::add_medium(const Medium& medium) {
  const TableLink& link = table_link(medium.link);
  const double mass = link.info().mass;
  if (!link.yields() || mass <= 0) return;
  const Vec3& moments = link.inertia.moments;
  Vec3 box;
  for (int i = 0; i < 3; ++i) {
    box[i] = std::sqrt(
        6 * std::max(moments[(i + 1) % 3] + moments[(i + 2) % 3] - moments[i], 1e-15) / mass);
  }
  const double size = (box.x + box.y + box.z) / 3;
  MediumLaw<double> law{
      .axes = Basis::of((link.body_from_link() * link.inertia.link_from_centre).orientation),
      .moments = moments,
      .viscous = {},
      .quadratic = {},
      .wind = medium.wind,
      .lift = medium.lift};
  for (int i = 0; i < 3; ++i) {
    const double a = box[(i + 1) % 3];
    const double b = box[(i + 2) % 3];
    law.viscous.linear[i] = 3 * pi * size * medium.viscosity;
    law.viscous.angular[i] = pi * size * size * size * medium.viscosity;
    law.quadratic.linear[i] = medium.density * a * b / 2;
    law.quadratic.angular[i] = medium.density * box[i] * (std::pow(a, 4) + std::pow(b, 4)) / 64;
  }
  medium_link.push_back(link.index);
  media.push_back(law);
  point_system();
}

}  // namespace wriggle::native
