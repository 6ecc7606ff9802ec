// Every kind of actuator is a way to write a <general> one, and all share one set of defaults.
#include <fmt/format.h>

#include <algorithm>

#include "formats/mjcf/mobility.h"

namespace wriggle::mjcf {
namespace {

using Dynamics = wriggle::Actuator::Dynamics;

struct General {
  std::array<double, 10> gain{1};
  std::array<double, 10> bias{};  ///< A positive third is a damping ratio.
  std::array<double, 10> time{1};
  bool affine_gain = false;
  bool biased = false;
  Dynamics dynamics = Dynamics::none;
  double inherited_range = 0;

  void apply(const Node& layer) {
    const Attributes own(layer);
    const std::string_view tag = layer.tag();
    if (tag == "general") return apply_general(own);
    if (tag == "muscle" || tag == "adhesion") layer.fail(fmt::format("<{}> is not supported", tag));
    affine_gain = tag == "damper";
    biased = tag != "motor" && tag != "damper";
    if (tag != "position") {
      dynamics = tag == "intvelocity" ? Dynamics::integrator
                 : tag == "cylinder"  ? Dynamics::filter
                                      : Dynamics::none;
    }
    if (tag == "motor") gain[0] = 1;
    if (tag == "damper") gain = {0, 0, -own.amount("kv", -std::min(gain[2], 0.0))};
    if (tag == "velocity") {
      gain[0] = own.number("kv", gain[0]);
      bias = {0, 0, -gain[0]};
    }
    if (tag == "cylinder") {
      time[0] = own.amount("timeconst", time[0]);
      gain[0] = own.has("diameter") ? pi / 4 * std::pow(own.number("diameter", 0), 2)
                                    : own.number("area", gain[0]);
      own.read("bias", std::span(bias).first(3), 3);
    }
    if (tag == "position" || tag == "intvelocity") apply_servo(own);
  }

 private:
  void apply_general(const Attributes& own) {
    own.read("gainprm", gain, 1);
    own.read("biasprm", bias, 1);
    own.read("dynprm", time, 1);
    affine_gain = own.choice("gaintype", {"fixed", "affine"}, affine_gain ? 1 : 0) == 1;
    biased = own.choice("biastype", {"none", "affine"}, biased ? 1 : 0) == 1;
    const int kind = own.choice("dyntype", {"none", "filter", "integrator", "filterexact"}, -1);
    if (kind >= 0) dynamics = kind == 3 ? Dynamics::filter : static_cast<Dynamics>(kind);
  }

