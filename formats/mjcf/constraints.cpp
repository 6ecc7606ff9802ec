// Tendons, equalities, and what joints have that depends on the masses.
#include <fmt/format.h>

#include <algorithm>

#include "formats/mjcf/mobility.h"

namespace wriggle::mjcf {
namespace {

using Dynamics = wriggle::Actuator::Dynamics;

constexpr std::size_t most_constraints = 2000;
constexpr std::size_t most_terms = 200;

int scalar_joint(const Reader& reader, const Attributes& element, const char* attribute) {
  const int joint = reader.joints.find(element, attribute);
  if (reader.model.joints[joint].rates() > 1) element.fail("this needs a hinge or a slide");
  return joint;
}

void finish_joints(Reader& reader) {
  for (int j = 0; Joint & joint : reader.model.joints) {
    std::array<double, 2> law{};
    reader.joint_elements[j].read("springdamper", law, 2);
    if (law[0] > 0 && law[1] > 0) {
      const double mass = 1 / joint.stops.inverse_mass;
      joint.spring.stiffness = mass / std::max(std::pow(law[0] * law[1], 2), 1e-15);
      joint.spring.damping = 2 * mass / std::max(law[0], 1e-15);
    }
    if (joint.type == Joint::Type::ball && joint.limits.bounded()) {
      reader.model.limits.push_back(
          {{{{j, {.axis = -1}}}}, {-unlimited, std::exchange(joint.limits, {}).max}, joint.stops});
    }
    ++j;
  }
}

Sum read_path(const Reader& reader, const Node& node) {
  Sum sum;
  if (node.children.empty() || node.children.size() > most_terms)
    node.fail("a tendon needs from 1 to 200 joints or sites");
  for (const Node& child : node.children) {
    const Attributes element(child);
    if (child.tag() == "joint") {
      sum.angles.push_back(
          {scalar_joint(reader, element, "joint"), {.scale = element.number("coef", 0)}});
    } else if (child.tag() == "pulley") {
      if (element.number("divisor", 0) < 1e-9) child.fail("a pulley needs a positive 'divisor'");
      sum.paths.push_back({{}, 1 / element.number("divisor", 0)});
    } else {
      if (sum.paths.empty()) sum.paths.emplace_back();
      sum.paths.back().sites.push_back(reader.sites.find(element, "site"));
    }
  }
  for (const Sum::Path& path : sum.paths) {
    if (path.sites.size() < 2) node.fail("each branch of a tendon needs two sites or more");
  }
  return sum;
}

void read_tendon(Reader& reader, const Mobility& mobility, const Node& node) {
  Model& model = reader.model;
  const Attributes element = reader.document.attributes(node, "tendon");
  if (model.tendons.size() == most_constraints) node.fail("a model may have 2,000 tendons at most");
  const Sum sum = read_path(reader, node);
  model.tendons.push_back({reader.tendons.add(element, model.tendons.size()), sum});
  const auto [length, jacobian] = mobility.slope(sum);
  if (reader.range(element, "actuatorfrclimited", "actuatorfrcrange").bounded())
    node.fail("a tendon's 'actuatorfrcrange' is not supported; give its actuator a 'forcerange'");

  if (const Range range = reader.range(element, "limited", "range");
      range.bounded() && reader.enabled("limit")) {
    model.limits.push_back({sum, range, reader.softness(element, "solreflimit", "solimplimit")});
    model.limits.back().softness.inverse_mass = mobility.inverse_mass(jacobian);
  }
  if (const Axis::Spring spring = reader.spring(element);
      spring.stiffness > 0 || spring.damping > 0) {
    std::array<double, 2> rest{-1, -1};
    if (element.read("springlength", rest, 1) == 1) rest[1] = rest[0];
    if (rest[0] == -1 && rest[1] == -1) {
      // Its length with each joint at its own spring's rest.
      std::vector<double> positions = model.posture;
      double own = 0;
      for (const Joint& joint : model.joints) {
        if (joint.rates() == 1) positions[joint.first_position] = joint.spring.rest;
      }
      for (const auto& [joint, term] : sum.angles)
        own += term.scale * model.joints[joint].spring.rest;
      const Placing placing = sum.paths.empty() ? Placing{} : place(model, positions);
      const auto at = [&](int site) {
        return placing.bodies[model.sites[site].body] * model.sites[site].body_from_site.position;
      };
      for (const auto& [sites, scale] : sum.paths) {
        for (std::size_t i = 1; i < sites.size(); ++i)
          own += scale * norm(at(sites[i]) - at(sites[i - 1]));
      }
      rest = {own, own};
    }
    if (rest[0] > rest[1]) node.fail("'springlength' must run from low to high");
    model.springs.push_back({{},
                             sum,
                             {.bias = {0, -spring.stiffness, -spring.damping},
                              .slack = {rest[0], rest[1]},
                              .dynamics = Dynamics::passive}});
  }
  // Dry friction is a stiff damper of limited force.
  if (const double loss = element.amount("frictionloss", 0);
      loss > 0 && reader.enabled("frictionloss")) {
    model.springs.push_back(
        {{},
         sum,
         {.bias = {0, 0, -1e4 * loss}, .force = {-loss, loss}, .dynamics = Dynamics::passive}});
  }
}

Loop read_loop(const Reader& reader, const Mobility& mobility, const Attributes& element,
               bool welds) {
  const Model& model = reader.model;
  Loop loop;
  Pose a_from_b;
  if (element.has("site1")) {
    const Site& a = model.sites[reader.sites.find(element, "site1")];
    const Site& b = model.sites[reader.sites.find(element, "site2")];
    loop = {a.body,
            b.body,
            {{nullptr, a.body_from_site.position}, {nullptr, b.body_from_site.position}}};
    a_from_b = a.body_from_site * inverse(b.body_from_site);
  } else {
    loop.a = reader.bodies.find(element, "body1");
    loop.b = element.has("body2") ? reader.bodies.find(element, "body2") : 0;
    a_from_b = inverse(mobility.pose_of(loop.a)) * mobility.pose_of(loop.b);
    std::array<double, 7> v{};
    element.read("relpose", v, 7);
    const bool related = std::hypot(v[3], norm(Vec3{v[4], v[5], v[6]})) > 1e-14;
    if (related) a_from_b = {{v[0], v[1], v[2]}, normalized(Quat{v[4], v[5], v[6], v[3]})};
    // A connect's anchor is on the first body. A weld's is on the second, and goes to `relpose`.
    const Vec3 anchor = element.vector("anchor");
    loop.law.a.point = related ? a_from_b.position : welds ? a_from_b * anchor : anchor;
    loop.law.b.point = welds ? anchor : inverse(a_from_b) * anchor;
  }
  // A weld's error is half the angle, times `torquescale`.
  if (const double scale = element.amount("torquescale", 1); welds && scale > 1e-9) {
    loop.law.a_from_b = a_from_b.orientation;
    loop.law.inverse_inertia =
        4 * (model.bodies[loop.a].inverse_inertia + model.bodies[loop.b].inverse_inertia) /
        (scale * scale);
  }
  return loop;
}

/// y − y₀ = a₀ + a₁ (x − x₀) + ... + a₄ (x − x₀)⁴
Limit read_equal_lengths(const Reader& reader, const Mobility& mobility, const Attributes& element,
                         bool of_joints) {
  const auto sum_named = [&](const char* joint, const char* tendon) {
    return of_joints ? Sum{{{scalar_joint(reader, element, joint)}}}
                     : reader.model.tendons[reader.tendons.find(element, tendon)].sum;
  };
  std::array<double, 5> a{0, 1, 0, 0, 0};
  element.read("polycoef", a, 1);
  Limit limit{sum_named("joint1", "tendon1")};
  const auto [start, jacobian] = mobility.slope(limit.sum);
  double value = start + a[0];
  limit.softness.inverse_mass = mobility.inverse_mass(jacobian);
  if (element.has(of_joints ? "joint2" : "tendon2")) {
    const Sum leader = sum_named("joint2", "tendon2");
    const auto [origin, slope] = mobility.slope(leader);
    limit.softness.inverse_mass += mobility.inverse_mass(slope);
    value -= a[1] * origin;
    for (const auto& [joint, term] : leader.angles)
      limit.sum.angles.push_back({joint, {.scale = -a[1] * term.scale}});
    for (const auto& [sites, scale] : leader.paths)
      limit.sum.paths.push_back({sites, -a[1] * scale});
    for (int power = 2; power < 5; ++power) {
      if (a[power] == 0) continue;
      if (!of_joints) element.fail("between tendons, only a linear 'polycoef' is supported");
      limit.sum.angles.push_back(
          {leader.angles[0].joint, {.scale = -a[power], .origin = origin, .power = power}});
    }
  }
  limit.range = {value, value};
  return limit;
}

}  // namespace

void read_constraints(Reader& reader, const Mobility& mobility) {
  Model& model = reader.model;
  finish_joints(reader);
  for (const Node* node : reader.document.items("tendon")) read_tendon(reader, mobility, *node);
  name_the_rest(model.tendons, [](std::size_t i) { return fmt::format("tendon_{}", i); });

  for (std::size_t count = 0; const Node* node : reader.document.items("equality")) {
    const Attributes element = reader.document.attributes(*node, "equality");
    if (++count > most_constraints) node->fail("a model may have 2,000 equalities at most");
    if (!element.flag("active", true) || !reader.enabled("equality")) continue;
    Softness softness = reader.softness(element, "solref", "solimp");
    if (node->tag() == "connect" || node->tag() == "weld") {
      Loop& loop =
          model.loops.emplace_back(read_loop(reader, mobility, element, node->tag() == "weld"));
      softness.inverse_mass = model.bodies[loop.a].inverse_mass + model.bodies[loop.b].inverse_mass;
      loop.law.softness = softness;
    } else {
      Limit& limit = model.limits.emplace_back(
          read_equal_lengths(reader, mobility, element, node->tag() == "joint"));
      softness.inverse_mass = limit.softness.inverse_mass;
      limit.softness = softness;
    }
  }
}

}  // namespace wriggle::mjcf
