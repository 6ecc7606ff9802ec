#include "viewer/tessellate.h"

#include <algorithm>
#include <span>
#include <utility>

#include "viewer/landscape.h"

namespace wriggle::viewer {
namespace {

using Triangle = std::array<int, 3>;

/// Faces that meet at less than this cosine (40°) keep a sharp edge between them.
constexpr double crease = 0.766;

Vec3 unit_or_up(const Vec3& v) { return norm(v) > 0 ? normalized(v) : Vec3{0, 0, 1}; }

/// Appends to `out`, from the part's frame to its body's.
struct Pen {
  Triangles& out;
  Pose pose;
  Floats4 colour;

  std::uint32_t vertex(const Vec3& position, const Vec3& normal) {
    out.vertices.push_back({floats(pose * position), floats(pose.orientation * normal), colour});
    return static_cast<std::uint32_t>(out.vertices.size() - 1);
  }

  /// Joins the last `rows` × `columns` vertices. Seen from outside, rows run rightward, and each
  /// lies above the one before.
  void grid(std::size_t rows, std::size_t columns) {
    const std::size_t first = out.vertices.size() - rows * columns;
    for (std::size_t row = 0; row + 1 < rows; ++row) {
      for (std::size_t column = 0; column + 1 < columns; ++column) {
        const auto low = static_cast<std::uint32_t>(first + row * columns + column);
        const auto high = static_cast<std::uint32_t>(low + columns);
        out.indices.insert(out.indices.end(), {low, low + 1, high + 1, low, high + 1, high});
      }
    }
  }
};

/// Slightly rounded edges catch the light, which tells apart the links of a chain.
void box(const Vec3& size, int sides, Pen& pen) {
  const double bevel = sides < 16 ? 0 : 0.08 * std::min({size.x, size.y, size.z});
  const Vec3 core = size / 2 - Vec3{bevel, bevel, bevel};
  struct Stop {
    double side;  // Which end of the core.
    double lean;  // Of the normal, toward that end.
  };
  const std::vector<Stop> stops = bevel > 0 ? std::vector<Stop>{{-1, -1}, {-1, 0}, {1, 0}, {1, 1}}
                                            : std::vector<Stop>{{-1, 0}, {1, 0}};
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {-1.0, 1.0}) {
      const int right = (axis + (sign > 0 ? 1 : 2)) % 3;
      const int up = 3 - axis - right;
      for (const Stop& row : stops) {
        for (const Stop& column : stops) {
          Vec3 corner;
          corner[axis] = sign * core[axis];
          corner[right] = column.side * core[right];
          corner[up] = row.side * core[up];
          Vec3 normal;
          normal[axis] = sign;
          normal[right] = column.lean;
          normal[up] = row.lean;
          pen.vertex(corner + bevel * normalized(normal), normalized(normal));
        }
      }
      pen.grid(stops.size(), stops.size());
    }
  }
}

/// A point on the outline of a solid of revolution about z.
struct Ring {
  double radius;
  double z;
  double latitude;  // Of the normal.
};

/// The outline, from the bottom up, of a cylinder whose rims are rounded off by `rounding`.
/// Spheres and capsules are the cylinders that are rounded all the way.
std::vector<Ring> outline(double radius, double height, double rounding, int steps) {
  std::vector<Ring> rings;
  const bool flat_ends = rounding < radius;
  if (flat_ends) rings.push_back({0, -height / 2, -pi / 2});
  for (const int half : {-1, 1}) {
    for (int step = 0; step <= steps; ++step) {
      const double latitude = pi / 2 * (half < 0 ? step - steps : step) / steps;
      rings.push_back({radius - rounding + rounding * std::cos(latitude),
                       half * (height / 2 - rounding) + rounding * std::sin(latitude), latitude});
    }
  }
  if (flat_ends) rings.push_back({0, height / 2, pi / 2});
  return rings;
}

void revolve(const std::vector<Ring>& rings, int sides, bool marked, Pen& pen) {
  const Floats4 plain = pen.colour;
  const int columns = sides / 4 + 1;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const float shade = marked && quarter % 2 == 1 ? 0.72F : 1;
    pen.colour = {shade * plain[0], shade * plain[1], shade * plain[2], plain[3]};
    for (const Ring& ring : rings) {
      for (int column = 0; column < columns; ++column) {
        const double longitude = pi / 2 * quarter + 2 * pi * column / sides;
        const Vec3 outward{std::cos(longitude), std::sin(longitude), 0};
        pen.vertex(ring.radius * outward + Vec3{0, 0, ring.z},
                   std::cos(ring.latitude) * outward + Vec3{0, 0, std::sin(ring.latitude)});
      }
    }
    pen.grid(rings.size(), columns);
  }
}

