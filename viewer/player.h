// Plays a motion against the wall clock.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runner/error.h"
#include "viewer/playhead.h"

namespace wriggle::viewer {

/// What the window's controls act on. An `Error` of the motion pauses it and is kept to be shown.
/// Speed decides only how many steps are taken for a frame, never what a step does.
class Player {
 public:
  /// Simulated seconds for each real one. The last is as fast as the machine goes.
  static constexpr std::array speeds{0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, unlimited};

  /// Begins playing at time 0.
  Player(Motion& motion, const ViewOptions& options);

  /// Lets `seconds` of real time pass. Where the machine cannot keep up, the motion slows down.
  void pass(double seconds);

  /// At the end, or after the motion has failed, playing starts it again.
  void play_or_pause();
  void step();
  void reset();
  void turn(const Knob& knob, double value);

  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] int gear() const { return gear_; }  ///< An index into `speeds`.
  void shift_to(int gear);

  [[nodiscard]] const std::optional<Error>& error() const { return error_; }
  [[nodiscard]] const std::vector<Knob>& knobs() const { return knobs_; }
  [[nodiscard]] const Motion& motion() const { return playhead_.motion(); }
  [[nodiscard]] const Playhead& playhead() const { return playhead_; }
  [[nodiscard]] Director& director() { return playhead_.director(); }

  /// Rises whenever the frame may have changed.
  [[nodiscard]] long revision() const { return revision_; }

 private:
  template <class Action>
  bool attempt(Action action);

  Playhead playhead_;
  std::vector<Knob> knobs_;
  std::optional<Error> error_;
  bool playing_ = true;
  bool failed_ = false;  ///< A step has thrown, so there is no going on from here.
  int gear_ = 5;
  double due_ = 0;  ///< s; the simulated time that the wall clock has reached.
  long revision_ = 0;
};

}  // namespace wriggle::viewer
