// The human figure: its joints, shapes and masses. With all joints at 0 it faces +x, its arms hang,
// and all its frames but the tools lie along the world's axes.
#pragma once

#include <wriggle/shape.h>

#include <array>
#include <vector>

#include "kinematics/collision/checker.h"
#include "kinematics/limb.h"

namespace wriggle::figure {

enum Side : std::size_t { left, right };
inline constexpr std::array sides{left, right};
inline Side other(Side side) { return side == left ? right : left; }
inline double outward(Side side) { return side == left ? 1 : -1; }  ///< Along y.
inline std::string name_of(Side side) { return side == left ? "left" : "right"; }

/// A value for each variable. A ball joint's three are a rotation vector.
using Posture = std::vector<double>;

/// Where the variables are in a posture.
namespace at {
inline constexpr int root = 0;  ///< x, y and z of the pelvis, in the world.
inline constexpr int heading = 3;
inline constexpr int pelvis = 4;
inline constexpr int spine = 7;  ///< Three balls.
inline constexpr int neck = 16;
constexpr int clavicle(Side side) { return side == left ? 19 : 29; }  ///< Lift and reach.
constexpr int shoulder(Side side) { return clavicle(side) + 2; }
constexpr int elbow(Side side) { return clavicle(side) + 5; }
constexpr int wrist(Side side) { return clavicle(side) + 6; }
constexpr int grip(Side side) { return clavicle(side) + 9; }
constexpr int hip(Side side) { return side == left ? 39 : 46; }
constexpr int knee(Side side) { return hip(side) + 3; }
constexpr int ankle(Side side) { return hip(side) + 4; }
inline constexpr int count = 53;
}  // namespace at

inline Vec3 three(std::span<const double> values, int first) {
  return {values[first], values[first + 1], values[first + 2]};
}
inline void put(std::span<double> values, int first, const Vec3& vector) {
  for (int i = 0; i < 3; ++i) values[first + i] = vector[i];
}
inline Quat about_z(double angle) { return rotation({0, 0, 1}, angle); }
double heading_of(const Quat& turn);
using kinematics::facing;

/// Postures at even times.
struct Clip {
  double period = 1.0 / 60;  ///< s
  std::vector<Posture> frames{};

  [[nodiscard]] double duration() const { return period * static_cast<double>(frames.size() - 1); }

  /// Between frames it is linear, and beyond the ends it stands still.
  void sample(double time, Posture& result) const;
};

/// Lengths as multiples of those of the usual figure of the same height.
struct Proportions {
  double thigh = 1, shin = 1, ankle = 1, hips = 1, trunk = 1, shoulders = 1, upper_arm = 1,
         forearm = 1;
  double shoulders_ahead = 0;  ///< m from the hips, for a height of 1.75 m.
};

class Figure {
 public:
  struct Segment {
    std::vector<Part> parts{};
    std::vector<Part> looks{};  ///< Drawn as well.
    double mass = 0;
    Vec3 centre{};
    bool digit = false;  ///< Fingers and thumbs close round things, so Bullet does not see them.
  };
  /// Frames. A tool is the middle of what a hand holds: its x is along the fingers, and its z to
  /// the side of the thumb.
  struct Arm {
    int clavicle, upper, fore, hand, tool;
  };
  struct Leg {
    int thigh, shin, foot;
  };

  static constexpr int most_frames = 40;

  /// `props` are fixed in the hands, in the tools' frames.
  Figure(double height, double total_mass, Colour shirt,
         const std::array<std::vector<Part>, 2>& props = {}, const Proportions& build = {});

  Proportions proportions;
  double scale;  ///< Against a height of 1.75 m.
  double mass;
  kinematics::JointTree tree;
  std::vector<Segment> segments;           ///< By frame.
  std::vector<collision::Object> objects;  ///< By frame. Soles are 1 mm above the ground.
  int pelvis = 0;
  int chest = 0;
  int head = 0;
  std::array<Arm, 2> arms{};
  std::array<Leg, 2> legs{};            ///< Their frames come last.
  std::vector<kinematics::Limb> limbs;  ///< The arms, from clavicle to tool.

  // m
  double thigh = 0.43 * proportions.thigh * scale;
  double shin = 0.42 * proportions.shin * scale;
  double hip_width = 0.09 * proportions.hips * scale;  ///< From the middle.
  double ankle_height = 0.08 * proportions.ankle * scale;
  Range sole{-0.07 * scale, 0.18 * scale};  ///< From heel to toe, about the ankle.
  double sole_width = 0.045 * scale;        ///< From the middle.

  [[nodiscard]] Pose pose_of(std::span<const double> posture, int frame) const;
  [[nodiscard]] Vec3 centre_of_mass(std::span<const double> posture) const;

  /// Whether two frames' shapes are neighbours, which overlap by design.
  [[nodiscard]] bool adjoin(int a, int b) const;

 private:
  int add(const std::string& name, int parent, const Vec3& offset, kinematics::Frame frame,
          const std::vector<kinematics::Variable>& variables, Segment segment);
  int add_ball(const std::string& name, const std::string& joint, int parent, const Vec3& offset,
               const std::array<Range, 3>& limits, Segment segment);
  void add_trunk(Colour shirt);
  void add_arm(Side side, Colour shirt, const std::vector<Part>& prop);
  void add_leg(Side side);
};

}  // namespace wriggle::figure
