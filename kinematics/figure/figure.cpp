// Lengths are those of a person of 1.75 m, and masses are shares of the whole.
#include "kinematics/figure/figure.h"

#include <algorithm>

#include "kinematics/figure/posing.h"

namespace wriggle::figure {
namespace {

using kinematics::Frame;
using Joint = Frame::Joint;

constexpr Colour skin{0.87F, 0.72F, 0.6F};
constexpr Colour trousers{0.25F, 0.29F, 0.38F};
constexpr Colour dark{0.2F, 0.17F, 0.16F};

Part capsule(const Vec3& from, const Vec3& to, double radius, Colour colour) {
  const Vec3 along = normalized(to - from);
  const Vec3 across = cross(along, std::abs(along.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
  return {{.kind = Shape::Kind::capsule, .radius = radius, .length = norm(to - from)},
          {0.5 * (from + to), facing(across, along)},
          colour};
}
Part box(const Vec3& size, const Vec3& centre, Colour colour) {
  return {{.kind = Shape::Kind::box, .size = size}, {centre}, colour};
}
Part ball(const Vec3& centre, double radius, Colour colour) {
  return {{.radius = radius}, {centre}, colour};
}
Range within(double most) { return {-most, most}; }

}  // namespace

double heading_of(const Quat& turn) {
  const Vec3 aside = turn * Vec3{0, 1, 0};
  return std::atan2(-aside.x, aside.y);
}

void Clip::sample(double time, Posture& result) const {
  const double place = std::clamp(time / period, 0.0, static_cast<double>(frames.size() - 1));
  const auto first = static_cast<std::size_t>(place);
  const Posture& from = frames[first];
  const Posture& to = frames[std::min(first + 1, frames.size() - 1)];
  result.resize(std::max(result.size(), from.size()));
  for (std::size_t i = 0; i < from.size(); ++i) {
    result[i] = from[i] + (place - static_cast<double>(first)) * (to[i] - from[i]);
  }
}

Figure::Figure(double height, double total_mass, Colour shirt,
               const std::array<std::vector<Part>, 2>& props, const Proportions& build)
    : proportions(build), scale(height / 1.75), mass(total_mass) {
  add_trunk(shirt);
  for (const Side side : sides) add_arm(side, shirt, props[side]);
  for (const Side side : sides) add_leg(side);

  double shares = 0;
  for (const Segment& segment : segments) shares += segment.mass;
  for (int frame = 0; Segment & segment : segments) {
    segment.mass *= mass / shares;
    std::vector<Part> parts = segment.parts;
    if (frame == legs[left].foot || frame == legs[right].foot) {
      parts[0].body_from_part.position.z += 1e-3;
    }
    objects.push_back({tree.frames[frame].name, frame, {}, collision::prepare(parts)});
    ++frame;
  }
  for (const Side side : sides) {
    limbs.push_back(
        *kinematics::Limb::find(tree, arms[side].tool, {-0.6, 0.35 * outward(side), -0.7}));
  }
}

int Figure::add(const std::string& name, int parent, const Vec3& offset, Frame frame,
                const std::vector<kinematics::Variable>& variables, Segment segment) {
  frame.name = name;
  frame.parent = parent;
  frame.parent_from_joint.position = scale * offset;
  if (!variables.empty()) frame.variable = static_cast<int>(tree.variables.size());
  tree.variables.insert(tree.variables.end(), variables.begin(), variables.end());
  tree.frames.push_back(std::move(frame));
  for (std::vector<Part>* list : {&segment.parts, &segment.looks}) {
    for (auto& [shape, pose, colour] : *list) {
      shape = {shape.kind, scale * shape.size, scale * shape.radius, scale * shape.length};
      pose.position = scale * pose.position;
    }
  }
  if (!segment.parts.empty()) segment.centre = segment.parts[0].body_from_part.position;
  segments.push_back(std::move(segment));
  return static_cast<int>(segments.size()) - 1;
}

int Figure::add_ball(const std::string& name, const std::string& joint, int parent,
                     const Vec3& offset, const std::array<Range, 3>& limits, Segment segment) {
  return add(name, parent, offset, {.joint = Joint::ball},
             {{joint + "_x", limits[0]}, {joint + "_y", limits[1]}, {joint + "_z", limits[2]}},
             std::move(segment));
}

void Figure::add_trunk(Colour shirt) {
  const double tall = proportions.trunk;
  const double girth = std::min({1.0, proportions.shoulders, 1.2 * tall});
  const auto bar = [&](double z, double half_length, double radius, Colour colour) {
    return capsule({0, -girth * half_length, tall * z}, {0, girth * half_length, tall * z},
                   girth * radius, colour);
  };
  int last = -1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = std::string("root_") + "xyz"[axis];
    Frame slider{.joint = Joint::slider, .axis = {}};
    slider.axis[axis] = 1;
    last = add(name, last, {}, slider, {{name}}, {});
  }
  last = add("heading", last, {}, {.joint = Joint::hinge}, {{"heading"}}, {});
  pelvis = add_ball("pelvis", "pelvis", last, {}, {within(0.5), {-0.5, 1.4}, within(0.5)},
                    {.parts = {bar(0.02, 0.06, 0.1, trousers)}, .mass = 0.13});

  const std::array<Range, 3> spine{within(0.25), {-0.25, 0.4}, within(0.3)};
  last = add_ball("waist", "spine_1", pelvis, {0, 0, 0.09 * tall}, spine,
                  {.parts = {bar(0.05, 0.045, 0.094, shirt)},
                   .looks = {bar(0.01, 0.05, 0.095, shirt), bar(0.09, 0.045, 0.096, shirt)},
                   .mass = 0.1});
  last = add_ball("ribs", "spine_2", last, {0, 0, 0.12 * tall}, spine,
                  {.parts = {bar(0.05, 0.05, 0.1, shirt)},
                   .looks = {bar(0.01, 0.047, 0.098, shirt), bar(0.09, 0.052, 0.102, shirt)},
                   .mass = 0.1});
  chest = add_ball("chest", "spine_3", last, {0, 0, 0.12 * tall}, spine,
                   {.parts = {bar(0.1, 0.06, 0.105, shirt)},
                    .looks = {bar(0.01, 0.054, 0.103, shirt), bar(0.055, 0.057, 0.104, shirt)},
                    .mass = 0.11});
  head = add_ball(
      "head", "neck", chest, {0, 0, 0.23 * tall}, {within(0.6), within(0.8), within(1.1)},
      {.parts = {capsule({0.02, 0, 0.12}, {0.01, 0, 0.17}, 0.087, skin)},
       .looks = {capsule({0, 0, -0.02}, {0, 0, 0.08}, 0.045, skin),
                 ball({-0.002, 0, 0.175}, 0.088, dark), ball({0.105, 0, 0.125}, 0.014, skin),
                 ball({0.092, 0.032, 0.152}, 0.009, dark),
                 ball({0.092, -0.032, 0.152}, 0.009, dark)},
       .mass = 0.08});
}

void Figure::add_arm(Side side, Colour shirt, const std::vector<Part>& prop) {
  const std::string own = name_of(side) + "_";
  const double out = outward(side);
  const double wide = out * proportions.shoulders;
  const Vec3 upper{0, 0, -0.3 * proportions.upper_arm};
  const auto hinge = [&](const char* name, const char* joint, int parent, const Vec3& offset,
                         const Vec3& axis, const Range& limits, Segment segment) {
    return add(own + name, parent, offset, {.joint = Joint::hinge, .axis = axis},
               {{own + joint, limits}}, std::move(segment));
  };
  Arm& arm = arms[side];
  const int lifted = hinge("collar", "clavicle_lift", chest,
                           {proportions.shoulders_ahead, 0.02 * out, 0.17 * proportions.trunk},
                           {out, 0, 0}, {-0.1, 0.45}, {});
  arm.clavicle = hinge("clavicle", "clavicle_reach", lifted, {}, {0, 0, -out}, {-0.25, 0.35},
                       {.parts = {capsule({}, {0, 0.165 * wide, 0}, 0.05, shirt)}, .mass = 0.01});

  // What really limits a shoulder is in limits.h.
  arm.upper = add_ball(own + "upper_arm", own + "shoulder", arm.clavicle, {0, 0.175 * wide, 0},
                       {within(3), within(3), within(3)},
                       {.parts = {capsule({}, upper, 0.039, skin)},
                        .looks = {capsule({}, {0, 0, -0.13}, 0.048, shirt)},
                        .mass = 0.028});
  arm.fore = hinge(
      "forearm", "elbow", arm.upper, upper, {0, -1, 0}, {0, 2.5},
      {.parts = {capsule({}, {0, 0, -0.235 * proportions.forearm}, 0.032, skin)}, .mass = 0.016});
  arm.hand =
      add_ball(own + "hand", own + "wrist", arm.fore, {0, 0, -0.26 * proportions.forearm},
               {within(1.2), within(0.65), within(1.6)},
               {.parts = {box({0.075, 0.024, 0.07}, {0, 0, -0.035}, skin)},
                .looks = {ball({}, 0.026, skin), box({0.075, 0.022, 0.03}, {0, 0, -0.078}, skin)},
                .mass = 0.005});
  hinge("fingers", "grip", arm.hand, {0, 0, -0.09}, {-out, 0, 0}, {0, 1.5},
        {.parts = {box({0.072, 0.016, 0.08}, {0, 0, -0.04}, skin)}, .mass = 0.001, .digit = true});
  add(own + "thumb", arm.hand, {0.025, -0.01 * out, -0.025},
      {.joint = Joint::hinge, .axis = {out, 0, 0}, .variable = at::grip(side), .gain = 0.25}, {},
      {.parts = {capsule({}, {0, -0.052 * out, -0.065}, 0.011, skin)},
       .mass = 0.0005,
       .digit = true});
  arm.tool = add(own + "tool", arm.hand, {0, -0.03 * out, -0.12},
                 {.parent_from_joint = {{}, rotation({0, 1, 0}, pi / 2)}}, {}, {});
  segments[arm.tool].parts = prop;
}

void Figure::add_leg(Side side) {
  const std::string own = name_of(side) + "_";
  // Thighs clear each other, and the hands that hang beside them.
  const double girth =
      std::clamp(std::min(proportions.hips,
                          (0.195 * proportions.shoulders - 0.09 * proportions.hips - 0.044) / 0.06),
                 0.3, 1.0);
  Leg& leg = legs[side];
  leg.thigh = add_ball(
      own + "thigh", own + "hip", pelvis, {0, hip_width / scale * outward(side), 0},
      {within(0.8), {-2.3, 0.7}, within(0.8)},
      {.parts = {capsule({0, 0, -0.02}, {0, 0, -0.41 * proportions.thigh}, 0.06 * girth, trousers)},
       .looks = {capsule({}, {0, 0, -0.2}, 0.071 * girth, trousers)},
       .mass = 0.115});
  leg.shin = add(own + "shin", leg.thigh, {0, 0, -thigh / scale},
                 {.joint = Joint::hinge, .axis = {0, 1, 0}}, {{own + "knee", {0, 2.6}}},
                 {.parts = {capsule({}, {0, 0, -0.385 * proportions.shin},
                                    0.045 * std::min(girth, proportions.ankle), trousers)},
                  .looks = {capsule({}, {0, 0, -0.17}, 0.054, trousers)},
                  .mass = 0.045});
  leg.foot = add_ball(own + "foot", own + "ankle", leg.shin, {0, 0, -shin / scale},
                      {within(0.5), {-0.85, 0.9}, within(0.5)},
                      {.parts = {box({0.25, 0.09, 0.05},
                                     {0.055, 0, -0.055 + 0.08 * (1 - proportions.ankle)}, dark)},
                       .looks = {capsule({-0.02, 0, -0.02}, {0.09, 0, -0.04}, 0.038, dark)},
                       .mass = 0.014});
}

Pose Figure::pose_of(std::span<const double> posture, int frame) const {
  Pose pose;
  for (; frame >= 0; frame = tree.frames[frame].parent) {
    pose = tree.frames[frame].parent_from_frame(posture) * pose;
  }
  return pose;
}

Vec3 Figure::centre_of_mass(std::span<const double> posture) const {
  return posing::centre_of_mass(*this, posture.data());
}

bool Figure::adjoin(int a, int b) const {
  if (a > b) std::swap(a, b);
  const auto of_trunk = [&](int frame) {
    return frame <= head || frame == arms[left].clavicle || frame == arms[right].clavicle;
  };
  if (tree.frames[b].parent == a || (of_trunk(a) && of_trunk(b))) return true;
  return std::ranges::any_of(sides, [&](Side side) {
    const Arm& arm = arms[side];
    return (a == chest && b == arm.upper) || (a == pelvis + 1 && b == legs[side].thigh) ||
           (a >= arm.fore && b < arm.tool) || (a >= arm.hand && b == arm.tool);
  });
}

}  // namespace wriggle::figure
