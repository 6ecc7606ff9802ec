// Contacts, friction and water, against closed forms.
#include "tests/scenes.h"

namespace wriggle {
namespace {

std::string number(double value) { return to_text(value); }

std::string planar(double x, double y) { return "[" + number(x) + ", " + number(y) + ", 0]"; }

const std::string block = R"(
duration: 3
models:
  ground: {type: plane}
  it: {type: box, size: [0.3, 0.3, 0.02], mass: 1, rest_on: ground, friction: 0.3}
)";

/// An endless plane, and a large box whose top is at the same height.
const std::vector<std::string> grounds{
    "models.ground={type: plane}",
    "models.ground={type: box, size: [20, 20, 1], position: [0, 0, -0.5], friction: 1}"};

TEST(Friction, IsTheSameInEveryDirection) {
  for (const std::string& ground : grounds) {
    for (const double angle : {0.0, 0.4, pi / 4, pi / 2, 4.0}) {
      auto simulation = finished(
          block,
          {ground, "models.it.velocity=" + planar(2 * std::cos(angle), 2 * std::sin(angle))});
      const double distance = 4 / (2 * 0.3 * g);
      EXPECT_NEAR(simulation->read("it.x"), distance * std::cos(angle), 0.01 * distance)
          << ground << angle;
      EXPECT_NEAR(simulation->read("it.y"), distance * std::sin(angle), 0.01 * distance)
          << ground << angle;
    }
  }
}

// Each part of the velocity is braked by its own coefficient, whichever way the block itself
// points.
TEST(Friction, CanFollowALinksOwnAxes) {
  for (const std::string& ground : grounds) {
    for (const double heading : {0.0, 1.0}) {
      for (const double angle : {0.0, pi / 4, pi / 2, pi}) {
        const Vec3 own{2 * std::cos(angle), 2 * std::sin(angle), 0};
        const Quat turn = rotation({0, 0, 1}, heading);
        auto simulation = finished(
            block, {ground, "models.it.friction={forward: 0.1, backward: 0.25, sideways: 0.5}",
                    "models.it.heading=" + number(heading),
                    "models.it.velocity=" + planar((turn * own).x, (turn * own).y)});
        const Vec3 expected{own.x * std::abs(own.x) / (2 * (own.x > 0 ? 0.1 : 0.25) * g),
                            own.y * own.y / (2 * 0.5 * g), 0};
        const Vec3 slid =
            inverse(turn) * Vec3{simulation->read("it.x"), simulation->read("it.y"), 0};
        EXPECT_LT(norm(slid - expected), 0.015 * norm(expected))
            << ground << heading << " " << angle;
      }
    }
  }
}

TEST(Friction, HoldsBelowItsAngleAndSlidesAbove) {
  const auto slid = [](double slope) {
    return finished(block, {"world.gravity=[" + number(g * std::sin(slope)) + ", 0, " +
                            number(-g * std::cos(slope)) + "]"})
        ->read("it.x");
  };
  EXPECT_NEAR(slid(std::atan(0.3) - 0.01), 0, 1e-4);
  const double slope = std::atan(0.3) + 0.05;
  EXPECT_THAT(slid(slope), Close(g * (std::sin(slope) - 0.3 * std::cos(slope)) * 9 / 2, 0.005));
}

TEST(Friction, TurnsSlidingIntoRolling) {
  for (const std::string& ground : grounds) {
    const auto speed = [&](const std::string& shape) {
      return finished(block, {ground, "models.it={mass: 1, rest_on: ground, velocity: [2, 0, 0], " +
                                          shape + "}"})
          ->read("it.speed");
    };
    EXPECT_THAT(speed("type: sphere"), Close(2 * 5 / 7.0, 0.002)) << ground;
    EXPECT_THAT(speed("type: cylinder, orientation: [1, 0, 0, 1]"), Close(2 * 2 / 3.0, 0.005))
        << ground;
  }
}

TEST(Contact, EveryShapeComesToRestAtItsOwnHeight) {
  const std::vector<std::pair<std::string, double>> shapes{
      {"type: sphere", 0.1},
      {"type: box", 0.1},
      {"type: cylinder, length: 0.1", 0.05},
      {"type: capsule, orientation: [1, 0, 0, 1]", 0.1}};
  for (const std::string& ground : grounds) {
    for (const auto& [shape, height] : shapes) {
      auto simulation =
          finished(block, {ground, "models.it={mass: 1, position: [0, 0, 3], " + shape + "}",
                           "measures={lowest: {of: it.z, reduce: min}}"});
      EXPECT_NEAR(simulation->read("it.z"), height, 1e-4) << ground << shape;
      EXPECT_GT(simulation->read("lowest"), height - by_engine(1e-3, 3e-3)) << ground << shape;
      EXPECT_LT(simulation->read("it.speed"), 2e-3) << ground << shape;
    }
  }
}

TEST(Contact, AFastBallDoesNotPassThroughAThinWall) {
  EXPECT_LT(finished(R"(
duration: 0.2
world: {gravity: [0, 0, 0]}
models:
  wall: {type: box, size: [0.002, 5, 5], position: [1, 0, 0]}
  ball: {type: sphere, radius: 0.01, mass: 0.01, velocity: [100, 0, 0]})")
                ->read("ball.x"),
            0.99);
}

TEST(Contact, ABounceKeepsItsShareOfSpeed) {
  auto simulation =
      finished(block, {"models.it={type: sphere, mass: 1, position: [0, 0, 1.1], restitution: 0.8}",
                       "measures={peak: {of: it.z, reduce: max, from: 0.5}}"});
  EXPECT_THAT(simulation->read("peak") - 0.1, Close(0.64, 0.03));
}

TEST(Contact, ACollisionConservesMomentum) {
  auto simulation = finished(R"(
duration: 1
world: {gravity: [0, 0, 0]}
models:
  a: {type: box, mass: 1, velocity: [2, 0, 0], heading: 0.3}
  b: {type: capsule, mass: 3, position: [1, 0.1, 0.1]})");
  const Totals a = simulation->models().totals(0);
  const Totals b = simulation->models().totals(1);
  EXPECT_GT(b.momentum.x, 0.5);
  EXPECT_LT(norm(a.momentum + b.momentum - Vec3{2, 0, 0}), 1e-10);
  EXPECT_LT(norm(a.angular_momentum + b.angular_momentum), 1e-10);
  EXPECT_LT(a.energy + b.energy, 2);
}

TEST(Contact, AStackStandsAndTheGroundBearsItsWeight) {
  Settings stack{"models.it=null", "duration=5"};
  for (int i = 0; i < 5; ++i) {
    stack.push_back("models.box" + std::to_string(i) +
                    "={type: box, mass: 1, heading: " + number(0.4 * i) +
                    ", rest_on: " + (i == 0 ? "ground" : "box" + std::to_string(i - 1)) + "}");
  }
  auto simulation = finished(block, stack);
  EXPECT_NEAR(simulation->read("box4.z"), 0.9, 1e-3);
  EXPECT_LT(simulation->read("box4.distance"), 2e-3);
  EXPECT_THAT(static_cast<const Link*>(simulation->world().find("ground"))->touch(),
              Close(5 * g, by_engine(0.01, 0.05)));
}

TEST(Contact, LinksOfOneTreeCollideOnlyWhenAsked) {
  const std::string pincer = R"(
duration: 2
world: {gravity: [0, 0, 0]}
models:
  p:
    type: assembly
    links:
      palm: {type: sphere, radius: 0.02, mass: 1}
      finger: {type: sphere, radius: 0.05, position: [0, 0.5, 0], mass: 0.2, mirror: true}
    joints:
      knuckle: {parent: palm, child: finger, position: [0, 0, 0]}
    controller: {type: constant, value: 2})";
  EXPECT_NEAR(finished(pincer, {"duration=5"})->read("p.angle.knuckle_left"), 2, 0.01);
  auto closed = finished(pincer, {"models.p.self_collision=true"});
  EXPECT_NEAR(closed->read("p.angle.knuckle_left") + closed->read("p.angle.knuckle_right"),
              2 * std::acos(0.1), 1e-3);
  EXPECT_LT(closed->read("p.distance"), 1e-9);
}

