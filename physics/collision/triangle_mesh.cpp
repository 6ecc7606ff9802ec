#include "physics/collision/triangle_mesh.h"

#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>
#include <wriggle/bullet.h>

#include <algorithm>

namespace wriggle {

TriangleMesh::TriangleMesh(const Mesh& mesh) : mesh_(mesh), around_(mesh.vertices.size()) {
  // Bullet only reads them.
  array_ = std::make_unique<btTriangleIndexVertexArray>(
      static_cast<int>(mesh.triangles.size()), const_cast<int*>(mesh.triangles[0].data()),
      sizeof(mesh.triangles[0]), static_cast<int>(mesh.vertices.size()),
      const_cast<double*>(&mesh.vertices[0].x), sizeof(Vec3));
  Vec3 leak;
  double area = 0;
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    for (const int vertex : mesh.triangles[t]) around_[vertex].push_back(t);
    const auto [a, b, c] = corners(t);
    leak += cross(b - a, c - a);
    area += norm(cross(b - a, c - a));
  }
  closed_ = norm(leak) < 1e-6 * area;
}

TriangleMesh::~TriangleMesh() = default;

std::unique_ptr<btBvhTriangleMeshShape> TriangleMesh::make_shape() {
  auto shape = std::make_unique<btBvhTriangleMeshShape>(array_.get(), false);
  shape_ = shape.get();
  return shape;
}

std::array<Vec3, 3> TriangleMesh::corners(int triangle) const {
  const auto& [i, j, k] = mesh_.triangles[triangle];
  return {mesh_.vertices[i], mesh_.vertices[j], mesh_.vertices[k]};
}

void TriangleMesh::for_each_near(const Vec3& centre, const Vec3& half,
                                 const std::function<void(int)>& visit) const {
  struct Visitor final : btTriangleCallback {
    explicit Visitor(const std::function<void(int)>& given) : visit(given) {}
    void processTriangle(btVector3* c, int /*part*/, int index) override {
      const btVector3 edge = c[1] - c[0];
      if (edge.cross(c[2] - c[0]).length() > 1e-9 * edge.length2()) visit(index);
    }
    const std::function<void(int)>& visit;
  } visitor(visit);
  shape_->processAllTriangles(&visitor, to_bullet(centre - half), to_bullet(centre + half));
}

bool TriangleMesh::sticks_out(int triangle, const Vec3& direction) const {
  constexpr double level = 1e-3;  // rad
  const auto rise = [&](int from, int to) {
    const Vec3 edge = mesh_.vertices[to] - mesh_.vertices[from];
    return from == to ? 0 : dot(edge, direction) / norm(edge);
  };
  const std::array<int, 3>& own = mesh_.triangles[triangle];
  const int top =
      std::ranges::max(own, {}, [&](int v) { return dot(mesh_.vertices[v], direction); });
  for (const int neighbour : around_[top]) {
    const std::array<int, 3>& other = mesh_.triangles[neighbour];
    const auto shared = [&](int v) {
      return rise(top, v) < -level || std::ranges::count(other, v) > 0;
    };
    if (std::ranges::all_of(own, shared) &&
        std::ranges::any_of(other, [&](int v) { return rise(top, v) > level; }))
      return false;
  }
  return true;
}

// Of the triangles that meet at the nearest point, the one that faces it most squarely gives the
// sign.
std::optional<TriangleMesh::Distance> TriangleMesh::distance_to(const Vec3& point,
                                                                double reach) const {
  std::optional<Distance> best;
  double squareness = 0;
  btVoronoiSimplexSolver solver;
  for_each_near(point, {reach, reach, reach}, [&](int triangle) {
    const auto [a, b, c] = corners(triangle);
    btSubSimplexClosestResult on;
    solver.closestPtPointTriangle(to_bullet(point), to_bullet(a), to_bullet(b), to_bullet(c), on);
    const Vec3 away = point - from_bullet(on.m_closestPointOnSimplex);
    const double distance = norm(away);
    const double least = best ? std::abs(best->distance) : reach;
    if (distance > least + 1e-9) return;
    const Vec3 face = normalized(cross(b - a, c - a));
    const Vec3 normal = distance > 1e-12 ? away / distance : face;
    if (distance > least - 1e-9 && std::abs(dot(face, normal)) < squareness) return;
    squareness = std::abs(dot(face, normal));
    best = closed_ && dot(face, normal) < 0 ? Distance{-distance, -normal}
                                            : Distance{distance, normal};
  });
  return best;
}

}  // namespace wriggle
