#include "viewer/playhead.h"

#include <algorithm>

#include "runner/error.h"

namespace wriggle::viewer {

Playhead::Playhead(Motion& motion, const ViewOptions& options)
    : motion_(motion), director_(options, motion.stage()) {
  if (motion_.time() > 0) motion_.reset();
  start(true);
}

void Playhead::start(bool new_stage) {
  if (new_stage) ++stage_number_;
  frame_ = motion_.frame();
  director_.start(motion_.stage(), frame_, new_stage);
  trails_.assign(frame_.centres.size(), {});
  sample();
}

void Playhead::sample() {
  frame_ = motion_.frame();
  director_.observe(frame_);
  for (std::size_t i = 0; i < trails_.size(); ++i) trails_[i].add(frame_.centres[i]);
}

void Playhead::advance_to(double time) {
  // A frame can cost more than a step, so take only enough of them for a smooth trail.
  const double interval = std::min(1.0 / 60, motion_.duration() / 200);
  while (!motion_.finished() && motion_.time() + motion_.period() / 2 < time) {
    motion_.step();
    if (motion_.time() - frame_.time >= interval) sample();
  }
  if (motion_.time() != frame_.time) sample();
}

void Playhead::reset() {
  motion_.reset();
  start(false);
}

void Playhead::turn(const Knob& knob, double value) {
  if (knob.live) {
    motion_.turn(knob.path, value);
    sample();
    return;
  }
  try {
    motion_.turn(knob.path, value);
  } catch (const Error&) {
    start(true);  // Even a refusal may have cost the old stage.
    throw;
  }
  start(true);
}

}  // namespace wriggle::viewer
