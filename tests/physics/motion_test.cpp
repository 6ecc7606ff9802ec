// Joints, drives and free motion, against closed forms and conservation laws.
#include "tests/scenes.h"

namespace wriggle {
namespace {

const std::string pendulum = R"(
duration: 10
models:
  p:
    type: assembly
    links:
      post: {type: sphere, radius: 0.01}
      bob: {type: sphere, radius: 0.01, mass: 1, position: [0, 0, -0.5]}
    joints:
      swing: {parent: post, child: bob, position: [0, 0, 0], axis: [0, 1, 0], angle: 0.1, drive: none}
)";

const std::string slider = R"(
duration: 5
world: {gravity: [0, 0, 0]}
models:
  p:
    type: assembly
    links:
      post: {type: sphere, radius: 0.01}
      cart: {mass: 2, position: [1, 0, 0]}
    joints:
      rail: {type: slider, parent: post, child: cart, axis: [1, 0, 0]}
)";

/// Hinges, a slider, a ball and a weld, branching and off every axis, adrift.
const std::string tumbler = R"(
duration: 4
world: {gravity: [0, 0, 0]}
models:
  t:
    type: assembly
    velocity: [0.1, -0.2, 0.05]
    servo: {stiffness: 4, damping: 0.2, max_torque: 1}
    links:
      core: {size: [0.3, 0.2, 0.1], mass: 2, parts: [{type: sphere, radius: 0.06, position: [0.1, 0.1, 0.1]}]}
      arm: {type: capsule, radius: 0.03, from: [0.15, 0, 0], to: [0.4, 0.1, 0.1], mass: 0.5}
      hand: {size: [0.1, 0.05, 0.15], position: [0.5, 0.1, 0.1], mass: 0.3, orientation: [0.1, 0.2, 0.3, 0.9]}
      tail: {type: cylinder, radius: 0.04, from: [-0.15, 0, 0], to: [-0.4, -0.1, 0], mass: 0.4}
      tip: {type: sphere, radius: 0.05, position: [-0.45, -0.1, 0.05], mass: 0.2}
    joints:
      shoulder: {parent: core, child: arm, axis: [0.2, 1, 0.5]}
      wrist: {type: ball, parent: arm, child: hand, position: [0.4, 0.1, 0.1]}
      pump: {type: slider, parent: core, child: tail, axis: [-1, 0.3, 0], limits: [-0.1, 0.1]}
      weld: {type: fixed, parent: tail, child: tip}
    controller: {type: serpenoid, amplitude: 0.7, frequency: 1}
)";

TEST(Pendulum, HasThePeriodOfTheory) {
  for (const std::string type : {"hinge", "ball"}) {
    SCOPED_TRACE(type);
    // A ball cannot start at an angle, so gravity leans instead.
    auto simulation =
        started(pendulum, {"models.p.joints.swing.type=" + type, "models.p.joints.swing.angle=0",
                           "world.gravity=[=-9.81*sin(0.1), 0, =-9.81*cos(0.1)]"});
    const double small_swing = 2 * pi * std::sqrt(0.5 / g);
    EXPECT_THAT(period_of(*simulation, type == "ball" ? "p.angle.swing_y" : "p.angle.swing", 0.1),
                Close(small_swing * (1 + 0.1 * 0.1 / 16), 0.001));
  }
}

TEST(Pendulum, KeepsItsEnergyOverManySwings) {
  auto simulation = started(pendulum, {"models.p.joints.swing.angle=2", "duration=60"});
  const double start = simulation->read("p.energy");
  double worst = 0;
  while (!simulation->finished()) {
    simulation->step();
    worst = std::max(worst, std::abs(simulation->read("p.energy") - start));
  }
  EXPECT_LT(worst, 0.02 * g * 0.5 * (1 - std::cos(2)));
}

TEST(Spring, HasTheFrequencyOfTheoryAndLosesNothing) {
  auto simulation =
      started(slider, {"models.p.joints.rail.drive=none", "models.p.joints.rail.angle=0.1",
                       "models.p.joints.rail.spring.stiffness=200",
                       "measures={late: {of: p.angle.rail, reduce: max, from: 4}}"});
  EXPECT_THAT(period_of(*simulation, "p.angle.rail", 0),
              Close(2 * pi * std::sqrt(2 / 200.0), 0.001));
  EXPECT_THAT(simulation->read("late"), Close(0.1, 0.002));
}

TEST(Spring, IsStableAtAnyStiffness) {
  auto simulation =
      finished(slider, {"models.p.joints.rail.drive=none", "models.p.joints.rail.angle=0.001",
                        "models.p.joints.rail.spring={stiffness: 1e9, damping: 1e5}"});
  EXPECT_NEAR(simulation->read("p.angle.rail"), 0, 1e-6);
}

