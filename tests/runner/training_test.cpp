// What training a policy needs: pushes, formulas in each step, statistics and held-out draws.
#include "runner/jobs/audit.h"
#include "runner/parallel.h"
#include "runner/search/evolution.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

const std::string falling = R"(
duration: 1
variables: {level: 3}
models:
  ball: {type: sphere, mass: 2}
  post: {type: plane, position: [0, 0, -100]}
)";

TEST(Push, GivesItsImpulseInBothEnginesAtAnyStep) {
  const std::string push = "events=[{at: 0.25, push: {body: ball, force: [0, 8, 0], for: 0.5}}]";
  for (const char* world : {"world.refine=1", "world.refine=3", "world.engine=bullet"}) {
    const auto run = finished(falling, {push, world, "measures.v={of: ball.y, derivative: true}"});
    EXPECT_NEAR(run->read("v"), 8 * 0.5 / 2, 1e-6) << world;
  }
  EXPECT_EQ(audit(yaml(falling, {push}), quiet_host())["trusted"].number(), 1);
  EXPECT_THAT(refusal(falling, {push, "events.0.push.body=post"}), HasSubstr("that can move"));
  EXPECT_THAT(refusal(falling, {push, "events.0.push.body=null"}), HasSubstr("that can move"));
  EXPECT_THAT(refusal(falling, {push, "events.0.push.body=bal"}), HasSubstr("no model 'bal'"));
}

TEST(FormulaMeasure, IsWorkedOutInEachStepFromChannelsAndVariables) {
  const std::string area = "measures.area={formula: level * ball.speed^2, reduce: integral}";
  EXPECT_THAT(finished(falling, {area})->read("area"), Close(g * g, 1e-4));
  EXPECT_THAT(
      finished(falling, {area, "events=[{at: 0.5, set: {variables.level: 0}}]"})->read("area"),
      Close(g * g / 8, 0.02));
  const std::string sound =
      "measures.sound={formula: ball.speed < 5 && time < 9, cutoff: {min: 1}}";
  EXPECT_NEAR(finished(falling, {sound})->time(), 5 / g, 0.005);
  EXPECT_THAT(refusal(falling, {"measures.a.formula=ball.sped"}), HasSubstr("ball.speed"));
  EXPECT_THAT(refusal(falling, {"measures.a.formula=1 +"}), HasSubstr("measures.a.formula"));
  EXPECT_THAT(refusal(falling, {"measures.a={formula: time, of: time}"}), HasSubstr("not both"));
}

/// A pole on a fixed hinge, which starts at a drawn angle and falls unless it is balanced.
const std::string pole = R"(
duration: 2
world: {rate: 100}
models:
  rig:
    type: assembly
    links:
      base: {type: sphere, radius: 0.01}
      pole: {type: sphere, radius: 0.05, mass: 0.2, position: [0, 0, 0.5]}
    joints:
      pivot: {parent: base, child: pole, axis: [0, 1, 0], position: [0, 0, 0], drive: torque}
    controller: {type: mlp, rate: 50, scale: 1}
draw:
  models.rig.joints.pivot.angle: {uniform: [-0.2, 0.2]}
measures:
  lean: {of: rig.angle.pivot, reduce: rms, cutoff: {min: -0.5, max: 0.5}}
evolve:
  genes: {models.rig.controller.weights: auto}
  fitness: time - lean
  optimizer: {type: ars, population: 32, generations: 30}
  finalists: 2
  held_out: 10
)";

std::unique_ptr<Evolution> trained(const Settings& settings = {}) {
  auto evolution = std::make_unique<Evolution>(yaml(pole, settings), builtins());
  while (!evolution->finished()) evolution->next_generation();
  return evolution;
}

Snapshot state_of(Evolution& evolution) {
  Snapshot snapshot;
  Archive archive = Archive::saving_to(snapshot);
  evolution.state(archive);
  return snapshot;
}

