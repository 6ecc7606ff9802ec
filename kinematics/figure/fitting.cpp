#include "kinematics/figure/fitting.h"

#include <algorithm>
#include <stdexcept>

#include "kinematics/figure/bone_names.h"
#include "kinematics/figure/control_layer.h"
#include "kinematics/figure/limits.h"

namespace wriggle::figure {
namespace {

/// Hip, knee, ankle and toe; or shoulder, elbow, wrist and fingers.
template <class Item>
using Chain = std::array<Item, 4>;

template <class Item>
struct Marks {
  std::array<Chain<Item>, 2> legs;
  std::array<Chain<Item>, 2> arms;
};
using Frames = std::vector<Marks<Vec3>>;

Chain<int> chain_to(const bvh::Motion& motion, const LimbBones& limb) {
  // Joints are listed depth first, so the first branch beyond it follows at once.
  const std::vector<bvh::Joint>& joints = motion.joints;
  int tip = limb[2];
  while (tip + 1 < std::ssize(joints) && joints[tip + 1].parent == tip &&
         (tip == limb[2] || norm(joints[tip].offset) == 0)) {
    ++tip;
  }
  return {limb[0], limb[1], limb[2], tip};
}

Frames marks_of(const bvh::Motion& motion) {
  const PersonBones person = match_bones(skeleton_of(motion).bones);
  Marks<int> joints{};
  for (const Side side : sides) {
    joints.legs[side] = chain_to(motion, person.legs[side]);
    joints.arms[side] = chain_to(motion, person.arms[side]);
  }
  Frames frames(motion.frames);
  for (std::size_t frame = 0; Marks<Vec3> & marks : frames) {
    const std::vector<Pose> poses = motion.poses(frame++);
    for (std::size_t i = 0; i < 8; ++i) {
      marks.legs[i / 4][i % 4] = poses[joints.legs[i / 4][i % 4]].position;
      marks.arms[i / 4][i % 4] = poses[joints.arms[i / 4][i % 4]].position;
    }
  }
  const auto jump = [&](std::size_t i) {
    return norm(frames[i + 1].arms[left][2] - frames[i].arms[left][2]) +
           norm(frames[i + 1].legs[left][2] - frames[i].legs[left][2]);
  };

  // A reference pose in front shows as a leap far greater than any later one. A filter may have
  // smeared it over a few frames.
  constexpr std::size_t most_dropped = 8;
  if (frames.size() < 3 * most_dropped) return frames;
  double fastest = 0;
  for (std::size_t i = most_dropped; i + 1 < frames.size(); ++i)
    fastest = std::max(fastest, jump(i));
  std::size_t first = 0;
  while (jump(0) > 2 * fastest && first < most_dropped && jump(first) > fastest) ++first;
  frames.erase(frames.begin(), frames.begin() + static_cast<std::ptrdiff_t>(first));
  return frames;
}

Vec3 between(const std::array<Chain<Vec3>, 2>& pair) {
  return 0.5 * (pair[left][0] + pair[right][0]);
}
Vec3 across(const std::array<Chain<Vec3>, 2>& pair) { return pair[left][0] - pair[right][0]; }

double percentile(std::vector<double> values, double share) {
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

template <class Change>
void transform(Frames& frames, const Change& change) {
  for (Marks<Vec3>& marks : frames) {
    for (std::size_t i = 0; i < 8; ++i) {
      for (Vec3* place : {&marks.legs[i / 4][i % 4], &marks.arms[i / 4][i % 4]})
        *place = change(*place);
    }
  }
}

/// Scales the marks to the figure's legs, stands them up, and puts them at the start.
void normalise(const Figure& figure, const Foot& start, Frames& frames) {
  Vec3 mean;
  for (const Marks<Vec3>& marks : frames) mean += between(marks.arms) - marks.legs[left][2];
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(mean[i]); });
  Vec3 up;
  up[axis] = std::copysign(1, mean[axis]);
  const Chain<Vec3>& leg = frames[0].legs[left];
  const double scale =
      (figure.thigh + figure.shin) / (norm(leg[0] - leg[1]) + norm(leg[1] - leg[2]));

  const Vec3 origin = between(frames[0].legs);
  Vec3 ahead = between(frames.back().legs) - origin;
  ahead -= dot(ahead, up) * up;
  if (scale * norm(ahead) < figure.scale) ahead = cross(across(frames[0].legs), up);
  const Quat turn = about_z(start.heading) * inverse(facing(ahead, up));
  transform(frames, [&](const Vec3& place) { return turn * (scale * (place - origin)); });

