// A mesh that collides by its triangles, which have two sides and no inside.
#pragma once

#include <wriggle/shape.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>

class btBvhTriangleMeshShape;
class btTriangleIndexVertexArray;

namespace wriggle {

/// All is in the mesh's own frame.
class __attribute__((visibility("default"))) TriangleMesh {
 public:
  struct Distance {
    double distance;  ///< Negative inside a closed mesh.
    Vec3 normal;      ///< Outward.
  };

  /// The mesh must outlive it.
  explicit TriangleMesh(const Mesh& mesh);
  TriangleMesh(const TriangleMesh&) = delete;
  TriangleMesh& operator=(const TriangleMesh&) = delete;
  ~TriangleMesh();

  /// Bullet's shape for it, whose tree of boxes the queries use. It is made once, before them.
  [[nodiscard]] std::unique_ptr<btBvhTriangleMeshShape> make_shape();

  [[nodiscard]] std::array<Vec3, 3> corners(int triangle) const;

  /// Those with an area whose bounds come within `half` of `centre`, in a fixed order.
  void for_each_near(const Vec3& centre, const Vec3& half,
                     const std::function<void(int)>& visit) const;

  /// Whether the edge or corner by which a triangle leads along `direction` sticks out that way. If
  /// a neighbour goes further, nothing can touch it from there.
  [[nodiscard]] bool sticks_out(int triangle, const Vec3& direction) const;

  /// None if no triangle is within `reach`.
  [[nodiscard]] std::optional<Distance> distance_to(const Vec3& point, double reach) const;

 private:
  const Mesh& mesh_;
  std::unique_ptr<btTriangleIndexVertexArray> array_;
  const btBvhTriangleMeshShape* shape_ = nullptr;
  std::vector<std::vector<int>> around_;  ///< The triangles at each vertex.
  bool closed_ = false;
};

}  // namespace wriggle
