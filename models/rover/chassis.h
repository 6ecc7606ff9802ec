// What a vehicle is made of. It faces +x, and its wheels stand on z = 0.
#pragma once

#include <wriggle/world.h>

namespace wriggle::rover {

inline constexpr Colour steel{0.32F, 0.34F, 0.38F};
inline constexpr Colour rubber{0.2F, 0.21F, 0.23F};

struct Chassis {
  struct Wheel {
    int link;
    std::string name;  ///< It ends in its side. The rollers of a track share theirs.
    double radius;
    bool driven;

    [[nodiscard]] bool left() const { return name.ends_with("left"); }
  };

  std::vector<LinkPlan> links;
  std::vector<Wheel> wheels;
  std::vector<std::pair<int, Range>> limits;  ///< Of the passive joints, by link.

  /// Adds a link whose frame and joint are at `at`, and returns its number.
  int add(std::string name, int parent, const Vec3& at, double mass, std::vector<Part> parts,
          JointPlan joint = {});

  /// Adds a wheel to each side, at `hub` and at its mirror image.
  void add_wheels(const std::string& name, int parent, const Vec3& hub, double radius, double width,
                  double mass, bool driven);
};

Part box(const Vec3& size, const Vec3& centre, Colour colour);

/// A cylinder along y.
Part drum(double radius, double width, Colour colour);

}  // namespace wriggle::rover
