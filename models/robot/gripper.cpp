#include "models/robot/gripper.h"

#include <algorithm>

namespace wriggle::robot {
namespace {

using Parts = std::span<const collision::Object::Part>;

/// From the least to the most that the parts, at `pose`, reach along a unit vector.
Range extent(Parts parts, const Pose& pose, const Vec3& direction) {
  Range all{unlimited, -unlimited};
  for (const auto& [solid, object_from_part] : parts) {
    const Pose own = pose * object_from_part;
    const Vec3 way = inverse(own.orientation) * direction;
    const double middle = dot(own.position, direction);
    all = {std::min(all.min, middle - solid->support(-way)),
           std::max(all.max, middle + solid->support(way))};
  }
  return all;
}

Vec3 mean_of(const std::vector<Vec3>& points) {
  Vec3 sum;
  for (const Vec3& point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

double spread_of(const std::vector<Vec3>& points) {
  double sum = 0;
  for (const Vec3& point : points) sum += norm(point - mean_of(points));
  return sum;
}

/// In a part's frame. A hull is gripped where it is narrower than at any small turn from there.
std::vector<Vec3> closing_directions(const collision::Solid& solid) {
  constexpr int round = 12;
  std::vector<Vec3> found{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  if (solid.core == collision::Solid::Core::box && solid.rounding == 0) return found;
  for (int i = 1; i < round; ++i) {
    if (2 * i != round) found.push_back({std::cos(pi * i / round), std::sin(pi * i / round), 0});
  }
  if (solid.core != collision::Solid::Core::hull) return found;
  const auto width = [&](const Vec3& way) { return solid.support(way) + solid.support(-way); };
  std::vector<Vec3> narrowest;
  Random random;
  for (Vec3 way : found) {
    for (int i = 0; i < 400; ++i) {
      const Vec3 nudge{random.normal(), random.normal(), random.normal()};
      const Vec3 next = normalized(way + 0.1 * std::pow(0.99, i) * nudge);
      if (width(next) < width(way)) way = next;
    }
    if (std::ranges::none_of(narrowest,
                             [&](const Vec3& old) { return std::abs(dot(old, way)) > 0.97; }))
      narrowest.push_back(way);
  }
  return narrowest;
}

/// m from its middle along `way`: where both of a part's faces are still flat under the fingertips.
std::vector<double> places_along(const collision::Solid& solid, const Vec3& closing,
                                 const Vec3& way) {
  constexpr double lean = 0.05;
  constexpr double pad = 0.012;  // m
  std::vector<double> places{0};
  for (const double sense : {-1, 1}) {
    const auto flat = [&](const Vec3& face) {
      return (solid.support(normalized(face + lean * sense * way)) * std::hypot(1, lean) -
              solid.support(face)) /
                 lean -
             sense * dot(solid.centre, way);
    };
    const double most = std::min(flat(closing), flat(-closing)) - pad;
    if (most > pad / 2) places.push_back(sense * most);
    if (most > 2 * pad) places.push_back(sense * most / 2);
  }
  return places;
}

}  // namespace

Gripper::Gripper(const PlanningScene& scene, int link)
    : hand(rigid_root(scene.tree, link)), scene_(&scene) {
  const kinematics::JointTree& tree = scene.tree;
  for (int frame = hand + 1; frame < std::ssize(tree.frames); ++frame) {
    if (!tree.descends(frame, hand) || rigid_root(tree, frame) == hand) continue;
    const int variable = tree.frames[frame].variable;
    if (variable >= 0 && std::ranges::count(variables, variable) == 0)
      variables.push_back(variable);
    if (scene.objects[frame].parts.empty()) continue;
    std::erase_if(tips_, [&](int tip) { return tree.descends(frame, tip); });
    tips_.push_back(frame);
  }
  const auto bounded = [&](int variable) { return tree.variables[variable].limits.bounded(); };
  if (tips_.size() < 2 || !std::ranges::all_of(variables, bounded)) {
    throw InvalidParameter(
        "goal",
        "'" + tree.frames[link].name +
            "' does not have two fingers that move between limits; name the hand with `link`");
  }

  // A joint closes toward the limit at which the fingertips are nearer together.
  for (const int variable : variables) strokes_.push_back(tree.variables[variable].limits);
  const std::vector<double> half = values_at(0.5);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    std::vector<double> further = half;
    further[i] += 0.05 * (strokes_[i].max - strokes_[i].min);
    if (spread_of(tips_at(further)) > spread_of(tips_at(half)))
      std::swap(strokes_[i].min, strokes_[i].max);
  }

  const std::vector<Vec3> open = tips_at(values_at(0));
  const Vec3 middle = mean_of(open);
  const Vec3 across = normalized(
      std::ranges::max(open, {}, [&](const Vec3& tip) { return norm(tip - middle); }) - middle);
  for (const Vec3& tip : open) upper_.push_back(dot(tip - middle, across) > 0);
  const Vec3 ahead = middle - dot(middle, across) * across;
  hand_from_axes_ = kinematics::facing(ahead, cross(ahead, across));
}

std::vector<double> Gripper::values_at(double closure) const {
  std::vector<double> values;
  values.reserve(strokes_.size());
  for (const Range& stroke : strokes_) values.push_back(std::lerp(stroke.min, stroke.max, closure));
  return values;
}

std::vector<Pose> Gripper::frames_at(std::span<const double> values) const {
  std::vector<double> posture = scene_->posture;
  for (std::size_t i = 0; i < values.size(); ++i) posture[variables[i]] = values[i];
  std::vector<Pose> frames = scene_->tree.poses(posture);
  const Pose hand_from_world = inverse(frames[hand]);
  for (Pose& frame : frames) frame = hand_from_world * frame;
  return frames;
}

std::vector<Vec3> Gripper::tips_at(std::span<const double> values) const {
  const std::vector<Pose> frames = frames_at(values);
  std::vector<Vec3> points;
  for (const int tip : tips_) {
    const auto& [solid, link_from_part] = scene_->objects[tip].parts[0];
    points.push_back(frames[tip] * link_from_part * solid->centre);
  }
  return points;
}

/// The room between the fingers, along the tool's y.
Range Gripper::jaws(std::span<const Pose> frames) const {
  Range room;
  for (std::size_t i = 0; i < tips_.size(); ++i) {
    const Range own =
        extent(scene_->objects[tips_[i]].parts, frames[tips_[i]], hand_from_axes_ * Vec3{0, 1, 0});
    room = upper_[i] ? Range{room.min, std::min(room.max, own.min)}
                     : Range{std::max(room.min, own.max), room.max};
  }
  return room;
}

double Gripper::gap(double closure) const {
  const Range room = jaws(frames_at(values_at(closure)));
  return room.max - room.min;
}

double Gripper::closure_for(double width) const {
  Range closure{0, 1};
  while (closure.max - closure.min > 1e-3) {
    const double middle = (closure.min + closure.max) / 2;
    (gap(middle) > width ? closure.min : closure.max) = middle;
  }
  return closure.min;
}

Pose Gripper::hand_from_tool(double closure) const {
  const std::vector<Pose> frames = frames_at(values_at(closure));
  const Range room = jaws(frames);
  Vec3 origin = inverse(hand_from_axes_) * mean_of(tips_at(values_at(closure)));
  origin.y = (room.min + room.max) / 2;
  origin.x = unlimited;
  for (const int tip : tips_) {
    origin.x = std::min(
        origin.x,
        extent(scene_->objects[tip].parts, frames[tip], hand_from_axes_ * Vec3{1, 0, 0}).max);
  }
  return {hand_from_axes_ * origin, hand_from_axes_};
}

std::vector<Grasp> grasps_of(const collision::Object& object,
                             std::span<const Handling::Grasp> given, double widest) {
  std::vector<Grasp> found;
  const auto add = [&](Parts parts, Pose tool) {
    const Range across = extent(parts, inverse(tool), {0, 1, 0});
    if (across.max - across.min > widest) return;
    tool.position = tool * Vec3{0, (across.min + across.max) / 2, 0};
    for (const double roll : {0.0, pi}) {
      found.push_back({tool * Pose{{}, rotation({1, 0, 0}, roll)}, across.max - across.min,
                       -extent(parts, inverse(tool), {1, 0, 0}).min});
    }
  };
  for (const Handling::Grasp& grasp : given) {
    // It is a grasp of the part that it lies deepest in.
    const auto outside = [&](const collision::Object::Part& part) {
      const Vec3 own =
          inverse(part.object_from_part) * grasp.body_from_tool.position - part.solid->centre;
      return std::max({std::abs(own.x) - part.solid->high[0], std::abs(own.y) - part.solid->high[1],
                       std::abs(own.z) - part.solid->high[2]}) -
             part.solid->rounding;
    };
    add({&*std::ranges::min_element(object.parts, {}, outside), 1}, grasp.body_from_tool);
  }
  if (!given.empty()) return found;

  constexpr int approaches = 16;
  for (const collision::Object::Part& part : object.parts) {
    for (const Vec3& closing : closing_directions(*part.solid)) {
      const Vec3 one =
          normalized(cross(closing, std::abs(closing.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
      const Vec3 other = cross(closing, one);
      for (const double a : places_along(*part.solid, closing, one)) {
        for (const double b : places_along(*part.solid, closing, other)) {
          for (int i = 0; i < approaches; i += a == 0 && b == 0 ? 1 : 2) {
            const Vec3 ahead = rotation(closing, 2 * pi * i / approaches) * one;
            add({&part, 1},
                part.object_from_part * Pose{part.solid->centre + a * one + b * other,
                                             kinematics::facing(ahead, cross(ahead, closing))});
          }
        }
      }
    }
  }
  return found;
}

}  // namespace wriggle::robot
