#pragma once

#include <optional>

#include "viewer/renderer.h"
#include "viewer/video.h"
#include "viewer/window/pointer.h"

namespace wriggle::viewer {

/// What is drawn besides the bodies.
struct Layers {
  bool trails = true;
  bool drawings = true;
  bool sketch = true;
  bool contacts = false;
  bool forces = false;
  bool balance = false;
  bool shapes = false;

  bool operator==(const Layers&) const = default;
};

/// The picture in the window. While it moves it gives up quality to keep its pace; once it stands
/// still it is drawn in full, and then not again.
class Viewport {
 public:
  static constexpr double film_rate = 30;

  Viewport(Workbench& bench, const Pointer& pointer) : bench_(bench), pointer_(pointer) {}

  /// Returns whether anything had to be drawn.
  bool update(const Area& area);

  // Both write files of new names in the current folder.
  void photograph() { photograph_wanted_ = true; }
  void start_or_stop_filming();
  [[nodiscard]] bool filming() const { return video_.has_value(); }

  Layers layers;

 private:
  enum class Quality { full, jagged, halved };

  struct Content {
    Camera camera{};
    int width = 0;
    int height = 0;
    int stage_number = 0;
    long revision = 0;
    Layers layers{};
    std::string rival{};
    std::optional<Workbench::Selection> selection{};

    bool operator==(const Content&) const = default;
  };

  void load(const Content& content);
  void draw(const Content& content, Quality quality);
  [[nodiscard]] Drawing extras(const Camera& camera) const;
  void save_picture();
  void film(const Content& content);
  void learn(double seconds);

  Workbench& bench_;
  const Pointer& pointer_;
  Renderer renderer_;
  Content content_;
  bool pointer_was_busy_ = false;
  bool photograph_wanted_ = false;
  Quality drawn_ = Quality::full;
  Quality affordable_ = Quality::full;
  int slow_frames_ = 0;
  int fast_frames_ = 0;

  std::optional<Video> video_;
  std::filesystem::path video_file_;
  int video_width_ = 0;
  int video_height_ = 0;
};

}  // namespace wriggle::viewer
