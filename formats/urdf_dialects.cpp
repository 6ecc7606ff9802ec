#include "formats/urdf_dialects.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle::urdf {
namespace {

using Element = XmlFile::Element;

/// A number or a truth value, between any blanks.
std::optional<double> scalar(const char* text) {
  std::istringstream words(text == nullptr ? "" : text);
  std::string word;
  std::string more;
  if (!(words >> word) || words >> more) return {};
  word = lowered(word);
  if (word == "true" || word == "yes") return 1;
  if (word == "false" || word == "no") return 0;
  return parse_number(word);
}

/// Gazebo takes both `<mu1>1</mu1>` and `<mu1 value="1"/>`.
std::optional<double> scalar(const Element& element) {
  const char* value = element.Attribute("value");
  return scalar(value != nullptr ? value : element.GetText());
}

const Element* descendant(const Element* at, std::initializer_list<const char*> path) {
  for (const char* name : path) at = at == nullptr ? nullptr : at->FirstChildElement(name);
  return at;
}

/// Where a file gives one link's friction, in the order of precedence.
struct FrictionSources {
  const Element* bullet = nullptr;
  const Element* mu1 = nullptr;
  const Element* mu2 = nullptr;
  std::vector<const Element*> coefficients{};
};

std::map<std::string, FrictionSources> friction_sources(XmlFile& file) {
  std::map<std::string, FrictionSources> links;
  for (Element* link : XmlFile::children(file.root(), "link")) {
    FrictionSources& sources = links[link->Attribute("name")];
    sources.bullet = descendant(link, {"contact", "lateral_friction"});
    for (const Element* collision : XmlFile::children(*link, "collision")) {
      const Element* given = collision->FirstChildElement("contact_coefficients");
      if (given != nullptr && given->Attribute("mu") != nullptr)
        sources.coefficients.push_back(given);
    }
  }
  for (const Element* gazebo : XmlFile::children(file.root(), "gazebo")) {
    const char* reference = gazebo->Attribute("reference");
    FrictionSources& sources = links[reference == nullptr ? "" : reference];
    const Element* ode = descendant(gazebo, {"collision", "surface", "friction", "ode"});
    for (const Element* mu : {descendant(ode, {"mu"}), descendant(gazebo, {"mu1"})}) {
      if (mu != nullptr) sources.mu1 = mu;
    }
    for (const Element* mu : {descendant(ode, {"mu2"}), descendant(gazebo, {"mu2"})}) {
      if (mu != nullptr) sources.mu2 = mu;
    }
  }
  return links;
}

// Paths below <robot>, with `@` before an attribute. `*` stands for any text.

/// Read, or a way to what is. Whatever lies within them is checked in its turn.
constexpr std::string_view understood = R"(
  link link/inertial link/inertial/mass link/inertial/inertia
  */inertia@ixx */inertia@ixy */inertia@ixz */inertia@iyy */inertia@iyz */inertia@izz
  link/collision link/collision/geometry link/collision/geometry/*
  link/collision/contact_coefficients link/collision/contact_coefficients@mu
  link/contact link/contact/lateral_friction
  joint joint@type joint/parent joint/parent@link joint/child joint/child@link joint/axis
  joint/limit joint/limit@lower joint/limit@upper joint/limit@effort joint/limit@velocity
  joint/dynamics joint/dynamics@damping joint/dynamics@friction joint/joint_properties
  joint/mimic joint/mimic@joint joint/mimic@multiplier joint/mimic@offset
  */origin */origin@rpy */origin@quat_xyzw *@xyz *@name *@value
  gazebo gazebo@reference gazebo/mu1 gazebo/mu2 gazebo/collision gazebo/collision/surface
  gazebo/collision/surface/friction gazebo/collision/surface/friction/ode
  gazebo/collision/surface/friction/ode/mu gazebo/collision/surface/friction/ode/mu2
  transmission transmission/actuator)";

/// Of no bearing on the motion, with all that lies within them.
constexpr std::string_view harmless = R"(
  *@xmlns* material */material sensor */sensor */visual ros2_control
  link@type link/self_filter link/collision_checking link/collision/verbose
  joint@dont_collapse joint/calibration
  gazebo/sensor:* gazebo/provideFeedback gazebo/laserRetro gazebo/canonicalBody gazebo/preserveFixedJoint
  gazebo/disableFixedJointLumping gazebo/implicitSpringDamper gazebo/cfmDamping
  transmission@type transmission/type transmission/joint transmission/*mechanicalReduction
  transmission/*hardwareInterface transmission/actuator/role)";

/// These ask for what is simulated anyway when they are 1 or true; all others, when they are 0.
constexpr std::string_view neutral_at_one =
    "*/gravity */selfCollide */self_collide */inertia_scaling */fudgeFactor */drake:gear_ratio";

/// These ask for something even when they are 0.
constexpr std::string_view never_neutral = "*@group *@mask */mu* */maxContacts */max_contacts";

bool is_among(std::string_view patterns, std::string_view path) {
  for (Words words(patterns, ""); !words.peek().empty();) {
    if (matches(words.next(), path)) return true;
  }
  return false;
}

