#include <fmt/format.h>

#include "plugins/capabilities/forward.h"
#include "runner/checking/determinism.h"
#include "runner/files.h"
#include "runner/search/scorer.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::DoubleNear;

const std::string floating = R"(
duration: 3
world: {gravity: [0, 0, 0]}
models:
  arm: {type: hydrostat}
)";
const std::string waving = "models.arm.controller={type: serpenoid, amplitude: 0.6, lag: 0.4}";
const std::string solid = "models.arm.dimensions=3";

std::string holding(const std::string& values) {
  return "models.arm.controller={type: constant, value: [" + values + "]}";
}

Vec3 tip_of(const Simulation& simulation) {
  return {simulation.read("arm.tip_x"), simulation.read("arm.tip_y"), simulation.read("arm.tip_z")};
}

TEST(Hydrostat, HasThePapersMuscles) {
  EXPECT_EQ(started(floating)->channels().matching("arm.*", Role::actuator).size(), 33U);
  EXPECT_EQ(tip_of(*finished(floating)), (Vec3{1, 0, 0}));
}

// A square cell of constant area is s long and 1/s wide, and rests where its springs' energy is
// least.
TEST(Hydrostat, ShortensAsTheEnergyOfOneCellSays) {
  const auto energy = [](double s) {
    const double diagonal = std::hypot(s, 1 / s) / std::sqrt(2) - 1;
    return std::pow(s - 0.7, 2) + std::pow(1 / s - 1, 2) + 0.8 * diagonal * diagonal;
  };
  double best = 1;
  for (int i = 0; i < 3000; ++i) best = energy(1 - i * 1e-4) < energy(best) ? 1 - i * 1e-4 : best;
  const auto end = [](int segments) {
    return finished(floating, {holding("1, 1, 0"), fmt::format("models.arm.segments={}", segments),
                               fmt::format("models.arm.length={}", segments * 0.1)})
        ->read("arm.tip_x");
  };
  EXPECT_THAT(end(12) - end(8), Close(0.4 * best, 0.01));
}

TEST(Hydrostat, KeepsEachCellsVolumeAtFullContraction) {
  for (const char* values : {"1, 1, 0", "1, 1, -1", "-1, -1, 1", "0, 0, 1", "1, 0, 0"}) {
    EXPECT_LT(finished(floating, {holding(values)})->read("arm.volume_error"), 0.01) << values;
  }
  for (const char* values : {"1, 1, 1, 1, 0, 0, 0", "1, 0, 0, 0, 0, 0, 0", "0, 0, 0, 0, 1, 0, 0",
                             "0, 0, 0, 0, 0, 1, 0"}) {
    EXPECT_LT(finished(floating, {solid, holding(values)})->read("arm.volume_error"), 0.03)
        << values;
  }
}

TEST(Hydrostat, BendsLiftsExtendsAndTwists) {
  const auto posed = [](const std::string& posture) {
    return finished(floating, {solid, "models.arm.posture={" + posture + "}", "duration=0.5"});
  };
  const Vec3 bent = tip_of(*posed("bend: 0.2"));
  const Vec3 lifted = tip_of(*posed("lift: 0.2"));
  EXPECT_GT(bent.y, 0.3);
  EXPECT_THAT(lifted.z, Close(bent.y, 1e-6));
  EXPECT_GT(posed("bend: 0.2")->read("arm.angle.5"), 0.05);
  EXPECT_GT(tip_of(*posed("stretch: 1")).x, 1.2);

  const auto twisted = posed("twist: 0.2");
  const auto outline = dynamic_cast<const Supple&>(*twisted->scene().models[0].plugin).outline();
  EXPECT_GT(outline[4].z, 0.003) << "the first ring's left node has turned up, about +x";
  EXPECT_THAT(tip_of(*twisted).y, DoubleNear(0, 1e-6));
}

TEST(Hydrostat, StartsAtRestInItsPosture) {
  const auto simulation =
      started(floating, {"models.arm.posture={bend: [0.4, -0.3], stretch: -0.5}"});
  const Vec3 start = tip_of(*simulation);
  simulation->run_to_end();
  EXPECT_GT(start.y, 0.2);
  EXPECT_LT(norm(tip_of(*simulation) - start), 0.003);
}

