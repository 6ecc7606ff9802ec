// An assembly as MJCF. Bodies are written where they stand, so the file's own posture is the start.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tinyxml2.h>

#include <algorithm>
#include <set>

#include "models/assembly/assembly.h"

namespace wriggle {
namespace {

using Element = tinyxml2::XMLElement;
using Numbers = std::vector<double>;

/// s. MuJoCo's contacts are no stiffer than two of its steps allow.
constexpr double longest_step = 0.002;

/// N/m, for a tendon that is reeled in and does not stretch.
constexpr double winch_stiffness = 1e4;

Element& set(Element& element, const char* name, const Numbers& numbers) {
  element.SetAttribute(name, fmt::format("{:.10g}", fmt::join(numbers, " ")).c_str());
  return element;
}

Element& set(Element& element, const char* name, const Vec3& v) {
  return set(element, name, Numbers{v.x, v.y, v.z});
}

Element& put(Element& element, const Pose& pose) {
  const Quat& q = pose.orientation;
  return set(set(element, "pos", pose.position), "quat", Numbers{q.w, q.x, q.y, q.z});
}

Element& child_of(Element& parent, const char* tag,
                  std::initializer_list<std::pair<const char*, std::string>> texts = {}) {
  Element& child = *parent.InsertNewChildElement(tag);
  for (const auto& [name, text] : texts) child.SetAttribute(name, text.c_str());
  return child;
}

/// MJCF has no range that is open at one end.
Numbers ends_of(const Range& range) {
  return {std::max(range.min, -1e9), std::min(range.max, 1e9)};
}

bool restricts(const Range& range) { return range.min > -unlimited || range.max < unlimited; }

}  // namespace

class Assembly::MjcfWriter {
 public:
  MjcfWriter(const Assembly& assembly, const SceneView& scene, double dt)
      : assembly_(assembly), laid_(assembly.layout_->links), bodies_(laid_.size()) {
    Element& root = *document_.NewElement("mujoco");
    document_.InsertEndChild(&root);
    root.SetAttribute("model", assembly.links_[0]->info().model.c_str());
    child_of(root, "compiler", {{"angle", "radian"}});
    const double step = dt / std::ceil(dt / longest_step - 1e-9);
    Element& option = child_of(
        root, "option", {{"integrator", "implicitfast"}, {"cone", "elliptic"}, {"impratio", "10"}});
    set(set(option, "timestep", Numbers{step}), "gravity", scene.gravity());
    Element& defaults = child_of(root, "default");
    for (const auto& [tag, suffix] :
         {std::pair("geom", ""), {"equality", ""}, {"joint", "limit"}, {"tendon", "limit"}}) {
      Element& law =
          child_of(defaults, tag, {{(std::string("solimp") + suffix).c_str(), "0.99 0.99 0.001"}});
      set(law, (std::string("solref") + suffix).c_str(), Numbers{2 * step, 1});
    }
    for (const char* name : {"asset", "worldbody", "contact", "tendon", "equality", "actuator"})
      child_of(root, name);

    add_scenery(scene);
    for (int t = 0; const std::vector<int>& tree : assembly.layout_->trees()) {
      for (const int link : tree) add_link(link, t);
      ++t;
    }
    for (const Joint& joint : assembly.joints_) add_drive(joint);
    for (const CouplingSettings& coupling : assembly.couplings_) add_coupling(coupling);
    for (const Tendons::Built& tendon : assembly.tendons_.all) add_tendon(tendon);
    if (!controls_.empty())
      set(child_of(child_of(root, "keyframe"), "key", {{"name", "start"}}), "ctrl", controls_);
    for (const char* name : {"asset", "contact", "tendon", "equality", "actuator"}) {
      if (section(name).NoChildren()) root.DeleteChild(&section(name));
    }
  }

  [[nodiscard]] Text text() const {
    tinyxml2::XMLPrinter printer;
    document_.Print(&printer);
    return {printer.CStr(), {warnings_.begin(), warnings_.end()}};
  }

