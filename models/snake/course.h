#pragma once

#include <algorithm>
#include <cmath>

#include "models/snake/settings.h"

namespace wriggle {

/// A snake's progress along its waypoints, the same in a single run and in lanes. After the last
/// one it keeps pointing there.
struct Course {
  const SnakeSettings* settings = nullptr;
  int reached = 0;

  [[nodiscard]] int size() const { return static_cast<int>(settings->waypoints.size()); }
  [[nodiscard]] Vec3 point(int index) const {
    const std::vector<double>& place = settings->waypoints[std::clamp(index, 0, size() - 1)];
    return {place[0], place[1], 0};
  }
  [[nodiscard]] Vec3 way_from(const Vec3& centre) const {
    return point(reached) - Vec3{centre.x, centre.y, 0};
  }

  void update(const Vec3& centre) {
    while (reached < size() && norm(way_from(centre)) < settings->arrival) ++reached;
  }

  /// `ahead` is the sum of the links' directions, which sways far less than the head does.
  [[nodiscard]] double bearing(const Vec3& centre, const Vec3& ahead) const {
    const Vec3 way = way_from(centre);
    return std::atan2(cross(ahead, way).z, dot(ahead, way));
  }

  [[nodiscard]] double remaining(const Vec3& centre) const {
    if (reached >= size()) return 0;
    double length = norm(way_from(centre));
    for (int i = reached + 1; i < size(); ++i) length += norm(point(i) - point(i - 1));
    return length;
  }
};

}  // namespace wriggle