  std::vector<double> heights;
  for (const Marks<Vec3>& marks : frames) {
    heights.push_back(std::min(marks.legs[left][2].z, marks.legs[right][2].z));
  }
  const Vec3 shift = start.place + Vec3{0, 0, figure.ankle_height - percentile(heights, 0.2)};
  if (!std::isfinite(norm(shift))) throw std::invalid_argument("its hips or legs have no size");
  transform(frames, [&](const Vec3& place) { return place + shift; });
}

double pitch_of(const Chain<Vec3>& leg, const Vec3& ahead) {
  const Vec3 foot = leg[3] - leg[2];
  return std::atan2(-foot.z, dot(foot, ahead));
}

void fit_trunk(const Marks<Vec3>& marks, double last_heading, Posture& posture) {
  const Vec3 spine = normalized(between(marks.arms) - between(marks.legs));
  const Vec3 hips_up = spine + Vec3{0, 0, 0.5};
  const Quat pelvis = facing(cross(across(marks.legs), hips_up), hips_up);
  const Quat chest = facing(cross(across(marks.arms), spine), spine);
  put(posture, at::root, between(marks.legs));
  posture[at::heading] = kinematics::nearest_turn(heading_of(pelvis), last_heading);
  put(posture, at::pelvis, rotation_vector(about_z(-posture[at::heading]) * pelvis));
  const Vec3 bend = rotation_vector(inverse(pelvis) * chest);
  for (int i = 0; i < 3; ++i) put(posture, at::spine + 3 * i, bend / 3);
  put(posture, at::neck, -0.4 * (bend + three(posture, at::pelvis)));
}

void fit_arm(const Figure& figure, const Chain<Vec3>& arm, Side side, Posture& posture) {
  const Quat chest_from_world = inverse(figure.pose_of(posture, figure.chest).orientation);
  Vec3 upper = chest_from_world * normalized(arm[1] - arm[0]);
  const Vec3 fore = chest_from_world * normalized(arm[2] - arm[1]);
  const double bend = std::acos(std::clamp(dot(upper, fore), -1.0, 1.0));

  // A straight arm does not show its twist, so the untwisted direction has a small say.
  upper.y *= outward(side);
  const Quat swing = kinematics::from_rotation_vector(SwingTwist{upper}.turn(side));
  const Vec3 bent = inverse(swing) * fore + Vec3{0.1, 0, 0};
  SwingTwist shoulder{upper, std::clamp(-outward(side) * std::atan2(bent.y, bent.x), -1.35, 1.55)};
  // The figure's hips may be wider than the person's, so a hanging arm keeps clear of them.
  if (upper.z < -0.7)
    shoulder.direction = normalized(Vec3{upper.x, std::max(upper.y, 0.17), upper.z});
  for (int i = 0; i < 100 && shoulder.excess() > -0.01; ++i) {
    shoulder.direction = normalized(shoulder.direction + 0.03 * Vec3{0.5, 0.7, -0.4});
  }
  put(posture, at::shoulder(side), shoulder.turn(side));
  posture[at::elbow(side)] = bend;
}

}  // namespace

Clip fitted(const Figure& figure, const bvh::Motion& motion, const Foot& start) {
  Frames frames = marks_of(motion);
  normalise(figure, start, frames);
  const auto ahead_of = [](const Marks<Vec3>& marks, Side side) {
    const Vec3 hips = normalized(cross(across(marks.legs), {0, 0, 1}));
    const Vec3 foot = marks.legs[side][3] - marks.legs[side][2];
    // A foot that points down says little of its heading.
    const double aside = dot(foot, cross({0, 0, 1}, hips)) / (norm(foot) + 1e-12);
    return about_z(std::asin(aside)) * hips;
  };
  // A foot is level when its ankle is lowest.
  std::array<double, 2> level{};
  for (const Side side : sides) {
    std::vector<double> pitches;
    for (const Marks<Vec3>& marks : frames) {
      if (marks.legs[side][2].z > start.place.z + 1.2 * figure.ankle_height) continue;
      pitches.push_back(pitch_of(marks.legs[side], ahead_of(marks, side)));
    }
    level[side] = pitches.empty() ? 0 : percentile(pitches, 0.5);
  }

  Clip clip{motion.frame_time};
  Posture posture = standing(figure, feet_at(figure, start));
  for (const Marks<Vec3>& marks : frames) {
    fit_trunk(marks, posture[at::heading], posture);
    Ankles ankles;
    for (const Side side : sides) {
      fit_arm(figure, marks.arms[side], side, posture);
      const Vec3 ahead = ahead_of(marks, side);
      const bool has_toe = marks.legs[side][3] != marks.legs[side][2];
      ankles[side] = {
          marks.legs[side][2],
          facing(ahead, {0, 0, 1}) *
              rotation({0, 1, 0}, has_toe ? pitch_of(marks.legs[side], ahead) - level[side] : 0)};
    }
    posture[at::root + 2] =
        std::fmin(posture[at::root + 2], standing_height(figure, posture, ankles));
    plant(figure, ankles, posture);
    for (int i = 0; i < at::count; ++i) {
      if (!std::isfinite(posture[i]))
        throw std::invalid_argument("some of its limbs have no length");
      posture[i] = std::clamp(posture[i], figure.tree.variables[i].limits.min,
                              figure.tree.variables[i].limits.max);
    }
    clip.frames.push_back(posture);
  }
  return clip;
}

}  // namespace wriggle::figure
