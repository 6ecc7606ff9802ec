#include <hwy/targets.h>

#include "runner/search/scorer.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

const std::string snake = "{duration: 1, models: {snake: {type: planar_snake, links: 4}}}";

std::unique_ptr<Simulation> driven(const std::string& controller, Settings more = {}) {
  more.insert(more.begin(), "models.snake.controller=" + controller);
  return started(snake, more);
}

/// The target that a joint is given in the step that begins at `time`.
double target_at(Simulation& simulation, double time, int joint = 0) {
  while (simulation.time() < time + 1e-9) simulation.step();
  return simulation.read("snake.target." + std::to_string(joint));
}

TEST(Serpenoid, FollowsItsFormula) {
  auto simulation =
      driven("{type: serpenoid, amplitude: 0.4, frequency: 1.3, lag: 0.9, offset: 0.1}");
  for (const double time : {0.0, 0.25, 7.5}) {
    EXPECT_NEAR(target_at(*simulation, time, 2),
                0.4 * std::sin(2 * pi * 1.3 * time - 2 * 0.9) + 0.1, 1e-10);
  }
}

TEST(Controllers, TickAtTheirOwnRateHoweverTheWorldIsRefined) {
  for (const std::string refine : {"world.refine=1", "world.refine=4"}) {
    auto simulation = driven("{type: serpenoid, amplitude: 1, frequency: 0.5, rate: 10}", {refine});
    EXPECT_NEAR(target_at(*simulation, 0.2875), std::sin(pi * 0.2), 1e-12);
    EXPECT_NEAR(target_at(*simulation, 0.3), std::sin(pi * 0.3), 1e-12);
  }
}

TEST(Controllers, AreKeptWithinTheActuatorsRange) {
  EXPECT_EQ(target_at(*driven("{type: constant, value: 9}"), 0), pi / 2);
}

TEST(Cpg, SettlesToItsWaveAndSteers) {
  auto simulation = driven(
      "{type: cpg, frequency: 1, amplitude: 0.3, offset: 0.1, phase: [0, 1, 2], lag: 0.25,"
      " steer: 0.5, steer_offset: 0.2, steer_amplitude: [1, 0, -1]}");
  EXPECT_NEAR(target_at(*simulation, 5.125, 2), 0.2 + 0.15 * std::sin(pi / 4 + 2 - 0.5), 1e-6);
}

TEST(Cpg, MovesSmoothlyToNewPhases) {
  auto simulation =
      driven("{type: cpg, phase: [0, 0, 0]}",
             {"duration=4", "events=[{at: 2, set: {models.snake.controller.phase: [-1, 0, 1]}}]",
              "measures={jump: {of: snake.target.*, derivative: true, abs: true, reduce: max}}"});
  EXPECT_NEAR(target_at(*simulation, 4, 2), 0.4 * std::sin(1), 1e-3);
  EXPECT_LT(simulation->read("jump"), 0.4 * (2 * pi + 10));
}

TEST(Cpg, AddsItsFeedback) {
  auto simulation = driven(
      "{type: cpg, amplitude: 0, rise: 0, feedback: [{sensor: time, onto: offset, gain: [1, 2, "
      "3]}]}");
  EXPECT_NEAR(target_at(*simulation, 0.25, 1), 0.5, 1e-12);
}

TEST(RecurrentNet, FollowsTheEquationsWorkedByHand) {
  // One input, one hidden neuron: its weight and gain, then hidden, self, other and gain of each
  // output.
  auto simulation = driven(
      "{type: recurrent_net, inputs: time, hidden: 1, leak: 0.5, rate: 240, weights: [40, 5, 2, 1, "
      "-1, 0, -3, 0.5, 2, -5]}");
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  std::array<double, 3> potential{};
  double left = 0.5;
  double right = 0.5;
  for (int step = 0; step < 10; ++step) {
    potential[0] += 0.5 * (40 * step / 240.0 - potential[0]);
    const double hidden = sigmoid(5 * potential[0]);
    potential[1] += 0.5 * (2 * hidden + left - right - potential[1]);
    potential[2] += 0.5 * (-3 * hidden + 0.5 * right + 2 * left - potential[2]);
    left = sigmoid(3 * potential[1]);
    right = sigmoid(potential[2]);
    EXPECT_NEAR(target_at(*simulation, step / 240.0), (left - right) * pi / 2, 1e-12);
  }
}

TEST(RecurrentNet, HasAWeightForEachConnection) {
  const auto weights = [](const std::string& keys) {
    return Scorer(
               yaml(snake,
                    {"models.snake.controller={type: recurrent_net, " + keys + "}",
                     "evolve={genes: {models.snake.controller.weights: auto}, fitness: snake.x}"}),
               builtins())
        .genes()
        .start()
        .size();
  };
  EXPECT_EQ(weights("inputs: angles, shared: false"), 3 * (2 * (3 + 1) + 10));
  EXPECT_EQ(weights("inputs: [neighbours, outputs, load.*], reach: 2, hidden: 3"),
            3 * (5 + 3 + 3 + 1) + 12);
  EXPECT_THAT(error_of([] { driven("{type: recurrent_net, weights: [1, 2]}"); }),
              testing::HasSubstr("weights, not 2"));
}

TEST(RecurrentNet, RefusesToDriveNothingOrToSeeAnglesThatAreNotThere) {
  EXPECT_THAT(error_of([] { driven("{type: recurrent_net, actuators: []}"); }),
              testing::HasSubstr("at least one"));
  EXPECT_THAT(refusal("models: {rover: {type: rover, controller: {type: recurrent_net}}}"),
              testing::HasSubstr("name other sensors"));
}