TEST(Drive, TorqueAcceleratesAsNewtonSaysAndItsWorkIsTheEnergy) {
  auto simulation = finished(slider, {"models.p.joints.rail.drive=torque",
                                      "models.p.controller={type: constant, value: 3}"});
  EXPECT_THAT(simulation->read("p.rate.rail"), Close(3 / 2.0 * 5, 1e-9));
  EXPECT_THAT(simulation->read("p.work"), Close(simulation->read("p.energy"), 1e-9));
}

TEST(Drive, NeverExceedsItsLimitHoweverStiff) {
  for (const std::string stiffness : {"10", "1e4", "1e8"}) {
    auto simulation = finished(
        slider, {"models.p.servo={max_torque: 0.5, max_speed: .inf, stiffness: " + stiffness + "}",
                 "models.p.controller={type: constant, value: 10}", "duration=1"});
    EXPECT_THAT(simulation->read("p.rate.rail"), Close(0.25, 1e-6)) << stiffness;
  }
}

TEST(Drive, FollowsAtItsMaxSpeed) {
  auto simulation = finished(
      slider, {"models.p.servo={stiffness: 500, damping: 40, max_torque: 100, max_speed: 0.3}",
               "models.p.controller={type: constant, value: 10}"});
  EXPECT_THAT(simulation->read("p.rate.rail"), Close(0.3, 1e-6));
}

TEST(Drive, HoldsAVelocity) {
  auto simulation =
      finished(slider, {"models.p.joints.rail.drive=velocity", "models.p.servo.damping=20",
                        "models.p.controller={type: constant, value: -0.7}"});
  EXPECT_THAT(simulation->read("p.rate.rail"), Close(-0.7, 1e-6));
}

TEST(Drive, SagsUnderALoadAsItsStiffnessSays) {
  auto simulation = finished(
      slider, {"world.gravity=[-1, 0, 0]", "models.p.servo={stiffness: 100, damping: 30}"});
  EXPECT_THAT(simulation->read("p.angle.rail"), Close(-0.02, 1e-4));
  EXPECT_THAT(simulation->read("p.load.rail"), Close(2, 1e-4));
}

TEST(Limit, StopsAJointWithoutOvershoot) {
  auto simulation =
      finished(slider, {"world.gravity=[-30, 0, 0]", "models.p.joints.rail.drive=none",
                        "models.p.joints.rail.limits=[-0.8, 1]",
                        "measures={least: {of: p.angle.rail, reduce: min}}"});
  EXPECT_NEAR(simulation->read("least"), -0.8, 1e-9);
  EXPECT_NEAR(simulation->read("p.rate.rail"), 0, 1e-9);
}

TEST(FreeTree, CannotSwimThroughEmptySpace) {
  auto simulation = started(tumbler);
  const Totals before = simulation->models().totals(0);
  simulation->run_to_end();
  const Totals after = simulation->models().totals(0);
  EXPECT_GT(after.work, 0.5);
  EXPECT_LT(norm(after.momentum - before.momentum), 1e-10);
  EXPECT_LT(norm(after.angular_momentum - before.angular_momentum), 1e-10);
  EXPECT_LT(norm(after.moment - before.moment - 4 * before.momentum), 1e-10);
}

TEST(FreeTree, ConvergesAtFirstOrder) {
  const auto tip = [](int refine) {
    return finished(tumbler, {"duration=1", "world.refine=" + std::to_string(refine)})
        ->world()
        .find("t.hand")
        ->pose()
        .position;
  };
  const Vec3 limit = tip(64);
  EXPECT_LT(norm(tip(1) - limit), 0.01);
  EXPECT_LT(norm(tip(4) - limit), norm(tip(1) - limit) / 2.5);
}

TEST(FreeBody, ASymmetricTopPrecessesAsEulerSays) {
  auto simulation = finished(R"(
duration: 1
world: {gravity: [0, 0, 0], refine: 8}
models: {top: {type: cylinder, radius: 0.2, length: 0.05, mass: 1, spin: [1, 0, 10]}})");
  const double across = 0.04 / 4 + 0.0025 / 12;
  const Vec3 momentum{across, 0, 0.02 * 10};
  const Vec3 expected = rotation(normalized(momentum), norm(momentum) / across) * Vec3{0, 0, 1};
  EXPECT_LT(norm(simulation->world().find("top")->pose().orientation * Vec3{0, 0, 1} - expected),
            0.003);
}

TEST(Divergence, IsReportedWithTheModelAndTheTime) {
  auto simulation =
      started(slider, {"models.p.joints.rail.drive=torque", "models.p.servo.max_torque=1e30",
                       "models.p.controller={type: constant, value: 1e20}"});
  EXPECT_THAT(error_of([&] { simulation->run_to_end(); }),
              Says("scene.yaml:5:3: models.p", "diverged at 0 s"));
}

}  // namespace
}  // namespace wriggle
