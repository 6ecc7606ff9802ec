// The planar snake's equations in lanes. They take the same steps as the world does, so that a gait
// found here holds there; only friction and the torque limit lag by a step instead of being
// iterated.
#pragma once

#include <wriggle/lanes.h>

#include <vector>

namespace wriggle {

struct Chain {
  /// What passes between a link and its surroundings in each step.
  struct Outside {
    Lanes x, y, vx, vy, spin;  ///< From where the centre of mass started.
    Lanes force_x, force_y, torque;
    Lanes rise_along, rise_across;  ///< N more of Coulomb's friction, onward and to the left.
  };

  class Surroundings {
   public:
    virtual ~Surroundings() = default;
    /// Reads the motion in each segment's `outside`, and fills in the rest.
    virtual void push(std::size_t lane) = 0;
  };

  /// A link and the joint at its front end, which the head lacks.
  struct Segment {
    // State.
    Lanes angle, rate, acceleration, set_point, target, load;
    Lanes grip_along, grip_across;  ///< N; the friction that would hold the link still.

    // Within one step. Places and velocities are relative to the head's front end.
    Lanes cos, sin, spin, x, y, vx, vy;
    Lanes share_x, share_y, share_turn, free_acceleration, torque, brake;
    Outside outside;
  };

  float dt = 0;
  bool viscous = false;
  Surroundings* surroundings = nullptr;  ///< Null on level, empty ground.

  // Settings. Friction is the largest force for Coulomb's law, and a fraction for the viscous one.
  Lanes length, mass, inertia, stiffness, damping, max_torque, max_speed;
  Lanes forward, backward, sideways, gravity_x, gravity_y;

  // State of the whole. Its centre of mass is integrated directly, from where it started.
  Lanes x, y, vx, vy, angular_momentum, heading, work;
  Lanes ahead_x, ahead_y;  ///< The sum of the links' directions, as of the last step's start.

  std::vector<Segment> segments;
};

/// With the widest SIMD that the CPU has.
void advance(Chain& chain, int steps);

}  // namespace wriggle
