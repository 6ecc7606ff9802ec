#include "models/rover/chassis.h"

#include <utility>

namespace wriggle::rover {

int Chassis::add(std::string name, int parent, const Vec3& at, double mass, std::vector<Part> parts,
                 JointPlan joint) {
  joint.anchor = at;
  links.push_back({.name = std::move(name),
                   .tree_from_link = {at},
                   .parts = std::move(parts),
                   .mass = mass,
                   .parent = parent,
                   .joint = joint});
  return static_cast<int>(links.size()) - 1;
}

void Chassis::add_wheels(const std::string& name, int parent, const Vec3& hub, double radius,
                         double width, double mass, bool driven) {
  for (const double side : {1, -1}) {
    const std::string full = name + (side > 0 ? "_left" : "_right");
    const int link = add(full, parent, {hub.x, side * hub.y, hub.z}, mass,
                         {drum(radius, width, rubber)}, {.axis = {0, 1, 0}});
    wheels.push_back({link, full, radius, driven});
  }
}

Part box(const Vec3& size, const Vec3& centre, Colour colour) {
  return {{.kind = Shape::Kind::box, .size = size}, {centre}, colour};
}

Part drum(double radius, double width, Colour colour) {
  return {{.kind = Shape::Kind::cylinder, .radius = radius, .length = width},
          {{}, rotation({1, 0, 0}, pi / 2)},
          colour};
}

}  // namespace wriggle::rover
