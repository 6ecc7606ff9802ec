#include "runner/search/lane_rollout.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

const std::string wave = R"(
duration: 10
models:
  snake:
    type: planar_snake
    controller: {type: serpenoid, amplitude: 0.52, frequency: 0.5, lag: 0.785}
)";
const std::string viscous =
    "models.snake.friction={law: viscous, forward: 0.5, backward: 0.5, sideways: 5}";

Settings operator+(Settings settings, const std::string& more) {
  settings.push_back(more);
  return settings;
}

double in_bullet(const Settings& settings, const std::string& channel = "snake.distance") {
  return finished(wave, settings)->read(channel);
}

double in_lanes(const Settings& settings, const std::string& channel = "snake.distance") {
  const auto pattern = started(wave, settings);
  const std::array wanted{channel};
  EXPECT_EQ(objection_to_lanes(*pattern, wanted), std::nullopt);
  const auto scene = read_scene(yaml(wave, settings), builtins());
  const LaneResult result =
      run_in_lanes(*pattern, std::array<const Scene*, 1>{scene.get()}, wanted)[0];
  EXPECT_FALSE(result.diverged);
  return result.values[0];
}

class Snake : public testing::TestWithParam<double (*)(const Settings&, const std::string&)> {
 protected:
  static double read(const Settings& settings, const std::string& channel = "snake.distance") {
    return GetParam()(settings, channel);
  }
};
INSTANTIATE_TEST_SUITE_P(In, Snake, testing::Values(in_bullet, in_lanes),
                         [](const auto& each) { return each.index == 0 ? "Bullet" : "Lanes"; });

TEST_P(Snake, HasConvergedAtTheDefaultRate) {
  for (const Settings& ground : {Settings{}, Settings{viscous}}) {
    EXPECT_THAT(read(ground), Close(read(ground + "world.refine=16"), 0.02));
  }
}

TEST_P(Snake, SlidesAsCoulombSaysInEachDirection) {
  const Settings thrown{"models.snake.controller=null",
                        "models.snake.friction={forward: 0.1, backward: 0.2, sideways: 0.4}"};
  EXPECT_THAT(read(thrown + "models.snake.velocity=[1, 0, 0]", "snake.x"),
              Close(1 / (2 * 0.1 * g), 0.02));
  EXPECT_THAT(read(thrown + "models.snake.velocity=[-1, 0, 0]", "snake.x"),
              Close(-1 / (2 * 0.2 * g), 0.02));
  EXPECT_THAT(read(thrown + "models.snake.velocity=[0, 1, 0]", "snake.y"),
              Close(1 / (2 * 0.4 * g), 0.02));
}

TEST_P(Snake, CoastsAsViscousFrictionSaysHoweverThick) {
  for (const double coefficient : {1.0, 50.0, 5000.0}) {
    const Settings thrown{"models.snake.controller=null", viscous,
                          "models.snake.velocity=[1, 0, 0]",
                          "models.snake.friction.forward=" + to_text(coefficient),
                          "models.snake.friction.backward=" + to_text(coefficient)};
    EXPECT_NEAR(read(thrown), 0.5 / coefficient, 1.01 / 240) << coefficient;
  }
}

TEST_P(Snake, GoesNowhereOnIce) {
  EXPECT_LT(read({"models.snake.friction={forward: 0, backward: 0, sideways: 0}"}), 1e-9);
}

TEST_P(Snake, HoldsOnAGentleSlopeAndSlidesDownASteepOne) {
  const Settings still{"models.snake.controller=null", "duration=2"};
  EXPECT_LT(read(still + "world.gravity=[0.9, 0, -10]"), 1e-3);
  EXPECT_THAT(read(still + "world.gravity=[2, 0, -10]"), Close(2, 0.01));
}

TEST_P(Snake, GoesHeadFirstAtAnyHeading) {
  const double east = read({}, "snake.advance");
  EXPECT_GT(east, 3);
  EXPECT_THAT(
      read({"models.snake.heading=2.5", "models.snake.position=[100, -50, 3]"}, "snake.advance"),
      Close(east, 1e-3));
}

