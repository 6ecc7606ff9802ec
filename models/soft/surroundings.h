// The rigid parts that a soft body could touch.
#pragma once

#include <wriggle/world.h>

#include <array>
#include <vector>

#include "models/soft/carrier.h"

class btCollisionShape;

namespace wriggle {

class TriangleMesh;

/// One part of a link, in a soft body's frame.
struct Obstacle {
  struct Gap {
    double distance = 1e9;  ///< m; negative inside.
    Vec3 normal{};          ///< Away from the obstacle.
  };

  Link* link = nullptr;
  const Shape* shape = nullptr;
  const btCollisionShape* solid = nullptr;
  const TriangleMesh* triangles = nullptr;  ///< If it is hollow.
  Pose frame_from_part{};
  Vec3 centre{};
  std::array<Vec3, 3> axes{};
  double radius = 0;  ///< m, of a ball about `centre` that holds it.
  double speed = 0;   ///< m/s; none of it is faster.
  int carrier = -1;   ///< For its user: which `Carrier` stands for the link.

  /// Whether the distance to it has a closed form.
  [[nodiscard]] bool primitive() const;

  /// For the others. It is left far if no surface is within `reach`.
  [[nodiscard]] Gap mesh_gap(const Vec3& point, double reach) const;
};

/// Adds a carrier to those given for each link that moves, and tells the obstacles theirs.
std::vector<Carrier> carriers_for(std::span<Obstacle> obstacles, const Pose& world_from_frame,
                                  std::vector<Carrier> carriers = {});

class Surroundings {
 public:
  Surroundings(World& world, const Pose& world_from_frame);

  /// The parts that could come within `radius` of `centre` in `dt`, as they stand now.
  [[nodiscard]] std::vector<Obstacle> near(const Vec3& centre, double radius, double dt) const;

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
