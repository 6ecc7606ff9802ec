#include "viewer/player.h"

#include <algorithm>
#include <chrono>

namespace wriggle::viewer {

Player::Player(Motion& motion, const ViewOptions& options)
    : playhead_(motion, options), knobs_(motion.knobs()) {}

template <class Action>
bool Player::attempt(Action action) {
  ++revision_;
  try {
    action();
    error_.reset();
    return true;
  } catch (const Error& error) {
    error_ = error;
    playing_ = false;
    return false;
  }
}

void Player::pass(double seconds) {
  if (!playing_ || seconds <= 0) return;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(50);
  const double period = motion().period();
  due_ += speeds.at(gear_) * seconds;
  failed_ = !attempt([&] {
    // In slices, so that a slow scene leaves the window time to answer.
    while (!motion().finished() && motion().time() + period / 2 < due_ && Clock::now() < deadline) {
      playhead_.advance_to(std::min(due_, motion().time() + 4 * period));
    }
  });
  due_ = std::min(due_, motion().time() + period);
  if (motion().finished()) playing_ = false;
  knobs_ = motion().knobs();  // The scene's events turn them too.
}

void Player::play_or_pause() {
  if (!playing_ && (failed_ || motion().finished())) reset();
  playing_ = !playing_ && !failed_;
}

void Player::step() {
  playing_ = false;
  if (failed_) return;
  failed_ = !attempt([&] { playhead_.advance_to(motion().time() + motion().period()); });
  due_ = motion().time();
  knobs_ = motion().knobs();
}

void Player::reset() {
  failed_ = !attempt([&] { playhead_.reset(); });
  due_ = motion().time();
  knobs_ = motion().knobs();
}

void Player::turn(const Knob& knob, double value) {
  if (attempt([&] { playhead_.turn(knob, value); }) && !knob.live) failed_ = false;
  due_ = motion().time();
  knobs_ = motion().knobs();
}

void Player::shift_to(int gear) { gear_ = std::clamp<int>(gear, 0, speeds.size() - 1); }

}  // namespace wriggle::viewer