TEST(Hydrostat, ConvergesOnThePapersIntegrator) {
  for (const std::string& dimensions : {std::string("models.arm.dimensions=2"), solid}) {
    const auto tip = [&](const std::string& how) {
      return tip_of(*finished(floating, {dimensions, waving, "duration=0.5", how}));
    };
    const Vec3 reference = tip("models.arm.integrator=rk4");
    const double coarse = norm(tip("world.refine=1") - reference);
    EXPECT_LT(coarse, 0.002);
    EXPECT_LT(norm(tip("world.refine=4") - reference), 0.002);
  }
}

TEST(Hydrostat, IsStableForAnyBuildUnderAnyCommands) {
  Random random{7};
  for (int trial = 0; trial < 24; ++trial) {
    std::string values;
    const int dimensions = 2 + trial % 2;
    const int segments = 2 + static_cast<int>(random.below(12));
    const int count = (4 * dimensions - 5) * (trial < 12 ? 1 : segments);
    for (int i = 0; i < count; ++i) values += random.uniform() < 0.5 ? "-1, " : "1, ";
    const std::string arm = fmt::format(
        "models.arm={{type: hydrostat, dimensions: {}, segments: {}, width: {}, taper: {}, "
        "stiffness: {}, fixed: {}, position: [0, 0, 0.2]}}",
        dimensions, segments, random.uniform(0.05, 0.15), random.uniform(0.3, 1.3),
        random.uniform(1e5, 2e6), trial % 3 > 0);
    const auto simulation =
        finished(floating, {arm, holding(values), "duration=0.6", "world.gravity=[0, 0, -9.81]",
                            "models.floor={type: plane}"});
    EXPECT_LT(simulation->read("arm.volume_error"), 0.3) << arm << values;
  }
}

TEST(Hydrostat, ConservesMomentumWhenFree) {
  const auto simulation =
      finished(floating, {solid, waving, "models.arm.fixed=false", "models.arm.drag=0"});
  const Totals totals = simulation->models().totals(0);
  EXPECT_GT(totals.work, 1);
  EXPECT_LT(norm(totals.momentum), 1e-9);
  EXPECT_LT(norm(totals.angular_momentum), 1e-3);
  EXPECT_LT(totals.energy, totals.work);
}

TEST(Hydrostat, SlidesAsCoulombSaysAndThenStays) {
  const Settings thrown{solid,
                        "world.gravity=[0, 0, -9.81]",
                        "models.floor={type: plane}",
                        "models.arm.fixed=false",
                        "models.arm.drag=0",
                        "models.arm.friction=0.25",
                        "models.arm.position=[0, 0, 0.04545]",
                        "models.arm.velocity=[1, 0, 0]"};
  EXPECT_THAT(finished(floating, thrown)->read("arm.distance"), Close(1 / (2 * 0.25 * g), 0.03));

  Settings slope = thrown;
  slope.insert(slope.end(), {"models.arm.velocity=[0, 0, 0]", "world.gravity=[2, 0, -9.81]"});
  EXPECT_LT(finished(floating, slope)->read("arm.distance"), 1e-3);
}

TEST(Hydrostat, GainsNoEnergyFromContacts) {
  for (const char* turn : {"[0, 0, 0, 1]", "[0.2, 0.3, 0, 0.933]"}) {
    const auto simulation =
        started(floating,
                {solid, "duration=1.5", "world.gravity=[0, 0, -9.81]", "models.floor={type: plane}",
                 "models.arm.fixed=false", "models.arm.drag=0", "models.arm.taper=0.6",
                 "models.arm.position=[0, 0, 0.6]", std::string("models.arm.orientation=") + turn});
    const double first = simulation->read("arm.energy");
    for (; !simulation->finished(); simulation->step()) {
      ASSERT_LE(simulation->read("arm.energy"), first + 1e-9) << turn;
    }
  }
}

TEST(Hydrostat, SinksAtTheSpeedThatDragAllows) {
  const auto simulation =
      finished(floating, {solid, "world.gravity=[0, 0, -9.81]", "models.arm.fixed=false",
                          "models.arm.drag=0", "models.arm.water=1000", "models.arm.density=1500"});
  EXPECT_THAT(simulation->read("arm.speed"), Close(std::sqrt(0.5 * g * pi / 22), 0.01));
}

