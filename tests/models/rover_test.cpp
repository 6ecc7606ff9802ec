// Vehicles, soft ground, physical targets and the channel planner.
#include "runner/jobs/plan.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

const std::string driving = R"(
duration: 6
models:
  ground: {type: terrain, size: 30, cell: 0.25}
  it: {type: rover, rest_on: ground, controller: {type: constant, value: 0.5}}
)";
const std::vector<std::string> kinds{"models.it.type=rover", "models.it.type=train",
                                     "models.it.type=tracked_rover"};

TEST(Vehicle, RollsWithoutSlipAndAlikeOnTerrainAndOnAPlane) {
  for (const std::string& kind : kinds) {
    const auto rolled = finished(driving, {kind});
    EXPECT_THAT(rolled->read("it.advance"), Close(0.5 * 6 - 0.5 * 0.5 / (2 * 2), 0.01)) << kind;
    EXPECT_LT(rolled->read("it.slip"), 0.02) << kind;
    EXPECT_THAT(finished(driving, {kind, "models.ground={type: plane}"})->read("it.advance"),
                Close(rolled->read("it.advance"), 0.002));
  }
}

TEST(Vehicle, BrakedItHoldsBelowTheAngleOfFrictionAndSlidesAbove) {
  constexpr double degree = pi / 180;
  for (const double friction : {0.3, 0.6}) {
    for (const std::string heading : {"0", "1.57", "2.5"}) {
      const auto slid = [&](double slope) {
        return finished(driving, {"models.it.controller.value=0", "duration=3",
                                  "models.it.heading=" + heading,
                                  "models.ground.friction=" + to_text(friction),
                                  "models.ground.slope=" + to_text(slope)})
            ->read("it.distance");
      };
      EXPECT_LT(slid(std::atan(friction) - degree), 0.02) << friction << " " << heading;
      EXPECT_GT(slid(std::atan(friction) + degree), 0.5) << friction << " " << heading;
    }
  }
}

TEST(Vehicle, ItsWheelsBearItsWeightAndClimbingCostsItsPotentialEnergy) {
  for (const double gravity : {1.62, 3.71}) {
    const auto climbed =
        finished(driving, {"world.gravity=[0, 0, " + to_text(-gravity) + "]",
                           "models.ground.slope=0.2", "models.it.max_acceleration=0.2",
                           "duration=20", "measures.load={of: it.touch.*, reduce: mean, from: 5}"});
    EXPECT_THAT(6 * climbed->read("load"), Close(70 * gravity * std::cos(0.2), 0.01));
    EXPECT_THAT(climbed->read("it.work"),
                Close(70 * gravity * climbed->read("it.advance") * std::tan(0.2), 0.08));
    EXPECT_NEAR(climbed->read("it.tilt"), 0.2, 0.01);
  }
}

TEST(PhysicalTarget, ItsDirectForceComesToTheSpeedAtWhichThePullVanishes) {
  const auto pulled = finished(driving, {"models.it.drive=force", "duration=8",
                                         "models.it.controller={type: physical_target, targets: "
                                         "[[14, 0]], max_force: 90, damping: 150}"});
  EXPECT_NEAR(pulled->read("it.speed"), 0.6, 0.005);
  EXPECT_NEAR(pulled->read("it.pull.x"), 0, 1);
}

TEST(PhysicalTarget, ASequenceIsVisitedAndTargetsTogetherBalance) {
  const std::string targets =
      "models.it.controller={type: physical_target, targets: [[3, 2], [3, -2]]}";
  for (const std::string& kind : kinds) {
    const auto visited = finished(driving, {kind, targets, "duration=25"});
    EXPECT_EQ(visited->read("it.targets_reached"), 2) << kind;
    EXPECT_NEAR(std::hypot(visited->read("it.tip_x") - 3, visited->read("it.tip_y") + 2), 0, 0.1);
  }
  const auto torn = finished(driving, {targets, "models.it.controller.order=together",
                                       "models.it.controller.stiffness=30", "duration=25"});
  EXPECT_NEAR(std::hypot(torn->read("it.tip_x") - 3, torn->read("it.tip_y")), 0, 0.2);
}

TEST(PhysicalTarget, AnObstacleSquarelyInTheWayIsPassedAtADistance) {
  for (const std::string obstacle : {"obstacles: [[4, 0, 0.5]]", "avoid: post"}) {
    const auto passing = started(
        driving,
        {"duration=30", "models.post={type: cylinder, radius: 0.5, length: 1, position: [4, 0, 0]}",
         "models.it.controller={type: physical_target, targets: [[8, 0]], " + obstacle + "}"});
    double nearest = unlimited;
    for (; !passing->finished(); passing->step()) {
      nearest = std::min(nearest, std::hypot(passing->read("it.x") - 4, passing->read("it.y")));
    }
    EXPECT_GT(nearest, 1.05) << obstacle;
    EXPECT_NEAR(passing->read("it.x"), 8, 0.15) << obstacle;
  }
}

