#include "models/assembly/settings.h"

namespace wriggle {

void ShapeSettings::declare(Parameters& p) {
  enum class Solid { box, sphere, cylinder, capsule } solid = Solid::box;
  p.choice("type", solid, {"box", "sphere", "cylinder", "capsule"}, "Its shape.");
  shape.kind =
      static_cast<Shape::Kind>(static_cast<int>(solid) + static_cast<int>(Shape::Kind::box));
  const DimensionsGiven given = declare_all_dimensions(p, shape);
  const bool placed = p.add("position", pose.position, "Of its centre.", {.unit = "m"});
  p.add("orientation", pose.orientation, "Of its own axes.");
  const bool aimed =
      p.add("axis", axis, "Lays the shape's z along this, and leaves its own axes as they are.");
  const bool starts =
      p.add("from", from,
            "One end of a cylinder or capsule, in place of `position`, `axis` and `length`.",
            {.unit = "m"});
  spans = p.add("to", to, "The other end.", {.unit = "m"});
  painted = paint.declare(p);

  const bool round = solid != Solid::box;
  const bool oblong = round && solid != Solid::sphere;
  const auto refuse_if = [&](bool wrong, const char* key, const char* cause) {
    if (wrong && fault.empty()) {
      faulty_key = key;
      fault = cause;
    }
  };
  refuse_if(given.size && round, "size", "only a box has a 'size'");
  refuse_if(given.radius && !round, "radius", "a box has no 'radius'; is 'type' missing?");
  refuse_if(given.length && !oblong, "length", "only a cylinder or a capsule has a 'length'");
  refuse_if(starts != spans || (spans && !oblong), starts ? "from" : "to",
            "'from' and 'to' go together, on a cylinder or a capsule");
  refuse_if(spans && (placed || aimed || given.length), "from",
            "'from' and 'to' stand in place of 'position', 'axis' and 'length'");
  refuse_if(spans && norm(to - from) < 1e-5, "to", "the two ends are at the same place");
  refuse_if(norm(axis) == 0, "axis", "an axis cannot be zero");
}

Pose ShapeSettings::frame() const {
  return spans ? Pose{0.5 * (from + to), pose.orientation} : pose;
}

Part ShapeSettings::part(const Paint& otherwise, const std::string& key) const {
  if (!fault.empty()) throw InvalidParameter(key + "." + faulty_key, fault);
  Part made{shape, {}, (painted ? paint : otherwise).colour()};
  if (spans) made.shape.length = norm(to - from);
  made.body_from_part.orientation =
      turning_z_to(normalized(spans ? inverse(pose.orientation) * (to - from) : axis));
  return made;
}

void LinkSettings::declare(Parameters& p) {
  shape.declare(p);
  p.list("parts", parts, "More shapes in the same rigid link, placed in the link's own frame.");
  p.add("mass", mass, "Spread evenly over its shapes. A link with no mass and no parent is fixed.",
        {.unit = "kg", .limits = {0, 1e12}, .usual = {0.01, 5}});
  declare_surface(p, surface);
  repeated = p.group(
      "repeat", "Makes copies called NAME_0, NAME_1 and so on, with their joints and sensors.",
      [&] {
        p.add("count", repeat.count, "How many.", {.limits = {1, 1000}, .usual = {1, 12}});
        p.add("offset", repeat.offset, "From each copy to the next.", {.unit = "m"});
        p.add("turn", repeat.turn, "From each copy to the next, about the assembly's z axis.",
              {.unit = "rad"});
        p.add("taper", repeat.taper,
              "Each copy's thickness as a part of the last one's. Mass goes with its square.",
              {.limits = {0.01, 100}, .usual = {0.7, 1}});
      });
  p.add("mirror", mirror,
        "Makes NAME_left (+y) and NAME_right, mirrored so that equal targets move them alike.");
}

void JointSettings::declare(Parameters& p) {
  p.choice("type", kind, {"hinge", "slider", "ball", "fixed"},
           "A slider's angles are metres and its torques newtons. A ball is three joints, NAME_x, "
           "NAME_y and NAME_z, about the child's own axes.");
  p.add("parent", parents,
        "A link, or one for each repeat of the child. Naming the child itself chains its repeats.");
  p.add("child", child, "A link. If that has copies, so has the joint.");
  positioned =
      p.add("position", position,
            "Of the first copy; by default the child's `from`, or its centre.", {.unit = "m"});
  p.add("axis", axis, "What it turns about or slides along.");
  p.add("angle", angle, "Where a hinge or slider starts. Links are described at angle 0.",
        {.unit = "rad", .usual = {-1, 1}});
  p.add("limits", limits, "Hard stops.", {.unit = "rad", .live = true});
  p.group("spring", "A passive spring and damper.", [&] {
    p.add("stiffness", spring.stiffness, "Toward `rest`.",
          {.unit = "N·m/rad", .limits = {0, 1e9}, .usual = {0, 50}, .live = true});
    p.add("damping", spring.damping, "Against any motion.",
          {.unit = "N·m·s/rad", .limits = {0, 1e9}, .usual = {0, 2}, .live = true});
    p.add("rest", spring.rest, "Where it pulls no more.",
          {.unit = "rad", .usual = {-1, 1}, .live = true});
  });
  p.add("armature", armature, "The inertia of its motor's rotor, times the square of the gearing.",
        {.unit = "kg·m²", .limits = {0, 1e9}, .usual = {0, 0.05}, .live = true});
  p.add("dry_friction", dry_friction, "The torque that it takes to move it at all.",
        {.unit = "N·m", .limits = {0, 1e9}, .usual = {0, 1}, .live = true});
  declare_drive(
      p, drive,
      "What `target.NAME` commands. A velocity is held by `damping`, within ±`max_speed`.");
  declare_servo(p, servo);
}

void CouplingSettings::declare(Parameters& p) {
  p.numbers("joints", joints,
            "A factor for each joint. The sum of each factor times its joint's angle stays as it "
            "starts, and load passes every way.",
            {.limits = {-1e6, 1e6}, .usual = {-5, 5}});
  p.add("backlash", backlash, "How much that sum has in play, from end to end.",
        {.unit = "rad", .limits = {0, 1e6}, .usual = {0, 0.1}});
}

}  // namespace wriggle
