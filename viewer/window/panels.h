// The controls around the picture: tools above it, time and plots below, and a column of tabs.
#pragma once

#include <optional>

#include "viewer/window/dialog.h"
#include "viewer/window/tabs.h"
#include "viewer/window/viewport.h"

namespace wriggle::viewer {

/// Play, step and speed, and the timeline.
void show_time_bar(Player& player, const Area& area);

/// The body that has been clicked, if any: its mass, pose, contacts and channels.
void show_selection(Workbench& bench, Plots& plots);

class Panels {
 public:
  Panels(Workbench& bench, Viewport& viewport) : bench_(bench), viewport_(viewport) {}

  /// Returns what they leave for the picture. No panel covers another, or that.
  Area show();

  /// Acts on a key from `Window::begin_frame`.
  void press(char32_t key);

  void ask_for_file() { dialog_.ask(Dialog::Purpose::open, bench_); }
  [[nodiscard]] bool asking() const { return dialog_.ready(); }
  [[nodiscard]] bool quit() const { return quit_; }

 private:
  void show_tools(const Area& area);
  void show_column(const Area& area);
  void show_layers();
  void undo();
  void search();

  Workbench& bench_;
  Viewport& viewport_;
  SceneTab scene_tab_;
  Plots plots_;
  Dialog dialog_;
  std::string drive_filter_;
  std::optional<Workbench::Selection> selected_;
  std::optional<int> wanted_tab_;
  bool quit_ = false;
};

}  // namespace wriggle::viewer
