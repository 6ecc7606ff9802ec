#include "kinematics/figure/validity_checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "kinematics/figure/limits.h"

namespace wriggle::figure {
namespace {

using kinematics::Frame;

/// Whether each thing is a plane, or lies wholly under the ankles.
std::vector<bool> floors_of(const PlanningScene& scene) {
  const Figure& figure = *scene.figure;
  const double ankles = middle_of(feet_of(figure, scene.posture)).place.z + figure.ankle_height / 2;
  std::vector<bool> floors;
  floors.reserve(scene.things.size());
  for (const PlanningScene::Thing& thing : scene.things) {
    floors.push_back(
        std::ranges::all_of(thing.object.parts, [&](const collision::Object::Part& part) {
          return part.solid->core == collision::Solid::Core::half_space ||
                 (thing.object.frame_from_object * part.object_from_part *
                  Vec3{0, 0, part.solid->high[2]})
                         .z < ankles;
        }));
  }
  return floors;
}

}  // namespace

ValidityChecker::ValidityChecker(const PlanningScene& scene, std::span<const Foot> bearing,
                                 const Allowances& allowances)
    : figure_(scene.figure),
      allowances_(allowances),
      held_{scene.held[left] ? object_of(scene.held[left]->thing) : -1,
            scene.held[right] ? object_of(scene.held[right]->thing) : -1},
      floors_(floors_of(scene)),
      checker(make_checker(scene)) {
  if (!bearing.empty()) support_.emplace(*figure_, bearing);
}

collision::Checker ValidityChecker::make_checker(const PlanningScene& scene) const {
  kinematics::JointTree tree = figure_->tree;
  std::vector<collision::Object> objects = figure_->objects;
  for (const PlanningScene::Thing& thing : scene.things) objects.push_back(thing.object);
  for (const std::size_t thing : allowances_.moving) {
    for (int axis = 0; axis < 4; ++axis) {
      Frame frame{.parent = axis == 0 ? -1 : static_cast<int>(tree.frames.size()) - 1,
                  .joint = axis < 3 ? Frame::Joint::slider : Frame::Joint::ball,
                  .axis = {},
                  .variable = static_cast<int>(tree.variables.size())};
      frame.axis[axis % 3] = 1;
      tree.variables.resize(tree.variables.size() + frame.variable_count());
      tree.frames.push_back(frame);
    }
    collision::Object& object = objects[object_of(thing)];
    object.frame = static_cast<int>(tree.frames.size()) - 1;
    object.frame_from_object.position = {};
  }
  for (const Side side : sides) {
    if (held_[side] < 0) continue;
    objects[held_[side]].frame = figure_->arms[side].tool;
    objects[held_[side]].frame_from_object = scene.held[side]->tool_from_thing;
  }
  return {tree, std::move(objects), [this](int a, int b) { return may_touch(a, b); }};
}

bool ValidityChecker::may_touch(int a, int b) const {
  const Figure& figure = *figure_;
  const int frames = object_of(0);
  const auto among = [&](const std::vector<std::size_t>& things, int object) {
    return std::ranges::count(things, static_cast<std::size_t>(object - frames)) > 0;
  };
  if (a > b) std::swap(a, b);
  for (const Side side : sides) {
    if (a != held_[side] && b != held_[side]) continue;
    const int rest = a == held_[side] ? b : a;
    return rest >= figure.arms[side].hand && rest <= figure.arms[side].tool;
  }
  if (a >= frames) return true;
  if (b < frames) {
    const auto of_arm = [&](int frame) {
      const Figure::Arm& arm = figure.arms[*allowances_.only_arm];
      return frame > arm.upper && frame <= arm.tool;
    };
    return figure.adjoin(a, b) || (allowances_.only_arm && !of_arm(a) && !of_arm(b));
  }
  if (figure.segments[a].digit) return among(allowances_.handled, b);
  if (allowances_.only_arm) return a >= figure.legs[left].thigh && floors_[b - frames];
  return std::ranges::any_of(
      sides, [&](Side side) { return allowances_.planted[side] && a == figure.legs[side].foot; });
}

bool ValidityChecker::balanced(std::span<const double> state) const {
  return !support_ || supports(figure_->centre_of_mass(state));
}

bool ValidityChecker::supports(const Vec3& centre_of_mass) const {
  const double least_margin = 0.01 * figure_->scale;
  return !support_ || support_->margin(centre_of_mass) >= least_margin;
}

bool ValidityChecker::valid(std::span<const double> state) {
  return broken_limit(*figure_, state).empty() && balanced(state) && checker.is_free(state);
}

std::string ValidityChecker::fault(std::span<const double> state) {
  if (const std::string_view joint = broken_limit(*figure_, state); !joint.empty()) {
    return fmt::format("'{}' is beyond its limits", joint);
  }
  constexpr double touching = 2e-5;  // m; no proof could leave a state with less room.
  if (const auto near = checker.near(state, touching); !near.empty()) {
    return fmt::format("'{}' touches '{}'", checker.objects()[near[0].a].name,
                       checker.objects()[near[0].b].name);
  }
  return balanced(state) ? "" : "the centre of mass is not over the feet";
}

}  // namespace wriggle::figure
