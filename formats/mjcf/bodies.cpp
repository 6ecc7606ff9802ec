// The tree of bodies, with their joints, geoms, sites and masses.
#include <fmt/format.h>

#include <algorithm>

#include "formats/mjcf/geoms.h"

namespace wriggle::mjcf {
namespace {

constexpr std::size_t most_bodies = 2000;
constexpr int most_freedoms = 1000;
constexpr int most_solids = 2000;

/// An element of a body, with what the <frame>s around it give it.
struct Member {
  const Node* node;
  Pose body_from_frame;
  std::string inherited;
};

class TreeReader {
 public:
  explicit TreeReader(Reader& reader) : reader_(reader), model_(reader.model), assets_(reader) {
    for (const Node* pair : reader.document.items("contact", "pair")) {
      for (const char* end : {"geom1", "geom2"}) paired_.insert(Attributes(*pair).text(end));
    }
    paired_.erase("");
  }

  void read() {
    model_.bodies.push_back({reader_.bodies.add(reader_.document.root(), 0, "world")});
    std::vector<Member> members;
    for (const Node* world : reader_.document.sections("worldbody"))
      gather(*world, {}, "main", members);
    read_members(0, members);
    name_the_rest(model_.bodies, [](std::size_t i) { return fmt::format("body_{}", i); });
    name_the_rest(model_.joints, [](std::size_t i) { return fmt::format("joint_{}", i); });

    double mass = 0;
    for (const Body& body : model_.bodies) mass += body.mass;
    const double wanted = reader_.compiler.number("settotalmass", -1);
    for (Body& body : model_.bodies) {
      const double scale = wanted > 0 && mass > 0 ? wanted / mass : 1;
      body.mass *= scale;
      body.inertia.moments = scale * body.inertia.moments;
    }
  }

 private:
  void gather(const Node& parent, const Pose& frame, const std::string& inherited,
              std::vector<Member>& members) const {
    for (const Node& child : parent.children) {
      if (child.tag() != "frame") {
        members.push_back({&child, frame, inherited});
      } else {
        gather(child, frame * reader_.pose(child), Attributes(child).text("childclass", inherited),
               members);
      }
    }
  }

  [[nodiscard]] Attributes attributes(const Member& member) const {
    return reader_.document.attributes(*member.node, member.node->tag(), member.inherited);
  }

  void read_members(int body, const std::vector<Member>& members) {
    const Member* inertial = nullptr;
    for (const Member& member : members) {
      const std::string_view tag = member.node->tag();
      if (tag != "inertial" && tag != "joint" && tag != "freejoint") continue;
      if (body == 0) member.node->fail(fmt::format("the world cannot have <{}>", tag));
      if (tag != "inertial") {
        add_joint(body, member);
      } else if (std::exchange(inertial, &member) != nullptr) {
        member.node->fail("a body has one <inertial> at most");
      }
    }
    const int from_geoms = reader_.compiler.choice("inertiafromgeom", {"false", "true", "auto"}, 2);
    const bool weighs = body > 0 && (from_geoms == 1 || (from_geoms == 2 && inertial == nullptr));
    std::vector<Lump> lumps;
    for (const Member& member : members) {
      if (member.node->tag() == "site") add_site(body, member);
      if (member.node->tag() != "geom") continue;
      const Lump lump =
          read_geom(reader_, assets_, attributes(member), body, member.body_from_frame, weighs,
                    paired_.contains(Attributes(*member.node).text("name")));
      if (lump.mass > 0) lumps.push_back(lump);
      if (model_.geoms.back().collides && ++solids_ > most_solids)
        member.node->fail("a model may have 2,000 geoms that collide at most");
    }
    if (lumps.empty() && inertial != nullptr) lumps.push_back(read_inertial(*inertial));
    if (body > 0) set_mass(model_.bodies[body], lumps.empty() ? Lump{} : weld(lumps));
    for (const Member& member : members) {
      if (member.node->tag() == "body") add_body(body, member);
    }
  }

  void add_body(int parent, const Member& member) {
    const Attributes element(*member.node);
    const int number = static_cast<int>(model_.bodies.size());
    if (model_.bodies.size() > most_bodies) element.fail("a model may have 2,000 bodies at most");
    model_.bodies.push_back({.name = reader_.bodies.add(element, number),
                             .parent = parent,
                             .parent_from_body = member.body_from_frame * reader_.pose(element),
                             .weld = model_.bodies[parent].weld,
                             .lift = element.number("gravcomp", 0)});
    if (element.flag("mocap", false)) reader_.warn(*member.node, "a mocap body stays where it is");
    std::vector<Member> members;
    gather(*member.node, {}, element.text("childclass", member.inherited), members);
    read_members(number, members);
  }

  void add_site(int body, const Member& member) {
    const Attributes element = attributes(member);
    double unused = 0;
    model_.sites.push_back({reader_.sites.add(element, model_.sites.size()), body,
                            member.body_from_frame * placed(reader_, element, unused)});
  }

