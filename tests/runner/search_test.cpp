#include "runner/output/statistics.h"
#include "runner/parallel.h"
#include "runner/search/evolution.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using In = Scorer::In;

const std::string search = R"(
duration: 2
models:
  snake:
    type: planar_snake
    controller: {type: serpenoid}
evolve:
  genes:
    models.snake.controller.amplitude: [0.1, 0.8]
    models.snake.links: [4, 6]
  fitness: {snake.distance: 1}
  optimizer: {population: 24, generations: 6}
)";

std::vector<double> scores(const Settings& settings, const std::vector<Candidate>& batch,
                           In where) {
  Scorer scorer(yaml(search, settings), builtins());
  EXPECT_TRUE(where == In::single_runs || !scorer.objection());
  std::vector<double> all;
  for (const Score& score : scorer.score(batch, where)) all.push_back(score.fitness);
  return all;
}

TEST(Scorer, GivesAGenomeOneScoreWhateverIsBesideIt) {
  const Candidate a{{0.5, 5}};
  Random random;
  std::vector<Candidate> crowd;
  crowd.reserve(40);
  for (int i = 0; i < 40; ++i)
    crowd.push_back(i % 13 == 0 ? a
                                : Candidate{{random.uniform(0.1, 0.8), random.uniform(3.6, 6.4)}});
  for (const In where : {In::lanes, In::single_runs}) {
    const double alone = scores({}, {a}, where)[0];
    const std::vector<double> together = scores({}, crowd, where);
    EXPECT_NE(together[1], alone);
    for (const std::size_t i : {0, 13, 26, 39}) EXPECT_EQ(together[i], alone);
  }
}

TEST(Scorer, CombinesTrialsByMeanOrWorst) {
  const Settings drawn{"draw.models.snake.friction.forward={uniform: [0.05, 0.3]}",
                       "evolve.trials=3"};
  std::vector<double> each;
  for (int trial = 0; trial < 3; ++trial) {
    Simulation simulation(yaml(search, {drawn[0], "models.snake.links=5"}), builtins(),
                          {.trial = trial});
    simulation.run_to_end();
    each.push_back(simulation.read("snake.distance"));
  }
  const double mean = (each[0] + each[1] + each[2]) / 3;
  EXPECT_DOUBLE_EQ(scores(drawn, {{{0.52, 5}}}, In::single_runs)[0], mean);
  EXPECT_THAT(scores(drawn, {{{0.52, 5}}}, In::lanes)[0], Close(mean, 0.03));
  EXPECT_EQ(scores({drawn[0], drawn[1], "evolve.combine=worst"}, {{{0.52, 5}}}, In::single_runs)[0],
            std::ranges::min(each));
}

TEST(Scorer, CutsEachLaneOffAtItsOwnTime) {
  const Settings timed{"measures.far={of: snake.distance, cutoff: {max: 0.2}}",
                       "evolve.fitness=time", "duration=5"};
  const std::vector<Candidate> batch{{{0.3, 6}}, {{0.7, 6}}, {{0, 6}}};
  const std::vector<double> lanes = scores(timed, batch, In::lanes);
  const std::vector<double> bullet = scores(timed, batch, In::single_runs);
  EXPECT_GT(lanes[0], lanes[1] + 0.3);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(lanes[i], bullet[i], 0.03);
}

TEST(Scorer, GivesTheWorstScoreToTheFaultyCandidateAlone) {
  // Past 1, the keyframes are out of order, which the controller refuses as it starts.
  const Settings settings{
      "models.snake.controller={type: playback, actuators: target.0, keyframes: [[0.5, 0], [1, "
      "1]]}",
      "evolve.genes={models.snake.controller.keyframes.0.0: [0, 2]}"};
  for (const In where : {In::lanes, In::single_runs}) {
    const std::vector<double> mixed = scores(settings, {{{0.2}}, {{1.5}}, {{0.7}}}, where);
    EXPECT_EQ(mixed[1], -unlimited);
    EXPECT_EQ(mixed[2], scores(settings, {{{0.7}}}, where)[0]);
    EXPECT_GT(mixed[2], 0);
  }
}

