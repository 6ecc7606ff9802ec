#include "models/humanoid/pieces.h"

namespace wriggle::humanoid {
namespace {

std::shared_ptr<const Mesh> cone(double radius, double length) {
  constexpr int sides = 16;
  auto mesh = std::make_shared<Mesh>();
  for (int i = 0; i < sides; ++i) {
    const double turn = 2 * pi * i / sides;
    mesh->vertices.push_back({radius * std::cos(turn), radius * std::sin(turn), -length / 2});
    mesh->triangles.push_back({i, (i + 1) % sides, sides});
    if (i > 1) mesh->triangles.push_back({0, i, i - 1});
  }
  mesh->vertices.push_back({0, 0, length / 2});
  return mesh;
}

}  // namespace

void Piece::declare(Parameters& p) {
  p.choice("type", type, {"box", "sphere", "cylinder", "capsule", "cone"}, "Its shape.");
  declare_all_dimensions(p, shape);
  p.add("position", position, "Of its middle.", {.unit = "m"});
  p.add("axis", axis, "Where its own z points.");
  paint.declare(p);
}

std::vector<Part> parts_of(const std::vector<Piece>& pieces, const std::string& key) {
  using enum Shape::Kind;
  std::vector<Part> parts;
  for (const Piece& piece : pieces) {
    if (norm(piece.axis) == 0) {
      throw InvalidParameter(key + "." + std::to_string(parts.size()) + ".axis",
                             "it needs a direction");
    }
    Shape shape = piece.shape;
    shape.kind = std::array{box, sphere, cylinder, capsule, mesh}[static_cast<int>(piece.type)];
    if (shape.kind == mesh) shape.mesh = cone(shape.radius, shape.length);
    parts.push_back(
        {shape, {piece.position, turning_z_to(normalized(piece.axis))}, piece.paint.colour()});
  }
  return parts;
}

}  // namespace wriggle::humanoid