TEST(Hydrostat, IsHeldByEveryKindOfShape) {
  const ScratchFolder folder;
  write_file(folder.path / "block.obj",
             "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\n"
             "v 1 1 1\nv -1 1 1\nf 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\n"
             "f 4 1 5 8\n");
  const std::string push = holding("0.3, -0.3, 0");
  const double free = finished(floating, {push})->read("arm.y");
  std::vector<double> held;
  for (const std::string& shape : Settings{
           "sphere, radius: 0.1", "cylinder, radius: 0.1, length: 1", "box, size: [0.2, 0.2, 0.2]",
           "mesh, scale: 0.1, file: '" + (folder.path / "block.obj").string() + "'"}) {
    const auto simulation =
        finished(floating, {push, "models.it={position: [0.7, 0.16, 0], type: " + shape + "}"});
    held.push_back(simulation->read("arm.y"));
    EXPECT_LT(held.back(), free / 2) << shape;
    EXPECT_THAT(simulation->read("arm.penetration"), DoubleNear(0.001, 0.001)) << shape;
  }
  EXPECT_THAT(held[0], DoubleNear(held[1], 1e-6));
  EXPECT_THAT(held[2], DoubleNear(held[3], 1e-3));
}

TEST(Hydrostat, IsEasedOutOfWhatItStartsIn) {
  const auto simulation =
      finished(floating, {"models.it={type: sphere, radius: 0.1, position: [0.7, 0.02, 0]}"});
  EXPECT_LT(simulation->read("arm.tip_y"), -0.1);
  EXPECT_LT(simulation->read("arm.volume_error"), 0.1);
}

TEST(Hydrostat, DoesNotPassThroughItself) {
  const auto nearest = [](const std::string& contact) {
    const auto simulation =
        started(floating, {holding("1, -1, 0"), "models.arm.segments=16", contact});
    const auto& body = dynamic_cast<const Supple&>(*simulation->scene().models[0].plugin);
    double least = unlimited;
    for (; !simulation->finished(); simulation->step()) {
      const std::vector<Vec3> points = body.outline();
      for (int ring = 1; ring < 6; ++ring) {
        least = std::min(least,
                         norm(tip_of(*simulation) - (points[2 * ring] + points[2 * ring + 1]) / 2));
      }
    }
    return least;
  };
  EXPECT_LT(nearest("models.arm.self_contact=false"), 0.035);
  EXPECT_GT(nearest("models.arm.self_contact=true"), 0.055);
}

TEST(Hydrostat, TradesMomentumExactlyWithRigidBodiesOfAnyMass) {
  for (const double mass : {0.005, 1.0, 200.0}) {
    for (const char* how : {"models.arm.fixed=false", "models.arm.rides_on=ball"}) {
      const bool rides = std::string(how).ends_with("ball");
      const auto simulation = finished(
          floating,
          {solid, waving, "duration=1", "models.arm.drag=0", how,
           fmt::format("models.ball={{type: sphere, radius: 0.1, mass: {}, position: [{}, 0], "
                       "velocity: [0, -1, 0]}}",
                       mass, rides ? "-0.1, 0" : "0.5, 0.3")});
      const Totals arm = simulation->models().totals(0);
      const Totals ball = simulation->models().totals(1);
      EXPECT_GT(norm(arm.momentum), 0.1 * std::min(mass, 1.0)) << how << mass;
      EXPECT_LT(norm(arm.momentum + ball.momentum - Vec3{0, -mass, 0}), 1e-9) << how << mass;
      EXPECT_LT(arm.energy + ball.energy, arm.work + mass / 2) << how << mass;
    }
  }
}

TEST(Hydrostat, RestoresExactlyInContact) {
  for (const char* integrator : {"semi_implicit", "rk4"}) {
    const Value scene = yaml(
        floating, {solid, waving, "duration=0.4", "world.gravity=[0, 0, -9.81]",
                   std::string("models.arm.integrator=") + integrator, "models.arm.segments=5",
                   "models.arm.position=[0, 0, 0.1]", "models.floor={type: plane}",
                   "models.ball={type: sphere, radius: 0.1, mass: 1, position: [0.6, 0.2, 0.1]}"});
    EXPECT_EQ(nondeterminism(scene, builtins()), std::nullopt) << integrator;
  }
}

