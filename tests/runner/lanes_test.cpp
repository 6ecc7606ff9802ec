// Searches over bodies in contact: whatever the scene does, it keeps its lanes and its scores.
#include "runner/parallel.h"
#include "runner/search/scorer.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

const std::string crawler = R"(
duration: 1.5
models:
  ground: {type: plane}
  worm:
    type: assembly
    rest_on: ground
    servo: {stiffness: 10, damping: 0.2}
    links:
      body: {type: box, size: [0.1, 0.06, 0.03], mass: 0.2, repeat: {count: 4, offset: [-0.12, 0, 0]},
             friction: {forward: 0.1, backward: 0.8, sideways: 0.8}}
    joints:
      back: {parent: body, child: body, axis: [0, 1, 0], position: [-0.06, 0, 0]}
    sensors:
      imu: {type: acceleration, link: body_0}
      eye: {type: range, link: body_0, direction: [1, 0, -1]}
    controller: {type: serpenoid, amplitude: 0.5, frequency: 1, lag: 2}
evolve:
  genes: {models.worm.controller.amplitude: [0.3, 0.7], models.worm.controller.frequency: [0.8, 1.5]}
  fitness: worm.advance
)";

std::vector<Candidate> batch_for(const Scorer& scorer, std::size_t size) {
  Random random;
  std::vector<Candidate> batch(size);
  for (Candidate& candidate : batch) {
    for (const Range& range : scorer.genes().bounds())
      candidate.genes.push_back(random.uniform(range.min, range.max));
  }
  return batch;
}

struct Case {
  const char* name;
  LaneRoute route;
  Settings settings;
};

class Searches : public testing::TestWithParam<Case> {};

TEST_P(Searches, ScoreInLanesAsInSingleRunsWhateverTheirNeighbours) {
  Scorer scorer(yaml(crawler, GetParam().settings), builtins());
  ASSERT_EQ(scorer.objection(), std::nullopt);
  EXPECT_EQ(LanePattern(scorer.base().scene(), scorer.fitness().terms(), true).route,
            GetParam().route);
  const std::vector<Candidate> batch = batch_for(scorer, 18);
  const std::vector<Score> lanes = scorer.score(batch, Scorer::In::lanes);
  const std::vector<Score> single = scorer.score(batch, Scorer::In::single_runs);
  std::vector<double> errors;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    errors.push_back(std::abs(lanes[i].fitness / single[i].fitness - 1));
    EXPECT_NEAR(lanes[i].seconds, single[i].seconds, 0.03);
  }
  std::ranges::sort(errors);
  EXPECT_GT(errors.back(), 0);
  EXPECT_LT(errors[errors.size() / 2], 0.04);
  EXPECT_LT(errors.back(), 0.25);
  for (const std::size_t i : {5, 17}) {
    EXPECT_EQ(scorer.score(std::span(batch).subspan(i, 1), Scorer::In::lanes)[0].fitness,
              lanes[i].fitness);
  }
}

INSTANTIATE_TEST_SUITE_P(
    With, Searches,
    testing::ValuesIn(std::vector<Case>{
        {"a_gait", LaneRoute::tables, {}},
        {"genes_of_body_and_scenery",
         LaneRoute::tables,
         {"evolve.genes={models.worm.links.body.size.0: [0.08, 0.11], models.ground.friction: auto,"
          " models.worm.servo.stiffness: [5, 20], models.worm.position.0: [-1e4, 1e4]}"}},
        {"a_terrain_for_each_candidate",
         LaneRoute::tables,
         {"models.ground={type: terrain, size: 3, hills: {height: 0.02}}",
          "evolve.genes={models.ground.hills.height: [0.01, 0.03]}"}},
        {"draws_noise_and_delay",
         LaneRoute::tables,
         {"evolve.trials=2", "draw={models.worm.heading: {uniform: [-3, 3]}}",
          "channels={worm.target.*: {noise: 0.01, delay: 0.02}}"}},
        {"a_cut_off_and_sensors",
         LaneRoute::tables,
         {"measures={far: {of: worm.distance, cutoff: {max: 0.02}},"
          " up: {of: worm.acceleration_z.imu, reduce: mean}}",
          "evolve.fitness=up + worm.work"}},
        {"pushes_and_a_formula",
         LaneRoute::tables,
         {"events=[{at: 0.5, push: {body: worm.body_1, force: [4, 0, 1], for: 0.2}}]",
          "variables.level=2", "world.refine=2", "evolve.fitness=worm.advance + shape",
          "measures.shape={formula: level * worm.advance^2 + time / 100, reduce: mean}"}},
        {"water_and_refinement",
         LaneRoute::tables,
         {"models.pond={type: water, density: 300, position: [0, 0, 1]}", "world.refine=2"}},
        {"a_sensor_of_the_model_s_own",
         LaneRoute::lockstep,
         {"measures={sight: {of: worm.range.eye, reduce: min}}", "evolve.fitness=sight + worm.x"}},
        {"events",
         LaneRoute::lockstep,
         {"events=[{at: 0.5, set: {models.worm.links.body.friction.forward: 0.02,"
          " models.worm.controller.lag: 1.5, world.gravity: [0.5, 0, -5]}}]"}},
        {"a_start_from_a_snapshot", LaneRoute::lockstep, {"evolve.from=0.6"}},
        {"a_guided_body",
         LaneRoute::lockstep,
         {"models.pusher={type: box, position: [-0.6, 0, 0.11], controller: {type: playback,"
          " actuators: [target.x], keyframes: [[0, -0.6], [1.5, 0.2]]}}"}},
    }),
    [](const auto& test) { return test.param.name; });

