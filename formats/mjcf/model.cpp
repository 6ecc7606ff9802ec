#include "formats/mjcf/model.h"

#include <algorithm>

namespace wriggle::mjcf {
namespace {

Quat turn_at(std::span<const double> q) {
  const bool none = q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0;
  return none ? Quat{} : normalized(Quat{q[1], q[2], q[3], q[0]});
}

}  // namespace

Placing place(const Model& model, std::span<const double> positions) {
  Placing placing{{Pose{}}, std::vector<Pose>(model.joints.size())};
  for (const Body& body : std::span(model.bodies).subspan(1)) {
    Pose pose = placing.bodies[body.parent] * body.parent_from_body;
    for (const int j : body.joints) {
      const Joint& joint = model.joints[j];
      const std::span<const double> q = positions.subspan(joint.first_position);
      if (joint.type == Joint::Type::free) {
        pose = {{q[0], q[1], q[2]}, turn_at(q.subspan(3))};
      } else if (joint.type == Joint::Type::slide) {
        pose = pose * Pose{(q[0] - joint.reference) * joint.axis};
      } else {
        const Quat turn = joint.type == Joint::Type::ball
                              ? turn_at(q)
                              : rotation(joint.axis, q[0] - joint.reference);
        pose = pose * Pose{joint.position - turn * joint.position, turn};
      }
      placing.joints[j] = pose;
    }
    placing.bodies.push_back(pose);
  }
  return placing;
}

ContactRules::Law mixed_law(const Geom& a, const Geom& b) {
  ContactRules::Law law = a.priority >= b.priority ? a.law : b.law;
  const Softness& first = a.law.softness;
  const Softness& second = b.law.softness;
  law.softness.margin = first.margin + second.margin;
  if (a.priority != b.priority) return law;

  law.dimension = std::max(a.law.dimension, b.law.dimension);
  for (double ContactRules::Law::* field :
       {&ContactRules::Law::friction, &ContactRules::Law::spinning, &ContactRules::Law::rolling}) {
    law.*field = std::max(a.law.*field, b.law.*field);
  }
  const double share = a.mix + b.mix > 0 ? a.mix / (a.mix + b.mix) : 0.5;
  const auto mean = [share](double x, double y) { return share * x + (1 - share) * y; };
  for (double Softness::* field : {&Softness::least_impedance, &Softness::most_impedance,
                                   &Softness::width, &Softness::midpoint}) {
    law.softness.*field = mean(first.*field, second.*field);
  }
  law.softness.power = static_cast<int>(std::lround(mean(first.power, second.power)));
  const bool direct = first.time_constant <= 0 || second.time_constant <= 0;
  for (double Softness::* field : {&Softness::time_constant, &Softness::damping_ratio}) {
    law.softness.*field =
        direct ? std::min(first.*field, second.*field) : mean(first.*field, second.*field);
  }
  return law;
}

bool may_touch(const Model& model, const Geom& a, const Geom& b) {
  const int first = model.bodies[a.body].weld;
  const int second = model.bodies[b.body].weld;
  const auto hangs_from = [&](int child, int parent) {
    return child > 0 && parent > 0 && model.bodies[model.bodies[child].parent].weld == parent;
  };
  return ((a.type_mask & b.affinity) | (b.type_mask & a.affinity)) != 0 && first != second &&
         (model.parents_touch || !(hangs_from(first, second) || hangs_from(second, first))) &&
         !std::ranges::binary_search(model.excluded,
                                     std::pair<int, int>(std::minmax(a.body, b.body)));
}

}  // namespace wriggle::mjcf