TEST(Hydrostat, ForksFollowBulletThroughContact) {
  const auto simulation =
      started(floating, {"duration=1.5", holding("0.4, -0.4, 0"),
                         "models.post={type: cylinder, radius: 0.1, position: [0.6, 0.25, 0]}"});
  const auto fork =
      dynamic_cast<const Forkable&>(*simulation->scene().models[0].plugin).fork(1 / 240.0);
  std::vector<Lanes> commands(33);
  for (std::size_t i = 0; i < 33; ++i) commands[i][9] = std::array{0.4F, -0.4F, 0.F}[i % 3];
  for (; !simulation->finished(); simulation->step()) fork->step(commands);
  EXPECT_GT(simulation->read("arm.penetration"), 0);
  EXPECT_LT(norm(fork->effector(9) - tip_of(*simulation)), 1e-3);
  EXPECT_LT(norm(fork->effector(8) - Vec3{1, 0, 0}), 1e-5);
}

TEST(Hydrostat, EvolvesInLanesAsInBulletWhateverItsNeighbours) {
  Scorer scorer(
      yaml(floating, {waving, "duration=1",
                      "evolve={genes: {models.arm.stiffness: [1e5, 2e6], "
                      "models.arm.width: [0.05, 0.1]}, fitness: arm.tip_y + arm.work / 100}"}),
      builtins());
  ASSERT_EQ(scorer.objection(), std::nullopt);
  const std::vector<Candidate> batch{{{2e5, 0.1}}, {{2e6, 0.05}}, {{8e5, 0.07}}};
  const auto lanes = scorer.score(batch, Scorer::In::lanes);
  const auto bullet = scorer.score(batch, Scorer::In::single_runs);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    EXPECT_THAT(lanes[i].fitness, DoubleNear(bullet[i].fitness, 2e-3));
  }
  EXPECT_EQ(scorer.score(std::span(batch).first(1), Scorer::In::lanes)[0].fitness,
            lanes[0].fitness);
}

TEST(Hydrostat, ASharedNetBendsItAlikeInLanesAndInBullet) {
  const Value document =
      yaml(floating, {"models.arm.controller={type: recurrent_net}", "duration=0.5",
                      "evolve={genes: {models.arm.controller.weights: [-1, 1]}, "
                      "fitness: arm.tip_y + arm.advance}"});
  Scorer scorer(document, builtins());
  ASSERT_EQ(scorer.objection(), std::nullopt);
  std::vector<Candidate> batch{{scorer.genes().start()}};
  ASSERT_EQ(batch[0].genes.size(), 3 * 22U);
  for (Random random; double& gene : batch[0].genes) gene = random.uniform(-1, 1);
  Simulation simulation(scorer.genes().applied(document, batch[0].genes), builtins());
  simulation.run_to_end();
  EXPECT_GT(std::abs(simulation.read("arm.tip_y")), 0.02);
  EXPECT_NEAR(scorer.score(batch, Scorer::In::lanes)[0].fitness, scorer.fitness().of(simulation),
              2e-3);
}

TEST(Hydrostat, RestsOnTheGround) {
  const Settings laid{solid,
                      "world=null",
                      "duration=0.3",
                      "models.arm.fixed=false",
                      "models.arm.width=0.1",
                      "models.arm.rest_on=floor",
                      "models.floor={type: plane, position: [0, 0, 2]}"};
  EXPECT_NEAR(started(floating, laid)->read("arm.z"), 2.05, 1e-9);
  EXPECT_NEAR(finished(floating, laid)->read("arm.z"), 2.05, 2e-3);
}

TEST(Hydrostat, RestsOnTheModelThatIsNamed) {
  const auto run =
      started(floating, {solid, "models.arm.width=0.1", "models.arm.rest_on=step",
                         "models.roof={type: box, size: [3, 3, 0.1], position: [0, 0, 5]}",
                         "models.step={type: box, size: [0.3, 1, 0.4], position: [0.5, 0, 0]}"});
  EXPECT_NEAR(run->read("arm.z"), 0.25, 1e-8);
}

const std::string worm = R"(
duration: 6
models:
  floor: {type: plane}
  arm:
    {type: hydrostat, dimensions: 3, segments: 8, length: 0.5, width: 0.05, fixed: false, drag: 0, friction: 0.6,
     rest_on: floor, controller: {type: serpenoid, actuators: across.*, amplitude: 0.6, frequency: 1.5, lag: -0.82}}
)";
const std::string rubber = "models.arm.youngs_modulus=8e5";

TEST(Hydrostat, ASymmetricWormCrawlsStraight) {
  EXPECT_LT(std::abs(finished(worm)->read("arm.y")), 0.05);
  const auto run = finished(worm, {rubber});
  EXPECT_GT(run->read("arm.advance"), 0.3);
  EXPECT_LT(std::abs(run->read("arm.y")), 1e-6);
}

