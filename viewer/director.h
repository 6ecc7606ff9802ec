// Aims the camera, so that any scene is framed without being told its size.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "viewer/camera.h"
#include "viewer/viewer.h"

namespace wriggle::viewer {

/// As `ViewOptions::follow`: no actor is followed, and all the ground they cover is framed.
inline constexpr std::string_view follow_none = "none";

/// Smooths in simulated time, so a moment is framed alike in a picture, a video and the window.
class Director {
 public:
  /// Throws `Error` for options that make no sense on this stage. Call `start` next.
  Director(const ViewOptions& options, const Stage& stage);

  /// The motion begins, or begins again. `stage` is used until the next call. The ground covered
  /// so far stays framed, unless the stage is new.
  void start(const Stage& stage, const Frame& first, bool new_stage);
  void observe(const Frame& frame);

  [[nodiscard]] Camera camera(double aspect) const;

  /// An actor, `follow_none`, or nothing for all actors together.
  [[nodiscard]] const std::optional<std::string>& followed() const { return follow_; }
  void follow(std::optional<std::string> actor, const Frame& now);

  // The user's adjustments, on top of the automatic framing.
  void orbit(double azimuth, double elevation);
  void zoom(double factor);
  void pan(const Vec3& offset);
  void undo_adjustments();
  void succeed(const Director& other, const Frame& now);

  /// The camera stands still while something is dragged, and then follows on from where it is.
  void hold(double aspect) { held_ = camera(aspect); }
  void release(double aspect);

 private:
  /// The extent of one actor, or of them all.
  [[nodiscard]] Bounds extent(const Frame& frame, const std::optional<std::string>& actor) const;
  [[nodiscard]] Bounds subject(const Frame& frame) const;
  void cut_to(const Frame& frame);

  ViewOptions options_;
  std::optional<std::string> follow_;
  const Stage* stage_ = nullptr;
  std::vector<Bounds> bodies_;  ///< Each in its own frame.

  Bounds covered_;
  double time_ = 0;
  Vec3 centre_;                     ///< The subject's.
  std::array<Vec3, 3> smoothed_{};  ///< `centre_` after one, two and three low-pass filters.
  double radius_ = 1;  ///< The subject's largest so far: a lens that breathed would distract.

  Camera angles_;
  double zoom_ = 1;
  Vec3 pan_;
  std::optional<Camera> held_;
};

}  // namespace wriggle::viewer