  void apply_servo(const Attributes& own) {
    if (own.has("kv") && own.has("dampratio")) own.fail("give 'kv' or 'dampratio', not both");
    gain[0] = own.number("kp", gain[0]);
    bias[1] = -gain[0];
    if (own.has("kv")) bias[2] = -own.amount("kv", 0);
    if (own.has("dampratio")) bias[2] = own.amount("dampratio", 0);
    inherited_range = own.amount("inheritrange", inherited_range);
    if (!own.has("timeconst")) return;
    time[0] = own.amount("timeconst", 0);
    dynamics = time[0] > 0 ? Dynamics::filter : Dynamics::none;
  }
};

/// What it acts on, times its gear. Returns the name of that.
std::string read_transmission(const Reader& reader, const Attributes& element, Sum& sum) {
  const Model& model = reader.model;
  std::array<double, 6> gear{1};
  element.read("gear", gear, 1);
  const char* joint_key = element.has("jointinparent") ? "jointinparent" : "joint";
  if (int{element.has(joint_key)} + int{element.has("tendon")} + int{element.has("site")} != 1)
    element.fail("an actuator needs one 'joint', 'tendon' or 'site'");
  if (element.has("site")) {
    const int number = reader.sites.find(element, "site");
    const Quat& turn = model.sites[number].body_from_site.orientation;
    sum.thrusts = {
        {number, turn * Vec3{gear[0], gear[1], gear[2]}, turn * Vec3{gear[3], gear[4], gear[5]}}};
    return model.sites[number].name;
  }
  if (element.has("tendon")) {
    const Tendon& tendon = model.tendons[reader.tendons.find(element, "tendon")];
    sum = tendon.sum;
    for (Sum::Angle& angle : sum.angles) angle.term.scale *= gear[0];
    for (Sum::Path& path : sum.paths) path.scale *= gear[0];
    return tendon.name;
  }
  const int number = reader.joints.find(element, joint_key);
  const Joint& joint = model.joints[number];
  if (joint.type == Joint::Type::free || (joint.rates() > 1 && element.has("jointinparent")))
    element.fail("an actuator on a free joint, or on a ball by 'jointinparent', is not supported");
  for (int k = 0; k < joint.rates(); ++k)
    sum.angles.push_back({number, {.scale = gear[k], .axis = k}});
  return joint.name;
}

Range inherited_range(const Reader& reader, const Attributes& element, double part) {
  Range range;
  if (element.has("joint")) {
    const int joint = reader.joints.find(element, "joint");
    const double unit =
        reader.model.joints[joint].type == Joint::Type::slide ? 1 : reader.angle_unit;
    const std::vector<double> ends = reader.joint_elements[joint].list("range");
    if (ends.size() == 2) range = {unit * ends[0], unit * ends[1]};
  } else if (element.has("tendon")) {
    const Node& tendon = *reader.document.items("tendon")[reader.tendons.find(element, "tendon")];
    const std::vector<double> ends = reader.document.attributes(tendon, "tendon").list("range");
    if (ends.size() == 2) range = {ends[0], ends[1]};
  }
  if (!range.bounded() || range.min >= range.max)
    element.fail("there is no range for 'inheritrange' to take");
  const double middle = (range.min + range.max) / 2;
  return {middle - part * (middle - range.min), middle + part * (range.max - middle)};
}

/// A joint's `actuatorfrcrange` bounds each actuator that acts on it alone, and an actuator's rotor
/// and damping become the joint's.
void meet_joint(Reader& reader, const Attributes& element, Actuator& actuator,
                std::set<int>& driven) {
  const std::vector<Sum::Angle>& angles = actuator.sum.angles;
  const double armature = element.amount("armature", 0);
  const double damping = reader.spring(element).damping;
  const bool lone = angles.size() == 1 && actuator.sum.paths.empty();
  if (!lone && (armature > 0 || damping > 0))
    element.fail("an actuator's 'armature' and 'damping' are supported only on a hinge or a slide");
  for (const auto& [number, term] : angles) {
    Joint& joint = reader.model.joints[number];
    joint.armature += armature * term.scale * term.scale;
    joint.spring.damping += damping * term.scale * term.scale;
    if (!joint.actuator_force.bounded() || term.scale == 0) continue;
    if (!driven.insert(number).second || !lone) {
      reader.warn(*element.layers().back(),
                  "a joint's 'actuatorfrcrange' bounds each of its actuators, and not their sum");
    }
    const auto [least, most] =
        std::minmax({joint.actuator_force.min / term.scale, joint.actuator_force.max / term.scale});
    Range& force = actuator.law.force;
    force = {std::clamp(force.min, least, most), std::clamp(force.max, least, most)};
  }
}

}  // namespace

void read_actuators(Reader& reader, const Mobility& mobility) {
  Model& model = reader.model;
  Names names("actuator");
  std::vector<std::string> targets;
  std::set<int> driven;
  const std::vector<double> idle_groups = reader.option.list("actuatorgroupdisable");
  for (const Node* node : reader.document.items("actuator")) {
    if (model.actuators.size() == 2000) node->fail("a model may have 2,000 actuators at most");
    const Attributes element = reader.document.attributes(*node, "general");
    General general;
    for (const Node* layer : element.layers()) general.apply(*layer);
    Actuator& actuator = model.actuators.emplace_back(Actuator{names.add(element, targets.size())});
    targets.push_back(read_transmission(reader, element, actuator.sum));

    wriggle::Actuator& law = actuator.law;
    law = {.gain = {general.gain[0], 0, 0},
           .force = reader.range(element, "forcelimited", "forcerange"),
           .dynamics = general.dynamics,
           .time_constant = general.time[0]};
    if (general.affine_gain) std::copy_n(general.gain.begin(), 3, law.gain.begin());
    if (general.biased) std::copy_n(general.bias.begin(), 3, law.bias.begin());
    if (law.bias[2] > 0 && law.gain[0] == -law.bias[1]) {
      const double mass = mobility.reflected_mass(mobility.slope(actuator.sum).by_rate);
      law.bias[2] *= -2 * std::sqrt(std::max(law.gain[0], 0.0) * mass);
    }
    const bool integrates = general.dynamics == Dynamics::integrator;
    const bool inherits =
        general.inherited_range > 0 && general.biased && law.gain[0] == -law.bias[1];
    const auto range_of = [&](bool inherited, const char* limited, const char* name) {
      return inherited && element.text(limited) != "false"
                 ? inherited_range(reader, element, general.inherited_range)
                 : reader.range(element, limited, name);
    };
    law.activations = range_of(inherits && integrates, "actlimited", "actrange");
    if (reader.enabled("clampctrl"))
      actuator.control = range_of(inherits && !integrates, "ctrllimited", "ctrlrange");
    meet_joint(reader, element, actuator, driven);
    if (!reader.enabled("actuation") ||
        std::ranges::count(idle_groups, element.whole("group", 0)) > 0)
      law.gain = law.bias = {};
  }
  name_the_rest(model.actuators, [&](std::size_t i) { return targets[i]; });
}

}  // namespace wriggle::mjcf
