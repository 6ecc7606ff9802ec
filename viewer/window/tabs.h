// The tabs of the side panel.
#pragma once

#include <optional>

#include "runner/watching/knobs.h"
#include "viewer/window/plots.h"
#include "viewer/window/workbench.h"

namespace wriggle::viewer {

/// The metrics, and the scene's parameters as a tree of sliders.
class SceneTab {
 public:
  void show(Workbench& bench, Plots& plots);

 private:
  void show_branch(const std::string& path, const std::vector<Knob>& knobs, Workbench& bench,
                   Plots& plots);
  void show_knob(Knob knob, Workbench& bench, Plots& plots);

  std::optional<Knob> held_;  ///< The slider in the hand, with the value that it has reached.
  std::string opened_;        ///< The model whose parameters a selection has opened.
};

/// A slider for each actuator, which takes it from its controller.
void show_actuators(Workbench& bench, std::string& filter);

/// Starts and stops searches, and shows what the open result folder holds.
void show_search(Workbench& bench);

}  // namespace wriggle::viewer