TEST(Genes, OneCanSetSeveralParametersOrOneElement) {
  const Scorer scorer(yaml(search, {"evolve.genes={models.snake.friction.*ward: [0, 1], "
                                    "world.gravity.2: [-12, -8], models.snake.heading: auto}"}),
                      builtins());
  EXPECT_THAT(scorer.genes().start(), testing::ElementsAre(0.1, -g, 0));
  const auto scene =
      read_scene(scorer.genes().applied(yaml(search), std::array{0.25, -9.0, 1.0}), builtins());
  EXPECT_EQ(to_text(lookup(scene->document, "models.snake.friction")),
            "{forward: 0.25, backward: 0.25}");
  EXPECT_EQ(scene->world.gravity, (Vec3{0, 0, -9}));
}

TEST(Genes, MistakesAreNamedWithTheirLines) {
  const auto with_gene = [](const std::string& line) {
    std::string text = search;
    return error_of([&] {
      Scorer(yaml(text.insert(text.find("  fitness"), "    " + line + "\n")), builtins());
    });
  };
  EXPECT_THAT(with_gene("models.snake.controller.lagg: auto"),
              Says("scene.yaml:11:5:", "Did you mean 'models.snake.controller.lag'?"));
  EXPECT_THAT(with_gene("models.snake.link_mass: [-1, 1]"),
              Says("scene.yaml:11:5:", "can only be from"));
  EXPECT_THAT(with_gene("models.snake.position: auto"),
              Says("scene.yaml:11:5:", "give [low, high]"));
  EXPECT_THAT(with_gene("models.snake.link_mass: [2, 1]"),
              Says("scene.yaml:11:5:", "expected [low, high]"));
  EXPECT_THAT(with_gene("models.*.links: [3, 4]"), Says("scene.yaml:11:5:", "is a gene already"));
  EXPECT_THAT(
      error_of([] { Scorer(yaml(search, {"evolve.fitness=snake.distanse * 2"}), builtins()); }),
      testing::HasSubstr("Did you mean 'snake.distance'?"));
}

std::vector<double> outcome(Evolution& evolution) {
  while (!evolution.finished()) evolution.next_generation();
  const Finalist champion = evolution.finals()[0];
  std::vector<double> all = champion.candidate.genes;
  all.insert(all.end(), {champion.candidate.fitness, champion.plain, champion.refined,
                         evolution.history().back().mean});
  return all;
}

TEST(Evolution, GivesOneResultOnAnyNumberOfThreadsAndAfterAnyPause) {
  std::vector<double> expected;
  with_threads(1, [&] {
    Evolution evolution(yaml(search), builtins());
    expected = outcome(evolution);
  });
  with_threads(3, [&] {
    Evolution first(yaml(search), builtins());
    for (int i = 0; i < 3; ++i) first.next_generation();
    Snapshot snapshot;
    Archive saving = Archive::saving_to(snapshot);
    first.state(saving);
    Evolution second(yaml(search), builtins());
    Archive loading = Archive::loading_from(snapshot);
    second.state(loading);
    EXPECT_EQ(outcome(second), expected);
  });
}

TEST(Evolution, FindsAKnownOptimumPastCandidatesThatDiverge) {
  // A thrown ball goes furthest at 45 degrees. Past 1.2 radians, this one is thrown absurdly fast.
  Evolution evolution(yaml(R"(
duration: 2
variables: {angle: 0.1, speed: "=angle > 1.2 ? 1e9 : 5"}
models: {ball: {type: sphere, mass: 1, velocity: [=speed*cos(angle), 0, =speed*sin(angle)]}}
measures: {landed: {of: ball.z, cutoff: {min: 0}}}
evolve: {genes: {variables.angle: [0.1, 1.5]}, fitness: ball.x, optimizer: {population: 24, generations: 8}})"),
                      builtins());
  EXPECT_NEAR(outcome(evolution)[0], pi / 4, 0.06);
  EXPECT_GT(evolution.history()[0].failed, 0);
}

TEST(Evolution, RefusesGenesThatMakeNoValidScene) {
  Evolution evolution(yaml(search, {"variables.m=1", "models.snake.link_mass==m",
                                    "evolve.genes={variables.m: [-2, -1]}"}),
                      builtins());
  EXPECT_THAT(error_of([&] { evolution.next_generation(); }), testing::HasSubstr("link_mass"));
}

