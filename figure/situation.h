// What the humanoid and smart objects tell the planners that are made for them.
#pragma once

#include <wriggle/scene_view.h>

#include <memory>
#include <optional>

#include "figure/figure.h"

namespace wriggle::figure {

/// A figure among the other bodies of a scene. It is a value, so a planner can play out its steps.
struct Situation {
  struct Thing {
    const Body* body;
    collision::Object object;
  };
  struct Held {
    std::size_t thing;
    Pose tool_from_thing;
  };

  std::shared_ptr<const Figure> figure{};
  Posture posture{};
  std::vector<Thing> things{};
  std::array<std::optional<Held>, 2> held{};

  /// Narrower ranges for sampling, by the names of the control layer's coordinates.
  std::vector<std::pair<std::string, Range>> style{};
  std::shared_ptr<const Clip> clip{};  ///< The dominant motion, if it has one.
};

class Figured {
 public:
  virtual ~Figured() = default;
  [[nodiscard]] virtual Situation situation() const = 0;
};

/// How one body of a smart object is handled.
struct Handling {
  struct Grasp {
    std::string name{};
    Pose body_from_tool{};
    double closure = 0;  ///< The angle of the fingers.
  };
  /// In the world.
  struct Mechanism {
    bool slides = false;
    Vec3 anchor{};
    Vec3 axis{};
    Range limits{};
    double value = 0;

    /// What going on to another value does to the body.
    [[nodiscard]] Pose motion_to(double next) const {
      if (slides) return {(next - value) * axis};
      return Pose{anchor, rotation(axis, next - value)} * Pose{-anchor};
    }
  };

  std::vector<Grasp> grasps{};
  std::optional<Mechanism> mechanism{};
};

class Smart {
 public:
  virtual ~Smart() = default;
  [[nodiscard]] virtual Handling handling(const Body& body) const = 0;
};

}  // namespace wriggle::figure
