// What the humanoid tells the planners that are made for it.
#pragma once

#include <wriggle/handling.h>
#include <wriggle/scene_view.h>

#include <memory>
#include <optional>

#include "kinematics/figure/figure.h"

namespace wriggle::figure {

/// A figure among the other bodies of a scene. It is a value, so a planner can play out its steps.
struct PlanningScene {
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
  [[nodiscard]] virtual PlanningScene planning_scene() const = 0;
};

}  // namespace wriggle::figure
