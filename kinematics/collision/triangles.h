// A mesh's triangles, for where its hull is too coarse an answer.
#pragma once

#include <wriggle/shape.h>

#include <functional>
#include <memory>
#include <mutex>

struct btDbvt;

namespace wriggle::collision {

/// Its tree of boxes is built on first use. Threads may share it.
class Triangles {
 public:
  using Corners = std::array<Vec3, 3>;

  /// Points are given from `centre`.
  Triangles(std::shared_ptr<const Mesh> mesh, const Vec3& centre);
  Triangles(const Triangles&) = delete;
  Triangles& operator=(const Triangles&) = delete;
  ~Triangles();

  /// Those whose bounds meet a box, until `visit` returns false.
  void for_each_in(const Vec3& low, const Vec3& high,
                   const std::function<bool(const Corners&)>& visit) const;

  [[nodiscard]] bool encloses(const Vec3& point) const;
  [[nodiscard]] Vec3 some_point() const { return mesh_->vertices[0] - centre_; }

 private:
  [[nodiscard]] Corners corners(int triangle) const;

  std::shared_ptr<const Mesh> mesh_;
  Vec3 centre_;
  mutable std::once_flag built_;
  mutable std::unique_ptr<btDbvt> tree_;
};

}  // namespace wriggle::collision