TEST_P(Snake, KeepsToItsLimitsWhenDrivenHard) {
  const Settings hard{
      "models.snake.controller={type: serpenoid, amplitude: 3, frequency: 0.7, lag: 2}",
      "models.snake.damping=0.1",
      "measures={angle: {of: snake.angle.*, abs: true, reduce: max}, load: {of: snake.load.*, abs: "
      "true, reduce: max}}"};
  EXPECT_NEAR(read(hard, "angle"), pi / 2, 0.04);
  EXPECT_NEAR(read(hard, "load"), 5, 1e-6);
}

TEST(SnakeLanes, AgreeWithBulletForRandomBodiesAndWaves) {
  Random random{7};
  for (int i = 0; i < 12; ++i) {
    const auto drawn = [&](const std::string& key, double low, double high) {
      return "models.snake." + key + "=" + to_text(random.uniform(low, high));
    };
    Settings settings{"duration=4",
                      "models.snake.links=" + std::to_string(4 + random.below(10)),
                      drawn("link_length", 0.08, 0.2),
                      drawn("link_mass", 0.2, 0.8),
                      drawn("stiffness", 30, 80),
                      drawn("controller.amplitude", 0.3, 0.7),
                      drawn("controller.frequency", 0.3, 0.8),
                      drawn("controller.lag", 0.6, 1.3),
                      drawn("controller.offset", -0.1, 0.1)};
    if (i % 3 == 0) settings.push_back(viscous);
    SCOPED_TRACE(testing::PrintToString(settings));
    // Work counts only what servos give, so any jitter adds to it, and it converges more slowly.
    for (const auto& [channel, error] : {std::pair{"snake.distance", 0.01}, {"snake.work", 0.02}}) {
      const double limit = in_bullet(settings + "world.refine=8", channel);
      EXPECT_NEAR(in_lanes(settings + "world.refine=8", channel), limit, error * limit + 0.003)
          << channel;
      EXPECT_NEAR(in_lanes(settings, channel), limit, 5 * error * limit + 0.02) << channel;
    }
  }
}

TEST(SnakeLanes, RunEveryControllerAsBulletDoes) {
  for (const std::string controller :
       {"{type: constant, value: [0.3]}", "{type: serpenoid, rate: 50}",
        "{type: cpg, frequency: 0.5, lag: 0.8, steer: 0.3, feedback: [{sensor: angle.*, onto: "
        "phase, gain: 0.5}]}",
        "{type: playback, actuators: target.2, keyframes: [[0, 0], [2, 0.7]]}",
        "{type: recurrent_net, reach: 1, weights: [0.5, -1, 1, 0, 1, 0.3, -0.5, 1, 1, -1, 0.4, "
        "0.2, 0, -1, "
        "0.5, 0, 0.3, 1]}"}) {
    const Settings settings{
        "duration=2", "models.snake.controller=" + controller,
        "channels={snake.target.*: {delay: 0.05, noise: 0.01}, snake.angle.*: {delay: 0.02}}",
        "measures={swing: {of: snake.angle.2, reduce: rms}}"};
    EXPECT_THAT(in_lanes(settings, "swing"), Close(in_bullet(settings, "swing"), 0.02))
        << controller;
  }
}

TEST(SnakeLanes, NameTheLineThatForbidsThem) {
  const auto objection = [](const std::string& more) {
    return objection_to_lanes(*started(wave + more), {}).value_or("none");
  };
  EXPECT_EQ(objection("  ground: {type: plane}"), "none");
  EXPECT_THAT(objection("  peg: {type: cylinder, position: [2, 0, 0]}"),
              Says("scene.yaml:7:3: models.peg", "touch"));
  EXPECT_THAT(objection("  pond: {type: water}"), Says("scene.yaml:7:3: models.pond", "one model"));
  EXPECT_THAT(objection("events: [{at: 1, set: {models.snake.stiffness: 1}}]"),
              Says("scene.yaml:7:1:", "events"));
  EXPECT_THAT(objection("measures:\n  m: {of: snake.energy}"),
              Says("scene.yaml:8:7:", "snake.energy"));
}

TEST(SnakeInBullet, IsStoppedByAWall) {
  EXPECT_LT(
      in_bullet({"models.wall={type: box, size: [0.2, 30, 1], position: [1.5, 0, 0]}"}, "snake.x"),
      1.4);
}

}  // namespace
}  // namespace wriggle
