#include "models/shapes/solid.h"
#include "models/shapes/water.h"

namespace {

using wriggle::Shape;

template <Shape::Kind shape>
struct SolidOf final : wriggle::Solid {
  SolidOf() : Solid(shape) {}
};

}  // namespace

WRIGGLE_PLUGIN(registry) {
  registry.add<SolidOf<Shape::Kind::plane>>("plane",
                                            "An endless ground, solid below its own z = 0.");
  registry.add<SolidOf<Shape::Kind::box>>(
      "box",
      "A rigid box. Like any shape without a mass, it is fixed unless it has a controller, which "
      "then moves it through the actuators listed here.",
      "{controller: {type: playback, keyframes: [[0, 0, 0, 0, 0], [5, 1, 0, 0, 0]]}}");
  registry.add<SolidOf<Shape::Kind::sphere>>("sphere", "A rigid ball.");
  registry.add<SolidOf<Shape::Kind::cylinder>>("cylinder", "A rigid cylinder along its z axis.");
  registry.add<SolidOf<Shape::Kind::capsule>>(
      "capsule", "A rigid cylinder with round ends, along its z axis.");
  registry.add<SolidOf<Shape::Kind::mesh>>(
      "mesh", "A rigid shape from a file. It collides as it looks, hollows included.");
  registry.add<wriggle::Water>(
      "water",
      "Buoyancy and drag for every rigid body below the z of its `position`. Drag is quadratic, by "
      "each shape's frontal areas, plus a viscous term; there is no added mass.");
}
