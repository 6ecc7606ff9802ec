// Encodes pictures as a video file.
#pragma once

#include <filesystem>
#include <optional>

#include "runner/files.h"
#include "viewer/ffmpeg.h"
#include "viewer/image.h"

namespace wriggle::viewer {

/// The file appears when `finish` succeeds, and not otherwise. Failures throw `Error`.
class Video {
 public:
  enum class Format { mp4, gif };

  Video(const std::filesystem::path& path, Format format, int width, int height, double fps);

  void add(const Image& image) { encoder_->send(image.rgb); }
  void finish();

 private:
  AtomicFile file_;
  // A GIF's palette is known only after its last frame. Until then the frames wait on disk, so
  // that memory does not grow with the video. Neither of these is ever committed.
  std::optional<AtomicFile> frames_;
  std::optional<AtomicFile> palette_;
  std::optional<Ffmpeg> encoder_;
};

}  // namespace wriggle::viewer
