// Something to watch: a running scene or a recording.
#pragma once

#include <wriggle/plugin.h>
#include <wriggle/rigged.h>
#include <wriggle/scene_view.h>

#include <string>
#include <vector>

namespace wriggle {

/// What stays the same from frame to frame.
struct Stage {
  std::vector<BodyInfo> bodies;
  std::vector<std::string> actors;  ///< The models that move.
  std::vector<Channel> metrics;     ///< Under their full names.
  Drawing sketch{};                 ///< What a planner drew.
};

struct Frame {
  double time = 0;
  std::vector<Pose> poses;      ///< Of `Stage::bodies`.
  std::vector<Vec3> centres;    ///< The centres of mass of `Stage::actors`.
  std::vector<double> metrics;  ///< Of `Stage::metrics`.
  Drawing drawing;

  /// What one model has added to the drawing. A recording does not keep these.
  struct Share {
    std::string model;
    std::size_t first_skin, end_skin, first_ball, end_ball;
    std::vector<Pose> bones;  ///< Of its rig, if it has one.
  };
  std::vector<Share> shares{};
};

class LiveScene;

/// Calls that move time throw `Error` (runner/error.h) where the scene diverges. The motion can
/// still be drawn, and moved back, after that.
class Motion {
 public:
  virtual ~Motion() = default;

  [[nodiscard]] virtual std::string title() const = 0;

  /// Valid until the scene is changed in a way that starts it again.
  [[nodiscard]] virtual const Stage& stage() const = 0;
  [[nodiscard]] virtual Frame frame() const = 0;

  [[nodiscard]] virtual double time() const = 0;

  /// Time goes from 0 to `duration()` in steps of `period()`. A cut-off may end it sooner.
  [[nodiscard]] virtual double duration() const = 0;
  [[nodiscard]] virtual double period() const = 0;
  [[nodiscard]] virtual bool finished() const = 0;

  /// One period onward, unless finished.
  virtual void step() = 0;
  virtual void reset() = 0;

  /// Goes quickly to `time` or to a moment before it, from which steps lead there.
  virtual void approach(double time) {
    if (time < this->time() - period() / 2) reset();
  }

  /// As `wriggle run` prints it; empty for a recording.
  [[nodiscard]] virtual std::string state_hash() const = 0;

  /// The rig of a model whose share of a frame has bones, bound as it is now.
  [[nodiscard]] virtual Rig rig(const std::string& /*model*/) const { return {}; }

  /// What can be changed and touched; null for a recording.
  [[nodiscard]] virtual LiveScene* live() { return nullptr; }
};

}  // namespace wriggle
