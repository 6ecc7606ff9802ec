// A model in MuJoCo's format, MJCF, with its defaults, units and inertias worked out.
#pragma once

#include <wriggle/mechanism.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wriggle::mjcf {

struct Body {
  std::string name{};
  int parent = -1;  ///< An earlier body. The first is the world.
  Pose parent_from_body{};
  std::vector<int> joints{};  ///< In the order in which they act.
  int weld = 0;  ///< The nearest body above, or itself, that has a joint; or the world.
  double mass = 0;
  Inertia inertia{};
  double lift = 0;          ///< `gravcomp`
  double inverse_mass = 0;  ///< With the next, how its centre answers to loads at the start.
  double inverse_inertia = 0;
};

struct Joint {
  enum class Type { free, ball, slide, hinge };

  std::string name{};
  Type type = Type::hinge;
  int body = 0;
  Vec3 position{};  ///< In its body's frame, as is the axis.
  Vec3 axis{0, 0, 1};
  double reference = 0;  ///< Its value where the body lies as written.
  Range limits{};        ///< A ball's are of its whole angle.
  Softness stops{};
  Axis::Spring spring{};
  double armature = 0;
  double dry_friction = 0;
  Range actuator_force{};
  int first_position = 0;  ///< In `qpos`.
  int first_rate = 0;      ///< In `qvel`.

  [[nodiscard]] int rates() const { return type == Type::free ? 6 : type == Type::ball ? 3 : 1; }
};

struct Geom {
  std::string name{};
  int body = 0;
  Part look{};
  Shape solid{};  ///< What collides, in the look's place.
  bool visible = true;
  bool collides = false;
  unsigned type_mask = 1;  ///< `contype`
  unsigned affinity = 1;
  int priority = 0;
  double mix = 1;
  ContactRules::Law law{};
};

/// A named frame on a body.
struct Site {
  std::string name{};
  int body = 0;
  Pose body_from_site{};
};

/// A `Length`, by the numbers of joints and sites.
struct Sum {
  struct Angle {
    int joint;
    Length::Joint term{};
  };
  struct Path {
    std::vector<int> sites{};
    double scale = 1;
  };
  struct Thrust {
    int site;
    Vec3 force, torque;  ///< In the body's axes.
  };

  std::vector<Angle> angles{};
  std::vector<Path> paths{};
  std::vector<Thrust> thrusts{};
};

struct Tendon {
  std::string name{};
  Sum sum{};
};

/// A tendon's or a ball's range, or an equality of joints or tendons.
struct Limit {
  Sum sum{};
  Range range{};
  Softness softness{};
};

/// A `connect` or a `weld`. Its anchors have no links yet.
struct Loop {
  int a = 0;  ///< Bodies.
  int b = 0;
  wriggle::Loop law{};
};

/// An actuator, or a tendon's spring or dry friction. Its law has no length yet.
struct Actuator {
  std::string name{};
  Sum sum{};
  wriggle::Actuator law{};
  Range control{};
};

struct Sensor {
  World::Sensor::Kind kind;
  std::string name;
  Site place;
};

/// Two geoms that touch, whatever their masks say.
struct Pair {
  int a, b;
  ContactRules::Law law;
};

struct Keyframe {
  std::string name{};
  std::vector<double> positions{};  ///< `qpos`
  std::vector<double> rates{};      ///< This and the rest may be empty.
  std::vector<double> controls{};
  std::vector<double> activations{};
};

struct Model {
  std::string name{};
  double timestep = 0.002;
  Vec3 gravity{0, 0, -9.81};
  Medium medium{};
  bool parents_touch = false;
  bool runge_kutta = false;

  std::vector<Body> bodies{};
  std::vector<Joint> joints{};
  std::vector<Geom> geoms{};
  std::vector<Site> sites{};
  std::vector<Pair> pairs{};
  std::vector<std::pair<int, int>> excluded{};  ///< Bodies, the lower first.
  std::vector<Tendon> tendons{};
  std::vector<Limit> limits{};
  std::vector<Loop> loops{};
  std::vector<Actuator> springs{};
  std::vector<Actuator> actuators{};
  std::vector<Sensor> sensors{};
  std::vector<double> posture{};  ///< `qpos0`
  std::vector<Keyframe> keyframes{};
  std::vector<std::string> warnings{};  ///< Each starts with its file and line.
};

/// Whether a file's root element is <mujoco>. False if it cannot be read.
bool is_mjcf(const std::filesystem::path& path);

/// Reads an MJCF file, those that it includes, and its meshes. Throws FormatError.
Model read(const std::filesystem::path& path);

/// Where the bodies and the joints are in the world, for a `qpos`.
struct Placing {
  std::vector<Pose> bodies;
  std::vector<Pose> joints;  ///< Its body's frame once it has acted, and the later ones have not.
};
Placing place(const Model& model, std::span<const double> positions);

/// The law of a contact between two geoms that no <pair> names.
ContactRules::Law mixed_law(const Geom& a, const Geom& b);

/// Whether their masks, their bodies' kinship and <exclude> let them touch.
bool may_touch(const Model& model, const Geom& a, const Geom& b);

}  // namespace wriggle::mjcf