bool whole(const Triangle& triangle, const Mesh& mesh) {
  return std::ranges::all_of(triangle, [&](int index) {
    return index >= 0 && std::cmp_less(index, mesh.vertices.size());
  });
}

/// The normal, scaled by twice the area.
Vec3 area(const Triangle& triangle, const Mesh& mesh) {
  const Vec3& first = mesh.vertices[triangle[0]];
  return cross(mesh.vertices[triangle[1]] - first, mesh.vertices[triangle[2]] - first);
}

/// Smooth over gentle bends and sharp at creases: the faces around each vertex are gathered into
/// fans of like direction, and each fan has a copy of the vertex with its mean normal.
void creased(const Mesh& mesh, Pen& pen) {
  struct Fan {
    Vec3 area;
    std::uint32_t vertex;
  };
  std::vector<std::vector<Fan>> fans(mesh.vertices.size());
  for (const Triangle& triangle : mesh.triangles) {
    if (!whole(triangle, mesh)) continue;
    const Vec3 face = area(triangle, mesh);
    if (!(norm(face) > 0)) continue;
    for (const int corner : triangle) {
      std::vector<Fan>& around = fans[corner];
      auto fan = std::ranges::find_if(around, [&](const Fan& other) {
        return dot(other.area, face) > crease * norm(other.area) * norm(face);
      });
      if (fan == around.end())
        fan = around.insert(fan, {{}, pen.vertex(mesh.vertices[corner], {})});
      fan->area += face;
      pen.out.vertices[fan->vertex].normal = floats(pen.pose.orientation * normalized(fan->area));
      pen.out.indices.push_back(fan->vertex);
    }
  }
}

}  // namespace

Floats4 linear(const Colour& colour) {
  const auto decode = [](float v) {
    return v <= 0.04045F ? v / 12.92F : std::pow((v + 0.055F) / 1.055F, 2.4F);
  };
  return {decode(colour.red), decode(colour.green), decode(colour.blue), colour.alpha};
}

int sides_for(std::size_t parts) {
  constexpr double triangles = 40'000;  // A ball has about sides² of them.
  const double sides = std::sqrt(triangles / static_cast<double>(std::max<std::size_t>(parts, 1)));
  return 4 * std::clamp(static_cast<int>(sides / 4), 2, 12);
}

void tessellate(const Part& part, const Finish& finish, Triangles& out) {
  Pen pen{out, part.body_from_part, linear(part.colour)};
  const Shape& shape = part.shape;
  const double r = shape.radius;
  const int sides = finish.sides;
  switch (shape.kind) {
    case Shape::Kind::box:
      box(shape.size, sides, pen);
      break;
    case Shape::Kind::sphere:
      revolve(outline(r, 2 * r, r, sides / 4), sides, finish.marked, pen);
      break;
    case Shape::Kind::capsule:
      revolve(outline(r, shape.length + 2 * r, r, sides / 4), sides, false, pen);
      break;
    case Shape::Kind::cylinder:
      revolve(outline(r, shape.length, 0.06 * std::min(r, shape.length), 2), sides,
              finish.marked && shape.length <= 2 * r, pen);
      break;
    case Shape::Kind::mesh:
      if (shape.mesh) creased(*shape.mesh, pen);
      break;
    case Shape::Kind::height_field:
      tessellate_landscape(part, {}, out);
      break;
    case Shape::Kind::plane:
      break;
  }
}

void tessellate(const Drawing::Skin& skin, const Vec3& offset, Triangles& out) {
  const Mesh& mesh = skin.mesh;
  const auto first = static_cast<std::uint32_t>(out.vertices.size());
  std::vector<Vec3> normals(mesh.vertices.size());
  for (const Triangle& triangle : mesh.triangles) {
    if (!whole(triangle, mesh)) continue;
    const Vec3 face = area(triangle, mesh);
    for (const int corner : triangle) {
      normals[corner] += face;
      out.indices.push_back(first + corner);
    }
  }
  for (std::size_t i = 0; i < normals.size(); ++i) {
    out.vertices.push_back({floats(mesh.vertices[i] + offset), floats(unit_or_up(normals[i])),
                            linear(i < skin.colours.size() ? skin.colours[i] : Colour{})});
  }
}

}  // namespace wriggle::viewer