TEST(Mlp, FollowsItsFormula) {
  // The inputs are the time, a command, the clock's sine and cosine, and the last output.
  auto simulation = driven(
      "{type: mlp, actuators: target.0, rate: 240, sensors: time, mean: 0.01, deviation: 0.002, "
      "command: 0.7, clock: 5, last_outputs: true, hidden: [2], scale: 0.3, "
      "weights: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, -0.2, 1, -1, 0.5, 2, -0.3, 0.9, -0.8, 0.1]}");
  double y = 0;
  for (int step = 0; step < 20; ++step) {
    const double t = step / 240.0;
    const double x = std::clamp((t - 0.01) / 0.002, -10.0, 10.0);
    const double sine = std::sin(10 * pi * t);
    const double cosine = std::cos(10 * pi * t);
    const double a = std::tanh(0.1 * x + 0.2 * 0.7 + 0.3 * sine + 0.4 * cosine + 0.5 * y + 0.6);
    const double b = std::tanh(-0.2 * x + 0.7 - sine + 0.5 * cosine + 2 * y - 0.3);
    y = std::clamp(0.9 * a - 0.8 * b + 0.1, -1.0, 1.0);
    EXPECT_NEAR(target_at(*simulation, t), 0.3 * y, 1e-10);
  }
}

TEST(Mlp, HoldsTheStartingPostureUntilItIsTrained) {
  const std::string arm = R"(
duration: 0.2
models:
  arm:
    type: assembly
    links: {a: {mass: 1}, b: {mass: 1, position: [2, 0, 0]}}
    joints: {elbow: {parent: a, child: b, angle: 0.4}}
    controller: {type: mlp, hidden: [8, 4]}
)";
  EXPECT_EQ(finished(arm)->read("arm.target.elbow"), 0.4);
}

TEST(Mlp, NamesWhatDoesNotFit) {
  const auto refused = [](const std::string& keys) {
    return error_of([&] { driven("{type: mlp, " + keys + "}"); });
  };
  EXPECT_THAT(refused("hidden: [4], weights: [1]"), testing::HasSubstr("43 weights, not 1"));
  EXPECT_THAT(refused("hidden: [2.5]"), testing::HasSubstr("whole numbers"));
  EXPECT_THAT(refused("mean: [1, 2]"), testing::HasSubstr("2 values for 6 sensors"));
  EXPECT_THAT(refused("sensors: []"), testing::HasSubstr("needs some input"));
}

TEST(Controllers, CanAddToEachOtherAtRatesOfTheirOwn) {
  const std::string both =
      "models.snake.controllers={wave: {type: serpenoid, amplitude: 0.4, frequency: 1},"
      " net: {type: mlp, add: true, rate: 10, actuators: target.0, sensors: time, scale: 1,"
      " weights: [2, 0]}}";
  auto simulation = started(snake, {both});
  EXPECT_NEAR(target_at(*simulation, 0.125), 0.4 * std::sin(pi / 4) + 2 * 0.1, 1e-10);
  EXPECT_EQ(target_at(*simulation, 1.25), 1.4);
  EXPECT_THAT(refusal(snake, {both, "models.snake.controllers.net.add=false"}),
              testing::HasSubstr("`add: true`"));
  EXPECT_THAT(refusal(snake, {both, "models.snake.controllers.wave=null"}),
              testing::HasSubstr("no earlier controller drives 'target.0'"));
}

TEST(Playback, InterpolatesHoldsAndLoops) {
  const std::string keys =
      "{type: playback, actuators: target.0, keyframes: [[0, 0], [1, 1], [2, 0]]";
  EXPECT_NEAR(target_at(*driven(keys + "}"), 0.25), 0.25, 1e-12);
  EXPECT_NEAR(target_at(*driven(keys + "}"), 2.25), 0, 1e-12);
  EXPECT_NEAR(target_at(*driven(keys + ", loop: true}"), 2.25), 0.25, 1e-12);
  EXPECT_NEAR(target_at(*driven(keys + ", interpolation: step}"), 1.5), 1, 1e-12);
  EXPECT_NEAR(target_at(*driven(keys + ", interpolation: smooth}"), 0.25), 0.15625, 1e-12);
}

TEST(Playback, FindsItsColumnsByName) {
  const Scratch folder;
  const std::string file =
      folder.write("log.csv", "time;other.target.2;target.0;note\n0;0;0;start\n1;0,5;1;end\n");
  auto simulation = driven("{type: playback, actuators: [target.0, target.2], file: " + file + "}");
  EXPECT_NEAR(target_at(*simulation, 0.5, 0), 0.5, 1e-12);
  EXPECT_NEAR(target_at(*simulation, 0.5, 2), 0.25, 1e-12);
  EXPECT_THAT(error_of([&] { driven("{type: playback, file: " + file + "}"); }),
              testing::HasSubstr("log.csv:1:1: no column 'target.1'"));
}

TEST(Lanes, GiveTheSameResultWithEveryInstructionSet) {
  const Value document = yaml(
      snake, {"models.snake.controller={type: recurrent_net}",
              "evolve={genes: {models.snake.controller.weights: [-1, 1]}, fitness: snake.work}"});
  Scorer scorer(document, builtins());
  Random random;
  std::vector<Candidate> batch(lane_count, {scorer.genes().start()});
  for (Candidate& candidate : batch) {
    for (double& gene : candidate.genes) gene = random.uniform(-1, 1);
  }
  const std::vector<Score> best = scorer.score(batch, Scorer::In::lanes);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const std::vector<Score> scores = scorer.score(batch, Scorer::In::lanes);
    // Those with fused multiply-add agree to the bit.
    const double tolerance = target == HWY_AVX2 || target == HWY_AVX3 ? 0 : 0.01;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      EXPECT_THAT(scores[i].fitness, Close(best[i].fitness, tolerance)) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace wriggle
