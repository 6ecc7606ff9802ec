#include "viewer/video.h"

#include <fmt/format.h>

#include "runner/error.h"

namespace wriggle::viewer {

Video::Video(const std::filesystem::path& path, Format format, int width, int height, double fps)
    : file_(path) {
  // A GIF counts in hundredths of a second, and browsers slow down any delay under two.
  const double fastest = format == Format::gif ? 50 : 240;
  if (!(fps >= 0.1 && fps <= fastest)) {
    throw Error(fmt::format("{}: the frame rate is {}, but must be from 0.1 to {} for this format",
                            path.string(), fps, fastest));
  }
  if (format == Format::mp4 && (width % 2 != 0 || height % 2 != 0)) {
    throw Error(fmt::format("{}: the size is {}x{}, but both sides of an MP4 must be even",
                            path.string(), width, height));
  }

  // clang-format off
  std::vector<std::string> arguments{
      "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", fmt::format("{}x{}", width, height),
      "-framerate", fmt::format("{}", fps), "-i", "pipe:0"};
  if (format == Format::mp4) {
    arguments.insert(arguments.end(), {
        "-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709",
        "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        "-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-movflags", "+faststart",
        "-f", "mp4", Ffmpeg::file(file_.draft())});
  } else {
    arguments.insert(arguments.end(), {
        "-c:v", "utvideo", "-f", "nut", Ffmpeg::file(frames_.emplace(path).draft()),
        "-vf", "framestep=4,palettegen=max_colors=64", "-c:v", "png",
        "-f", "image2pipe", Ffmpeg::file(palette_.emplace(path).draft())});
  }
  // clang-format on
  encoder_.emplace(std::move(arguments));
}

void Video::finish() {
  encoder_->finish();
  if (frames_) {
    // Dithering would crawl over the even ground, and double the file.
    // clang-format off
    Ffmpeg({"-f", "nut", "-i", Ffmpeg::file(frames_->draft()),
            "-f", "png_pipe", "-i", Ffmpeg::file(palette_->draft()),
            "-lavfi", "paletteuse=dither=none:diff_mode=rectangle",
            "-f", "gif", Ffmpeg::file(file_.draft())}).finish();
    // clang-format on
  }
  file_.commit();
}

}  // namespace wriggle::viewer