 private:
  Element& section(const char* name) { return *document_.RootElement()->FirstChildElement(name); }

  [[nodiscard]] std::size_t index_of(const Link* link) const {
    return std::ranges::find(assembly_.links_, link) - assembly_.links_.begin();
  }

  Element& add_geom(Element& body, const Part& part, Pose pose, const Surface& surface) {
    constexpr std::array types{"plane", "box", "sphere", "cylinder", "capsule", "mesh", "hfield"};
    const Shape& shape = part.shape;
    Element& geom = child_of(body, "geom", {{"type", types[static_cast<int>(shape.kind)]}});
    const std::string asset = fmt::format("shape_{}", assets_);
    if (shape.mesh) {
      Numbers points;
      for (const Vec3& v : shape.mesh->vertices) points.insert(points.end(), {v.x, v.y, v.z});
      set(child_of(section("asset"), "mesh", {{"name", asset}}), "vertex", points);
    } else if (shape.field) {
      const HeightField& field = *shape.field;
      Numbers heights;
      for (int row = field.rows - 1; row >= 0; --row) {
        const auto first = field.heights.begin() + std::ptrdiff_t{row} * field.columns;
        heights.insert(heights.end(), first, first + field.columns);
      }
      const Vec3 size = field.size();
      Element& made = child_of(section("asset"), "hfield",
                               {{"name", asset},
                                {"nrow", std::to_string(field.rows)},
                                {"ncol", std::to_string(field.columns)}});
      set(set(made, "size", Numbers{size.x / 2, size.y / 2, std::max(size.z, 1e-6), 1}),
          "elevation", heights);
      pose = pose * Pose{{0, 0, field.lowest}};
    } else if (shape.kind == Shape::Kind::box || shape.kind == Shape::Kind::plane) {
      set(geom, "size", shape.kind == Shape::Kind::box ? 0.5 * shape.size : Vec3{0, 0, 1});
    } else {
      set(geom, "size",
          shape.kind == Shape::Kind::sphere ? Numbers{shape.radius}
                                            : Numbers{shape.radius, shape.length / 2});
    }
    if (shape.mesh || shape.field) {
      geom.SetAttribute(shape.mesh ? "mesh" : "hfield", asset.c_str());
      ++assets_;
    }
    if (surface.directional) warnings_.insert("friction by direction is written as its `sideways`");
    if (surface.restitution > 0) warnings_.insert("`restitution` is left out");
    const double friction = surface.directional ? surface.directional->sideways
                                                : std::min(surface.friction, least_friction_);
    const Colour& c = part.colour;
    return set(set(put(geom, pose), "friction", Numbers{friction}), "rgba",
               Numbers{c.red, c.green, c.blue, c.alpha});
  }

  // MuJoCo's contacts take the larger friction. So links get the smaller, and the priority.
  void add_scenery(const SceneView& scene) {
    std::set<double> frictions;
    for (const Body* body : scene.bodies()) {
      const BodyInfo& info = body->info();
      if (info.model == assembly_.links_[0]->info().model || info.moves || !body->surface().solid)
        continue;
      for (const Part& part : info.parts) {
        add_geom(section("worldbody"), part, body->pose() * part.body_from_part, body->surface());
        frictions.insert(body->surface().friction);
      }
    }
    if (!frictions.empty()) least_friction_ = *frictions.begin();
    if (frictions.size() > 1)
      warnings_.insert("all the scenery has the friction of its slipperiest part");
    set(child_of(section("worldbody"), "light", {{"directional", "true"}}), "pos", Vec3{0, 0, 5});
  }

