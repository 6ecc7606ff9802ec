// What joins and moves links besides their own joints: limits on sums of angles and lengths,
// actuators on such sums, loops, and contacts that give way. A model hands these to its `World`
// while it builds.
#pragma once

#include <wriggle/world.h>

#include <array>
#include <optional>
#include <vector>

namespace wriggle {

/// How a constraint gives way, by the law that MuJoCo's manual states for `solref` and `solimp`.
struct Softness {
  /// If the first is not positive, they are minus a stiffness (1/s²) and minus a damping (1/s).
  double time_constant = 0.02;  ///< s; two steps are the least that is used.
  double damping_ratio = 1;

  // The impedance rises from 0 (no force) toward 1 (rigid), along two arcs of a whole `power`.
  double least_impedance = 0.9;
  double most_impedance = 0.95;
  double width = 0.001;   ///< The depth at which it is greatest.
  double midpoint = 0.5;  ///< Where the arcs meet, as a part of `width`.
  int power = 2;

  double margin = 0;  ///< It acts from this far off.

  /// The acceleration that a unit force along it typically gives. A contact's is its parts'.
  double inverse_mass = 1;
};

/// A sum of terms that changes as links move, such as the length of a cable or the turn of a
/// differential's shaft.
struct Length {
  /// `scale · (angle − origin)^power`. An `axis` of −1 is a ball's whole angle.
  struct Joint {
    Link* link = nullptr;
    double scale = 1;
    int axis = 0;
    double origin = 0;
    int power = 1;
  };
  /// Straight from each anchor to the next.
  struct Path {
    std::vector<World::Anchor> anchors{};
    double scale = 1;
  };
  /// Adds nothing to the sum, but a unit force on the sum is this load, in the link's own axes.
  struct Thrust {
    World::Anchor anchor{};
    Vec3 force{};
    Vec3 torque{};
  };

  std::vector<Joint> joints{};
  std::vector<Path> paths{};
  std::vector<Thrust> thrusts{};
};

/// Keeps a length within a range, which may be a single value.
struct Limit {
  Length length{};
  Range range{};
  std::optional<Softness> softness{};
};

/// Holds two points together, as a ball joint would.
struct Loop {
  World::Anchor a{};
  World::Anchor b{};
  std::optional<Quat> a_from_b{};  ///< Also holds the links at this turn, as a weld would.
  std::optional<Softness> softness{};
  double inverse_inertia = 1;  ///< For a soft weld's turn, in place of `inverse_mass`.
};

/// A force along a length: `gain · activation + bias`, within `force`. Gain and bias are each the
/// first coefficient, plus the second times the length, plus the third times its rate. What opposes
/// motion is implicit, so it is stable at any stiffness.
struct Actuator {
  /// How the activation follows the input.
  enum class Dynamics {
    none,
    filter,
    integrator,
    passive,  ///< There is no input: it is a spring or a damper, and does no work.
  };

  Length length{};
  std::array<double, 3> gain{1, 0, 0};
  std::array<double, 3> bias{};
  Range slack{0, 0};  ///< The length counts from the nearest value in here.
  Range force{};
  Dynamics dynamics = Dynamics::none;
  double time_constant = 1;  ///< s, of a filter.
  double activation = 0;     ///< At the start.
  Range activations{};
};

struct ActuatorHandle {
  double& input;  ///< The world's own, for `Site::actuator`.
  Site::Reading force;
};

/// What surrounds one link. It drags the box that has the link's mass and inertia, as in the
/// inertia model of MuJoCo's manual.
struct Medium {
  Link* link = nullptr;
  double density = 0;    ///< kg/m³
  double viscosity = 0;  ///< Pa·s
  Vec3 wind{};           ///< m/s
  double lift = 0;       ///< The part of the link's weight that is taken off it.
};

/// Which parts of one model touch each other, and how. It replaces `TreePlan::self_collision` and
/// the links' surfaces.
struct ContactRules {
  struct Law {
    Softness softness{};
    int dimension = 3;  ///< 1 has no friction, 4 also resists spinning, and 6 rolling too.
    double friction = 1;
    double spinning = 0;  ///< m, as is the next: the most torque for a unit of normal force.
    double rolling = 0;
    bool elliptic = false;       ///< Or else the cone of friction is a pyramid.
    double impedance_ratio = 1;  ///< How much stiffer friction is than the normal.
  };
  struct Part {
    /// Of its contacts with other models' scenery, whose friction is that of the two surfaces.
    int law = 0;
    double inverse_mass = 0;  ///< 1/kg; a contact has the sum of its two.
  };

  std::vector<Law> laws{};
  std::vector<Part> parts{};  ///< In the order in which they are added.
  std::vector<int> pairs{};   ///< For each part, for each part: a law, or −1 if they never touch.

  /// As in MuJoCo's Euler step, all constraints on these trees are solved with the joints' damping
  /// as a known force, and only the motion that results is then damped implicitly.
  bool damping_last = false;
};

}  // namespace wriggle
