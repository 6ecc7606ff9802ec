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

double alone(const Settings& settings, const std::string& channel = "snake.distance") {
  return finished(wave, settings)->read(channel);
}

double in_lanes(const Settings& settings, const std::string& channel = "snake.distance") {
  const std::array wanted{channel};
  const auto scene = read_scene(yaml(wave, settings), builtins());
  LanePattern pattern(*scene, wanted, true);
  EXPECT_EQ(pattern.route, LaneRoute::own);
  std::vector<const Scene*> block{scene.get()};
  std::vector<LoadedBlock> blocks;
  blocks.push_back({make_lane_body(pattern, block), block});
  const LaneResult result = run_in_lanes(pattern.simulation, std::move(blocks), wanted)[0];
  EXPECT_FALSE(result.diverged);
  return result.values[0];
}

class Snake : public testing::TestWithParam<double (*)(const Settings&, const std::string&)> {
 protected:
  static double read(const Settings& settings, const std::string& channel = "snake.distance") {
    return GetParam()(settings, channel);
  }
};
INSTANTIATE_TEST_SUITE_P(In, Snake, testing::Values(alone, in_lanes),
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
      const double limit = alone(settings + "world.refine=8", channel);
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
    EXPECT_THAT(in_lanes(settings, "swing"), Close(alone(settings, "swing"), 0.02)) << controller;
  }
}

TEST(SnakeLanes, GiveWayToTheGeneralOnesWhereTheyDoNotSuffice) {
  const auto route = [](const std::string& more) {
    return LanePattern(*read_scene(yaml(wave + more), builtins()), {}, true).route;
  };
  EXPECT_EQ(route("  ground: {type: plane}"), LaneRoute::own);
  EXPECT_EQ(route("  peg: {type: cylinder, position: [2, 0, 0]}"), LaneRoute::own);
  EXPECT_EQ(route("  ball: {type: sphere, position: [2, 0, 0]}"), LaneRoute::tables);
  EXPECT_EQ(route("  pond: {type: water}"), LaneRoute::tables);
  EXPECT_EQ(route("events: [{at: 1, set: {models.snake.stiffness: 1}}]"), LaneRoute::lockstep);
  EXPECT_EQ(route("measures:\n  m: {of: snake.energy}"), LaneRoute::lockstep);
}

TEST_P(Snake, IsStoppedByAWallOrAnImpassableCell) {
  const Settings thrown{"models.snake.controller=null", "models.snake.velocity=[2, 0, 0]",
                        "duration=2"};
  // Each is met at x = 1.5, by a nose that is 0.59 m ahead of the centre. In lanes it rebounds.
  for (const std::string wall :
       {"models.wall={type: box, size: [0.2, 30, 1], position: [1.6, 0, 0]}",
        "models.wall={type: pegs, at: [[1.7, 0]], radius: 0.2}",
        "models.snake.map={cell: 1, impassable: 2, heights: [[0, 0, 0, 0, 2]]}"}) {
    EXPECT_LT(read(thrown + wall, "snake.x"), 0.912) << wall;
    EXPECT_GT(read(thrown + wall + "measures.far={of: snake.x, reduce: max}", "far"), 0.9) << wall;
  }
}

TEST_P(Snake, MovesAmongPegsWhereFrictionAloneGivesNoHold) {
  const Settings even{
      "models.snake={type: planar_snake, links: 12, link_length: 0.1, link_mass: 0.3, stiffness: "
      "18, damping: 0.2, friction: {sideways: 0.1}, controller: {type: serpenoid, amplitude: "
      "0.535, lag: 0.574}}"};
  const std::string pegs =
      "models.pegs={type: pegs, columns: 16, rows: 10, spacing: 0.3, radius: 0.03, position: [1.5, "
      "0, 0]}";
  EXPECT_LT(read(even), 0.7);
  // Which pegs it catches is chaotic: refinements from 1 to 8 lie 7% apart.
  EXPECT_THAT(read(even + pegs), Close(alone(even + pegs + "world.refine=4"), 0.08));
  EXPECT_GT(read(even + pegs), 3);
}

TEST_P(Snake, FeelsTheSlopeOfItsMap) {
  // It rises by 0.05 toward +x, or falls by 0.3 toward +y.
  const Settings gentle{"models.snake.controller=null", "duration=3",
                        "models.snake.map={cell: 20, heights: [[0, 1]]}"};
  for (const std::string slopes : {"gravity", "friction"}) {
    const Settings on = gentle + ("models.snake.map.slopes=" + slopes);
    EXPECT_THAT(read(on + "models.snake.velocity=[1, 0, 0]"), Close(1 / (2 * 0.15 * g), 0.02));
    EXPECT_THAT(read(on + "models.snake.velocity=[-1, 0, 0]"), Close(1 / (2 * 0.05 * g), 0.02));
  }
  const Settings steep =
      gentle + "models.snake.map.heights=[[0], [6]]" + "models.snake.heading=1.5708";
  EXPECT_THAT(read(steep, "snake.y"), Close(0.2 * g * 3 * 3 / 2, 0.01));
  EXPECT_LT(read(steep + "models.snake.map.slopes=friction"), 1e-4);
}

