// Pictures, videos and the window. Failures throw `Error` (runner/error.h).
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/motion.h"

namespace wriggle {

/// What is left unset is chosen to suit the scene.
struct ViewOptions {
  int width = 1280;                     ///< Pixels.
  int height = 720;                     ///< Pixels.
  std::optional<double> azimuth{};      ///< rad; where the camera stands, from +x toward +y.
  std::optional<double> elevation{};    ///< rad; above the horizontal, within ±π/2.
  std::optional<double> distance{};     ///< m
  std::optional<std::string> follow{};  ///< An actor, or "none" to frame the whole motion.
  bool trails = true;
};

struct RenderOptions {
  ViewOptions view{};
  std::filesystem::path out{};   ///< Its extension gives the format: .png, .mp4 or .gif.
  std::optional<double> time{};  ///< s; a picture's moment or a video's end. By default the end.
  std::optional<double> fps{};   ///< Of a video.
};

struct Rendered {
  int frames;
  double time;  ///< s; of the last frame.
};

/// Plays `motion` from its start into a file, which appears whole or not at all. Needs no display.
Rendered render(Motion& motion, const RenderOptions& options);

/// Where the motion stood when the window closed.
struct Viewed {
  double time;
  std::string state_hash;
};

/// Plays `motion` in a window until that is closed. Call it from the main thread. An error of the
/// motion pauses it and is shown in the window; with `quit_at_end` it is thrown instead.
Viewed view(Motion& motion, const ViewOptions& options, bool quit_at_end);

}  // namespace wriggle
