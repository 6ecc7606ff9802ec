#include "models/robot/planning_scene.h"

#include <fmt/format.h>

#include <map>

#include "physics/collision/height_surface.h"

namespace wriggle::robot {

namespace {

/// Triangles just under the surface, within `reach` of a point of the field's frame.
Shape patch_of(const HeightField& field, const Vec3& centre, double reach) {
  constexpr int side = 97;
  HeightSurface surface(field);
  const Vec3 half = 0.5 * (1 - 1e-9) * field.size();
  const auto line = [&](int axis, int i) {
    const double low = std::clamp(centre[axis] - reach, -half[axis], 0.99 * half[axis]);
    const double high = std::clamp(centre[axis] + reach, low + 0.01 * half[axis], half[axis]);
    return std::lerp(low, high, i / (side - 1.0));
  };
  auto mesh = std::make_shared<Mesh>();
  for (int i = 0; i < side * side; ++i) {
    mesh->vertices.push_back(surface.at(line(0, i % side), line(1, i / side))->point -
                             Vec3{0, 0, 5e-4});
    if (i % side == 0 || i < side) continue;
    mesh->triangles.insert(mesh->triangles.end(),
                           {{i - side - 1, i - side, i}, {i - side - 1, i, i - 1}});
  }
  return {.kind = Shape::Kind::mesh, .mesh = mesh, .hollow = true};
}

double reach_of(const kinematics::JointTree& tree) {
  constexpr double for_shapes = 0.3;  // m
  std::vector<double> reaches(tree.frames.size(), for_shapes);
  for (std::size_t i = 1; i < reaches.size(); ++i) {
    const kinematics::Frame& frame = tree.frames[i];
    reaches[i] = reaches[frame.parent] + norm(frame.parent_from_joint.position);
    if (frame.joint != kinematics::Frame::Joint::slider) continue;
    const Range& limits = tree.variables[frame.variable].limits;
    reaches[i] += std::min(10.0, std::max(-limits.min, limits.max));
  }
  return std::ranges::max(reaches);
}

}  // namespace

int rigid_root(const kinematics::JointTree& tree, int frame) {
  while (frame > 0 && tree.frames[frame].variable < 0) frame = tree.frames[frame].parent;
  return frame;
}

bool in_same_hand(const kinematics::JointTree& tree, int link, int frame) {
  return link < std::ssize(tree.frames) && tree.descends(link, rigid_root(tree, frame));
}

void PlanningScene::add(const Body& body, std::string name) {
  std::vector<Part> parts = body.info().parts;
  for (Part& part : parts) {
    if (!part.shape.field) continue;
    part.shape = patch_of(
        *part.shape.field,
        inverse(body.pose() * part.body_from_part) * tree.frames[0].parent_from_joint.position,
        reach_of(tree));
  }
  bodies.resize(objects.size());
  bodies.push_back(&body);
  objects.push_back({std::move(name), -1, body.pose(), collision::prepare(parts)});
}

void PlanningScene::take(const Hold& hold, const Pose& frame_from_object) {
  holds.push_back(hold);
  collision::Object& object = objects[hold.object];
  if (object.frame >= 0) return;
  std::vector<Part> parts = bodies[hold.object]->info().parts;
  for (Part& part : parts) part.shape = collision::shrunk(part.shape);
  object = {object.name, hold.frame, frame_from_object, collision::prepare(parts)};
}

void PlanningScene::take_pinched() {
  std::map<int, std::set<int>> touching;
  for (const collision::Proximity& near : checker(tree).near(posture, 2e-4)) {
    const auto [link, object] = std::minmax(near.a, near.b);
    if (link < std::ssize(tree.frames) && object >= std::ssize(tree.frames) &&
        bodies[object]->info().moves && objects[object].frame < 0) {
      touching[object].insert(rigid_root(tree, link));
    }
  }
  for (const auto& [object, links] : touching) {
    int hand = *links.begin();
    while (!std::ranges::all_of(links, [&](int link) { return tree.descends(link, hand); }))
      hand = tree.frames[hand].parent;
    if (links.size() - links.count(hand) < 2) continue;
    take({hand, object, true},
         inverse(tree.poses(posture)[hand]) * objects[object].frame_from_object);
  }
}

collision::Checker PlanningScene::checker(const kinematics::JointTree& moving) const {
  const auto may_touch = [this](int a, int b) {
    return file->may_touch(a, b) || std::ranges::any_of(holds, [&](const Hold& hold) {
             return hold.object == std::max(a, b) && in_same_hand(tree, std::min(a, b), hold.frame);
           });
  };
  return {moving, objects, may_touch};
}

std::string PlanningScene::contact(collision::Checker& checker, std::span<const double> state) {
  // No proof could leave a state with less room than this.
  constexpr double touching = 2e-5;  // m
  checker.ask_triangles(state, touching);
  const std::vector<collision::Proximity> found = checker.near(state, touching);
  if (found.empty()) return {};
  return fmt::format("'{}' touches '{}'", checker.objects()[found[0].a].name,
                     checker.objects()[found[0].b].name);
}

}  // namespace wriggle::robot
