#pragma once

#include <optional>

#include "viewer/director.h"
#include "viewer/offscreen.h"
#include "viewer/renderer.h"

namespace wriggle::viewer {

/// Pictures of single frames, with no display. Any number can live side by side, and be used from
/// any one thread at a time.
class Photographer {
 public:
  Photographer(Stage stage, const Frame& first, const ViewOptions& options);
  Photographer(const Photographer&) = delete;
  Photographer& operator=(const Photographer&) = delete;
  ~Photographer();

  Image take(const Frame& frame);

 private:
  Stage stage_;
  ViewOptions options_;
  Director director_;
  Offscreen context_;
  Renderer renderer_;
};

}  // namespace wriggle::viewer
