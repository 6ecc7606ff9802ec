// Moves a motion through time, and keeps the camera and the log in step with it.
#pragma once

#include <functional>
#include <vector>

#include "viewer/director.h"
#include "viewer/log.h"

namespace wriggle::viewer {

/// The only part of the viewer that changes a `Motion`. Where that throws, so does this, and what
/// it shows is still fit to draw.
class Playhead {
 public:
  /// Begins at time 0. `motion` has to outlive it.
  Playhead(Motion& motion, const ViewOptions& options);

  /// Steps to the moment nearest to `time`, or to the end if that comes first. Never goes back.
  void advance_to(double time);
  /// As `Motion::approach`.
  void approach(double time);
  void reset();

  /// Does something to a live scene, after which its future is no longer known.
  void act(const std::function<void(LiveScene&)>& deed);

  [[nodiscard]] Motion& motion() const { return motion_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Log& log() const { return log_; }
  [[nodiscard]] const Director& director() const { return director_; }
  [[nodiscard]] Director& director() { return director_; }

  /// Those of the log's readings: all of a live scene's, and a recording's metrics.
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }

  /// The paths of the actors up to now, as lines.
  [[nodiscard]] Drawing trails() const;

  /// Differs for each `Stage` that this process has had.
  [[nodiscard]] int stage_number() const { return stage_number_; }

 private:
  void start(bool new_stage);
  void sample();

  Motion& motion_;
  Director director_;
  Frame frame_;
  Log log_;
  std::vector<Channel> channels_;
  int stage_number_ = 0;
};

}  // namespace wriggle::viewer