  void add_link(int number, int tree) {
    const LaidLink& laid = laid_[number];
    const Link& link = *assembly_.links_[number];
    const int parent = laid.plan.parent;
    Element& body =
        *(bodies_[number] = &child_of(parent < 0 ? section("worldbody") : *bodies_[parent], "body",
                                      {{"name", laid.plan.name}}));
    put(body, parent < 0 ? link.pose() : inverse(assembly_.links_[parent]->pose()) * link.pose());
    const Inertia inertia = link.own_inertia();
    set(set(put(child_of(body, "inertial"), inertia.link_from_centre), "mass",
            Numbers{laid.plan.mass}),
        "diaginertia", inertia.moments);
    if (parent < 0 && laid.plan.mass > 0) child_of(body, "freejoint");
    if (parent >= 0 && laid.plan.joint.kind != JointPlan::Kind::fixed) add_joint(body, laid);

    const int own_bit = assembly_.self_collision_ ? 1 : 2 << (tree % 29);
    for (const Part& part : laid.plan.parts) {
      Element& geom = add_geom(body, part, part.body_from_part, link.surface());
      geom.SetAttribute("priority", 1);
      geom.SetAttribute("contype", own_bit);
      geom.SetAttribute("conaffinity", assembly_.self_collision_ ? 1 : (1 << 30) - 1 - own_bit);
    }
    const std::string& child =
        laid.stands_for < 0 ? laid.plan.name : laid_[laid.stands_for].plan.name;
    if (laid.stands_for >= 0) {
      set(child_of(section("equality"), "weld", {{"body1", laid.plan.name}, {"body2", child}}),
          "anchor", inverse(laid.plan.tree_from_link) * laid.plan.joint.anchor);
    }
    if (assembly_.self_collision_ && parent >= 0) {
      child_of(section("contact"), "exclude",
               {{"body1", laid_[parent].plan.name}, {"body2", child}});
      warnings_.insert(
          "with `self_collision`, links that start in contact collide too, unless they are joined");
    }
  }

  void add_joint(Element& body, const LaidLink& laid) {
    const JointSettings& settings = *laid.joint;
    const JointPlan& plan = laid.plan.joint;
    const Pose link_from_tree = inverse(laid.plan.tree_from_link);
    const bool ball = plan.kind == JointPlan::Kind::ball;
    Element& joint = child_of(body, "joint",
                              {{"name", laid.joint_name},
                               {"type", ball                                  ? "ball"
                                        : plan.kind == JointPlan::Kind::hinge ? "hinge"
                                                                              : "slide"}});
    set(joint, "pos", link_from_tree * plan.anchor);
    if (!ball) set(joint, "axis", link_from_tree.orientation * normalized(plan.axis));
    for (const auto& [name, value] : {std::pair("ref", plan.angle),
                                      {"springref", ball ? 0 : settings.spring.rest},
                                      {"stiffness", settings.spring.stiffness},
                                      {"damping", settings.spring.damping},
                                      {"armature", settings.armature},
                                      {"frictionloss", settings.dry_friction}}) {
      if (value != 0) set(joint, name, Numbers{value});
    }
    if (ball && settings.spring.rest != 0) warnings_.insert("a ball's spring rests at 0");
    if (!restricts(settings.limits)) return;
    const Numbers ends = ends_of(settings.limits);
    set(joint, "range", ball ? Numbers{0, std::max(-ends[0], ends[1])} : ends);
    if (ball) warnings_.insert("a ball's `limits` bound its whole angle, and not each axis");
  }

  void add_drive(const Joint& joint) {
    const LaidLink& laid = laid_[index_of(joint.link)];
    const Drive drive = laid.joint->drive;
    if (drive == Drive::none) return;
    const Axis::Drive& servo = joint.axis().drive;
    constexpr std::array tags{"position", "velocity", "motor"};
    Element& actuator = child_of(section("actuator"), tags[static_cast<int>(drive)],
                                 {{"name", joint.name}, {"joint", laid.joint_name}});
    Vec3 gear;
    gear[joint.index] = 1;
    if (joint.index > 0) set(actuator, "gear", gear);
    if (drive == Drive::position) set(actuator, "kp", Numbers{servo.stiffness});
    if (drive != Drive::torque) set(actuator, "kv", Numbers{servo.damping});
    const double most = drive == Drive::velocity ? servo.max_speed : servo.max_force;
    const Range control = drive == Drive::position ? joint.axis().limits : Range{-most, most};
    if (restricts(control)) set(actuator, "ctrlrange", ends_of(control));
    const double force = std::max(servo.max_force, 1e-12);
    if (force < unlimited) set(actuator, "forcerange", Numbers{-force, force});
    if (drive == Drive::position && servo.max_speed < unlimited)
      warnings_.insert("`max_speed` is left out: a position servo takes its target at once");
    controls_.push_back(drive == Drive::position ? joint.axis().angle : 0);
  }