/// Walks a file, and counts what it holds that nothing reads.
class Unread {
 public:
  explicit Unread(const XmlFile& file) : file_(file) {}

  void visit(Element& parent, const std::string& prefix) {
    std::set<std::string_view> seen;
    for (Element* element : XmlFile::children(parent)) {
      const std::string_view tag = element->Name();
      const std::string path = prefix + element->Name();
      if (is_among(harmless, path)) continue;
      const bool repeats = prefix.empty() || tag == "collision" || tag == "actuator";
      const bool is_shape = prefix == "link/collision/geometry/";
      if (tag == "safety_controller") {
        if (narrows(*element, parent)) note(*element, "the soft limits are not simulated");
      } else if (!is_among(understood, path)) {
        if (!is_neutral(path, scalar(*element)))
          note(*element, fmt::format("<{}> in <{}> is not simulated", tag, parent.Name()));
      } else if (!seen.insert(is_shape ? "shape" : tag).second && !repeats) {
        note(*element, fmt::format("only the first {} in <{}> is read",
                                   is_shape ? "shape" : fmt::format("<{}>", tag), parent.Name()));
      } else if (!is_shape) {
        visit_attributes(*element, path);
        visit(*element, path + "/");
      }
    }
  }

  void report(std::vector<std::string>& warnings) const {
    for (const auto& [first, cause] : firsts_) {
      const int count = counts_.at(cause);
      warnings.push_back(file_.message(
          *first, count == 1 ? cause : fmt::format("{} ({} places in all)", cause, count)));
    }
  }

 private:
  static bool is_neutral(const std::string& path, std::optional<double> value) {
    return !is_among(never_neutral, path) && value == (is_among(neutral_at_one, path) ? 1 : 0);
  }

  static bool narrows(const Element& safety, const Element& joint) {
    const Element* limit = joint.FirstChildElement("limit");
    const auto hard = [&](const char* name, double otherwise) {
      return scalar(limit == nullptr ? nullptr : limit->Attribute(name)).value_or(otherwise);
    };
    return scalar(safety.Attribute("soft_lower_limit")).value_or(-unlimited) >
               hard("lower", -unlimited) ||
           scalar(safety.Attribute("soft_upper_limit")).value_or(unlimited) <
               hard("upper", unlimited);
  }

  void visit_attributes(const Element& element, const std::string& path) {
    for (const auto* attribute = element.FirstAttribute(); attribute != nullptr;
         attribute = attribute->Next()) {
      const std::string whole = path + "@" + attribute->Name();
      if (is_among(understood, whole) || is_among(harmless, whole) ||
          is_neutral(whole, scalar(attribute->Value()))) {
        continue;
      }
      note(element,
           fmt::format("'{}' of <{}> is not simulated", attribute->Name(), element.Name()));
    }
    if (element.Attribute("quat_xyzw") != nullptr && element.Attribute("rpy") != nullptr) {
      note(element, "'rpy' is passed over for 'quat_xyzw'");
    }
    if (path == "joint/limit" && element.Parent()->ToElement()->Attribute("type", "spherical") &&
        (element.Attribute("lower") != nullptr || element.Attribute("upper") != nullptr)) {
      note(element, "a spherical joint's 'lower' and 'upper' are not simulated");
    }
  }

  void note(const Element& element, const std::string& cause) {
    if (++counts_[cause] == 1) firsts_.emplace_back(&element, cause);
  }

  const XmlFile& file_;
  std::map<std::string, int> counts_;
  std::vector<std::pair<const Element*, std::string>> firsts_;
};

}  // namespace

void read_friction(XmlFile& file, Robot& robot) {
  for (auto& [name, sources] : friction_sources(file)) {
    const int index = robot.find(name);
    std::optional<double> friction;
    std::vector<const Element*> given{sources.bullet, sources.mu1, sources.mu2};
    given.insert(given.end(), sources.coefficients.begin(), sources.coefficients.end());
    std::erase(given, nullptr);
    const auto warn = [&](const Element* element, const std::string& cause) {
      robot.warnings.push_back(file.message(*element, cause));
    };
    if (index < 0) {
      if (!given.empty())
        warn(given[0], fmt::format("there is no link '{}' for this friction", name));
      continue;
    }
    for (const Element* element : given) {
      const char* mu = element->Attribute("mu");
      std::optional<double> value = mu != nullptr ? scalar(mu) : scalar(*element);
      if (element == sources.bullet) {
        value = file.number(*element, "value");
        if (*value < 0) file.fail(*element, "friction cannot be negative");
      }
      if (!value || *value < 0) {
        warn(element,
             fmt::format("<{}> is passed over, as it is not a number from 0 up", element->Name()));
      } else if (!friction) {
        friction = value;
      } else if (value != friction) {
        warn(element,
             fmt::format(
                 "<{}> of {:g} is passed over: link '{}' has one friction in all directions, {:g}",
                 element->Name(), *value, name, *friction));
      }
    }
    robot.links[index].friction = friction;
  }
}

void warn_of_unread(XmlFile& file, std::vector<std::string>& warnings) {
  Unread unread(file);
  unread.visit(file.root(), "");
  unread.report(warnings);
}

}  // namespace wriggle::urdf
