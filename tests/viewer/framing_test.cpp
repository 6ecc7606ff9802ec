#include <gtest/gtest.h>

#include "tests/viewer/puppet.h"
#include "viewer/playhead.h"

namespace wriggle::viewer {
namespace {

constexpr double wide = 16.0 / 9;

/// Under 1 for a point that is in the picture.
double off_centre(const Camera& camera, const Vec3& point, double aspect = wide) {
  const Vec3 seen = camera.project(point, aspect);
  return seen.z > 0 ? std::max(std::abs(seen.x), std::abs(seen.y)) : unlimited;
}

TEST(Framing, KeepsAFastBodyOfAnySizeLargeAndInThePicture) {
  for (const double radius : {0.005, 0.5, 50.0}) {
    for (const double aspect : {wide, 0.5}) {
      Puppet puppet;
      puppet.add_ball("ball", radius, {1000, 0, 0}, radius * Vec3{80, 30, -50});
      Playhead playhead(puppet, {});
      for (const double time : {0.0, 0.1, 1.0}) {
        playhead.advance_to(time);
        const Camera camera = playhead.director().camera(aspect);
        Bounds ball;
        ball.add(playhead.frame().centres[0], radius);
        for (const Vec3& corner : ball.corners()) EXPECT_LT(off_centre(camera, corner, aspect), 1);
        EXPECT_GT(off_centre(camera, camera.target + Vec3{0, 0, radius}, 1), 0.15);
      }
    }
  }
}

TEST(Framing, DoesNotSwayWithTheGait) {
  Puppet puppet;
  puppet.seconds = 8;
  puppet.add("snake", {{.kind = Shape::Kind::box, .size = {1.1, 0.05, 0.05}}},
             [](double t) { return Pose{{0.5 * t, 0.1 * std::sin(2 * pi * t), 0}}; });
  Playhead playhead(puppet, {});
  double sway = 0;
  for (int frame = 120; frame < 240; ++frame) {
    playhead.advance_to(frame / 30.0);
    sway = std::max(sway, std::abs(playhead.director().camera(wide).target.y));
  }
  EXPECT_LT(sway, 0.03);
}

TEST(Framing, FollowsOneActorOrHoldsTheWholeMotion) {
  Puppet puppet;
  puppet.add_ball("hare", 0.1, {}, {10, 0, 0});
  puppet.add_ball("tortoise", 0.1, {0, 5, 0});
  const auto camera = [&](const char* follow) {
    Playhead playhead(puppet, {.follow = follow});
    playhead.advance_to(1);
    return playhead.director().camera(wide);
  };
  EXPECT_LT(off_centre(camera("hare"), {10, 0, 0}), 0.5);
  EXPECT_GT(off_centre(camera("hare"), {0, 5, 0}), 1);
  EXPECT_LT(off_centre(camera("tortoise"), {0, 5, 0}), 0.01);
  for (const Vec3& point : {Vec3{}, Vec3{10, 0, 0}, Vec3{0, 5, 0}}) {
    EXPECT_LT(off_centre(camera("none"), point), 1);
  }
}

TEST(Framing, TakesInTheGroundUnderABodyAboutToFall) {
  Puppet puppet;
  puppet.add_plane();
  puppet.add_ball("ball", 0.1, {0, 0, 2});
  const Camera camera = Playhead(puppet, {}).director().camera(wide);
  EXPECT_LT(off_centre(camera, {0, 0, 0}), 1);
  EXPECT_LT(off_centre(camera, {0, 0, 2.1}), 1);
}

TEST(Framing, CountsASoftBodyButNotWater) {
  Puppet puppet;
  puppet.add_ball("ball", 0.1, {});
  const auto camera = [&] { return Playhead(puppet, {}).director().camera(wide); };
  const Camera dry = camera();
  puppet.drawing.skins = {sheet(100, 1, {0, 0, 1, 0.3F})};
  EXPECT_EQ(camera(), dry);
  puppet.drawing.skins = {sheet(2, 0, blue)};
  EXPECT_LT(off_centre(camera(), {2, 2, 0}), 1);
}

TEST(Framing, ObeysTheOptions) {
  Puppet puppet;
  puppet.add_ball("ball", 0.1, {1, 2, 3});
  const Playhead playhead(puppet, {.azimuth = pi / 2, .elevation = 0, .distance = 7});
  const Vec3 eye = playhead.director().camera(wide).world_from_eye().position;
  EXPECT_LT(norm(eye - Vec3{1, 9, 3}), 1e-9);
}

TEST(Framing, SurvivesABodyThatIsNowhere) {
  Puppet puppet;
  puppet.add("ball", {{.radius = 0.1}}, [](double t) { return Pose{{std::sqrt(0.5 - t), 0, 0}}; });
  Playhead playhead(puppet, {});
  playhead.advance_to(1);
  EXPECT_LT(norm(playhead.director().camera(wide).world_from_eye().position), 20);
}

}  // namespace
}  // namespace wriggle::viewer
