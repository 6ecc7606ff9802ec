// The rigid parts that a soft body could touch.
#pragma once

#include <wriggle/world.h>

#include <array>
#include <string_view>
#include <vector>

class btCollisionShape;

namespace wriggle {

class TriangleMesh;
struct Hull;

/// One part of a link, in a soft body's frame.
struct __attribute__((visibility("default"))) Obstacle {
  struct Gap {
    double distance = 1e9;  ///< m; negative inside.
    Vec3 normal{};          ///< Away from the obstacle.
  };

  Link* link = nullptr;
  int part = 0;  ///< Its number in the world.
  const Shape* shape = nullptr;
  const btCollisionShape* solid = nullptr;
  const TriangleMesh* triangles = nullptr;  ///< If it is hollow.
  const Hull* hull = nullptr;               ///< If it is convex, and has few faces.
  Pose frame_from_part{};
  Vec3 centre{};
  std::array<Vec3, 3> axes{};
  double radius = 0;  ///< m, of a ball about `centre` that holds it.
  double speed = 0;   ///< m/s; none of it is faster.
  int carrier = -1;   ///< For its user: which `Carrier` stands for the link.

  /// Whether the distance to it has a closed form.
  [[nodiscard]] bool primitive() const;
  [[nodiscard]] bool convex() const { return hull != nullptr || primitive(); }
  [[nodiscard]] double friction() const { return link->surface().friction; }

  /// A mesh is searched only as far as `reach`. Kernels have the same as `Distance`.
  [[nodiscard]] Gap gap(const Vec3& point, double reach) const;

  /// For those that are not primitive. It is left far if no surface is within `reach`.
  [[nodiscard]] Gap mesh_gap(const Vec3& point, double reach) const;
};

/// One of them that is scenery and has a closed form, with no pointers, for a GPU.
struct Primitive {
  static constexpr double speed = 0;
  static constexpr int carrier = -1;

  static constexpr bool convex() { return true; }
  [[nodiscard]] constexpr double friction() const { return coefficient; }

  Shape::Kind kind;
  Vec3 size;
  double radius, length;
  Vec3 centre;
  std::array<Vec3, 3> axes;
  double coefficient;
  bool mount;  ///< Whether the soft body is fastened to it.
};

class __attribute__((visibility("default"))) Surroundings {
 public:
  Surroundings(World& world, const Pose& world_from_frame);

  /// The parts that could come within `radius` of `centre` in `dt`, as they stand now.
  [[nodiscard]] std::vector<Obstacle> near(const Vec3& centre, double radius, double dt) const;

  /// How far up a ball has to move to just touch the model `ground` from above. It is minus
  /// infinity if the ball is not over it.
  [[nodiscard]] double rest_height(const Vec3& centre, double radius,
                                   std::string_view ground) const;

 private:
  void list_parts() const;

  World* world_;
  Pose frame_from_world_;

  struct Entry {
    Obstacle obstacle;
    Pose body_from_part;
  };
  /// A cache, since later models add their parts after this is made.
  mutable std::vector<Entry> parts_;
  mutable std::size_t links_listed_ = 0;
};

}  // namespace wriggle
