// What a description can hold, against closed forms: in both engines, and in lanes.
#include "tests/physics/worlds.h"

namespace wriggle {
namespace {

class Described : public testing::TestWithParam<Stepper> {
 protected:
  static constexpr int rate = 1000;

  void run_for(double seconds) {
    run(*world, static_cast<int>(std::lround(seconds * rate)), GetParam());
  }
  /// A wheel about z, of that moment of inertia.
  static LinkPlan wheel(double moment) {
    return {
        .name = "wheel", .mass = 1, .inertia = Inertia{{}, {moment, moment, moment}}, .parent = 0};
  }

  std::unique_ptr<Engine> world = make_engine(
      {.rate = rate,
       .engine = GetParam() == Stepper::bullet ? EngineKind::bullet : EngineKind::native});
};

TEST_P(Described, ArmatureAddsToAJointsInertiaAndItsEnergy) {
  Axis& axis = add_fixed_tree(*world, {wheel(0.2)})[1]->axes()[0];
  axis.armature = 0.3;
  axis.drive.force = 1;
  run_for(1);
  EXPECT_NEAR(axis.rate, 2, 1e-4);
  Totals totals;
  world->account("", totals);
  EXPECT_NEAR(totals.energy, 1, 1e-3);
  EXPECT_NEAR(totals.work, 1, 1e-3);
}

TEST_P(Described, DryFrictionHoldsAndThenTakesItsShare) {
  Axis& axis = add_fixed_tree(*world, {wheel(0.5)})[1]->axes()[0];
  axis.dry_friction = 0.4;
  axis.drive.force = 0.39;
  run_for(0.5);
  EXPECT_NEAR(axis.angle, 0, 1e-6);
  axis.drive.force = 1.4;
  run_for(0.5);
  EXPECT_NEAR(axis.rate, 1, 1e-4);
}

TEST_P(Described, ARotorThatOutweighsItsLinkSlowsItAtALimitToo) {
  Axis& axis = add_fixed_tree(*world, {wheel(1e-5)})[1]->axes()[0];
  axis.armature = 1;
  axis.limits = {-1, 0.1};
  axis.drive.force = 2;
  run_for(0.2);
  EXPECT_NEAR(axis.rate, 0.4, 1e-3);
  run_for(0.5);
  EXPECT_NEAR(axis.angle, 0.1, 1e-4);
}

// I ω' = τ (1 − ω / ω₀), however light the wheel is.
TEST_P(Described, ATorqueThatFallsWithSpeedNearsItsTopSpeed) {
  const auto links = add_fixed_tree(*world, {wheel(0.5), wheel(1e-5)});
  for (Link* link : {links[1], links[2]})
    link->axes()[0].drive = {.force = -9, .max_force = 2, .no_load_speed = 4};
  run_for(1);
  EXPECT_NEAR(links[1]->axes()[0].rate, -4 * (1 - std::exp(-1)), 2e-3);
  EXPECT_NEAR(links[2]->axes()[0].rate, -4, 1e-3);
}

TEST_P(Described, AnActuatorOnASumDrivesEachJointByItsFactor) {
  const auto links = add_fixed_tree(*world, {wheel(1), wheel(2)});
  const ActuatorHandle handle =
      world->add_actuator({.length = {.joints = {{links[1], 1}, {links[2], -3}}},
                           .gain = {2, 0, 0},
                           .force = {-1, 1.5}});
  handle.input = 1;
  run_for(1);
  EXPECT_NEAR(handle.force(), 1.5, 1e-5);
  EXPECT_NEAR(links[1]->axes()[0].rate, 1.5, 1e-3);
  EXPECT_NEAR(links[2]->axes()[0].rate, -2.25, 1e-3);
}

TEST_P(Described, ABodyThatSlidesFarKeepsItsInertia) {
  const auto links = add_fixed_tree(
      *world,
      {{.name = "cart", .parent = 0, .joint = {JointPlan::Kind::slider, {}, {1, 0, 0}, 2000}},
       bob({0, 0, -0.1}, 1, 1, {.axis = {1, 0, 0}, .angle = 0.02})});
  run_for(pi * std::sqrt(0.1 / gravity));
  EXPECT_NEAR(links[2]->axes()[0].angle, -0.02, 1e-4);
}

TEST_P(Described, ACouplingPassesLoadBothWays) {
  const auto links = add_fixed_tree(*world, {wheel(1), wheel(0.25)});
  world->couple({.follower = links[2], .leader = links[1], .gain = -2});
  links[2]->axes()[0].drive.force = 1;
  run_for(1);
  // The leader feels −2 N·m, and an inertia of 1 + 2² · 0.25.
  EXPECT_NEAR(links[1]->axes()[0].rate, -1, 1e-3);
  EXPECT_NEAR(links[2]->axes()[0].angle, -2 * links[1]->axes()[0].angle, 1e-4);
}

TEST_P(Described, AParallelogramSwingsAsOnePendulum) {
  const auto hinge = [](const Vec3& at, double angle) {
    return JointPlan{.anchor = at, .axis = {0, 1, 0}, .angle = angle};
  };
  LinkPlan coupler = bob({0.5, 0, -1}, 2, 1, hinge({0, 0, -1}, -0.05));
  coupler.inertia->moments = {0.1, 0.1, 0.1};
  const auto links = add_fixed_tree(*world, {bob({0, 0, -1}, 1, 0, hinge({}, 0.05)), coupler,
                                             bob({1, 0, -1}, 1, 0, hinge({1, 0, 0}, 0.05))});
  world->close_loop({links[2], {0.5, 0, 0}}, {links[3], {}});
  run_for(pi * std::sqrt(1 / gravity));
  EXPECT_NEAR(links[1]->axes()[0].angle, -0.05, 2e-4);
  EXPECT_LT(norm(links[2]->pose() * Vec3{0.5, 0, 0} - links[3]->pose().position), 1e-4);
}

TEST_P(Described, ATendonOverPulleysIsAtwoodsMachine) {
  const JointPlan upright{.kind = JointPlan::Kind::slider};
  const auto links =
      add_fixed_tree(*world, {bob({0, 0, -3}, 3, 0, upright), bob({1, 0, -3}, 1, 0, upright)});
  const World::Tendon& rope = world->add_tendon(
      {.path = {{links[1], {}}, {links[0], {}}, {links[0], {1, 0, 0}}, {links[2], {}}}});
  run_for(0.5);
  EXPECT_NEAR(links[2]->axes()[0].rate, gravity / 4, 2e-3);
  EXPECT_NEAR(rope.tension, 1.5 * gravity, 0.1);
}

TEST_P(Described, ATendonOnlyPullsAndItsMotorDoesWork) {
  const auto links = add_fixed_tree(*world, {bob({0, 0, -1}, 2, 0, {JointPlan::Kind::slider})});
  World::Tendon& rope = world->add_tendon(
      {.path = {{links[0], {}}, {links[1], {}}}, .target = 1.5, .stiffness = 2000, .damping = 200});
  run_for(0.2);
  EXPECT_NEAR(links[1]->axes()[0].rate, -0.2 * gravity, 1e-4);
  run_for(2);
  EXPECT_NEAR(links[1]->pose().position.z, -1.5 - 2 * gravity / 2000, 1e-4);
  rope.target = 1;
  rope.max_speed = 0.1;
  rope.damping = 20;
  run_for(6);
  EXPECT_NEAR(rope.work, (2 * gravity + 20 * 0.1) * 0.5, 0.1);
}

// At rest a_ref = −k r must cancel the part (1 − d) / d of gravity that the softness lets through.
TEST_P(Described, ASoftContactSinksAsItsLawSays) {
  add_solid(*world, {.kind = Shape::Kind::plane}, {}, 0);
  const Softness soft{.time_constant = 0.05, .least_impedance = 0.8, .most_impedance = 0.8};
  world->set_contact_rules({{{.softness = soft, .elliptic = true}}, {{0, 1.0 / 5}}, {-1}});
  const Link* body = add_solid(*world, ball(0.1), {{0, 0, 0.1}}, 5);
  run_for(1.5);
  EXPECT_NEAR(0.1 - body->pose().position.z, gravity * (1 - 0.8) * 0.05 * 0.05, 2e-5);
}

TEST_P(Described, WeldedLinksSwingAsTheirSum) {
  const auto links =
      add_fixed_tree(*world, {bob({0.3, 0, -1}, 1, 0, {.axis = {0, 1, 0}, .angle = 0.02}),
                              bob({-0.15, 0, -2}, 2, 1, {JointPlan::Kind::fixed})});
  const double inertia = 1.09 + 2 * 4.0225;
  run_for(pi * std::sqrt(inertia / (5 * gravity)));
  EXPECT_NEAR(links[1]->axes()[0].angle, -0.02, 2e-5);
  EXPECT_NEAR(norm(links[2]->centre_of_mass()), std::hypot(0.15, 2), 1e-5);
}

TEST_P(Described, AnExactDriveHasItsSpeedAndReportsTheForce) {
  Axis& axis = add_fixed_tree(*world, {bob({}, 3, 0, {JointPlan::Kind::slider})})[1]->axes()[0];
  axis.drive = {.speed = 0.5, .law = Axis::Drive::Law::exact};
  run_for(1);
  EXPECT_NEAR(axis.angle, 0.5, 1e-4);
  // In Bullet a tree whose joints are all exact is kinematic, and no force is worked out.
  EXPECT_NEAR(axis.load, GetParam() == Stepper::bullet ? 0 : 3 * gravity, 1e-2);
}

TEST_P(Described, GroundFrictionStopsASlidingRootThatNeverTurns) {
  Link* puck = world->add(TreePlan{.root = TreePlan::Root::sliding,
                                   .placement = {.velocity = {-2, 0, 0}},
                                   .links = {bob({}, 1)}})[0];
  world->add_ground_friction({.link = puck, .coefficients = {.forward = 0.1, .backward = 0.5}});
  puck->apply_torque({0, 0, 1});
  run_for(1);
  EXPECT_NEAR(puck->pose().position.x, -4 / gravity, 2e-3);
  EXPECT_EQ(puck->spin(), Vec3{});
}

TEST_P(Described, ABallSinksAtItsTerminalSpeed) {
  world->add_fluid({.viscosity = 0, .flow = {0, 0, 0.25}});
  const double volume = 4 * pi * 1e-3 / 3;
  const Link* body = add_solid(*world, ball(0.1), {{1000, 0, -500}}, 2000 * volume);
  run_for(3);
  EXPECT_NEAR(body->velocity_at(body->centre_of_mass()).z,
              0.25 - std::sqrt(2 * volume * gravity / (0.47 * pi * 0.01)), 1e-3);
}

INSTANTIATE_TEST_SUITE_P(In, Described,
                         testing::Values(Stepper::single, Stepper::lanes, Stepper::bullet),
                         [](const auto& test) {
                           return test.param == Stepper::single  ? "a_single_run"
                                  : test.param == Stepper::lanes ? "lanes"
                                                                 : "bullet";
                         });

}  // namespace
}  // namespace wriggle
