// Something to watch: a running scene or a recording. This is all that the viewer knows of either.
#pragma once

#include <wriggle/plugin.h>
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
};

/// A number in the scene that a slider can set.
struct Knob {
  std::string path;  ///< As for `--set`.
  std::string unit;
  std::string help;
  Range range;  ///< Finite.
  double value = 0;
  bool whole = false;  ///< An integer.
  bool live = false;   ///< Acts in mid-run; any other knob starts the scene again.
};

/// Calls that move time or turn knobs throw `Error` (runner/error.h) where the scene diverges or
/// is refused. The motion can still be drawn and reset after that.
class Motion {
 public:
  virtual ~Motion() = default;

  [[nodiscard]] virtual std::string title() const = 0;

  /// Valid until a knob that is not live is turned.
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

  /// As `wriggle run` prints it; empty for a recording.
  [[nodiscard]] virtual std::string state_hash() const = 0;

  /// A recording has none.
  [[nodiscard]] virtual std::vector<Knob> knobs() const = 0;
  virtual void turn(const std::string& path, double value) = 0;
};

}  // namespace wriggle
