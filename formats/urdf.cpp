#include "formats/urdf.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "formats/bytes.h"
#include "formats/urdf_dialects.h"
#include "formats/urdf_link.h"
#include "formats/words.h"

namespace wriggle::urdf {
namespace {

using Element = XmlFile::Element;

constexpr std::size_t most_links = 2000;

/// What a file need not have would be passed over in silence if it were written in another case.
void check_case(const XmlFile& file, const Element& element, std::string_view name) {
  static const std::set<std::string> optional{
      "axis",     "collision", "damping",  "disable_collisions",
      "dynamics", "effort",    "inertia",  "inertial",
      "ixx",      "ixy",       "ixz",      "iyy",
      "iyz",      "izz",       "joint",    "limit",
      "link",     "lower",     "mimic",    "multiplier",
      "offset",   "origin",    "rpy",      "scale",
      "friction", "upper",     "velocity", "visual",
      "xyz"};
  if (const std::string small = lowered(name); small != name && optional.contains(small))
    file.fail(element, fmt::format("'{}' must be written '{}'", name, small));
}

std::string raw_xacro(const XmlFile& file, const Element& element, std::string_view found) {
  return file.message(
      element, fmt::format("'{}' is raw xacro; expand it first: xacro {} > robot.urdf", found,
                           file.path().filename().string()));
}

/// Removes the `xacro:` elements that an expansion left, and returns a message for each kind.
std::vector<std::string> remove_xacro(XmlFile& file) {
  std::vector<std::string> messages;
  std::set<std::string> seen;
  for (std::vector<Element*> waiting{&file.root()}; !waiting.empty();) {
    Element& element = *waiting.back();
    waiting.pop_back();
    if (const std::string tag = element.Name(); tag.starts_with("xacro:")) {
      if (seen.insert(tag).second) messages.push_back(raw_xacro(file, element, tag));
      element.Parent()->DeleteChild(&element);
    } else {
      const std::vector<Element*> children = XmlFile::children(element);
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
  }
  return messages;
}

/// Replaces `$(optenv NAME DEFAULT)` by its default and `$(find PACKAGE)` by `package://PACKAGE`,
/// and refuses all other xacro. The environment is not read: a file means the same everywhere.
void resolve_left_overs(XmlFile& file, Element& element, std::vector<std::string>& warnings) {
  const auto refuse = [&](std::string_view found) {
    throw FormatError(raw_xacro(file, element, found));
  };
  const std::string_view tag = element.Name();
  if (tag.starts_with("xacro:")) refuse(tag);
  // A fault in what is meant for other programs is no reason to refuse the robot.
  if (tag == "gazebo" || tag == "transmission" || tag == "ros2_control") return;
  check_case(file, element, tag);

  for (const auto* attribute = element.FirstAttribute(); attribute != nullptr;
       attribute = attribute->Next()) {
    check_case(file, element, attribute->Name());
    std::string value = attribute->Value();
    if (value.find("${") != std::string::npos) refuse(value);
    for (std::size_t open = 0; (open = value.find("$(", open)) != std::string::npos;) {
      const std::size_t close = value.find(')', open);
      if (close == std::string::npos) refuse(value);
      const std::string call = value.substr(open, close - open + 1);
      const std::size_t second_blank = call.find(' ', call.find(' ') + 1);
      std::string meaning;
      if (call.starts_with("$(optenv ") && second_blank != std::string::npos) {
        meaning = call.substr(second_blank + 1, call.size() - second_blank - 2);
      } else if (call.starts_with("$(find ")) {
        meaning = "package://" + call.substr(7, call.size() - 8);
      } else {
        refuse(call);
      }
      warnings.push_back(file.message(element, fmt::format("reading {} as '{}'", call, meaning)));
      value.replace(open, call.size(), meaning);
      element.SetAttribute(attribute->Name(), value.c_str());
    }
  }
  for (Element* child : XmlFile::children(element)) resolve_left_overs(file, *child, warnings);
}

/// Reads the links and joints, then walks them from the root.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : file_(path, "robot") {}

  Robot read() {
    const std::vector<std::string> xacro = remove_xacro(file_);
    for (const std::string& message : xacro) {
      robot_.warnings.push_back(message +
                                ". It is passed over, with all that it holds or would add");
    }
    try {
      read_robot();
    } catch (const FormatError& error) {
      const std::string message = error.what();
      if (xacro.empty() || message.find("raw xacro") != std::string::npos) throw;
      throw FormatError(message + ". The cause may be " + xacro[0]);
    }
    return std::move(robot_);
  }

 private:
  void read_robot() {
    resolve_left_overs(file_, file_.root(), robot_.warnings);
    if (const char* name = file_.root().Attribute("name")) robot_.name = name;
    index_links();
    index_joints();
    add_links(find_root());
    resolve_mimics();
    read_friction(file_, robot_);
    warn_of_unread(file_, robot_.warnings);
  }

  struct Node {
    Element* link = nullptr;
    Element* joint = nullptr;  ///< To the parent.
    Node* parent = nullptr;
    std::vector<Node*> children{};
    int index = -1;  ///< In the result.
  };

  void check_count(std::size_t links, const Element& last) const {
    if (links > most_links)
      file_.fail(last, fmt::format("a robot may have {} links at most", most_links));
  }

  void index_links() {
    for (Element* link : XmlFile::children(file_.root(), "link")) {
      const auto [node, is_new] = nodes_.try_emplace(file_.text(*link, "name"), Node{link});
      if (!is_new) {
        file_.fail(*link, fmt::format("line {} has a link of the same name",
                                      node->second.link->GetLineNum()));
      }
      in_order_.push_back(&node->second);
      check_count(nodes_.size(), *link);
    }
    if (nodes_.empty()) file_.fail(file_.root(), "the robot has no <link>");
  }

  Node& end_of(Element& joint, const char* role) {
    const Element& end = file_.child(joint, role);
    const std::string name = file_.text(end, "link");
    const auto found = nodes_.find(name);
    if (found == nodes_.end()) file_.fail(end, fmt::format("there is no link '{}'", name));
    return found->second;
  }

  void index_joints() {
    for (Element* joint : XmlFile::children(file_.root(), "joint")) {
      Node& child = end_of(*joint, "child");
      if (child.joint != nullptr) {
        file_.fail(*joint,
                   fmt::format("it closes a loop: link '{}' already hangs on joint '{}' "
                               "(line {})",
                               child.link->Attribute("name"), file_.text(*child.joint, "name"),
                               child.joint->GetLineNum()));
      }
      child.joint = joint;
      child.parent = &end_of(*joint, "parent");
      child.parent->children.push_back(&child);
    }
  }

  Node& find_root() {
    Node* root = nullptr;
    std::set<const Node*> rooted;
    for (Node* node : in_order_) {
      std::set<const Node*> above;
      for (const Node* at = node; at != nullptr && !rooted.contains(at); at = at->parent) {
        if (above.insert(at).second) continue;
        file_.fail(*at->joint, fmt::format("it closes a loop: link '{}' hangs from itself",
                                           at->link->Attribute("name")));
      }
      rooted.merge(above);
      if (node->parent != nullptr) continue;
      if (root != nullptr) {
        file_.fail(*node->link, fmt::format("no joint ties it to the tree of link '{}'",
                                            root->link->Attribute("name")));
      }
      root = node;
    }
    return *root;
  }

  /// Depth first, so that each limb's joints stay together.
  void add_links(Node& root) {
    LinkReader links(file_, robot_.warnings);
    for (std::vector<Node*> waiting{&root}; !waiting.empty();) {
      Node& node = *waiting.back();
      waiting.pop_back();
      Link link = links.read(*node.link);
      if (node.parent != nullptr) {
        link.parent = node.parent->index;
        const std::vector<Joint> joints = read_joint(*node.joint);
        for (const Joint& joint : joints) {
          if (!joints_.try_emplace(joint.name, robot_.links.size(), node.joint).second) {
            file_.fail(*node.joint, "another joint has the same name");
          }
          link.joint = joint;
          if (&joint == &joints.back()) break;
          robot_.links.push_back({joint.name + "_link", link.parent, joint, Inertial{}});
          link.parent = static_cast<int>(robot_.links.size()) - 1;
        }
      }
      node.index = static_cast<int>(robot_.links.size());
      robot_.links.push_back(std::move(link));
      check_count(robot_.links.size(), *node.link);
      waiting.insert(waiting.end(), node.children.rbegin(), node.children.rend());
    }
  }

  /// One joint, or the row of simple joints that a planar or floating one stands for.
  std::vector<Joint> read_joint(Element& element) const {
    Joint joint{.name = file_.text(element, "name"),
                .parent_from_joint = read_origin(file_, element)};
    const std::string type = file_.text(element, "type");
    if (type == "fixed") return {joint};

    // Exporters write 0 for an effort or a velocity that they do not know.
    const Element* limit = element.FirstChildElement("limit");
    for (auto [name, value] : {std::pair("effort", &joint.effort), {"velocity", &joint.velocity}}) {
      if (const double given = file_.number(limit, name, 0); given > 0) *value = given;
    }
    joint.damping =
        std::max(0.0, file_.number(element.FirstChildElement("dynamics"), "damping", 0));
    joint.friction =
        std::max(0.0, file_.number(element.FirstChildElement("dynamics"), "friction", 0));
    if (type == "spherical") {
      joint.type = Joint::Type::spherical;
      return {joint};
    }
    if (limit != nullptr && type != "continuous") {
      joint.limits = {file_.number(limit, "lower", 0), file_.number(limit, "upper", 0)};
      if (std::min(joint.limits.min, joint.limits.max) > largest ||
          std::max(joint.limits.min, joint.limits.max) < -largest) {
        file_.fail(*limit, "both limits are too far from 0");
      }
    }
    if (type == "floating") return split(joint, {1, 0, 0}, {0, 1, 0}, true);

    const Element* axis = element.FirstChildElement("axis");
    joint.axis = read_vector(file_, axis, "xyz", joint.axis);
    if (norm(joint.axis) < 1e-9) file_.fail(*axis, "the axis has no direction");
    joint.axis = normalized(joint.axis);
    if (type == "planar") {
      const Vec3 hint = std::abs(joint.axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
      const Vec3 y = normalized(cross(joint.axis, hint));
      return split(joint, cross(y, joint.axis), y, false);
    }
    if (type == "continuous") {
      joint.type = Joint::Type::continuous;
      return {joint};
    }
    if (type != "revolute" && type != "prismatic") {
      file_.fail(element, fmt::format("the type '{}' is not fixed, revolute, continuous, "
                                      "prismatic, spherical, planar or floating",
                                      type));
    }
    if (limit == nullptr) file_.fail(element, fmt::format("a {} joint needs a <limit>", type));
    joint.type = type == "revolute" ? Joint::Type::revolute : Joint::Type::prismatic;
    // Bullet says "no limits" by putting them in the wrong order, and Gazebo by making them huge.
    if (joint.limits.min > joint.limits.max || joint.limits.max - joint.limits.min > 1e9) {
      joint.limits = {};
      if (type == "revolute") joint.type = Joint::Type::continuous;
    }
    return {joint};
  }

  /// The whole joint's limits, if it has any, bound each slide.
  static std::vector<Joint> split(Joint whole, const Vec3& x, const Vec3& y, bool in_space) {
    if (whole.limits.min >= whole.limits.max) whole.limits = {};
    whole.passive = whole.effort == unlimited;
    std::vector<Joint> row;
    const auto add = [&](const char* suffix, Joint::Type type, const Vec3& axis) {
      Joint& joint = row.emplace_back(whole);
      joint.name += suffix;
      joint.type = type;
      joint.axis = axis;
      if (type == Joint::Type::continuous) joint.limits = {};
      whole.parent_from_joint = {};
    };
    add("_x", Joint::Type::prismatic, x);
    add("_y", Joint::Type::prismatic, y);
    if (in_space) add("_z", Joint::Type::prismatic, cross(x, y));
    add("_yaw", Joint::Type::continuous, cross(x, y));
    if (in_space) add("_pitch", Joint::Type::continuous, y);
    if (in_space) add("_roll", Joint::Type::continuous, x);
    return row;
  }

  /// Follows each chain of mimics to the joint that leads it.
  void resolve_mimics() {
    for (const auto& [name, entry] : joints_) {
      Joint& joint = robot_.links[entry.first].joint;
      const Element* step = entry.second->FirstChildElement("mimic");
      if (step == nullptr || joint.type == Joint::Type::fixed) continue;
      Mimic mimic;
      for (std::size_t depth = 0; step != nullptr; ++depth) {
        if (depth > joints_.size()) file_.fail(*step, "its mimics form a loop");
        const std::string leader = file_.text(*step, "joint");
        const auto found = joints_.find(leader);
        if (found == joints_.end())
          file_.fail(*step, fmt::format("there is no joint '{}'", leader));
        mimic.leader = found->second.first;
        mimic.offset += mimic.multiplier * file_.number(step, "offset", 0);
        mimic.multiplier *= file_.number(step, "multiplier", 1);
        if (std::max(std::abs(mimic.offset), std::abs(mimic.multiplier)) > largest)
          file_.fail(*step, "the multiplier or the offset is too large");
        if (joint.type == Joint::Type::spherical ||
            robot_.links[mimic.leader].joint.type == Joint::Type::spherical) {
          file_.fail(*step, "a spherical joint can neither mimic nor be mimicked");
        }
        step = found->second.second->FirstChildElement("mimic");
      }
      joint.mimic = mimic;
    }
  }

  XmlFile file_;
  Robot robot_;
  std::map<std::string, Node> nodes_;
  std::vector<Node*> in_order_;
  std::map<std::string, std::pair<int, const Element*>> joints_;  ///< With the link each carries.
};

}  // namespace

int Robot::find(std::string_view link) const {
  const auto found = std::ranges::find(links, link, &Link::name);
  return found == links.end() ? -1 : static_cast<int>(found - links.begin());
}

Robot read(const std::filesystem::path& path) { return Reader(path).read(); }

std::vector<std::pair<int, int>> read_allowed_contacts(const std::filesystem::path& srdf,
                                                       Robot& robot) {
  XmlFile file(srdf, "robot");
  resolve_left_overs(file, file.root(), robot.warnings);
  if (const Element* link = file.root().FirstChildElement("link")) {
    file.fail(*link, "this is a URDF file, not an SRDF file");
  }
  const auto link_in = [&](const Element& entry, const char* attribute) {
    const std::string name = file.text(entry, attribute);
    const int link = robot.find(name);
    if (link < 0) {
      robot.warnings.push_back(file.message(entry, fmt::format("there is no link '{}'", name)));
    }
    return link;
  };
  const auto pair_in = [&](const Element& entry) -> std::pair<int, int> {
    return std::minmax({link_in(entry, "link1"), link_in(entry, "link2")});
  };

  std::set<int> free;
  for (const Element* entry : XmlFile::children(file.root(), "disable_default_collisions")) {
    free.insert(link_in(*entry, "link"));
  }
  std::set<std::pair<int, int>> allowed;
  for (const int link : free) {
    for (int other = 0; other < std::ssize(robot.links); ++other) {
      allowed.insert(std::minmax({link, other}));
    }
  }
  for (const Element* entry : XmlFile::children(file.root(), "enable_collisions")) {
    allowed.erase(pair_in(*entry));
  }
  for (const Element* entry : XmlFile::children(file.root(), "disable_collisions")) {
    allowed.insert(pair_in(*entry));
  }
  std::erase_if(allowed, [](const auto& pair) { return pair.first < 0; });
  return {allowed.begin(), allowed.end()};
}

}  // namespace wriggle::urdf