  void add_coupling(const CouplingSettings& coupling) {
    const std::string name = coupling.name + "_coupling";
    Element& tendon = child_of(section("tendon"), "fixed", {{"name", name}});
    double start = 0;
    for (const auto& [joint_name, factor] : coupling.joints) {
      const Joint& joint = *std::ranges::find(assembly_.joints_, joint_name, &Joint::name);
      if (joint.link->axes().size() > 1)
        throw InvalidParameter("couplings." + coupling.name,
                               "MJCF cannot couple the axes of a ball");
      set(child_of(tendon, "joint", {{"joint", joint_name}}), "coef", Numbers{factor});
      start += factor * joint.axis().angle;
    }
    if (coupling.backlash > 0) {
      set(tendon, "range", Numbers{start - coupling.backlash / 2, start + coupling.backlash / 2});
    } else {
      child_of(section("equality"), "tendon", {{"tendon1", name}});
    }
  }

  void add_tendon(const Tendons::Built& built) {
    using Command = TendonSettings::Command;
    const TendonSettings& settings = *built.settings;
    Element& tendon = child_of(section("tendon"), "spatial", {{"name", settings.name}});
    for (int i = 0; const World::Anchor& anchor : built.anchors) {
      const std::string site = fmt::format("{}_{}", settings.name, i++);
      set(child_of(*bodies_[index_of(anchor.link)], "site", {{"name", site}}), "pos", anchor.point);
      child_of(tendon, "site", {{"site", site}});
    }
    const bool stretches = settings.stiffness < unlimited;
    if (settings.drive == Command::none) {
      if (settings.max_force < unlimited)
        warnings_.insert("a passive tendon's `max_force` is left out");
      if (settings.damping > 0)
        warnings_.insert("a passive tendon is damped also while it is slack");
      set(tendon, stretches ? "springlength" : "range", Numbers{0, built.length});
      if (stretches)
        set(set(tendon, "stiffness", Numbers{settings.stiffness}), "damping",
            Numbers{settings.damping});
      return;
    }
    // With a gear of −1, the actuator's force is the tension.
    Element& actuator =
        child_of(section("actuator"), "general",
                 {{"name", settings.name}, {"tendon", settings.name}, {"gear", "-1"}});
    set(actuator, "forcerange", ends_of({0, std::max(settings.max_force, 1e-12)}));
    controls_.push_back(0);
    if (settings.drive == Command::force) return;
    if (!stretches)
      warnings_.insert("a tendon that is reeled in stretches, by 0.1 mm for each newton");
    if (settings.max_speed < unlimited)
      warnings_.insert("`max_speed` is left out: a tendon is reeled in at once");
    const double k = stretches ? settings.stiffness : winch_stiffness;
    actuator.SetAttribute("biastype", "affine");
    set(set(actuator, "gainprm", Numbers{k}), "biasprm",
        Numbers{-k * built.length, -k, stretches ? -settings.damping : -k * longest_step});
  }

  const Assembly& assembly_;
  const std::vector<LaidLink>& laid_;
  tinyxml2::XMLDocument document_;
  std::vector<Element*> bodies_;
  Numbers controls_;
  std::set<std::string> warnings_;
  double least_friction_ = unlimited;
  int assets_ = 0;
};

Exportable::Text Assembly::as_mjcf(const SceneView& scene, double dt) const {
  if (links_.empty()) throw InvalidParameter("links", "there are none to write");
  return MjcfWriter(*this, scene, dt).text();
}

}  // namespace wriggle
