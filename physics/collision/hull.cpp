#include "physics/collision/hull.h"

#include <LinearMath/btConvexHullComputer.h>

namespace wriggle {

Hull convex_hull(std::span<const Vec3> points) {
  Hull hull;
  if (points.empty()) return hull;
  btConvexHullComputer computer;
  computer.compute(&points[0].x, sizeof(Vec3), static_cast<int>(points.size()), 0, 0);
  for (int i = 0; i < computer.vertices.size(); ++i)
    hull.vertices.push_back(points[computer.original_vertex_index[i]]);
  for (int i = 0; i < computer.faces.size(); ++i) {
    const btConvexHullComputer::Edge& first = computer.edges[computer.faces[i]];
    const int corner = first.getSourceVertex();
    const Vec3& origin = hull.vertices[corner];
    Vec3 area;
    for (const auto* edge = first.getNextEdgeOfFace(); edge->getTargetVertex() != corner;
         edge = edge->getNextEdgeOfFace()) {
      hull.triangles.push_back({corner, edge->getSourceVertex(), edge->getTargetVertex()});
      area += cross(hull.vertices[edge->getSourceVertex()] - origin,
                    hull.vertices[edge->getTargetVertex()] - origin);
    }
    if (norm(area) > 0) hull.faces.push_back({normalized(area), dot(normalized(area), origin)});
  }
  return hull;
}

}  // namespace wriggle
