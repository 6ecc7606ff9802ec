// Moves a motion through time, and keeps the camera and the trails in step with it.
#pragma once

#include <string>
#include <vector>

#include "viewer/director.h"
#include "viewer/trail.h"

namespace wriggle::viewer {

/// The only part of the viewer that changes a `Motion`. Where that throws, so does this, and what
/// it shows is still fit to draw.
class Playhead {
 public:
  /// Begins at time 0. `motion` has to outlive it.
  Playhead(Motion& motion, const ViewOptions& options);

  /// Steps to the moment nearest to `time`, or to the end if that comes first. Never goes back.
  void advance_to(double time);
  void reset();
  void turn(const Knob& knob, double value);

  [[nodiscard]] const Motion& motion() const { return motion_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const std::vector<Trail>& trails() const { return trails_; }
  [[nodiscard]] const Director& director() const { return director_; }
  [[nodiscard]] Director& director() { return director_; }

  /// Rises whenever the motion's `Stage` has been made anew.
  [[nodiscard]] int stage_number() const { return stage_number_; }

 private:
  void start(bool new_stage);
  void sample();

  Motion& motion_;
  Director director_;
  Frame frame_;
  std::vector<Trail> trails_;
  int stage_number_ = 0;
};

}  // namespace wriggle::viewer