TEST(Hydrostat, EvolvesInLanesAmongScenery) {
  const Value document =
      yaml(worm, {rubber, "duration=1.5",
                  "models.wall={type: box, size: [0.2, 1, 1], position: [0.66, 0, 0]}",
                  "evolve={genes: {models.arm.width: [0.04, 0.06], models.arm.heading: "
                  "[0, 3]}, fitness: arm.advance}"});
  Scorer scorer(document, builtins());
  ASSERT_EQ(scorer.objection(), std::nullopt);
  const std::vector<Candidate> batch{{{0.05, 0}}, {{0.06, 2.5}}, {{0.045, 1.5}}};
  const auto lanes = scorer.score(batch, Scorer::In::lanes);
  const auto single = scorer.score(batch, Scorer::In::single_runs);
  for (std::size_t i = 0; i < batch.size(); ++i)
    EXPECT_NEAR(lanes[i].fitness, single[i].fitness, 0.003);

  const std::vector<Candidate> other_first{batch[1], batch[0]};
  EXPECT_EQ(Scorer(document, builtins()).score(other_first, Scorer::In::lanes)[1].fitness,
            lanes[0].fitness);
  EXPECT_LT(single[0].fitness, single[1].fitness - 0.02) << "the wall stops the first";
}

TEST(Hydrostat, FeelsItsWeightByTouch) {
  const auto run = finished(worm, {"duration=0.5", "models.arm.controller=null",
                                   "models.arm.touch=true", "models.arm.drag=20"});
  double sum = 0;
  for (int i = 0; i < 8; ++i) sum += run->read(fmt::format("arm.touch.{}", i));
  EXPECT_THAT(sum, Close(run->models().totals(1).mass * g, 0.01));
}

TEST(Hydrostat, ClingsByItsSuckersUpToTheirStrength) {
  const auto fall = [](double newtons, int command) {
    return finished(worm,
                    {"duration=0.5", "world.gravity=[0, 0, 9.81]",
                     fmt::format("models.arm.suckers={}", newtons),
                     fmt::format(
                         "models.arm.controller={{type: constant, actuators: sucker.*, value: {}}}",
                         command)})
        ->read("arm.z");
  };
  EXPECT_LT(fall(4, 1), 0.026) << "each segment weighs 1.2 N";
  EXPECT_GT(fall(1, 1), 0.5);
  EXPECT_GT(fall(4, 0), 0.5);
}

TEST(Hydrostat, FeelsAWaterModelAsItsOwnWater) {
  const Settings sinking{
      solid,
      "world=null",
      "models.arm.fixed=false",
      "models.arm.drag=0",
      "models.arm.density=1500",
      "models.sea={type: water, position: [0, 0, 1], flow: [0, 0.3, 0], viscosity: 0}"};
  const Totals totals = finished(floating, sinking)->models().totals(0);
  EXPECT_THAT(totals.momentum.z / totals.mass, Close(-std::sqrt(0.5 * g * pi / 22), 0.01));
  EXPECT_THAT(totals.momentum.y / totals.mass, Close(0.3, 0.01));
}

TEST(Hydrostat, MeetsAnother) {
  const auto run = finished(floating, {solid, "duration=1", "models.arm.fixed=false",
                                       "models.arm.drag=0", "models.arm.velocity=[0, 1, 0]",
                                       ("models.other={type: hydrostat, dimensions: 3, fixed: "
                                        "false, drag: 0, position: [0, 0.3, 0]}")});
  const Totals other = run->models().totals(1);
  EXPECT_GT(other.momentum.y, other.mass / 2);
  EXPECT_LT(norm(other.momentum + run->models().totals(0).momentum - Vec3{0, other.mass, 0}), 1e-9);
  EXPECT_LT(run->read("arm.energy") + run->read("other.energy"), other.mass / 2);
}

TEST(Hydrostat, RefusesWhatItCannotBe) {
  EXPECT_THAT(refusal(floating, {"models.arm.posture.lift=1"}),
              testing::HasSubstr("dimensions: 3"));
  EXPECT_THAT(refusal(floating, {"models.arm.segments=1000", "models.arm.stiffness=1e10"}),
              testing::HasSubstr("sub-steps a second"));
  EXPECT_THAT(refusal(floating, {"models.sea={type: water}", "models.arm.rides_on=sea"}),
              testing::HasSubstr("no rigid body"));
}

}  // namespace
}  // namespace wriggle
