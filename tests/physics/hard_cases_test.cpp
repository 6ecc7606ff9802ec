// What contacts that are found ahead of time, iterations and explicit terms could get wrong.
#include <wriggle/random.h>

#include "tests/physics/worlds.h"

namespace wriggle {
namespace {

using Form = Shape::Kind;

class Hard : public testing::TestWithParam<Stepper> {
 protected:
  void begin(const Vec3& pull = {0, 0, -gravity}) {
    world = make_engine(
        {.gravity = pull,
         .engine = GetParam() == Stepper::bullet ? EngineKind::bullet : EngineKind::native});
  }
  void run_for(double seconds) {
    run(*world, static_cast<int>(std::lround(seconds * 240)), GetParam());
  }
  Link* fixed(const Vec3& size, const Vec3& centre, const Surface& surface = {}) {
    return add_solid(*world, block(size), {centre}, 0, surface);
  }
  void add_ground() { add_solid(*world, {Form::plane}, {}, 0); }
  [[nodiscard]] double energy() const {
    Totals totals;
    world->account("", totals);
    return totals.energy;
  }

  std::unique_ptr<Engine> world;
};

/// What docs/engines.md lists as beyond Bullet.
class HardForBullet : public Hard {};

TEST_P(Hard, FlushTilesAreAFloorAtAnySpeedAndSize) {
  for (const double size : {0.002, 0.1, 20.0}) {
    if (size < 0.01 && GetParam() != Stepper::single) continue;  // As the manual says.
    for (const double speed : {0.3 * size, 10 * size, 90 * size}) {
      for (const Shape& shape : {block({size, size, size}), ball(size / 2)}) {
        begin();
        const double tile = std::max(speed / 7, 1.1 * size);
        for (int i = 0; i < 9; ++i)
          fixed({tile, 50 * size, size}, {(i - 0.45) * tile, 0, -size / 2});
        const Link* body = add_solid(*world, shape, {{-0.6 * size, 0, size / 2}}, 1,
                                     {.friction = 0}, {speed, 0.1 * speed, 0});
        run_for(1);
        EXPECT_NEAR(body->centre_of_mass().x + 0.6 * size, speed, 0.03 * speed)
            << size << " m, kind " << static_cast<int>(shape.kind);
      }
    }
  }
}

TEST_P(Hard, WhatMissesACornerFliesOn) {
  Random random;
  for (const Form form : {Form::sphere, Form::box, Form::cylinder, Form::capsule}) {
    for (int trial = 0; trial < 5; ++trial) {
      begin({});
      const double speed = random.uniform(1, 60);
      fixed({0.2, 0.2, 0.2}, {random.uniform(0.3, 0.5), 0, 0});
      const Link* body = add_solid(*world, {form, {0.04, 0.04, 0.04}, 0.02, 0.05}, {{0, 0.121, 0}},
                                   1, {}, {speed, 0, 0});
      run_for(1);
      EXPECT_NEAR(body->centre_of_mass().x, speed, 1e-3 * speed) << static_cast<int>(form);
    }
  }
}

TEST_P(Hard, ABoxDropsIntoASlotOneMillimetreWider) {
  begin();
  add_ground();
  for (const double side : {-1, 1}) fixed({0.2, 0.4, 0.3}, {side * 0.1505, 0, 0.15});
  const Link* body = add_solid(*world, block({0.1, 0.1, 0.1}), {{0.0002, 0, 1}}, 1);
  run_for(1);
  EXPECT_NEAR(body->centre_of_mass().z, 0.05, 5e-4);
}

TEST_P(HardForBullet, ACubeFallsOnceItsCentreIsPastTheEdge) {
  for (const double beyond : {-0.0015, 0.0015}) {
    for (const bool table_first : {true, false}) {
      begin();
      add_ground();
      if (table_first) fixed({0.1, 0.1, 0.1}, {-0.05, 0, 0.05});
      const Link* cube = add_solid(*world, block({0.01, 0.01, 0.01}), {{beyond, 0, 0.105}}, 0.001);
      if (!table_first) fixed({0.1, 0.1, 0.1}, {-0.05, 0, 0.05});
      run_for(2);
      EXPECT_NEAR(cube->centre_of_mass().z, beyond > 0 ? 0.005 : 0.105, 3e-4) << table_first;
    }
  }
}

TEST_P(HardForBullet, AThinWallStopsWhatIsStruckInThatStep) {
  begin({});
  fixed({0.004, 2, 2}, {0.02, 0, 0});
  const Link* struck = add_solid(*world, ball(0.01), {}, 0.01);
  add_solid(*world, ball(0.1), {{-0.3, 0, 0}}, 1, {}, {30, 0, 0});
  run_for(0.5);
  EXPECT_LT(struck->centre_of_mass().x, 0.02);
}

TEST_P(HardForBullet, ALightBoxBearsOneAHundredTimesAsHeavy) {
  begin();
  add_ground();
  add_solid(*world, block({0.2, 0.2, 0.2}), {{0, 0, 0.1}}, 1);
  const Link* heavy = add_solid(*world, block({0.2, 0.2, 0.2}), {{0.01, 0.02, 0.3}}, 100);
  run_for(10);
  EXPECT_LT(norm(heavy->centre_of_mass() - Vec3{0.01, 0.02, 0.3}), 2e-3);
}

TEST_P(Hard, FlatFingersHoldABoxWithoutLettingItTurn) {
  begin();
  const Surface surface{.friction = 0.5};
  const auto finger = [&](double side) {
    return LinkPlan{.name = "finger",
                    .tree_from_link = {{0.11 * side, 0, 0}},
                    .parts = {{block({0.02, 0.1, 0.1})}},
                    .mass = 0.1,
                    .surface = surface,
                    .parent = 0,
                    .joint = {.kind = JointPlan::Kind::slider, .axis = {-side, 0, 0}}};
  };
  const std::vector<Link*> hand = add_fixed_tree(*world, {finger(-1), finger(1)});
  for (const int i : {1, 2}) hand[i]->axes()[0].drive.force = 15;
  const Link* box = add_solid(*world, block({0.2, 0.2, 0.2}), {}, 1, surface);
  run_for(5);
  EXPECT_GT(box->centre_of_mass().z, GetParam() == Stepper::lanes ? -0.03 : -0.002);
}

TEST_P(Hard, ASlowElasticBallBounces) {
  begin({});
  fixed({0.2, 2, 2}, {0.21, 0, 0}, {.restitution = 1});
  const Link* body = add_solid(*world, ball(0.1), {}, 1, {.restitution = 1}, {0.02, 0, 0});
  run_for(1);
  EXPECT_NEAR(body->velocity_at(body->centre_of_mass()).x, -0.02, 2e-4);
}

TEST_P(HardForBullet, AFreeBodyKeepsItsEnergy) {
  for (const auto& [shape, spin] : {std::pair(block({0.3, 0.2, 0.05}), Vec3{0.1, 10, 0}),
                                    {Shape{Form::cylinder, {}, 0.1, 0.02}, Vec3{1, 0, 300}}}) {
    begin({});
    add_solid(*world, shape, {}, 1)->set_velocity({}, spin);
    const double before = energy();
    run_for(30);
    EXPECT_NEAR(energy(), before, 2e-3 * before);
  }
}

TEST_P(HardForBullet, ASpringNeverSwingsPastItsRelease) {
  for (double stiffness = 1e3; stiffness < 1e10; stiffness *= 3) {
    begin({});
    Axis& axis =
        add_fixed_tree(*world,
                       {bob({}, 1, 0, {.kind = JointPlan::Kind::slider, .axis = {1, 0, 0}})})[1]
            ->axes()[0];
    axis.spring = {.stiffness = stiffness, .rest = 0.01};
    for (int step = 0; step < 50; ++step) {
      run(*world, 1, GetParam());
      ASSERT_LT(std::abs(axis.angle - 0.01), 0.0101) << stiffness;
    }
  }
}

TEST_P(Hard, ABeadSinksInHoneyAsStokesSays) {
  begin();
  world->add_fluid({.level = 1, .density = 1000, .viscosity = 10});
  const Link* bead = add_solid(*world, ball(0.001), {}, 2500 * 4 * pi / 3 * 1e-9);
  run_for(0.5);
  EXPECT_NEAR(bead->velocity_at(bead->centre_of_mass()).z, -2.0 / 9 * 1500 * gravity * 1e-6 / 10,
              3e-6);
}

TEST_P(HardForBullet, AChainThatWhipsGainsNoEnergy) {
  begin();
  std::vector<LinkPlan> links;
  links.reserve(10);
  for (int i = 0; i < 10; ++i) {
    links.push_back({.name = "link",
                     .tree_from_link = {{0.1 * i + 0.05, 0, 0}},
                     .parts = {{block({0.1, 0.01, 0.01})}},
                     .mass = 0.1,
                     .parent = i,
                     .joint = {.anchor = {0.1 * i, 0, 0}, .axis = {0, 1, 0}}});
  }
  add_fixed_tree(*world, links);
  for (int second = 0; second < 20; ++second) {
    run_for(1);
    ASSERT_LT(energy(), 0.03 * gravity / 2) << second;  // Of what it has to lose.
  }
}

auto name_of(const testing::TestParamInfo<Stepper>& test) {
  return test.param == Stepper::single  ? "a_single_run"
         : test.param == Stepper::lanes ? "lanes"
                                        : "bullet";
}

INSTANTIATE_TEST_SUITE_P(In, Hard,
                         testing::Values(Stepper::single, Stepper::lanes, Stepper::bullet),
                         name_of);
INSTANTIATE_TEST_SUITE_P(In, HardForBullet, testing::Values(Stepper::single, Stepper::lanes),
                         name_of);

/// A body is thrown at a floor. The same scene is built in several ways.
struct Throw {
  Shape shape;
  Pose start;
  Vec3 velocity;

