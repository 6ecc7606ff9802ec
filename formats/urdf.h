// Robots in the Unified Robot Description Format, with Bullet's capsules and spherical joints.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/shape.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wriggle::urdf {

/// Makes a joint's value `multiplier · leader's + offset`.
struct Mimic {
  int leader = 0;  ///< The link whose joint leads. That joint is never a mimic itself.
  double multiplier = 1;
  double offset = 0;
};

struct Joint {
  enum class Type { fixed, revolute, continuous, prismatic, spherical };

  std::string name{};
  Type type = Type::fixed;
  Pose parent_from_joint{};
  Vec3 axis{1, 0, 0};  ///< A unit vector in the link's frame.
  Range limits{};
  double effort = unlimited;    ///< N·m or N
  double velocity = unlimited;  ///< rad/s or m/s
  double damping = 0;           ///< N·m·s/rad or N·s/m
  double friction = 0;          ///< N·m or N
  bool passive = false;         ///< Part of a floating or a planar joint that has no rated effort.
  std::optional<Mimic> mimic{};
};

struct Inertial {
  double mass = 0;          ///< kg
  Pose link_from_centre{};  ///< The centre of mass and the principal axes.
  Vec3 moments{};           ///< kg·m²
};

struct Link {
  std::string name{};
  int parent = -1;  ///< An earlier link; -1 only for the first.
  Joint joint{};    ///< To the parent.
  std::optional<Inertial> inertial{};
  std::vector<Part> collision{};
  std::vector<Part> visual{};
  std::optional<double> friction{};
};

/// A planar joint `J` is read as the joints `J_x`, `J_y` and `J_yaw` in a row, and a floating one
/// as `J_x`, `J_y`, `J_z`, `J_yaw`, `J_pitch` and `J_roll`, with empty links between them.
struct Robot {
  std::string name{};
  std::vector<Link> links{};
  std::vector<std::string> warnings{};  ///< Each starts with its file and line.

  /// The index of a link, or -1.
  [[nodiscard]] int find(std::string_view link) const;
};

/// Reads a URDF file and its meshes. Throws FormatError.
Robot read(const std::filesystem::path& path);

/// The pairs of links that an SRDF file allows to touch. Entries for links that the robot lacks add
/// to its warnings. Throws FormatError.
std::vector<std::pair<int, int>> read_allowed_contacts(const std::filesystem::path& srdf,
                                                       Robot& robot);

}  // namespace wriggle::urdf
