// The controls around the picture: a bar for time below it, and a column beside it.
#pragma once

#include <optional>
#include <string>

#include "viewer/player.h"

namespace wriggle::viewer {

class Panels {
 public:
  /// What the panels leave for the picture, from the window's top left, in ImGui's units.
  struct Room {
    float width;
    float height;
  };

  explicit Panels(bool trails) : trails_(trails) {}

  /// Call these between the start and the end of an ImGui frame.
  [[nodiscard]] static Room room();
  void show(Player& player);

  /// Acts on a key from `Window::begin_frame`.
  void press(char32_t key, Player& player);

  [[nodiscard]] bool trails() const { return trails_; }
  [[nodiscard]] bool quit() const { return quit_; }

 private:
  void show_column(Player& player);
  void show_camera(Player& player);
  void show_knobs(Player& player);

  /// True when the knob is to be turned to the value that this has left in it.
  bool show_knob(Knob& knob, const std::string& label);

  bool trails_;
  bool quit_ = false;
  std::optional<Knob> held_;  ///< The slider in the hand, with the value that it has reached.
};

}  // namespace wriggle::viewer
