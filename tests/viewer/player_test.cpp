#include "viewer/player.h"

#include <gtest/gtest.h>

#include "tests/viewer/puppet.h"

namespace wriggle::viewer {
namespace {

struct Playing : testing::Test {
  /// In ticks shorter than a step, so that a stalled machine cannot make the player fall behind.
  void wait(double seconds) {
    for (int tick = 0; tick < std::lround(1000 * seconds); ++tick) player.pass(0.001);
  }

  Puppet puppet;
  Player player{puppet, {}};
};

TEST_F(Playing, KeepsPaceWithTheClockAtEachSpeed) {
  wait(0.3);
  EXPECT_EQ(puppet.steps, 30);
  player.shift_to(0);
  wait(1);
  EXPECT_EQ(puppet.steps, 32);
}

TEST_F(Playing, StopsAtTheEndAndPlaysAgainFromTheStart) {
  player.shift_to(99);
  wait(0.1);
  EXPECT_TRUE(puppet.finished());
  EXPECT_FALSE(player.playing());
  player.play_or_pause();
  EXPECT_TRUE(player.playing());
  EXPECT_EQ(player.playhead().frame().time, 0);
}

TEST_F(Playing, PausesOnAnErrorUntilReset) {
  puppet.diverges_at = 0.2;
  wait(0.5);
  EXPECT_FALSE(player.playing());
  EXPECT_EQ(player.error().value().status(), Status::diverged);
  player.reset();
  player.step();
  EXPECT_FALSE(player.error());
  EXPECT_EQ(puppet.steps, 1);
}

TEST_F(Playing, TakesUpTheStageThatAKnobRebuilds) {
  wait(0.1);
  const int before = player.playhead().stage_number();
  player.turn(puppet.knobs()[1], 0.5);
  EXPECT_EQ(player.playhead().stage_number(), before);
  EXPECT_EQ(puppet.steps, 10);

  player.turn(puppet.knobs()[0], 3);
  EXPECT_GT(player.playhead().stage_number(), before);
  EXPECT_EQ(player.playhead().frame().poses.size(), 3U);
  EXPECT_EQ(player.playhead().trails().size(), 1U);

  player.turn(puppet.knobs()[0], 1);
  EXPECT_STREQ(player.error().value().what(), "balls cannot be taken away");
  EXPECT_FALSE(player.playing());
  EXPECT_EQ(player.knobs()[0].value, 3);
}

}  // namespace
}  // namespace wriggle::viewer
