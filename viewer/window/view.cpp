// The window's loop: input, time, panels, picture.
#include <algorithm>
#include <chrono>

#include "viewer/viewer.h"
#include "viewer/window/panels.h"
#include "viewer/window/window.h"

namespace wriggle {
namespace viewer {
namespace {

/// It tells the state, for a window that is minimised or behind another.
std::string title_of(const Workbench& bench, const Panels& panels) {
  const Player& player = bench.player();
  const char* state = panels.asking()              ? " (choosing a file)"
                      : !bench.error().empty()     ? " (error)"
                      : bench.searching()          ? " (searching)"
                      : player.motion().finished() ? " (ended)"
                      : !player.busy()             ? " (paused)"
                                                   : "";
  return bench.name() + (bench.selection ? ", " + bench.selection->name() : "") + state +
         " - Wriggle";
}

}  // namespace
}  // namespace viewer

Value view(const WindowOptions& options) {
  using namespace viewer;
  Workbench bench(options);
  Window window(options.view.width, options.view.height);
  Pointer pointer;
  Viewport viewport(bench, pointer);
  viewport.layers.trails = options.view.trails;
  Panels panels(bench, viewport);
  if (options.file.empty()) panels.ask_for_file();

  const auto began = std::chrono::steady_clock::now();
  long frames = 0;
  for (bool busy = true; !window.closed() && !panels.quit(); ++frames) {
    const Window::Input input = window.begin_frame(!busy);
    bench.poll();
    if (!input.dropped.empty()) bench.open(input.dropped);
    // Time spent paused, or stalled, is not made up for.
    bench.player().pass(viewport.filming() ? 1 / Viewport::film_rate
                                           : std::min(ImGui::GetIO().DeltaTime, 0.25F));
    for (const char32_t key : input.keys) panels.press(key);
    const Area picture = panels.show();
    pointer.update(bench, picture);
    busy = viewport.update(picture) || bench.player().busy() || ImGui::IsAnyMouseDown();
    window.end_frame(title_of(bench, panels));

    if (!options.quit_at_end) continue;
    if (const std::optional<Error>& error = bench.player().error()) throw Error(*error);
    if (bench.player().motion().finished()) break;
  }
  if (viewport.filming()) viewport.start_or_stop_filming();

  const std::chrono::duration<double> open = std::chrono::steady_clock::now() - began;
  const Motion& motion = bench.player().motion();
  Value::Map metrics;
  for (std::size_t i = 0; const double value : bench.player().playhead().frame().metrics)
    metrics.push_back({motion.stage().metrics[i++].name, value});
  return Value::Map{{"file", bench.file().string()},
                    {"time", motion.time()},
                    {"state_hash", motion.state_hash()},
                    {"metrics", metrics},
                    {"status", bench.status()},
                    {"hint", bench.hint()},
                    {"frames_per_second", static_cast<double>(frames) / open.count()}};
}

}  // namespace wriggle
