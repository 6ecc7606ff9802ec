// The figure's kinematics and limits, for any real type of physics/description/real.h: `double` for
// one posture, and floats in SIMD lanes for a block of them. A posture is `at::count` reals.
#pragma once

#include "kinematics/figure/control_layer.h"
#include "kinematics/figure/limits.h"

namespace wriggle::figure::posing {

using native::abs;
using native::arc_tangent;
using native::clamp;
using native::lifted;
using native::Mask;
using native::max;
using native::Quaternion;
using native::rotation_vector_of;
using native::sqrt;
using native::turn_about;
using native::Vector;

/// As `Pose`.
template <class T>
struct Transform {
  Vector<T> position;
  Quaternion<T> orientation;

  WRIGGLE_INLINE Vector<T> operator*(const Vector<T>& point) const {
    return position + orientation * point;
  }
};

template <class T>
WRIGGLE_INLINE Vector<T> three(const T* values, int first) {
  return {values[first], values[first + 1], values[first + 2]};
}
template <class T>
WRIGGLE_INLINE void put(T* values, int first, const Vector<T>& vector) {
  values[first] = vector.x;
  values[first + 1] = vector.y;
  values[first + 2] = vector.z;
}
template <class T>
WRIGGLE_INLINE Vector<T> unit(const Vector<T>& vector) {
  return (T(1) / norm(vector)) * vector;
}

/// By way of the half angle, whose two signs cancel.
template <class T>
WRIGGLE_INLINE native::SineCosine<T> sine_cosine(T angle) {
  const auto [sine, cosine] = native::sine_cosine_mod_pi(T(0.5) * angle);
  return {T(2) * sine * cosine, T(1) - T(2) * sine * sine};
}

/// From a rotation vector.
template <class T>
WRIGGLE_INLINE Quaternion<T> turn_of(const Vector<T>& vector) {
  if constexpr (std::is_same_v<T, double>) {
    return kinematics::from_rotation_vector(vector);
  } else {
    const T angle = max(norm(vector), T(1e-12));
    const auto [sine, cosine] = sine_cosine(T(0.5) * angle);
    const Vector<T> part = (sine / angle) * vector;
    return {part.x, part.y, part.z, cosine};
  }
}

/// world_from_frame for the first `count` frames. Only a fixed frame is turned against its parent
/// while the joints are at 0.
template <class T>
void place(const Figure& figure, const T* posture, Transform<T>* poses, int count) {
  using Joint = kinematics::Frame::Joint;
  const Transform<T> world{native::zero<T>(), lifted<T>(Quat{})};
  for (int i = 0; i < count; ++i) {
    const kinematics::Frame& frame = figure.tree.frames[i];
    const Transform<T>& parent = i == 0 ? world : poses[frame.parent];
    Vector<T> offset = lifted<T>(frame.parent_from_joint.position);
    Quaternion<T> turn = lifted<T>(frame.parent_from_joint.orientation);
    if (frame.joint == Joint::slider) {
      offset += posture[frame.variable] * lifted<T>(frame.axis);
    } else if (frame.joint == Joint::hinge) {
      turn = turn_about(lifted<T>(frame.axis), T(frame.gain) * posture[frame.variable]);
    } else if (frame.joint == Joint::ball) {
      turn = turn_of<T>(three(posture, frame.variable));
    }
    poses[i] = {parent * offset, parent.orientation * turn};
  }
}

template <class T>
Vector<T> centre_of_mass(const Figure& figure, const T* posture) {
  Transform<T> poses[Figure::most_frames];
  place(figure, posture, poses, static_cast<int>(figure.segments.size()));
  Vector<T> centre = native::zero<T>();
  for (int i = 0; const Figure::Segment& segment : figure.segments) {
    centre += T(segment.mass / figure.mass) * (poses[i++] * lifted<T>(segment.centre));
  }
  return centre;
}

template <class T>
WRIGGLE_INLINE Transform<T> world_from_pelvis(const T* posture) {
  return {three(posture, at::root), turn_about(lifted<T>(Vec3{0, 0, 1}), posture[at::heading]) *
                                        turn_of<T>(three(posture, at::pelvis))};
}

template <class T>
T standing_height(const Figure& figure, const T* posture, const Ankles& ankles) {
  const double reach = 0.9985 * (figure.thigh + figure.shin);
  const double softness = 0.01 * figure.scale;
  const Transform<T> pelvis = world_from_pelvis(posture);
  T heights[2];
  for (const Side side : sides) {
    const Vector<T> way = pelvis * lifted<T>(Vec3{0, figure.hip_width * outward(side), 0}) -
                          lifted<T>(ankles[side].position);
    heights[side] =
        pelvis.position.z - way.z + sqrt(T(reach * reach) - way.x * way.x - way.y * way.y);
  }
  const T apart = heights[left] - heights[right];
  return T(0.5) * (heights[left] + heights[right] - sqrt(apart * apart + T(softness * softness)));
}

template <class T>
Mask<T> plant(const Figure& figure, const Ankles& ankles, T* posture) {
  const Transform<T> pelvis = world_from_pelvis(posture);
  const Quaternion<T> back = inverse(pelvis.orientation);
  const T a(figure.thigh);
  const T b(figure.shin);
  Mask<T> reached[2];
  for (const Side side : sides) {
    const Quaternion<T> foot = back * lifted<T>(ankles[side].orientation);
    const Vector<T> way = back * (lifted<T>(ankles[side].position) - pelvis.position) -
                          lifted<T>(Vec3{0, figure.hip_width * outward(side), 0});

    // The law of cosines gives the knee.
    const T cosine = (dot(way, way) - a * a - b * b) / (T(2) * a * b);
    reached[side] = abs(cosine) <= T(1);
    const T bend = clamp(cosine, T(-1), T(1));
    const T sine = sqrt(T(1) - bend * bend);
    const Quaternion<T> knee{T(0), sqrt(T(0.5) - T(0.5) * bend), T(0),
                             sqrt(T(0.5) + T(0.5) * bend)};

    // Its axis is as near to the foot's own y as the line from hip to ankle allows. A thigh turns
    // by well under half a turn, so its quaternion can be taken from the trace of its axes.
    const Vector<T> down = unit<T>(way);
    const Vector<T> ahead = unit<T>(cross(down, foot * lifted<T>(Vec3{0, 1, 0})));
    const Vector<T> x = unit<T>((a + b * bend) * ahead - (b * sine) * down);
    const Vector<T> y = cross(ahead, down);
    const Vector<T> z = cross(x, y);
    const Quaternion<T> thigh =
        normalized(Quaternion<T>{y.z - z.y, z.x - x.z, x.y - y.x, T(1) + x.x + y.y + z.z});

    put(posture, at::hip(side), rotation_vector_of<T>(thigh));
    posture[at::knee(side)] = arc_tangent(sine, bend);
    put(posture, at::ankle(side), rotation_vector_of<T>(inverse(thigh * knee) * foot));
  }
  return reached[left] && reached[right];
}

template <class T>
void pose_trunk(const Figure& figure, const Stance& stance, const T* configuration, T* posture) {
  const T drop = configuration[layer::drop];
  const T bend = configuration[layer::bend];
  const T lean = configuration[layer::lean];
  const T twist = configuration[layer::twist];
  const T tip = T(layer::tip_for_drop) * drop;

  // The hips go back, and aside, as the trunk goes forward or to the other side.
  const T back = T(0.2) * sine_cosine(T(0.75) * bend + tip).sine + T(0.14) * drop - T(0.03);
  const Transform<T> middle{lifted<T>(stance.middle.position),
                            lifted<T>(stance.middle.orientation)};
  put(posture, at::root, middle * (T(figure.scale) * Vector<T>{-back, T(0.08) * lean, T(0)}));
  posture[at::heading] = T(stance.heading);
  put(posture, at::pelvis, {T(0), T(0.5) * bend + tip, T(0)});
  for (int i = 0; i < 3; ++i) {
    put(posture, at::spine + 3 * i, T(1.0 / 3) * Vector<T>{lean, T(0.5) * bend, twist});
  }
  put(posture, at::neck, {T(-0.4) * lean, T(-0.3) * (bend + drop), T(0.2) * twist});

  constexpr int height = at::root + 2;
  for (int i = 0; i < at::clavicle(left); ++i) {
    if (i != height) posture[i] = posture[i] + T(stance.rest[i]);
  }
  posture[height] = standing_height(figure, posture, stance.ankles) - T(figure.scale) * drop +
                    T(stance.rest[height]);
  for (const Side side : sides) {
    for (int i = 0; i < 9; ++i)
      posture[at::clavicle(side) + i] = configuration[layer::arm(side) + i];
    posture[at::grip(side)] = T(stance.rest[at::grip(side)]);
  }
}

/// How far a value is beyond its limits; negative within them.
template <class T>
WRIGGLE_INLINE T beyond(T value, const Range& limits) {
  return max(T(limits.min) - value, value - T(limits.max));
}

/// The right shoulder's rotation as the left one's, and the other way.
template <class V>
WRIGGLE_INLINE V as_left(const V& turn, Side side) {
  return side == left ? turn : V{-turn.x, turn.y, -turn.z};
}

template <class T>
WRIGGLE_INLINE T swing_twist_excess(const Vector<T>& direction, T twist) {
  return max(shoulder_directions().excess<T>(direction), beyond(twist, shoulder_twists));
}

template <class T>
T shoulder_excess(const T* posture, Side side) {
  const Quaternion<T> turn = turn_of<T>(as_left(three(posture, at::shoulder(side)), side));
  return swing_twist_excess(turn * lifted<T>(Vec3{0, 0, -1}), T(-2) * arc_tangent(turn.z, turn.w));
}

}  // namespace wriggle::figure::posing