const std::string plate = R"(
duration: 2
models:
  ground: {type: ball_terrain, size: 1.2, wheel_radius: 0.06, cohesion: 0, strength: 1000, hardening: 1e5,
           damping: 1e5}
  it: {type: box, size: [0.6, 0.6, 0.2], mass: 200, rest_on: ground}
)";

TEST(BallTerrain, APlateSinksAsItsPressureSaysAtAnyStep) {
  const double sinkage = (200 * g / 0.36 - 1000) / 1e5;
  for (const std::string refine : {"1", "2"}) {
    const auto sunk = finished(plate, {"world.refine=" + refine, "duration=5"});
    EXPECT_THAT(0.1 - sunk->read("it.z"), Close(sinkage, 0.15));
    EXPECT_THAT(sunk->read("ground.rut_depth"), Close(sinkage, 0.15));
  }
}

TEST(BallTerrain, ALightPlateOrRigidBallsLeaveNoMark) {
  for (const std::string setting : {"models.it.mass=5", "models.ground.rigid=true"}) {
    const auto lying = finished(plate, {setting, "duration=1"});
    EXPECT_NEAR(lying->read("it.z"), 0.1, 1e-3) << setting;
    EXPECT_LT(lying->read("ground.rut_depth"), 2e-4) << setting;
  }
}

const std::string hanging = R"(
duration: 3
models:
  it:
    type: masses
    balls: {bob: {mass: 2}, hook: {mass: 0, position: [0, 0, 1]}}
    connectors: [{among: [bob, hook], stiffness: 200, damping: 40}]
)";

TEST(Masses, AConnectorIsASpringUntilItGivesWay) {
  EXPECT_THAT(finished(hanging)->read("it.z"), Close(-2 * g / 200, 1e-3));
  const auto ringing = started(hanging, {"models.it.connectors.0.damping=0.001"});
  EXPECT_THAT(period_of(*ringing, "it.z", -2 * g / 200),
              Close(2 * pi * std::sqrt(2.0 / 200), 0.01));
  const auto flowing = finished(hanging, {"models.it.connectors.0.strength=10"});
  EXPECT_THAT(flowing->read("it.speed"), Close((2 * g - 10) / 40, 0.01));
  EXPECT_GT(flowing->read("it.deformation"), 0.5);
  EXPECT_THAT(refusal(hanging, {"models.it.connectors.0.among=[bob, hok]"}),
              HasSubstr("mean 'hook'"));
}

class ChannelPlans : public testing::Test {
 protected:
  Value planned(const Settings& settings, const std::string& text = crossing) {
    return plan(yaml(text, settings), {folder_.path / std::to_string(++plans_)}, quiet_host());
  }

  static constexpr const char* crossing = R"(
models:
  ground: {type: terrain, size: 16, cell: 0.2}
  it: {type: rover, position: [-5, 0, 0], rest_on: ground}
plan:
  model: it
  goal: {point: [5, 0, 77], tolerance: 0.3}
  planner: {type: channel}
)";

 private:
  Scratch folder_;
  int plans_ = 0;
};

TEST_F(ChannelPlans, OnOpenGroundTheWayIsStraightForEachVehicle) {
  for (const std::string& kind : kinds) {
    const Value result = planned({kind});
    EXPECT_EQ(result["solved"].number(), 1) << kind << result["reason"].text();
    EXPECT_NEAR(result["length"].number(), 10, 0.05) << kind;
  }
}

TEST_F(ChannelPlans, AWallIsDrivenRoundUnlessItIsTooLong) {
  const auto with_wall = [&](const std::string& length) {
    return planned({"models.wall={type: box, size: [0.5, " + length + ", 2]}"});
  };
  const Value round = with_wall("6");
  EXPECT_EQ(round["attempts"].number(), 1);
  EXPECT_THAT(round["length"].number(), Close(2 * std::hypot(5, 4.2), 0.08));
  EXPECT_THAT(with_wall("16")["reason"].text(), HasSubstr("no corridor leads"));
}

TEST_F(ChannelPlans, PhysicsCorrectsWhatGeometryCannotSee) {
  const Settings icy{"models.ground.mounds={height: 0.2, at: [[0, -3, 3], [0, 0, 3], [0, 3, 3]]}",
                     "models.ground.friction=0.12", "models.ground.size=[16, 18]"};
  const Value result = planned(icy);
  EXPECT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_GT(result["attempts"].number(), 1);
  Settings once = icy;
  once.emplace_back("plan.planner.attempts=1");
  EXPECT_EQ(planned(once)["solved"].number(), 0);
}

TEST_F(ChannelPlans, EachOfSeveralGoalsIsHeld) {
  const Value result = planned({"plan.goal=null",
                                "plan.goals=[{point: [-2, 1, 0], tolerance: 0.3, hold: 3}, "
                                "{point: [-2, -3, 0], tolerance: 0.3}]"});
  EXPECT_EQ(result["solved"].number(), 1) << result["reason"].text();
}

}  // namespace
}  // namespace wriggle
