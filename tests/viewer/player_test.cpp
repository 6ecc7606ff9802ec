#include "viewer/player.h"

#include <gtest/gtest.h>

#include "tests/viewer/puppet.h"
#include "viewer/overlays.h"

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
  player.step(1);
  EXPECT_FALSE(player.error());
  EXPECT_EQ(puppet.steps, 1);
}

TEST_F(Playing, StepsBackAndSeeksBothWays) {
  player.seek(0.5);
  player.step(-1);
  wait(0.1);
  EXPECT_EQ(puppet.steps, 49);
  player.seek(7);
  wait(0.1);
  EXPECT_TRUE(puppet.finished());
  player.seek(0.2);
  player.play_or_pause();
  wait(0.1);
  EXPECT_EQ(puppet.steps, 30);
}

TEST(Trails, ReachFromTheStartToNowInBoundedMemory) {
  Puppet puppet;
  puppet.seconds = 500;
  puppet.add_ball("ball", 0.1, {}, {1, 0, 0});
  Playhead playhead(puppet, {});
  playhead.advance_to(500);
  EXPECT_LE(playhead.log().samples().size(), Log::most_samples);
  playhead.approach(100);
  playhead.advance_to(100);
  const Drawing trails = playhead.trails();
  EXPECT_GT(trails.lines.size(), 150);
  EXPECT_NEAR(trails.lines.front().from.x, 100, 1e-9);
  EXPECT_EQ(trails.lines.back().to.x, 0);
}

TEST(Outline, IsTheConvexHull) {
  const std::vector<Vec3> square{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  EXPECT_EQ(outline_of({{1, 1, 0}, {0.5, 0.5, 0}, {0, 0, 0}, {0, 1, 0}, {0.5, 0, 0}, {1, 0, 0}}),
            square);
}

}  // namespace
}  // namespace wriggle::viewer