TEST_P(Snake, CountsItsWaypointsAndKnowsWhereTheNextIs) {
  const Settings course{"models.snake.controller=null", "models.snake.velocity=[1.4, 0, 0]",
                        "models.snake.waypoints=[[0.5, 0.1], [1, 3], [5, 6]]"};
  const double x = read(course, "snake.x");
  EXPECT_EQ(read(course, "snake.reached"), 1);
  EXPECT_NEAR(read(course, "snake.bearing"), std::atan2(3, 1 - x), 1e-4);
  EXPECT_NEAR(read(course, "snake.separation"), std::hypot(3, 1 - x), 1e-4);
  EXPECT_NEAR(read(course, "snake.remaining"), std::hypot(3, 1 - x) + 5, 1e-4);
}

// Liljebäck et al.'s averaged speed, α²·ω·k·c_p / (2·N·c_t), for joints that follow a slow wave.
TEST_P(Snake, GoesAtTheAveragedSpeedOfTheSimplifiedModel) {
  const int n = 8;
  const double length = 0.14, alpha = 0.2 * length, omega = pi, lag = 0.785;
  double k = 0;
  for (int link = 0; link < n; ++link) {
    for (int i = std::max(link - 1, 0); i <= std::min(link, n - 2); ++i) {
      for (int j = 0; j < n - 1; ++j)
        k += ((j < link) - (n - 1.0 - j) / n) * std::sin((i - j) * lag);
    }
  }
  const Settings simple{
      viscous,
      "models.snake.dynamics=simplified",
      "models.snake.stiffness=500",
      "models.snake.max_torque=500",
      "models.snake.controller.amplitude=0.2",
      "duration=20",
      "measures.speed={of: snake.advance, derivative: true, reduce: mean, from: 10}"};

  EXPECT_THAT(read(simple, "speed"),
              Close(alpha * alpha * omega * k * (4.5 / (2 * length)) / (2 * n * 0.5), 0.05));
  EXPECT_THAT(read(simple, "snake.work"), Close(alone(simple, "snake.work"), 0.05));
}

TEST(SnakeInBullet, HoldsALockedJointWhereItWasEvenAfterARestore) {
  const Settings failing{"events=[{at: 1, set: {models.snake.locked: 2}}]", "duration=3"};
  const auto first = started(wave, failing);
  while (first->time() < 1) first->step();
  const double held = first->read("snake.angle.2");
  while (first->time() < 2) first->step();
  const auto second = started(wave, failing);
  second->restore(first->save());
  first->run_to_end();
  second->run_to_end();
  EXPECT_GT(std::abs(held), 0.3);
  EXPECT_NEAR(first->read("snake.angle.2"), held, 0.002);
  EXPECT_EQ(first->state_hash(), second->state_hash());
}

const Settings in_contact{"models.ground.type=plane", "models.snake.type=snake",
                          "models.snake.rest_on=ground"};

TEST(ContactSnake, GoesAsThePlanarOneDoesUnderEitherLaw) {
  for (const std::string& more : {std::string("models.snake.heading=2"), viscous})
    EXPECT_THAT(alone(in_contact + more), Close(alone({more}), 0.03));
}

TEST(ContactSnake, SlidesDownASlopeByTheFrictionOfItsOwnAxes) {
  const double tilt = 0.3;
  const Quat slope = rotation({0, 1, 0}, tilt);
  const auto turned = [](const Quat& q) { return to_text(std::vector{q.x, q.y, q.z, q.w}); };
  const Settings lying = in_contact + "models.snake.controller=null" + "duration=1" +
                         ("models.ground.orientation=" + turned(slope));
  const double gained = g * (std::sin(tilt) - 0.1 * std::cos(tilt));
  EXPECT_THAT(alone(lying + ("models.snake.orientation=" + turned(slope))),
              Close(gained / 2 * std::cos(tilt), 0.02));
  const Quat across = slope * rotation({0, 0, 1}, pi / 2);
  EXPECT_LT(alone(lying + ("models.snake.orientation=" + turned(across))), 1e-3);
}

TEST(ContactSnake, DrapesOverALogAndFeelsItsWeight) {
  const Settings still = in_contact + "models.snake.controller=null" + "duration=3" +
                         "measures.load={of: snake.touch.*, reduce: mean, from: 2.5}";
  EXPECT_THAT(alone(still, "load"), Close(0.5 * g, 0.01));
  const auto draped = finished(
      wave, still + "models.log={type: box, size: [0.1, 1, 0.1]}" + "models.snake.rest_on=log");
  EXPECT_GT(draped->read("snake.touch.0"), 1);
  EXPECT_GT(draped->read("snake.touch.7"), 1);
}

TEST(ContactSnake, CannotCurlThroughItself) {
  const Settings curled = in_contact + "models.snake.controller={type: constant, value: 1.1}" +
                          "world.gravity=[0, 0, -50]" + "models.snake.max_torque=2" +
                          "models.snake.friction={forward: 0.01, backward: 0.01, sideways: 0.01}" +
                          "models.snake.pitch_stiffness=1000" + "duration=3" +
                          "measures.bend={of: snake.angle.*, reduce: mean, from: 2.9}";
  EXPECT_NEAR(alone(curled + "models.snake.self_collision=false", "bend"), 1.1, 0.01);
  EXPECT_LT(alone(curled, "bend"), 1);
}

}  // namespace
}  // namespace wriggle
