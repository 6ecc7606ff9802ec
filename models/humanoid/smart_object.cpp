// An object that says itself how it is handled (Kallmann and Thalmann, 1998).
#include <wriggle/handling.h>

#include <algorithm>

#include "kinematics/joint_tree.h"
#include "models/humanoid/pieces.h"
#include "models/humanoid/plugins.h"

namespace wriggle::humanoid {
namespace {

struct Grasp {
  std::string name;
  Vec3 position;
  Vec3 approach{1, 0, 0};
  Vec3 thumb{0, 0, 1};
  double closure = 0.3;

  void declare(Parameters& p) {
    p.add("position", position, "The middle of what the hand holds.", {.unit = "m"});
    p.add("approach", approach, "Where the fingers point.");
    p.add("thumb", thumb, "The side of the hand that has the thumb.");
    p.add("closure", closure, "How far the fingers close.", {.unit = "rad", .limits = {0, 1.5}});
  }
};

struct Member {
  std::vector<Piece> pieces;
  std::vector<Grasp> grasps;

  void declare_shape(Parameters& p) {
    p.list("parts", pieces, "Its shapes, in the object's frame.");
    p.named("grasps", grasps, "Where a hand can take it, in the object's frame.");
  }

  [[nodiscard]] std::vector<Part> parts(const std::string& prefix) const {
    for (const Grasp& grasp : grasps) {
      if (norm(cross(grasp.approach, grasp.thumb)) > 1e-9) continue;
      throw InvalidParameter(prefix + "grasps." + grasp.name,
                             "'approach' and 'thumb' must be two different directions");
    }
    if (pieces.empty()) throw InvalidParameter(prefix + "parts", "it needs at least one part");
    return parts_of(pieces, prefix + "parts");
  }
};

struct MovingPart : Member {
  std::string name;
  JointPlan joint;
  Range limits{0, 1.5};
  double mass = 2;
  double damping = 2;

  void declare(Parameters& p) {
    p.choice("type", joint.kind, {"hinge", "slider"}, "A door's joint, or a drawer's.");
    p.add("anchor", joint.anchor, "A point on a hinge's axis.", {.unit = "m"});
    p.add("axis", joint.axis, "About or along which it opens.");
    p.add("limits", limits, "It is described as it stands at 0.", {.unit = "rad or m"});
    p.add("mass", mass, "Of the moving part.", {.unit = "kg", .limits = {1e-6, 1e6}});
    p.add("damping", damping, "Of its joint.", {.unit = "N·m·s/rad", .limits = {0, 1e9}});
    declare_shape(p);
  }
};

class SmartObject final : public Model, public Smart {
 public:
  void declare(Parameters& p) override {
    body_.declare_shape(p);
    p.add("mass", mass_, "0 is fixed.", {.unit = "kg", .limits = {0, 1e9}, .usual = {0.1, 10}});
    p.named("moving", moving_,
            "Doors and drawers. Each is a body of its name, with a metric `angle.NAME`.");
  }

  void build(Site& site) override {
    TreePlan plan{mass_ > 0 ? TreePlan::Root::free : TreePlan::Root::fixed,
                  site.placement(),
                  {{.name = "body", .parts = body_.parts(""), .mass = mass_}}};
    for (const MovingPart& part : moving_) {
      const std::string prefix = "moving." + part.name + ".";
      if (norm(part.joint.axis) == 0)
        throw InvalidParameter(prefix + "axis", "it needs a direction");
      plan.links.push_back({.name = part.name,
                            .parts = part.parts(prefix),
                            .mass = part.mass,
                            .parent = 0,
                            .joint = part.joint});
    }
    links_ = site.world().add(plan);
    for (std::size_t i = 0; const MovingPart& part : moving_) {
      Axis& axis = links_[++i]->axes()[0];
      axis.limits = part.limits;
      axis.spring.damping = part.damping;
      site.metric({"angle." + part.name, slides(part) ? "m" : "rad", "How far it is open."},
                  [&axis] { return axis.angle; });
    }
  }

  [[nodiscard]] Handling handling(const Body& body) const override {
    const auto index = static_cast<std::size_t>(std::ranges::find(links_, &body) - links_.begin());
    Handling result;
    for (const Grasp& grasp : index == 0 ? body_.grasps : moving_.at(index - 1).grasps) {
      result.grasps.push_back({grasp.name,
                               {grasp.position, kinematics::facing(grasp.approach, grasp.thumb)},
                               grasp.closure});
    }
    if (index == 0) return result;
    const MovingPart& part = moving_[index - 1];
    const Pose frame = links_[0]->pose();
    result.mechanism = {slides(part), frame * part.joint.anchor,
                        frame.orientation * normalized(part.joint.axis), part.limits,
                        links_[index]->axes()[0].angle};
    return result;
  }

 private:
  static bool slides(const MovingPart& part) { return part.joint.kind == JointPlan::Kind::slider; }

  Member body_;
  double mass_ = 0;
  std::vector<MovingPart> moving_;
  std::vector<Link*> links_;
};

}  // namespace

void add_smart_object(Registry& registry) {
  registry.add<SmartObject>(
      "smart_object",
      "A rigid object that carries its grasps, and any doors and drawers, for "
      "the planner `task` and the goal `pick`.",
      "{parts: [{}], moving: {door: {parts: [{}]}}}");
}

}  // namespace wriggle::humanoid
