#include "models/robot/reach.h"

namespace wriggle::robot {
namespace {

constexpr Colour ghost{0.9F, 0.45F, 0.15F, 0.6F};

void draw_box(const Pose& world_from_box, const std::array<float, 3>& half, Drawing& drawing) {
  const auto corner = [&](unsigned bits) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = (bits >> axis & 1U) != 0 ? half[axis] : -half[axis];
    return world_from_box * point;
  };
  for (unsigned bits = 0; bits < 8; ++bits) {
    for (const unsigned along : {1U, 2U, 4U}) {
      if ((bits & along) == 0) drawing.lines.push_back({corner(bits), corner(bits | along), ghost});
    }
  }
}

}  // namespace

std::function<void(std::span<const double>, Drawing&)> outline_of(
    kinematics::JointTree tree, std::vector<collision::Object> objects) {
  return [tree = std::move(tree), objects = std::move(objects)](std::span<const double> values,
                                                                Drawing& drawing) {
    const std::vector<Pose> poses = tree.poses(values);
    std::vector<bool> moves(poses.size());
    for (std::size_t i = 1; i < poses.size(); ++i) {
      const kinematics::Frame& frame = tree.frames[i];
      moves[i] = moves[frame.parent] || frame.variable >= 0;
      if (moves[frame.parent] && norm(frame.parent_from_joint.position) > 0) {
        drawing.lines.push_back({poses[frame.parent].position, poses[i].position, ghost});
      }
    }
    for (const collision::Object& object : objects) {
      for (const auto& [solid, object_from_part] : object.parts) {
        const bool is_box = solid->core == collision::Solid::Core::box && solid->rounding == 0;
        if (!is_box || object.frame < 0 || !moves[object.frame]) continue;
        draw_box(poses[object.frame] * object.frame_from_object * object_from_part, solid->high,
                 drawing);
      }
    }
  };
}

}  // namespace wriggle::robot
