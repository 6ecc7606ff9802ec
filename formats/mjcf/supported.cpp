// The part of MJCF that is read.
#include <fmt/format.h>

#include <algorithm>

#include "formats/mjcf/document.h"
#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle::mjcf {
namespace {

/// Lists of names between blanks. An attribute after `?` is accepted only where it asks for
/// nothing. A child `TAG=RULE` follows that rule, and one after `!` has no bearing on the motion.
struct Rule {
  std::string attributes;
  std::string children{};
};

const std::map<std::string_view, Rule>& rules() {
  static const std::string turned = " quat euler axisangle xyaxes zaxis ";
  static const std::string named = " name class user group ";
  static const std::string limited =
      named +
      "limited range margin solreflimit solimplimit solreffriction solimpfriction "
      "frictionloss stiffness damping actuatorfrclimited actuatorfrcrange ";
  static const std::string tendon = limited + "springlength material rgba width ?armature";
  static const std::string equality = "name class active solref solimp ";
  static const std::string actuator =
      named +
      "joint jointinparent tendon site gear ctrllimited ctrlrange forcelimited forcerange "
      "lengthrange cranklength armature damping interp ?delay ?nsample ";
  static const std::string servo = actuator + "kp kv dampratio inheritrange ";
  static const std::string actuators =
      " general motor position velocity intvelocity damper cylinder ";
  static const std::string in_body = "body frame geom site !camera !light ";
  static const std::map<std::string_view, Rule> all{
      {"mujoco",
       {"model",
        "compiler option default asset worldbody contact tendon=tendons equality=equalities "
        "actuator !sensor keyframe !size !visual !statistic !custom extension deformable"}},
      {"extension", {"", "!plugin"}},
      {"deformable", {"", "!skin"}},
      {"compiler",
       {"angle assetdir autolimits balanceinertia boundinertia boundmass coordinate discardvisual "
        "eulerseq fitaabb fusestatic inertiafromgeom inertiagrouprange meshdir saveinertial "
        "settotalmass strippath texturedir usethread ?alignfree",
        "!lengthrange"}},
      {"option",
       {"timestep gravity wind magnetic density viscosity impratio cone integrator jacobian solver "
        "iterations tolerance ls_iterations ls_tolerance noslip_iterations noslip_tolerance "
        "ccd_iterations ccd_tolerance sdf_iterations sdf_initpoints sleep_tolerance o_margin "
        "o_solref o_solimp o_friction actuatorgroupdisable",
        "flag"}},
      {"flag",
       {"actuation autoreset clampctrl constraint contact damper energy equality eulerdamp "
        "filterparent frictionloss fwdinv gravity invdiscrete island limit midphase multiccd "
        "nativeccd refsafe sensor sleep spring warmstart ?override ?diagexact"}},
      {"default",
       {"class",
        "default mesh material joint geom site pair equality=equality_default "
        "tendon=tendon_default !camera !light !muscle !adhesion" +
            actuators}},
      {"asset", {"", "mesh hfield material !texture !skin"}},
      {"mesh",
       {"name class file content_type scale refpos refquat vertex face normal texcoord inertia "
        "maxhullvert smoothnormal material"}},
      {"hfield", {"name file content_type nrow ncol size elevation"}},
      {"material",
       {"name class rgba texture texrepeat texuniform emission specular shininess reflectance "
        "metallic roughness",
        "!layer"}},
      {"worldbody", {"", in_body}},
      {"body",
       {"name childclass pos mocap gravcomp user sleep simple" + turned,
        in_body + "inertial joint freejoint"}},
      {"frame", {"name childclass pos" + turned, in_body + "inertial joint freejoint"}},
      {"inertial", {"pos mass diaginertia fullinertia" + turned}},
      {"joint", {limited + "type pos axis ref springref springdamper armature actuatorgravcomp"}},
      {"freejoint", {"name group ?align"}},
      {"geom",
       {named + turned +
        "type pos size fromto mesh hfield fitscale mass density contype conaffinity condim "
        "priority friction solmix solref solimp margin gap material rgba fluidcoef shellinertia "
        "?fluidshape ?adhesion ?surfacevel"}},
      {"site", {named + turned + "type pos size fromto material rgba"}},
      {"contact", {"", "pair exclude"}},
      {"pair",
       {"name class geom1 geom2 condim friction solref solimp margin gap ?solreffriction "
        "?adhesion"}},
      {"exclude", {"name body1 body2"}},
      {"tendons", {"", "fixed spatial"}},
      {"tendon_default", {tendon}},
      {"fixed", {tendon, "joint=tendon_joint"}},
      {"spatial", {tendon, "site=tendon_site pulley"}},
      {"tendon_joint", {"joint coef"}},
      {"tendon_site", {"site"}},
      {"pulley", {"divisor"}},
      {"equalities", {"", "connect weld joint=equal_joints tendon=equal_tendons"}},
      {"equality_default", {equality}},
      {"connect", {equality + "body1 body2 anchor site1 site2"}},
      {"weld", {equality + "body1 body2 anchor site1 site2 relpose torquescale"}},
      {"equal_joints", {equality + "joint1 joint2 polycoef"}},
      {"equal_tendons", {equality + "tendon1 tendon2 polycoef"}},
      {"actuator", {"", actuators}},
      {"general",
       {actuator +
        "dyntype gaintype biastype dynprm gainprm biasprm actlimited actrange ?actearly"}},
      {"motor", {actuator}},
      {"position", {servo + "timeconst"}},
      {"velocity", {actuator + "kv"}},
      {"intvelocity", {servo + "actlimited actrange"}},
      {"damper", {actuator + "kv"}},
      {"cylinder", {actuator + "timeconst area diameter bias"}},
      {"keyframe", {"", "key"}},
      {"key", {"name time qpos qvel act ctrl mpos mquat"}}};
  return all;
}

std::vector<std::string> names_in(std::string_view list) {
  std::vector<std::string> names;
  for (Words words(list, ""); !words.peek().empty();) names.emplace_back(words.next());
  return names;
}

bool asks_nothing(std::string_view value) {
  return std::ranges::all_of(names_in(value), [](const std::string& word) {
    return word == "none" || word == "false" || word == "disable" || word == "auto" ||
           parse_number(word) == 0;
  });
}

/// A likely misspelling is worth a hint, and a list of all that is known is not.
std::string hint(std::string_view word, const std::vector<std::string>& known) {
  const std::string said = suggestion(word, known);
  return said.starts_with("Did") ? ". " + said : "";
}

void check_node(const Node& node, std::string_view rule_name) {
  using Lists = std::pair<std::vector<std::string>, std::vector<std::string>>;
  static const std::map<std::string_view, Lists> lists = [] {
    std::map<std::string_view, Lists> all;
    for (const auto& [name, rule] : rules())
      all[name] = {names_in(rule.attributes), names_in(rule.children)};
    return all;
  }();
  const auto& [attributes, children] = lists.at(rule_name);
  for (const auto* attribute = node.element->FirstAttribute(); attribute != nullptr;
       attribute = attribute->Next()) {
    const std::string name = attribute->Name();
    if (std::ranges::count(attributes, name) > 0 || name.starts_with("xmlns") ||
        name.starts_with("xsi:"))
      continue;
    const bool known = std::ranges::count(attributes, "?" + name) > 0;
    if (known && asks_nothing(attribute->Value())) continue;
    node.fail(fmt::format("'{:.100}' of <{}> is not supported{}", name, node.tag(),
                          known ? "" : hint(name, attributes)));
  }
  for (const Node& child : node.children) {
    const std::string tag(child.tag());
    if (std::ranges::count(children, "!" + tag) > 0) continue;
    const auto found = std::ranges::find_if(children, [&](const std::string& entry) {
      return entry == tag || entry.starts_with(tag + "=");
    });
    if (found == children.end()) {
      child.fail(fmt::format("<{:.100}> in <{}> is not supported{}", tag, node.tag(),
                             hint(tag, children)));
    }
    check_node(child, std::string_view(*found).substr(found->find('=') + 1));
  }
}

}  // namespace

void check_supported(const Node& root) { check_node(root, "mujoco"); }

}  // namespace wriggle::mjcf
