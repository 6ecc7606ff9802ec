#include "kinematics/collision/solid.h"

#include <LinearMath/btConvexHullComputer.h>
#include <wriggle/parameters.h>

#include <algorithm>
#include <limits>

#include "kinematics/collision/triangles.h"

namespace wriggle::collision {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

struct Plane {
  Vec3 normal;
  double offset;
};

/// The planes of the faces of the points' convex hull.
std::vector<Plane> faces_around(const std::vector<Vec3>& points) {
  btConvexHullComputer hull;
  hull.compute(&points[0].x, sizeof(Vec3), static_cast<int>(points.size()), 0, 0);
  const auto corner = [&](int index) {
    return Vec3{hull.vertices[index].x(), hull.vertices[index].y(), hull.vertices[index].z()};
  };
  std::vector<Plane> planes;
  for (int face = 0; face < hull.faces.size(); ++face) {
    const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[face]];
    const Vec3 origin = corner(first->getSourceVertex());
    Vec3 area;
    for (const auto* edge = first->getNextEdgeOfFace(); edge != first;
         edge = edge->getNextEdgeOfFace()) {
      area +=
          cross(corner(edge->getSourceVertex()) - origin, corner(edge->getTargetVertex()) - origin);
    }
    if (norm(area) > 0) planes.push_back({normalized(area), dot(normalized(area), origin)});
  }
  return planes;
}

}  // namespace

double Solid::support(const Vec3& direction) const {
  const auto [x, y, z] = direction;
  double reach = std::abs(z) * high[2] + (core == Core::cylinder
                                              ? std::hypot(x, y) * high[0]
                                              : std::abs(x) * high[0] + std::abs(y) * high[1]);
  for (std::size_t i = 0; i < vertex_count; ++i) {
    const double along = dot({vertices[0][i], vertices[1][i], vertices[2][i]}, direction);
    reach = i == 0 ? along : std::max(reach, along);
  }
  return dot(centre, direction) + reach + rounding;
}

Solid::Solid(const Shape& shape) {
  const auto radius = static_cast<float>(shape.radius);
  const auto half_length = static_cast<float>(shape.length / 2);
  switch (shape.kind) {
    case Shape::Kind::plane:
      core = Core::half_space;
      low = {-infinity, -infinity, -infinity};
      high = {infinity, infinity, 0};
      outer = infinity;
      return;
    case Shape::Kind::height_field:
      throw InvalidParameter("model", "sampling planners keep clear of shapes, not of terrain");
    case Shape::Kind::mesh:
      take_hull(*shape.mesh);
      hollow = shape.hollow;
      if (!shape.mesh->triangles.empty())
        triangles = std::make_shared<Triangles>(shape.mesh, centre);
      return;
    case Shape::Kind::box:
      for (int axis = 0; axis < 3; ++axis) high[axis] = static_cast<float>(shape.size[axis] / 2);
      break;
    case Shape::Kind::cylinder:
      core = Core::cylinder;
      high = {radius, radius, half_length};
      break;
    case Shape::Kind::capsule:
      high[2] = half_length;
      [[fallthrough]];
    case Shape::Kind::sphere:
      rounding = radius;
      break;
  }
  low = {-high[0], -high[1], -high[2]};
  outer = rounding + std::hypot(high[0], core == Core::cylinder ? 0.0F : high[1], high[2]);
  inner = rounding + std::ranges::min(high);
}

void Solid::take_hull(const Mesh& mesh) {
  core = Core::hull;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] =
        std::ranges::minmax(mesh.vertices, {}, [&](const Vec3& v) { return v[axis]; });
    centre[axis] = (least[axis] + most[axis]) / 2;
    high[axis] = static_cast<float>(most[axis] - centre[axis]);
    low[axis] = -high[axis];
  }

  // Bullet rounds the points to a grid of about 10,000 cells a side. So its hull serves only to
  // drop the points that lie well inside, and the others keep their exact places.
  const std::vector<Plane> planes = faces_around(mesh.vertices);
  const double grid_error = 5e-4 * std::ranges::max(high);
  const auto is_buried = [&](const Vec3& point) {
    return !planes.empty() && std::ranges::all_of(planes, [&](const Plane& plane) {
      return dot(plane.normal, point) < plane.offset - grid_error;
    });
  };
  for (const Vec3& vertex : mesh.vertices) {
    if (is_buried(vertex)) continue;
    const Vec3 local = vertex - centre;
    for (int axis = 0; axis < 3; ++axis) vertices[axis].push_back(static_cast<float>(local[axis]));
    outer = std::max(outer, static_cast<float>(norm(local)));
  }
  vertex_count = vertices[0].size();
  for (std::vector<float>& coordinate : vertices) {
    coordinate.resize((vertex_count + padding - 1) / padding * padding, coordinate[0]);
  }

  inner = is_buried(centre) ? infinity : -infinity;
  for (const Plane& plane : planes) {
    const double depth = plane.offset - dot(plane.normal, centre) - grid_error;
    inner = std::min(inner, static_cast<float>(depth));
  }
}

Shape shrunk(Shape shape) {
  constexpr double skin = 2e-4;  // m
  const auto less = [](double size, double by) { return std::max(size - by, size / 2); };
  for (int axis = 0; axis < 3; ++axis) shape.size[axis] = less(shape.size[axis], 2 * skin);
  shape.radius = less(shape.radius, skin);
  shape.length = less(shape.length, 2 * skin);
  if (shape.kind != Shape::Kind::mesh) return shape;

  const Solid solid(shape);
  auto mesh = std::make_shared<Mesh>(*shape.mesh);
  for (Vec3& vertex : mesh->vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      const double share = std::min(0.5, skin / solid.high[axis]);
      vertex[axis] += share * (solid.centre[axis] - vertex[axis]);
    }
  }
  shape.mesh = std::move(mesh);
  return shape;
}

}  // namespace wriggle::collision
