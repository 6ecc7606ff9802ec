#include "models/parts/settings.h"

namespace wriggle {

namespace {

constexpr Quantity extent{.unit = "m", .limits = {1e-5, 1e5}, .usual = {0.01, 1}};

bool declare_size(Parameters& p, Shape& shape) {
  return p.add("size", shape.size, "A box's full extents.", extent);
}
bool declare_radius(Parameters& p, Shape& shape) {
  return p.add("radius", shape.radius, "Of a round shape.", extent);
}
bool declare_length(Parameters& p, Shape& shape) {
  return p.add("length", shape.length, "Of a cylinder, or between the centres of a capsule's caps.",
               extent);
}

}  // namespace

void declare_dimensions(Parameters& p, Shape& shape) {
  using enum Shape::Kind;
  if (shape.kind == box) declare_size(p, shape);
  if (shape.kind == sphere || shape.kind == cylinder || shape.kind == capsule)
    declare_radius(p, shape);
  if (shape.kind == cylinder || shape.kind == capsule) declare_length(p, shape);
}

DimensionsGiven declare_all_dimensions(Parameters& p, Shape& shape) {
  return {declare_size(p, shape), declare_radius(p, shape), declare_length(p, shape)};
}

Shape default_shape(Shape::Kind kind) {
  return {.kind = kind, .size = {0.2, 0.2, 0.2}, .radius = 0.1, .length = 0.2};
}

bool Paint::declare(Parameters& p) {
  return p.add("colour", rgb, "Red, green and blue.", {.limits = {0, 1}});
}

void declare_directions(Parameters& p, DirectionalFriction& friction) {
  const Quantity coefficient{.limits = {0, 1e4}, .usual = {0, 1.5}, .live = true};
  p.add("forward", friction.forward, "Against sliding along its own x axis.", coefficient);
  p.add("backward", friction.backward, "Against sliding the other way.", coefficient);
  p.add("sideways", friction.sideways, "Against sliding across that axis.", coefficient);
}

void declare_surface(Parameters& p, Surface& surface) {
  p.number_or_group(
      "friction", surface.friction,
      "Coulomb's coefficient; a contact has the smaller of its two. Or three coefficients by "
      "direction, which replace those of whatever it touches.",
      {.limits = {0, 1e4}, .usual = {0, 1.5}, .live = true},
      [&] { declare_directions(p, surface.directional.emplace()); });
  p.add("restitution", surface.restitution, "How much of its speed a bounce keeps.",
        {.limits = {0, 1}});
  p.add("drag", surface.drag, "Scales its drag in water, along its own x, y and z.",
        {.limits = {0, 1e3}, .usual = {0, 3}});
}

void declare_servo(Parameters& p, Axis::Drive& servo) {
  p.add("stiffness", servo.stiffness, "The servo's torque for an error in angle.",
        {.unit = "N·m/rad", .limits = {0, 1e9}, .usual = {1, 200}, .live = true});
  p.add("damping", servo.damping, "The servo's torque for an error in speed.",
        {.unit = "N·m·s/rad", .limits = {0, 1e9}, .usual = {0, 5}, .live = true});
  p.add("max_torque", servo.max_force, "The most that the servo gives, damping included.",
        {.unit = "N·m", .limits = {0, unlimited}, .usual = {0, 20}, .live = true});
  p.add("max_speed", servo.max_speed, "How fast the servo's set point follows its target.",
        {.unit = "rad/s", .limits = {0, unlimited}, .usual = {0, 20}, .live = true});
}

void retune(Axis::Drive& drive, const Axis::Drive& settings) {
  drive.stiffness = settings.stiffness;
  drive.damping = settings.damping;
  drive.max_force = settings.max_force;
  drive.max_speed = settings.max_speed;
}

Quat turning_z_to(const Vec3& direction) {
  if (direction.z < -1 + 1e-12) return {1, 0, 0, 0};
  return normalized(Quat{-direction.y, direction.x, 0, 1 + direction.z});
}

}  // namespace wriggle
