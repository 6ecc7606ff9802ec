#pragma once

#include <optional>

#include "runner/watching/knobs.h"
#include "viewer/window/plots.h"

namespace wriggle::viewer {

/// The metrics, and the scene's parameters as a tree of sliders.
class SceneTab {
 public:
  void show(Workbench& bench, Plots& plots);

 private:
  void show_branch(const std::string& path, const std::vector<Knob>& knobs, Player& player);
  void show_knob(Knob knob, Player& player);

  std::optional<Knob> held_;  ///< The slider in the hand, with the value that it has reached.
};

/// A slider for each actuator, which takes it from its controller.
void show_actuators(Workbench& bench);

}  // namespace wriggle::viewer
