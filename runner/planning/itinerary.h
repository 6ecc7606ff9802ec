// The plans made so far, as a patch to their scene.
#pragma once

#include <wriggle/planner.h>

#include <map>
#include <string>
#include <vector>

#include "runner/simulation/simulation.h"

namespace wriggle {

/// A goal, and the steps between which its plan is followed.
struct Leg {
  const GoalEntry* entry = nullptr;
  long start = 0;
  long arrival = 0;
  long end = 0;  ///< When the goal has been held for long enough.
};

/// A value: a copy can try a plan out.
class Itinerary {
 public:
  /// The scene must outlive it. Each model with a goal loses its own controllers. Throws `Error`.
  explicit Itinerary(const Scene& scene);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const std::vector<Leg>& legs() const { return legs_; }

  /// The step in which the model of this goal, the next to be added, sets out.
  [[nodiscard]] long start_of(const GoalEntry& goal) const;

  /// Throws std::invalid_argument for keyframes that do not fit the model.
  void add(const GoalEntry& goal, const Plan& plan);

  /// A plain scene that lasts until the last goal has been held.
  [[nodiscard]] Value document(int refine = 1) const;

 private:
  struct Driven {
    std::vector<std::string> actuators;
    std::vector<double> rest;  ///< Their starting values.
    Parameters::Rows keyframes{};
    Value controller = Value::Map{{"type", "playback"}};
    Value model{};  ///< As the scene has it, with a plan's keys, if it keeps its own controllers.
  };

  static void add_keyframes(const Plan& plan, double start, Driven& driven);

  const Scene* scene_;
  Value plain_;
  std::map<std::string, Driven> driven_;
  std::vector<Leg> legs_;
};

}  // namespace wriggle
