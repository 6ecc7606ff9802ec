#include "models/assembly/layout.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "physics/description/mass.h"

namespace wriggle {
namespace {

constexpr std::size_t most_links = 2000;

Vec3 mirror_of(const Vec3& v) { return {v.x, -v.y, v.z}; }

/// A reflection is no rotation, so the frame is reflected in the assembly's y and then in its own.
Pose mirror_of(const Pose& pose) {
  const Quat& q = pose.orientation;
  return {mirror_of(pose.position), {-q.x, q.y, -q.z, q.w}};
}

/// What carries the link as described to its copy number `index`.
Pose shift_to(const LinkSettings::Repeat& repeat, int index) {
  return {static_cast<double>(index) * repeat.offset, rotation({0, 0, 1}, index * repeat.turn)};
}

Part thinned(Part part, double factor) {
  part.shape.radius *= factor;
  part.shape.size.y *= factor;
  part.shape.size.z *= factor;
  return part;
}

}  // namespace

Layout::Layout(const std::vector<LinkSettings>& settings, const std::vector<JointSettings>& joints,
               const Paint& paint) {
  for (const LinkSettings& link : settings) add_copies(link, paint);
  for (const JointSettings& joint : joints) add_joint(joint);
}

void Layout::add_copies(const LinkSettings& link, const Paint& paint) {
  const std::string key = "links." + link.name;
  std::vector<Part> parts{link.shape.part(paint, key)};
  for (const ShapeSettings& more : link.parts) {
    parts.push_back(more.part(link.shape.painted ? link.shape.paint : paint,
                              key + ".parts." + std::to_string(parts.size() - 1)));
    parts.back().body_from_part = more.frame() * parts.back().body_from_part;
  }
  const std::vector<std::string> sides =
      link.mirror ? std::vector<std::string>{"_left", "_right"} : std::vector<std::string>{""};
  const bool described_on_left = link.shape.frame().position.y >= 0;

  for (int k = 0; k < link.repeat.count; ++k) {
    const double thickness = std::pow(link.repeat.taper, k);
    if (thickness < 1e-4 || thickness > 1e4)
      throw InvalidParameter(key + ".repeat.taper",
                             "the last copies would be absurdly thin or thick");
    for (const std::string& side : sides) {
      const bool mirrored = link.mirror && (side == "_left") != described_on_left;
      const auto placed = [&](const Pose& pose) { return mirrored ? mirror_of(pose) : pose; };
      LaidLink copy{&link, (link.repeated ? "_" + std::to_string(k) : "") + side, k, side,
                    mirrored};
      copy.plan = {.name = link.name + copy.suffix,
                   .tree_from_link = placed(shift_to(link.repeat, k) * link.shape.frame()),
                   .mass = link.mass * thickness * thickness,
                   .surface = link.surface};
      for (const Part& part : parts) {
        copy.plan.parts.push_back(thinned(part, thickness));
        copy.plan.parts.back().body_from_part = placed(part.body_from_part);
      }
      if (find(copy.plan.name) >= 0)
        throw InvalidParameter(key, "there are two links called '" + copy.plan.name + "'");
      if (links.size() == most_links)
        throw InvalidParameter(
            key, "an assembly can have " + std::to_string(most_links) + " links at most");
      links.push_back(std::move(copy));
    }
  }
}

void Layout::add_joint(const JointSettings& joint) {
  const std::string key = "joints." + joint.name;
  if (joint.child.empty() || joint.parents.empty())
    throw InvalidParameter(key, "a joint needs a 'parent' and a 'child'");
  if (norm(joint.axis) == 0) throw InvalidParameter(key + ".axis", "an axis cannot be zero");
  if (joint.angle < joint.limits.min || joint.angle > joint.limits.max) {
    throw InvalidParameter(key + ".limits", "the joint starts outside its limits; set 'angle'");
  }
  if (joint.angle != 0 && joint.kind != JointPlan::Kind::hinge &&
      joint.kind != JointPlan::Kind::slider) {
    throw InvalidParameter(key + ".angle", "only a hinge or a slider can start at an angle");
  }
  const std::vector<int> children = named(joint.child, key + ".child");
  const LinkSettings& described = *links[children[0]].settings;
  const bool chain = joint.parents == std::vector{joint.child} && described.repeated &&
                     joint.child == described.name;
  const int first = links[children[0]].repeat + (chain ? 1 : 0);
  const ShapeSettings& shape = described.shape;

  for (const int index : children) {
    if (links[index].repeat < first) continue;
    const int parent = parent_for(joint, links[index], chain);
    if (parent == index)
      throw InvalidParameter(key + ".child", "a link cannot be joined to itself");
    const bool closes = closes_loop(parent, index);
    if (closes && links.size() >= most_links)
      throw InvalidParameter(key, "with a link for each loop, an assembly can have 2000 at most");
    LaidLink& child = links[closes ? add_stand_in(parent, index) : index];
    child.plan.parent = parent;
    child.joint = &joint;
    child.joint_name = joint.name + (chain ? "_" + std::to_string(child.repeat - 1) + child.side
                                           : child.plan.name.substr(joint.child.size()));

    // The joint is described at its first child. An axis of turning is a pseudovector.
    const Pose shift =
        shift_to(described.repeat, child.repeat) * inverse(shift_to(described.repeat, first));
    const Vec3 usual =
        shift_to(described.repeat, first) * (shape.spans ? shape.from : shape.pose.position);
    Vec3 anchor = shift * (joint.positioned ? joint.position : usual);
    Vec3 axis = shift.orientation * joint.axis;
    if (child.mirrored && (!joint.positioned || child.plan.name != joint.child))
      anchor = mirror_of(anchor);
    if (child.mirrored && child.plan.name != joint.child)
      axis = joint.kind == JointPlan::Kind::slider ? mirror_of(axis) : -mirror_of(axis);
    child.plan.joint = {joint.kind, anchor, axis, joint.angle};
    if (closes) child.plan.name += "_at_" + child.joint_name;
  }
}

bool Layout::closes_loop(int parent, int child) const {
  if (links[child].joint != nullptr) return true;
  while (parent >= 0 && parent != child) parent = links[parent].plan.parent;
  return parent == child;
}

int Layout::add_stand_in(int parent, int child) {
  constexpr double share = 0.1;
  LinkPlan& real = links[child].plan;
  LaidLink copy = links[child];
  copy.stands_for = child;
  copy.plan.parts.clear();
  // What has no mass to share lends its shape to a trace.
  copy.plan.mass =
      real.mass > 0 ? share * real.mass : std::max(1e-3 * links[parent].plan.mass, 1e-6);
  copy.plan.inertia = inertia_of(real.parts, copy.plan.mass);
  if (real.mass > 0) real.mass -= copy.plan.mass;
  links.push_back(std::move(copy));
  return static_cast<int>(links.size()) - 1;
}

// A name stands for the copy that goes with the child: of the same repeat and side, where it has
// those.
int Layout::parent_for(const JointSettings& joint, const LaidLink& child, bool chain) const {
  const std::string key = "joints." + joint.name + ".parent";
  const bool listed = joint.parents.size() > 1;
  if (listed && static_cast<int>(joint.parents.size()) != child.settings->repeat.count) {
    throw InvalidParameter(key, "expected one link, or one for each of the child's " +
                                    std::to_string(child.settings->repeat.count) + " repeats");
  }
  const std::string& name = joint.parents[listed ? child.repeat : 0];
  const std::vector<int> copies = named(name, key);
  const bool alike = links[copies[0]].settings->repeat.count == child.settings->repeat.count;
  const std::string repeat = alike ? "_" + std::to_string(child.repeat - (chain ? 1 : 0)) : "";
  for (const std::string& suffix : {std::string(), child.side, repeat, repeat + child.side}) {
    if (const int found = find(name + suffix); found >= 0) return found;
  }
  return only(name, key);
}

int Layout::find(const std::string& name) const {
  const auto found = std::ranges::find(
      links, name, [](const LaidLink& link) -> const std::string& { return link.plan.name; });
  return found == links.end() ? -1 : static_cast<int>(found - links.begin());
}

std::vector<int> Layout::named(const std::string& name, const std::string& key) const {
  if (const int exact = find(name); exact >= 0) return {exact};
  std::vector<int> copies;
  for (int i = 0; const LaidLink& link : links) {
    if (link.stands_for < 0 && (link.settings->name == name || link.plan.name == name + link.side))
      copies.push_back(i);
    ++i;
  }
  if (copies.empty()) unknown(name, key);
  return copies;
}

int Layout::only(const std::string& name, const std::string& key) const {
  const std::vector<int> copies = named(name, key);
  if (copies.size() == 1) return copies[0];
  throw InvalidParameter(key, "'" + name + "' has several copies; name one, such as '" +
                                  links[copies[0]].plan.name + "'");
}

void Layout::unknown(const std::string& name, const std::string& key) const {
  std::vector<std::string> known;
  for (const LaidLink& link : links) {
    if (!link.suffix.empty() && std::ranges::count(known, link.settings->name) == 0)
      known.push_back(link.settings->name);
    if (link.stands_for < 0) known.push_back(link.plan.name);
  }
  throw InvalidParameter(key, "there is no link '" + name + "'. " + suggestion(name, known));
}

std::vector<std::vector<int>> Layout::trees() const {
  std::vector<std::vector<int>> children(links.size());
  std::vector<std::vector<int>> all;
  for (int i = 0; const LaidLink& link : links) {
    (link.plan.parent < 0 ? all.emplace_back() : children[link.plan.parent]).push_back(i++);
  }
  for (std::vector<int>& tree : all) {
    for (std::size_t next = 0; next < tree.size(); ++next) {
      for (const int child : children[tree[next]]) tree.push_back(child);
    }
  }
  return all;
}

}  // namespace wriggle
