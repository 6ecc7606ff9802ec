// The window's loop: input, time, picture, panels.
#include <imgui.h>

#include <algorithm>
#include <chrono>

#include "viewer/panels.h"
#include "viewer/player.h"
#include "viewer/renderer.h"
#include "viewer/viewer.h"
#include "viewer/window.h"

namespace wriggle {
namespace viewer {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

void steer(Director& director, const Panels::Room& room) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse) return;
  director.zoom(std::pow(0.88, io.MouseWheel));
  const double right = io.MouseDelta.x / room.height;
  const double down = io.MouseDelta.y / room.height;
  const auto dragging = [](ImGuiMouseButton button) { return ImGui::IsMouseDragging(button, 1); };
  if (dragging(ImGuiMouseButton_Right) || dragging(ImGuiMouseButton_Middle) ||
      (dragging(ImGuiMouseButton_Left) && io.KeyShift)) {
    const Camera camera = director.camera(room.width / room.height);
    const double metres = 2 * Camera::half_height * camera.distance;
    director.pan(camera.world_from_eye().orientation * Vec3{-right * metres, down * metres, 0});
  } else if (dragging(ImGuiMouseButton_Left)) {
    director.orbit(-pi * right, pi * down);
  }
}

/// The picture in the window. While it moves it gives up quality to keep its pace; once it stands
/// still it is drawn in full, and then not again.
class Viewport {
 public:
  /// Returns whether anything had to be drawn.
  bool update(const Player& player, bool trails, const Panels::Room& room) {
    const Playhead& playhead = player.playhead();
    if (stage_number_ != playhead.stage_number()) {
      stage_number_ = playhead.stage_number();
      renderer_.load(player.motion().stage(), playhead.frame());
    }
    const ImGuiIO& io = ImGui::GetIO();
    const auto pixels = [&](float units) {
      return std::max(2, static_cast<int>(units * io.DisplayFramebufferScale.y));
    };
    const Content content{playhead.director().camera(room.width / room.height), pixels(room.width),
                          pixels(room.height), player.revision(), trails};
    const bool moving = content != content_;
    const Quality quality = moving ? affordable_ : Quality::full;
    const bool stale = moving || (drawn_ != Quality::full && !ImGui::IsAnyMouseDown());
    if (stale) {
      const Clock::time_point start = Clock::now();
      const int shrink = quality == Quality::halved ? 2 : 1;
      renderer_.draw(playhead.frame(), trails ? playhead.trails() : std::span<const Trail>(),
                     {content.camera, content.width / shrink, content.height / shrink,
                      quality == Quality::full});
      Renderer::wait();
      if (moving) learn(seconds_since(start));
      content_ = content;
      drawn_ = quality;
    }
    renderer_.show(0, pixels(io.DisplaySize.y) - content.height, content.width, content.height);
    return stale;
  }

 private:
  enum class Quality { full, jagged, halved };

  struct Content {
    Camera camera{};
    int width = 0;
    int height = 0;
    long revision = 0;
    bool trails = false;

    bool operator==(const Content&) const = default;
  };

  /// Changes gear only after several frames in a row, so that one hiccup changes nothing.
  void learn(double seconds) {
    constexpr double budget = 0.06;
    constexpr int patience = 4;
    slow_frames_ = seconds > budget ? slow_frames_ + 1 : 0;
    fast_frames_ = seconds < budget / 5 ? fast_frames_ + 1 : 0;
    if (slow_frames_ == patience) {
      affordable_ = affordable_ == Quality::full ? Quality::jagged : Quality::halved;
      slow_frames_ = 0;
    } else if (fast_frames_ == 10 * patience) {
      affordable_ = affordable_ == Quality::halved ? Quality::jagged : Quality::full;
      fast_frames_ = 0;
    }
  }

  Renderer renderer_;
  int stage_number_ = 0;
  Content content_;
  Quality drawn_ = Quality::full;
  Quality affordable_ = Quality::full;
  int slow_frames_ = 0;
  int fast_frames_ = 0;
};

}  // namespace
}  // namespace viewer

Viewed view(Motion& motion, const ViewOptions& options, bool quit_at_end) {
  using namespace viewer;
  Player player(motion, options);
  Window window(motion.title() + " - Wriggle", options.width, options.height);
  Viewport viewport;
  Panels panels(options.trails);

  bool busy = true;
  while (!window.closed() && !panels.quit()) {
    const std::vector<char32_t> keys = window.begin_frame(!busy);
    // Time spent paused, or stalled, is not made up for.
    player.pass(std::min(ImGui::GetIO().DeltaTime, 0.25F));
    for (const char32_t key : keys) panels.press(key, player);
    const Panels::Room room = Panels::room();
    steer(player.director(), room);
    panels.show(player);
    busy = viewport.update(player, panels.trails(), room) || player.playing() ||
           ImGui::IsAnyMouseDown();
    window.end_frame();

    if (quit_at_end && player.error()) throw Error(*player.error());
    if (quit_at_end && motion.finished()) break;
  }
  return {motion.time(), motion.state_hash()};
}

}  // namespace wriggle
