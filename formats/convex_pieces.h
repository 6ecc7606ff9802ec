// What a mesh's triangles say about its solid.
#pragma once

#include <wriggle/shape.h>

#include <vector>

namespace wriggle {

/// The convex solids that a mesh lists one after the other, as an OBJ file does its objects. None
/// if any is open or concave, or if there are more than 64.
std::vector<Mesh> convex_pieces(const Mesh& mesh);

/// Parts that collide as the mesh of `part` looks: its convex pieces, or else its triangles.
std::vector<Part> as_it_looks(const Part& part);

/// Whether a mesh winds round a point.
bool encloses(const Mesh& mesh, const Vec3& point);

}  // namespace wriggle
