// Plays a motion into a picture or a video.
#include <fmt/format.h>

#include <algorithm>

#include "formats/words.h"
#include "runner/error.h"
#include "runner/files.h"
#include "viewer/offscreen.h"
#include "viewer/playhead.h"
#include "viewer/renderer.h"
#include "viewer/video.h"
#include "viewer/viewer.h"

namespace wriggle {
namespace viewer {
namespace {

/// Nothing for a picture.
std::optional<Video::Format> video_format(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  if (extension == ".png") return std::nullopt;
  if (extension == ".mp4") return Video::Format::mp4;
  if (extension == ".gif") return Video::Format::gif;
  throw Error(path.string() + ": cannot tell the format: the name must end in .png, .mp4 or .gif");
}

void check_time(const std::optional<double>& time, double end, double period) {
  if (time && !(*time >= 0 && *time <= end + period / 2)) {
    throw Error(fmt::format("the time is {} s, but the motion runs from 0 to {:g} s", *time, end));
  }
}

/// Films a motion with no display.
class Studio {
 public:
  Studio(Motion& motion, const RenderOptions& options)
      : options_(options), playhead_(motion, options.view) {
    check_time(options.time, motion.duration(), motion.period());
    renderer_.load(motion.stage(), playhead_.frame());
  }

  Rendered picture() {
    AtomicFile file(options_.out);
    playhead_.advance_to(end());
    check_not_cut_short();
    file.append(encode_png(shoot()));
    file.commit();
    return {1, playhead_.frame().time};
  }

  Rendered video(Video::Format format) {
    const double fps = options_.fps.value_or(format == Video::Format::gif ? 20 : 30);
    Video video(options_.out, format, options_.view.width, options_.view.height, fps);
    if (options_.view.follow == follow_none) {
      // A dry run shows the director all the ground to be covered, so the camera stands still.
      playhead_.advance_to(end());
      playhead_.reset();
    }
    const Motion& motion = playhead_.motion();
    Rendered rendered{0, 0};
    for (double time = 0; time <= end() + 1e-9; time = rendered.frames / fps) {
      playhead_.advance_to(time);
      if (motion.finished() && time > motion.time() + motion.period()) break;
      video.add(shoot());
      rendered = {rendered.frames + 1, motion.time()};
    }
    check_not_cut_short();
    video.finish();
    return rendered;
  }

 private:
  [[nodiscard]] double end() const { return options_.time.value_or(playhead_.motion().duration()); }

  /// A cut-off shows only once it has happened.
  void check_not_cut_short() const {
    const Motion& motion = playhead_.motion();
    if (motion.finished()) check_time(options_.time, motion.time(), motion.period());
  }

  Image shoot() {
    const ViewOptions& view = options_.view;
    const Camera camera = playhead_.director().camera(1.0 * view.width / view.height);
    Drawing more = playhead_.motion().stage().sketch;
    if (view.trails) more.add(playhead_.trails());
    renderer_.draw(playhead_.frame(), more, {camera, view.width, view.height});
    return renderer_.read();
  }

  const RenderOptions& options_;
  Playhead playhead_;
  Offscreen context_;
  Renderer renderer_;
};

}  // namespace
}  // namespace viewer

Rendered render(Motion& motion, const RenderOptions& options) {
  const auto format = viewer::video_format(options.out);
  viewer::Studio studio(motion, options);
  return format ? studio.video(*format) : studio.picture();
}

}  // namespace wriggle
