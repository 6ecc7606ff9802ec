#include "viewer/photographer.h"

namespace wriggle::viewer {

Photographer::Photographer(Stage stage, const Frame& first, const ViewOptions& options)
    : stage_(std::move(stage)), options_(options), director_(options, stage_) {
  director_.start(stage_, first, true);
  renderer_.load(stage_, first);
  context_.set_current(false);
}

// The renderer frees what it holds in its own context.
Photographer::~Photographer() { context_.set_current(true); }

Image Photographer::take(const Frame& frame) {
  context_.set_current(true);
  director_.observe(frame);
  const Camera camera = director_.camera(1.0 * options_.width / options_.height);
  renderer_.draw(frame, stage_.sketch, {camera, options_.width, options_.height});
  Image image = renderer_.read();
  context_.set_current(false);
  return image;
}

}  // namespace wriggle::viewer