TEST(Statistics, AgreeWithTables) {
  // Student's t at 97.5% is 12.7062 for 1 degree of freedom, 2.7764 for 4 and 2.5706 for 5.
  EXPECT_NEAR(estimate_mean(std::array{0.0, 2.0}).high, 1 + 12.7062, 1e-4);
  EXPECT_NEAR(estimate_mean(std::array{1.0, 2.0, 3.0, 4.0, 5.0}).low, 3 - 2.7764 * std::sqrt(0.5),
              1e-4);
  EXPECT_NEAR(estimate_mean(std::array{1.0, -1.0, 1.0, -1.0, 1.0, -1.0}).high,
              2.5706 * std::sqrt(0.2), 1e-4);
  const Estimate rate = estimate_rate(std::array<double, 10>{1, 1, 1, 1, 1, 1, 1, 1, 0, 0});
  EXPECT_NEAR(rate.low, 0.4902, 1e-4);
  EXPECT_NEAR(rate.high, 0.9433, 1e-4);
  EXPECT_THAT(holm_adjusted({0.04, 0.01, 0.03}),
              testing::Pointwise(testing::DoubleEq(), {0.06, 0.03, 0.06}));
}

TEST(Statistics, TheRankTestAgreesWithCountingEverySign) {
  Random random;
  for (int round = 0; round < 20; ++round) {
    std::vector<double> a(10);
    for (double& value : a) value = std::round(2 * random.normal() + 1);
    const auto statistic = [&](unsigned flips) {
      double sum = 0;
      for (std::size_t i = 0; i < a.size(); ++i) {
        double rank = 0.5;
        for (const double other : a)
          rank += other == 0                          ? 0
                  : std::abs(other) < std::abs(a[i])  ? 1
                  : std::abs(other) == std::abs(a[i]) ? 0.5
                                                      : 0;
        if (a[i] != 0) sum += (a[i] > 0) != ((flips >> i & 1U) != 0) ? rank : -rank;
      }
      return std::abs(sum);
    };
    const double seen = statistic(0);
    int as_extreme = 0;
    for (unsigned flips = 0; flips < 1024; ++flips) as_extreme += statistic(flips) >= seen ? 1 : 0;
    EXPECT_DOUBLE_EQ(signed_rank_test(a, std::vector<double>(10)), as_extreme / 1024.0);
  }
}

TEST(Scorer, GivesEachCandidateItsOwnScenery) {
  const Settings pegged{"models.peg={type: cylinder, position: [=1 + far, 0, 0]}",
                        "variables.far=1", "evolve.fitness=peg.x + snake.distance"};
  Scorer scorer(patched(yaml(search, pegged), "evolve.genes",
                        Value::Map{{"variables.far", std::vector{1.0, 9.0}}}),
                builtins());
  EXPECT_EQ(scorer.objection(), std::nullopt);
  const auto scores = scorer.score(std::array{Candidate{{2}}, Candidate{{7}}}, Scorer::In::lanes);
  EXPECT_NEAR(scores[1].fitness - scores[0].fitness, 5, 1e-6);
}

TEST(Scorer, ScoresFromASnapshotWhatTheSceneWithAnEventScores) {
  const Settings later{"evolve.from=1", "evolve.genes={models.snake.controller.amplitude: [0, 1]}",
                       "events=[{at: 0.5, set: {models.snake.controller.amplitude: 0.3}}]"};
  Scorer scorer(yaml(search, later), builtins());
  EXPECT_EQ(scorer.genes().start(), std::vector{0.3});
  const Candidate candidate{{0.8}};
  const Score score = scorer.score(std::array{candidate}, Scorer::In::single_runs)[0];
  Simulation whole(scorer.genes().applied(yaml(search, later), candidate.genes), builtins());
  whole.run_to_end();
  EXPECT_EQ(score.fitness, whole.read("snake.distance"));
  EXPECT_EQ(score.seconds, 1);
  EXPECT_THAT(error_of([] { Scorer(yaml(search, {"evolve.from=1"}), builtins()); }),
              Says("scene.yaml:10:5:", "not live"));
}

TEST(CpuQuota, IsTheTightestOnTheWayUpInEitherVersion) {
  const Scratch groups;
  EXPECT_EQ(cpu_quota(groups.path, "/"), unlimited);
  groups.write("jobs/cpu.max", "250000 100000\n");
  groups.write("jobs/mine/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(groups.path, "/jobs/mine"), 2.5);
  groups.write("cpu/cpu.cfs_quota_us", "50000\n");
  groups.write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota(groups.path, "/not/mounted"), 0.5);
}

}  // namespace
}  // namespace wriggle
