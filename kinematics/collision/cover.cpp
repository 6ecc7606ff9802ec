#include "kinematics/collision/cover.h"

#include <algorithm>
#include <utility>

namespace wriggle::collision {

namespace {

/// A row of balls along the longest side of each part.
void cover_object(const Object& object, const Pose& frame, std::vector<Coverable::Ball>& balls) {
  for (const auto& [solid, object_from_part] : object.parts) {
    if (solid->core == Solid::Core::half_space) continue;
    const Pose pose = frame * object.frame_from_object * object_from_part;
    Vec3 half{solid->high[0], solid->high[1], solid->high[2]};
    const auto axis = static_cast<int>(std::ranges::max_element(solid->high) - solid->high.begin());
    const double length = std::exchange(half[axis], 0);
    const double girth = norm(half) + solid->rounding;
    const int count = static_cast<int>(std::clamp(std::ceil(1.5 * length / girth), 1.0, 8.0));
    for (int i = 0; i < count; ++i) {
      Vec3 centre = solid->centre;
      centre[axis] += length * ((2 * i + 1.0) / count - 1);
      balls.push_back({pose * centre, std::hypot(norm(half), length / count) + solid->rounding});
    }
  }
}

}  // namespace

void cover(std::span<const Object> objects, std::span<const Pose> poses,
           std::vector<Coverable::Ball>& balls) {
  for (const Object& object : objects) {
    if (object.frame >= 0) cover_object(object, poses[object.frame], balls);
  }
}

std::vector<Coverable::Ball> obstacles(std::span<const Object> objects) {
  std::vector<Coverable::Ball> balls;
  for (const Object& object : objects) {
    if (object.frame < 0) cover_object(object, {}, balls);
  }
  return balls;
}

}  // namespace wriggle::collision