TEST(Searches, RefillLanesWithoutChangingAnyScore) {
  const Settings early{
      "measures={late: {formula: time + 50 * worm.distance, cutoff: {max: 1.5}},"
      " jerk: {of: worm.acceleration_z.imu, derivative: true, reduce: rms}}",
      "channels={worm.*: {noise: 0.01, delay: 0.02}}", "evolve.fitness=jerk + worm.work + time"};
  const std::string net =
      "models.worm.controllers={wave: {type: cpg, lag: 2}, net: {type: mlp, add: true, clock: 1,"
      " hidden: [3], last_outputs: true, scale: 0.1}}";
  for (const Settings& more : std::vector<Settings>{
           {},
           {"evolve.genes.models.worm.links.body.mass=[0.1, 0.3]"},
           {"models.worm.controller=null", net, "evolve.genes=null",
            "evolve.genes={models.worm.controllers.net.weights: auto}"},
           {"models.worm.controller=null", "models.worm.controller={type: pulse}",
            "evolve.genes=null", "evolve.genes={models.worm.controller.frequency: auto}"},
           {"events=[{at: 0.1, set: {models.ground.friction: 0.7}}]"}}) {
    Settings settings = early;
    settings.insert(settings.end(), more.begin(), more.end());
    Scorer scorer(yaml(crawler, settings), builtins());
    const std::vector<Candidate> batch = batch_for(scorer, 40);
    std::vector<Score> together;
    with_threads(1, [&] { together = scorer.score(batch, Scorer::In::lanes); });
    const auto [first, last] = std::ranges::minmax(together, {}, &Score::seconds);
    EXPECT_GT(last.seconds, first.seconds + 0.14);
    for (std::size_t i = 0; i < batch.size(); i += 3) {
      const Score alone = scorer.score(std::span(batch).subspan(i, 1), Scorer::In::lanes)[0];
      EXPECT_EQ(together[i].fitness, alone.fitness) << i;
      EXPECT_EQ(together[i].moments, alone.moments) << i;
    }
  }
}

TEST(Searches, NameTheModelThatKeepsThemOutOfLanes) {
  const auto objection = [](const std::string& setting) {
    return Scorer(yaml(crawler, {setting}), builtins()).objection().value_or("none");
  };
  EXPECT_THAT(objection("evolve.lanes=false"), testing::HasSubstr("turns them off"));
  EXPECT_THAT(
      objection("models.sack={type: muscle, muscle: {type: cloth, collide: true}, to: worm, "
                "from_point: [0, 0, 0.3]}"),
      testing::HasSubstr("Bullet's own objects"));
  EXPECT_THAT(objection("models.clock={type: assembly, links: {a: {mass: 9}, b: {type: sphere, "
                        "radius: 1e-4, mass: 1, position: [9, 0, 0]}}, joints: {j: {parent: a, "
                        "child: b, drive: none}}}"),
              testing::AllOf(testing::HasSubstr("models.clock"), testing::HasSubstr("'b'")));
}

}  // namespace
}  // namespace wriggle
