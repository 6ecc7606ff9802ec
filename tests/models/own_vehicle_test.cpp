// Robots and assemblies as vehicles.
#include "runner/jobs/plan.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

const std::string cart = R"(
duration: 20
models:
  ground: {type: terrain, size: 30, cell: 0.5}
  it:
    type: assembly
    rest_on: ground
    servo: {damping: 20, max_torque: 30}
    links:
      body: {type: box, size: [0.7, 0.4, 0.15], position: [0, 0, 0.2], mass: 20}
      w: {type: cylinder, radius: 0.15, length: 0.1, axis: [0, 1, 0], position: [0.25, 0.3, 0.15], mass: 2,
          mirror: true, repeat: {count: 2, offset: [-0.5, 0, 0]}}
    joints:
      j: {parent: body, child: w, axis: [0, 1, 0], drive: velocity}
)";

// With a wheelbase of 1 m, its steering allows circles of about 2 m.
const std::string car = R"(
duration: 20
models:
  ground: {type: terrain, size: 30, cell: 0.5}
  it:
    type: assembly
    rest_on: ground
    servo: {stiffness: 400, damping: 20, max_torque: 60}
    links:
      body: {type: box, size: [1.2, 0.4, 0.15], position: [0, 0, 0.25], mass: 30}
      knuckle: {type: sphere, radius: 0.03, position: [0.5, 0.35, 0.15], mass: 1, mirror: true}
      front: {type: cylinder, radius: 0.15, length: 0.08, axis: [0, 1, 0], position: [0.5, 0.35, 0.15], mass: 2, mirror: true}
      rear: {type: cylinder, radius: 0.15, length: 0.08, axis: [0, 1, 0], position: [-0.5, 0.35, 0.15], mass: 2, mirror: true}
    joints:
      steer: {parent: body, child: knuckle, limits: [-0.55, 0.55]}
      roll: {parent: knuckle, child: front, axis: [0, 1, 0], drive: none}
      drive: {parent: body, child: rear, axis: [0, 1, 0], drive: velocity}
)";

Value planned(const std::string& scene, const Settings& settings) {
  const Scratch folder;
  return plan(yaml(scene, settings), {folder.path / "out"}, quiet_host());
}

TEST(OwnVehicle, SkidsToATargetWhateverItsWheelsAreCalled) {
  const auto driven =
      finished(cart, {"models.it.controller={type: physical_target, targets: [[-2, 3]]}"});
  EXPECT_NEAR(std::hypot(driven->read("it.x") + 2, driven->read("it.y") - 3), 0, 0.2);
}

TEST(OwnVehicle, ItsChannelsShowHeadingTiltLoadAndSlip) {
  const auto climbed =
      finished(cart, {"models.ground.slope=0.2", "models.it.controller={type: constant, value: 2}",
                      "duration=3", "measures.load={of: it.touch.w*, reduce: mean, from: 1}",
                      "measures.slip={of: it.slipping, reduce: mean, from: 1}"});
  EXPECT_NEAR(climbed->read("it.tilt"), 0.2, 0.005);
  EXPECT_NEAR(climbed->read("it.heading"), 0, 0.01);
  EXPECT_THAT(4 * climbed->read("load"), Close(28 * g * std::cos(0.2), 0.02));
  EXPECT_NEAR(climbed->read("slip"), 0, 0.01);
  for (const std::string wheel : {"0_left", "0_right", "1_left", "1_right"}) {
    const double rim = 0.15 * climbed->read("it.rate.j_" + wheel);
    EXPECT_NEAR(climbed->read("it.slip.w_" + wheel), 1 - climbed->read("it.speed") / rim, 1e-3);
  }
}

TEST(OwnVehicle, ACarDrivesRoundItsTurningCircleToAGoalBesideIt) {
  const Value result = planned(
      car,
      {"plan={model: it, goal: {point: [0, 1.5, 0], tolerance: 0.4}, planner: {type: channel}}",
       "measures.far={formula: 'sqrt(it.x^2 + it.y^2)', reduce: max}",
       "measures.slip={of: it.slipping, reduce: mean}"});
  ASSERT_TRUE(result["solved"].number() != 0) << result["reason"].text();
  EXPECT_GT(result["metrics"]["far"].number(), 3);
  EXPECT_LT(result["metrics"]["slip"].number(), 0.05);
}

TEST(OwnVehicle, ADifferentialKeepsARockerBogiesBodyBetweenItsRockers) {
  Value scene = load_document(WRIGGLE_SCENES "/rover/rocker_bogie.yaml");
  for (const char* setting : {"duration=12", "models.ground.soil=null",
                              "models.rover.controller={type: physical_target, targets: [[0, 3]]}"})
    scene = with_setting(scene, setting);
  Simulation rolling(scene, builtins());
  double most = 0;
  for (; !rolling.finished(); rolling.step()) {
    const double left = rolling.read("rover.angle.left_rocker");
    most = std::max(most, std::abs(left));
    ASSERT_NEAR(left + rolling.read("rover.angle.right_rocker"), 0, 2e-3);
  }
  EXPECT_GT(most, 0.02);
}

TEST(Channel, OnALevelStraightItSpendsLittleMoreThanDrivingStraight) {
  const std::string level = R"(
duration: 20
models:
  ground: {type: terrain, size: [40, 20], cell: 1}
  it: {type: rover, rest_on: ground, controller: {type: constant, value: 0.5}}
)";
  const Value result = planned(
      level,
      {"plan={model: it, goal: {point: [10, 0, 0], tolerance: 0.5}, planner: {type: channel}}"});
  EXPECT_LT(result["metrics"]["it.work"].number(), 2 * finished(level)->read("it.work"));
}

}  // namespace
}  // namespace wriggle