TEST(Guided, AFixedShapeWithAControllerCarriesWhatIsOnIt) {
  auto simulation = finished(block, {"models.ground={type: box, size: [2, 2, 0.1], controller: "
                                     "{type: playback, interpolation: smooth,"
                                     " keyframes: [[0, 0, 0, 0, 0], [2.5, 1, 0.5, 0.3, 1]]}}"});
  EXPECT_NEAR(simulation->read("ground.x"), 1, 1e-9);
  EXPECT_NEAR(simulation->read("it.x"), 1, 0.01);
  EXPECT_NEAR(simulation->read("it.z"), 0.36, 1e-3);
}

const std::string pond = R"(
duration: 10
models:
  pond: {type: water, position: [0, 0, 1]}
  it: {type: sphere, radius: 0.05, mass: 1}
)";
constexpr double ball_volume = 4 * pi / 3 * 0.05 * 0.05 * 0.05;

TEST(Water, ASphereSinksAtItsTerminalSpeed) {
  const double weight = (1 - 1000 * ball_volume) * g;
  EXPECT_THAT(finished(pond)->read("it.speed"),
              Close(std::sqrt(2 * weight / (1000 * 0.47 * pi * 0.05 * 0.05)), 0.002));
  EXPECT_THAT(finished(pond, {"models.pond.viscosity=200"})->read("it.speed"),
              Close(weight / (6 * pi * 200 * 0.05), 0.002));
}

TEST(Water, ABodyFloatsAsArchimedesSays) {
  const std::string syrup = "models.pond.viscosity=5";
  EXPECT_NEAR(finished(pond, {syrup, "models.it.mass=" + number(500 * ball_volume)})->read("it.z"),
              1, 1e-3);
  auto raft = finished(pond, {syrup, "duration=30",
                              "models.it={type: box, size: [0.4, 0.4, 0.1], mass: 4, position: [0, "
                              "0, 1], orientation: [0.1, 0, 0, 1]}"});
  EXPECT_NEAR(raft->read("it.z"), 1.025, 1e-3);
  EXPECT_NEAR(raft->world().find("it")->pose().orientation.x, 0, 1e-3);
}

TEST(Water, DragIsStableOnALightBodyAndCarriesItWithTheFlow) {
  auto simulation = finished(
      pond, {"world.gravity=[0, 0, 0]", "models.pond.flow=[3, 0, 0]", "models.it.mass=1e-4"});
  EXPECT_THAT(simulation->read("it.x"), Close(30, 0.001));
}

}  // namespace
}  // namespace wriggle