TEST(Training, BalancesAPoleOnDrawsThatItNeverSaw) {
  for (const std::string type : {"ars", "openai_es", "cma_es"}) {
    const auto evolution = trained(
        {"evolve.optimizer.type=" + type, "evolve.trials=2", "evolve.optimizer.generations=80"});
    EXPECT_EQ(evolution->report_on({evolution->scorer().genes().start()}).falls, 10);
    const Finalist champion = evolution->finals()[0];
    EXPECT_GT(champion.unseen, 1.7) << type;
    const Score report = evolution->report_on(champion.candidate);
    EXPECT_EQ(report.falls, 0) << type;
    EXPECT_NE(report.fitness, champion.unseen) << type;
  }
}

TEST(Training, GivesEachGenerationNewDrawsThatAllShare) {
  const auto evolution = trained({"evolve.fitness=rig.angle.pivot", "duration=0"});
  const std::vector<Generation>& history = evolution->history();
  EXPECT_EQ(history[3].best, history[3].worst);
  EXPECT_NE(history[3].best, history[4].best);
}

TEST(Training, HoldsDrawsOutOnlyWhereTrialsDiffer) {
  const auto held_out = [](Settings settings) {
    settings.insert(settings.begin(), "draw=null");
    return Evolution(yaml(pole, settings), builtins()).held_out();
  };
  EXPECT_EQ(held_out({}), 0);
  EXPECT_EQ(held_out({"channels={rig.angle.*: {noise: 0.01}}"}), 10);
  EXPECT_EQ(held_out({"models.ground={type: terrain, size: 1, position: [9, 0, 0]}"}), 10);
}

TEST(Training, CarriesTheStatisticsOfWhatWasSensed) {
  // 100 ticks are evenly spread from 0 to 1.98 s. The post never moves.
  const Settings clock{"models.rig.controller.sensors=[time, rig.y]", "measures.lean.cutoff=null",
                       "evolve.optimizer.generations=2"};
  for (const char* way : {"evolve.lanes=true", "evolve.lanes=false", "evolve.optimizer.type=ga"}) {
    Settings settings = clock;
    settings.emplace_back(way);
    const auto evolution = trained(settings);
    const Genes& genes = evolution->scorer().genes();
    const Value found = genes.settings(evolution->completed({genes.start()}).genes);
    EXPECT_NEAR(found["models.rig.controller.mean"].numbers().at(0), 0.99, 1e-6) << way;
    EXPECT_THAT(found["models.rig.controller.deviation"].numbers(),
                testing::ElementsAre(Close(0.02 * std::sqrt(9999.0 / 12), 1e-6), 1));
  }
  for (const char* fixed :
       {"models.rig.controller.mean=0", "models.rig.controller.normalise=false"})
    EXPECT_EQ(Scorer(yaml(pole, {fixed}), builtins()).statistics().size(), 0);
}

TEST(Training, ResumesExactlyAndOnAnyNumberOfThreads) {
  for (const char* type : {"evolve.optimizer.type=ars", "evolve.optimizer.type=openai_es"}) {
    Evolution first(yaml(pole, {type}), builtins());
    Evolution second(yaml(pole, {type}), builtins());
    with_threads(1, [&] {
      while (first.generation() < 11) first.next_generation();
    });
    const Snapshot saved = state_of(first);
    Archive archive = Archive::loading_from(saved);
    second.state(archive);
    with_threads(3, [&] {
      while (!second.finished()) second.next_generation();
    });
    EXPECT_EQ(state_of(second).hash().value(), state_of(*trained({type})).hash().value());
  }
}

TEST(Objectives, NeedAnOptimizerThatWeighsThemAndTheReverse) {
  const auto refused = [](const Settings& settings) {
    return error_of([&] { Scorer(yaml(pole, settings), builtins()); });
  };
  const std::string nsga2 = "evolve.optimizer.type=nsga2";
  EXPECT_THAT(refused({"evolve.objectives={a: time, b: lean}"}), HasSubstr("`nsga2` weighs"));
  EXPECT_THAT(refused({nsga2}), HasSubstr("two or more"));
  EXPECT_THAT(refused({nsga2, "evolve.objectives={a: time, b: leen}"}),
              HasSubstr("evolve.objectives.b"));
}

}  // namespace
}  // namespace wriggle
