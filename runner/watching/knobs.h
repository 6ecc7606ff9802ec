// What a user can take hold of in a scene, found from the parameters that its plugins declare.
#pragma once

#include <string>
#include <vector>

#include "runner/scene/scene.h"

namespace wriggle {

/// A number that a slider can set.
struct Knob {
  std::string path;  ///< As for `--set`.
  std::string group;
  std::string label;
  std::string unit;
  std::string help;
  Range range;  ///< Finite.
  double value = 0;
  bool whole = false;  ///< An integer.
  bool live = false;   ///< Acts in mid-run; any other knob starts the scene again.
};

/// A place that the mouse can drag.
struct Handle {
  enum class Kind {
    goal,     ///< Of a plan.
    target,   ///< A row of a live list of places.
    guided,   ///< A shape that follows its actuators `target.x`, `target.y` and `target.z`.
    scenery,  ///< A model's `position`.
  };

  std::string path;
  Kind kind;
  Vec3 place;
  bool flat = false;    ///< It has no z.
  std::string model{};  ///< Whose it is.
};

/// `variables` are the scene's as they were at first, which keeps their sliders' ranges still.
std::vector<Knob> knobs_of(const Scene& scene, const std::vector<Variable>& variables);
std::vector<Handle> handles_of(const Scene& scene, const SceneView& bodies);

}  // namespace wriggle
