#include "models/snake/settings.h"

#include <algorithm>

namespace wriggle {

void SnakeSettings::declare(Parameters& p) {
  p.add("links", links, "How many links.", {.limits = {2, 1000}, .usual = {3, 20}});
  p.add("link_length", link_length, "From joint to joint.",
        {.unit = "m", .limits = {1e-4, 100}, .usual = {0.05, 0.3}});
  p.add("link_mass", link_mass, "Of each link, spread as in a thin rod.",
        {.unit = "kg", .limits = {1e-6, 1e5}, .usual = {0.1, 2}});
  p.add("radius", radius, "Of its body; by default 3/14 of a link's length.",
        {.unit = "m", .limits = {1e-5, 100}, .usual = {0.01, 0.06}});
  declare_servo(p, servo);
  p.add("locked", locked, "A joint that has seized up where it stands, or -1 for none.",
        {.limits = {-1, 998}, .usual = {-1, 6}, .live = true});
  p.group("friction", "With the ground, along and across each link separately.", [&] {
    p.choice("law", law, {"coulomb", "viscous"},
             "Coulomb's coefficients multiply a link's weight; viscous ones are in N·s/m for "
             "each link.");
    declare_directions(p, friction);
  });
  p.add("waypoints", waypoints,
        "Places [x, y] to go to in turn. They give the sensors `bearing` and `separation` and the "
        "metrics `reached` and `remaining`; the steering is up to a controller.",
        {.unit = "m", .live = true});
  p.add("arrival", arrival, "How near its centre of mass has to come to a waypoint.",
        {.unit = "m", .limits = {1e-6, 1e6}, .usual = {0.05, 1}, .live = true});
  paint.declare(p);

  if (locked >= links - 1)
    throw InvalidParameter("locked", "its last joint is " + std::to_string(links - 2));
  if (std::ranges::any_of(waypoints, [](const auto& point) { return point.size() != 2; }))
    throw InvalidParameter("waypoints", "expected a list of places, as in [[1, 0], [2, 1]]");
}

LinkPlan SnakeSettings::link(int i) const {
  const double x = ((links - 1) / 2.0 - i) * link_length;
  const Shape body{.kind = Shape::Kind::capsule, .radius = thickness(), .length = link_length};
  const Vec3 moments{link_mass * body.radius * body.radius / 2, link_inertia(), link_inertia()};
  const Paint band{(i % 2 == 0 ? 1 : 0.75) * paint.rgb};
  return {.name = std::to_string(i),
          .tree_from_link = {{x, 0, 0}},
          .parts = {{body, {{}, turning_z_to({1, 0, 0})}, band.colour()}},
          .mass = link_mass,
          .inertia = Inertia{.moments = moments},
          .parent = i - 1,
          .joint = {.anchor = {x + link_length / 2, 0, 0}}};
}

void PlanarSettings::declare(Parameters& p) {
  SnakeSettings::declare(p);
  p.choice("dynamics", dynamics, {"full", "simplified"},
           "In the simplified model links only shift sideways, so it never turns. It needs viscous "
           "friction, and touches nothing.");
  p.group("map", "Heights of the ground, on a grid of cells.", [&] { map.declare(p); });

  if (dynamics == Dynamics::simplified) {
    if (law != Law::viscous)
      throw InvalidParameter("dynamics", "the simplified model needs `friction: {law: viscous}`");
    if (!map.empty() || !waypoints.empty())
      throw InvalidParameter("dynamics", "the simplified model takes no `map` and no `waypoints`");
  }
  if (law != Law::coulomb && map.slopes == CellMap::Slopes::friction)
    throw InvalidParameter("map.slopes", "slopes can only be added to Coulomb's friction");
}

}  // namespace wriggle
