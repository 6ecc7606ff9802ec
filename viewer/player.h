// Plays a motion against the wall clock.
#pragma once

#include <array>
#include <optional>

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
  Player(Motion& motion, const ViewOptions& options) : playhead_(motion, options) {}

  /// Lets `seconds` of real time pass. Where the machine cannot keep up, the motion slows down.
  void pass(double seconds);

  /// At the end, playing starts it again.
  void play_or_pause();
  /// Pauses and goes there. A moment that has yet to be simulated may take several `pass`es.
  void seek(double time);
  void step(int count) { seek(motion().time() + count * motion().period()); }
  void reset();

  /// As `Playhead::act`. False if it was refused.
  bool act(const std::function<void(LiveScene&)>& deed);

  /// Takes over the speed and the camera of the player that this one replaces.
  void succeed(const Player& other);

  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] bool busy() const { return playing_ || seeking_; }
  [[nodiscard]] int gear() const { return gear_; }  ///< An index into `speeds`.
  void shift_to(int gear);

  [[nodiscard]] const std::optional<Error>& error() const { return error_; }
  [[nodiscard]] Motion& motion() const { return playhead_.motion(); }
  [[nodiscard]] const Playhead& playhead() const { return playhead_; }
  [[nodiscard]] Director& director() { return playhead_.director(); }

  /// Rises whenever the frame may have changed.
  [[nodiscard]] long revision() const { return revision_; }

 private:
  bool attempt(const std::function<void()>& action);
  void catch_up();

  Playhead playhead_;
  std::optional<Error> error_;
  bool playing_ = true;
  bool seeking_ = false;
  int gear_ = 5;
  double due_ = 0;  ///< s; the simulated time to be reached.
  long revision_ = 0;
};

}  // namespace wriggle::viewer
