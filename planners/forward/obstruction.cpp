#include <fmt/format.h>

#include <algorithm>

#include "formats/convex_pieces.h"
#include "planners/forward/search.h"

namespace wriggle::forward {
namespace {

bool holds(const Shape& shape, const Vec3& p) {
  const double beyond = std::abs(p.z) - shape.length / 2;
  switch (shape.kind) {
    case Shape::Kind::plane:
      return p.z < 0;
    case Shape::Kind::box:
      return 2 * std::abs(p.x) < shape.size.x && 2 * std::abs(p.y) < shape.size.y &&
             2 * std::abs(p.z) < shape.size.z;
    case Shape::Kind::sphere:
      return norm(p) < shape.radius;
    case Shape::Kind::cylinder:
      return beyond < 0 && std::hypot(p.x, p.y) < shape.radius;
    case Shape::Kind::capsule:
      return std::hypot(p.x, p.y, std::max(beyond, 0.0)) < shape.radius;
    default:
      return shape.mesh && encloses(*shape.mesh, p);
  }
}

/// Whether the goal is inside the part by about its tolerance.
bool buries(const Search& search, const Body& body, const Part& part) {
  const Vec3 goal = inverse(body.pose() * part.body_from_part) * search.goal;
  for (int side = 0; side < 6; ++side) {
    Vec3 point = goal;
    point[side / 2] += side % 2 == 0 ? search.tolerance : -search.tolerance;
    if (!holds(part.shape, point)) return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> obstruction(const Search& search) {
  // A model that chooses its own effector, as a rover does, may ignore the goal's height.
  const bool literal = search.world().capability<Aimed>() == nullptr;
  for (const Body* body : search.world().scene().bodies()) {
    for (const Part& part : body->info().parts) {
      if (literal && !body->info().moves && body->surface().solid && buries(search, *body, part)) {
        return fmt::format("the goal is inside '{}'", body->info().model);
      }
    }
  }
  if (const auto* supple = search.world().capability<Supple>()) {
    const auto [centre, radius] = supple->reach();
    if (const double away = norm(search.goal - centre); away > radius + search.tolerance) {
      return fmt::format(
          "the goal is out of reach: it is {:.3g} m from the base, and the body stretches to less "
          "than {:.3g} m",
          away, radius);
    }
  }
  return {};
}

}  // namespace wriggle::forward
