// An assembly as the scene describes it, before anything is repeated or mirrored.
#pragma once

#include <wriggle/world.h>

#include <string>
#include <vector>

#include "models/parts/articulated.h"
#include "models/parts/settings.h"

namespace wriggle {

/// A shape, and the keys that lay it out.
struct ShapeSettings {
  Shape shape = default_shape(Shape::Kind::box);
  Vec3 axis{0, 0, 1};
  Vec3 from;
  Vec3 to;
  bool spans = false;  ///< Given by `from` and `to`.
  Pose pose;
  Paint paint;
  bool painted = false;
  std::string fault;  ///< Why the keys given do not go together, if they do not.
  std::string faulty_key;

  void declare(Parameters& parameters);

  /// Its own frame in that of its owner: the assembly for a link, the link for a further part.
  [[nodiscard]] Pose frame() const;

  /// In its own frame. Throws `InvalidParameter` under `key`.
  [[nodiscard]] Part part(const Paint& otherwise, const std::string& key) const;
};

struct LinkSettings {
  struct Repeat {
    int count = 1;
    Vec3 offset;
    double turn = 0;
    double taper = 1;
  };

  std::string name;
  ShapeSettings shape;
  std::vector<ShapeSettings> parts;
  double mass = 0;
  Surface surface;
  bool repeated = false;
  Repeat repeat;
  bool mirror = false;

  void declare(Parameters& parameters);
};

struct JointSettings {
  std::string name;
  JointPlan::Kind kind = JointPlan::Kind::hinge;
  std::vector<std::string> parents;
  std::string child;
  Vec3 position;
  bool positioned = false;
  Vec3 axis{0, 0, 1};
  double angle = 0;
  Range limits;
  Axis::Spring spring;
  double armature = 0;
  double dry_friction = 0;
  Drive drive = Drive::position;
  /// What is `automatic` comes from the assembly's `servo`.
  Axis::Drive servo{
      .stiffness = automatic, .damping = automatic, .max_force = automatic, .max_speed = automatic};

  void declare(Parameters& parameters);
};

struct CouplingSettings {
  std::string name;
  std::vector<std::pair<std::string, double>> joints;
  double backlash = 0;

  void declare(Parameters& parameters);
};

}  // namespace wriggle