  explicit Throw(Random& random)
      : shape{std::array{Form::sphere, Form::box, Form::cylinder, Form::capsule}[random.below(4)],
              {0.12, 0.1, 0.08},
              0.05,
              0.1},
        start{{random.uniform(-0.3, -0.1), 0, random.uniform(0.12, 0.2)},
              rotation({0.6, 0, 0.8}, random.uniform(0, 3))},
        velocity{random.uniform(1, 2), random.uniform(-0.3, 0.3), 0} {}

  /// In the scene's own frame.
  [[nodiscard]] Vec3 end(const Pose& place, bool body_first, bool cut) const {
    const std::unique_ptr<Engine> world =
        make_engine({.gravity = place.orientation * Vec3{0, 0, -gravity}});
    const Surface surface{.friction = 0.2};
    const auto add_body = [&] {
      return add_solid(*world, shape, place * start, 1, surface, place.orientation * velocity);
    };
    const Link* body = body_first ? add_body() : nullptr;
    for (const double x : cut ? std::vector{-1.0, 1.0} : std::vector{0.0}) {
      add_solid(*world, block({cut ? 2.0 : 4.0, 4, 0.2}), place * Pose{{x, 0, -0.1}}, 0, surface);
    }
    if (!body_first) body = add_body();
    Totals before;
    world->account("", before);
    for (int step = 0; step < 100; ++step) {
      run(*world, 1);
      Totals now;
      world->account("", now);
      EXPECT_LT(now.energy, before.energy + 1e-3);
    }
    return inverse(place) * body->centre_of_mass();
  }
};

TEST(Invariance, OrderPlaceAndCutsChangeNothingAndNoEnergyIsGained) {
  Random random;
  for (int trial = 0; trial < 24; ++trial) {
    const Throw scene(random);
    const Vec3 plain = scene.end({}, false, false);
    const Pose elsewhere{{30, -70, 5}, rotation(normalized(Vec3{1, 2, 3}), random.uniform(0, 6))};
    EXPECT_LT(norm(scene.end({}, true, false) - plain), 5e-3) << trial;
    EXPECT_LT(norm(scene.end(elsewhere, false, false) - plain), 5e-3) << trial;
    EXPECT_LT(norm(scene.end({}, false, true) - plain), 5e-3) << trial;
  }
}

}  // namespace
}  // namespace wriggle