  void add_joint(int number, const Member& member) {
    using Type = Joint::Type;
    const Attributes element = attributes(member);
    Body& body = model_.bodies[number];
    Joint joint{
        .name = reader_.joints.add(element, model_.joints.size()),
        .type =
            member.node->tag() == "freejoint"
                ? Type::free
                : static_cast<Type>(element.choice("type", {"free", "ball", "slide", "hinge"}, 3)),
        .body = number,
        .spring = reader_.spring(element),
        .armature = element.amount("armature", 0),
        .dry_friction = reader_.enabled("frictionloss") ? element.amount("frictionloss", 0) : 0,
        .first_position = static_cast<int>(model_.posture.size()),
        .first_rate = freedoms_};
    freedoms_ += joint.rates();
    if (freedoms_ > most_freedoms)
      element.fail("a model may have 1,000 degrees of freedom at most");
    const bool after_free = !body.joints.empty() && model_.joints.back().type == Type::free;
    if (after_free || (joint.type == Type::free && (body.parent != 0 || !body.joints.empty())))
      element.fail("a free joint must be the only one of a body that lies directly in the world");

    if (joint.type == Type::free) {
      const auto& [p, q] = body.parent_from_body;
      model_.posture.insert(model_.posture.end(), {p.x, p.y, p.z, q.w, q.x, q.y, q.z});
    } else {
      read_axis(element, member.body_from_frame, joint);
    }
    body.weld = number;
    body.joints.push_back(static_cast<int>(model_.joints.size()));
    model_.joints.push_back(joint);
    reader_.joint_elements.push_back(element);
  }

  void read_axis(const Attributes& element, const Pose& body_from_frame, Joint& joint) {
    const double unit = joint.type == Joint::Type::slide ? 1 : reader_.angle_unit;
    joint.position = body_from_frame * element.vector("pos");
    const Range limits = reader_.range(element, "limited", "range");
    if (reader_.enabled("limit")) joint.limits = {unit * limits.min, unit * limits.max};
    joint.stops = reader_.softness(element, "solreflimit", "solimplimit");
    if (joint.type == Joint::Type::ball) {
      model_.posture.insert(model_.posture.end(), {1, 0, 0, 0});
      return;
    }
    joint.axis = body_from_frame.orientation * element.direction("axis", {0, 0, 1});
    joint.reference = unit * element.number("ref", 0);
    joint.spring.rest = unit * element.number("springref", 0);
    joint.actuator_force = reader_.range(element, "actuatorfrclimited", "actuatorfrcrange");
    if (joint.actuator_force.bounded() && element.flag("actuatorgravcomp", false)) {
      reader_.warn(*element.source("actuatorgravcomp"),
                   "'gravcomp' does not count toward 'actuatorfrcrange'");
    }
    model_.posture.push_back(joint.reference);
  }

  [[nodiscard]] Lump read_inertial(const Member& member) const {
    const Attributes element(*member.node);
    if (!element.has("mass")) element.fail("<inertial> needs a 'mass'");
    Lump lump{element.amount("mass", 0), {reader_.pose(element), element.vector("diaginertia")}};
    if (std::array<double, 6> t{}; element.read("fullinertia", t, 6) > 0) {
      const Pose frame = lump.inertia.link_from_centre;
      lump.inertia = principal({}, {t[0], t[1], t[2], t[3], t[4], t[5]});
      lump.inertia.link_from_centre = frame * lump.inertia.link_from_centre;
    }
    lump.inertia.link_from_centre = member.body_from_frame * lump.inertia.link_from_centre;
    const double least = reader_.compiler.amount("boundinertia", 0);
    Vec3& m = lump.inertia.moments;
    if (std::min({m.x, m.y, m.z}) < 0 && least == 0)
      element.fail("a moment of inertia is negative");
    m = {std::max(m.x, least), std::max(m.y, least), std::max(m.z, least)};
    if (2 * std::max({m.x, m.y, m.z}) > (1 + 1e-9) * (m.x + m.y + m.z)) {
      if (!reader_.compiler.flag("balanceinertia", false))
        element.fail("one moment of inertia exceeds the sum of the others; see 'balanceinertia'");
      m = (m.x + m.y + m.z) / 3 * Vec3{1, 1, 1};
    }
    return lump;
  }

  void set_mass(Body& body, const Lump& lump) const {
    body.mass = std::max(lump.mass, reader_.compiler.amount("boundmass", 0));
    body.inertia = lump.inertia;
    for (int axis = 0; axis < 3; ++axis) {
      body.inertia.moments[axis] =
          std::max(body.inertia.moments[axis], reader_.compiler.amount("boundinertia", 0));
    }
  }

  Reader& reader_;
  Model& model_;
  Assets assets_;
  std::set<std::string> paired_;
  int freedoms_ = 0;
  int solids_ = 0;
};

}  // namespace

void read_bodies(Reader& reader) { TreeReader(reader).read(); }

}  // namespace wriggle::mjcf
