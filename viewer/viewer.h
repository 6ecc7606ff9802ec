// Pictures, videos and the window. Failures throw `Error` (runner/error.h).
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/host.h"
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

/// Plays `motion` from its start into an animated glTF file. Bodies keep their names, and skins and
/// balls of plugins come along. Throws `Error`.
Rendered export_gltf(Motion& motion, const std::filesystem::path& out, double fps);

struct WindowOptions {
  ViewOptions view{};
  std::filesystem::path file{};  ///< A scene, a recording or a result folder; none for the gallery.
  SceneLoader load{};            ///< For that file, each time that it is read.
  std::vector<std::string> plugins{};
  bool quit_at_end = false;  ///< An error of the motion is then thrown, and not shown.
};

/// Opens the window, and returns what it showed when it was closed. Call it from the main thread.
Value view(const WindowOptions& options);

}  // namespace wriggle
