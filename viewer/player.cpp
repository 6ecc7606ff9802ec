#include "viewer/player.h"

#include <algorithm>
#include <chrono>

namespace wriggle::viewer {

bool Player::attempt(const std::function<void()>& action) {
  ++revision_;
  try {
    action();
    error_.reset();
    return true;
  } catch (const Error& error) {
    error_ = error;
    playing_ = seeking_ = false;
    return false;
  }
}

// In slices, so that a slow scene leaves the window time to answer.
void Player::catch_up() {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(25);
  const double period = motion().period();
  const auto behind = [&] { return !motion().finished() && motion().time() + period / 2 < due_; };
  attempt([&] {
    while (behind()) {
      playhead_.advance_to(std::min(due_, motion().time() + 4 * period));
      if (Clock::now() > deadline) break;
    }
  });
  seeking_ = seeking_ && behind();
  if (!seeking_) due_ = std::min(due_, motion().time() + period);
  if (motion().finished()) playing_ = false;
}

void Player::pass(double seconds) {
  if (!busy() || seconds <= 0) return;
  if (playing_) due_ += speeds.at(gear_) * seconds;
  catch_up();
}

void Player::play_or_pause() {
  if (!playing_ && motion().finished()) reset();
  playing_ = !playing_;
  seeking_ = false;
  due_ = motion().time();
}

void Player::seek(double time) {
  playing_ = false;
  due_ = std::clamp(time, 0.0, motion().duration());
  seeking_ = attempt([&] { playhead_.approach(due_); });
  if (seeking_) catch_up();
}

void Player::reset() {
  attempt([&] { playhead_.reset(); });
  seeking_ = false;
  due_ = motion().time();
}

bool Player::act(const std::function<void(LiveScene&)>& deed) {
  const double before = motion().time();
  const bool done = attempt([&] { playhead_.act(deed); });
  if (motion().time() != before) due_ = motion().time();
  return done;
}

void Player::succeed(const Player& other) {
  gear_ = other.gear_;
  director().succeed(other.playhead_.director(), playhead_.frame());
}

void Player::shift_to(int gear) { gear_ = std::clamp<int>(gear, 0, speeds.size() - 1); }

}  // namespace wriggle::viewer
