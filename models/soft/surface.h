// How the triangles of a mesh hang together.
#pragma once

#include <wriggle/shape.h>

#include <array>
#include <span>
#include <vector>

namespace wriggle::soft {

struct Edge {
  int a, b;       ///< In the order that the first triangle has them.
  int count = 0;  ///< Of its triangles: 1 on a border, and 2 within a sound surface.
  std::array<int, 2> triangles{-1, -1};
  std::array<int, 2> wings{-1, -1};  ///< Their third corners.
  bool agrees = true;                ///< Whether the two are wound the same way.
};

std::vector<Edge> edges_of(const Mesh& mesh);

/// Along the normal.
inline Vec3 area_of(std::span<const Vec3> places, const std::array<int, 3>& t) {
  return cross(places[t[1]] - places[t[0]], places[t[2]] - places[t[0]]) / 2;
}

double volume_of(std::span<const Vec3> places, std::span<const std::array<int, 3>> triangles);

/// Replaces each vertex by `stand_ins[vertex]`, and drops what is then unused or has no three
/// corners.
void merge_vertices(Mesh& mesh, std::span<const int> stand_ins);

/// Merges vertices that differ only by a file's rounding.
void weld(Mesh& mesh);

/// Winds all triangles of each piece alike, and outward. Returns the number of pieces.
int orient(Mesh& mesh);

/// Brings the edges near to a length, by splitting, collapsing and flipping them (Botsch and
/// Kobbelt, 2004). No vertex leaves the surface, and a mesh that is even already stays as it is.
void remesh(Mesh& mesh, double cell);

}  // namespace wriggle::soft
