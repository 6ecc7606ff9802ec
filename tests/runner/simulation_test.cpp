// Measures, events, noise, snapshots and what the viewer is given.
#include "runner/checking/determinism.h"
#include "runner/jobs/run.h"
#include "runner/jobs/watch.h"
#include "runner/output/recording.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

/// ball.x is 2 t.
const std::string coasting =
    "{duration: 3, world: {gravity: [0, 0, 0]}, models: {ball: {type: sphere, mass: 1, velocity: "
    "[2, 0, 0]}}}";

double measured(const std::string& keys) {
  return finished(coasting, {"measures.m={" + keys + "}"})->read("m");
}

TEST(Measures, ReduceAsCalculusSays) {
  EXPECT_NEAR(measured("of: ball.x"), 6, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, to: 1"), 2, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, reduce: min, from: 0.5"), 1, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, reduce: max, minus: 4, abs: true"), 4, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, reduce: mean, from: 1, to: 2"), 3, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, reduce: rms"), std::sqrt(12), 1e-4);
  EXPECT_NEAR(measured("of: ball.x, reduce: integral"), 9, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, reduce: min, derivative: true"), 2, 1e-9);
  EXPECT_NEAR(measured("of: ball.x, reduce: max, derivative: true, from: 1"), 2, 1e-9);
  EXPECT_NEAR(measured("of: [ball.x, ball.y], reduce: mean"), 1.5, 1e-9);
}

TEST(Measures, CompareWithALogOnlyWhileItLasts) {
  const Scratch folder;
  const std::string log = folder.write("log.csv", "time,x\n1,2.5\n2,4.5\n");
  EXPECT_NEAR(measured("of: ball.x, reduce: rms, against: {file: " + log + "}"), 0.5, 1e-9);
}

TEST(Measures, CutARolloutOff) {
  auto simulation = finished(coasting, {"measures.far={of: ball.x, cutoff: {max: 2.001}}"});
  EXPECT_EQ(simulation->steps(), 241);
  EXPECT_EQ(simulation->cut_off(), "far");
}

TEST(Events, HappenOnTimeAndInOrder) {
  auto simulation = finished(
      coasting, {"variables.pull=0", "world.gravity=[0, =pull, 0]",
                 "events=[{at: 2, set: {variables.pull: 0}}, {at: 1, set: {variables.pull: 3}}]"});
  EXPECT_NEAR(simulation->models().totals(0).momentum.y, 3, 1e-9);
}

TEST(Channels, CanBeLateAndNoisy) {
  const std::string echo = R"(
duration: 10
models: {snake: {type: planar_snake, links: 2,
                 controller: {type: cpg, amplitude: 0, rise: 0, feedback: [{sensor: time, onto: offset, gain: 0.1}]}}})";
  EXPECT_NEAR(finished(echo, {"channels={time: {delay: 0.5}, snake.target.0: {delay: 0.25}}"})
                  ->read("snake.target.0"),
              0.1 * (9.25 - 1 / 240.0), 1e-12);
  const Settings noisy{"models.snake.controller={type: constant}",
                       "channels={snake.target.*: {noise: 0.2}}",
                       "measures.m={of: snake.target.0, reduce: rms}"};
  EXPECT_THAT(finished(echo, noisy)->read("m"), Close(0.2, 0.05));
}

/// Boxes, round shapes, compounds and a jointed body, dropped on each other.
Value pile(int seed) {
  Random random{static_cast<std::uint64_t>(seed)};
  Settings settings{"seed=" + std::to_string(seed)};
  const std::array<std::string, 5> kinds{
      "type: box", "type: cylinder", "type: capsule", "type: box, size: [0.5, 0.1, 0.05]",
      "type: assembly, links: {it: {mass: 1, parts: [{size: [0.5, 0.05, 0.05]}, {type: sphere, "
      "position: [0, 0.15, 0]}]}}"};
  for (int i = 0; i < 10; ++i) {
    const auto some = [&](double scale) { return to_text(scale * random.normal()); };
    settings.push_back("models.m" + std::to_string(i) + "={" + kinds[i % 5] +
                       (i % 5 < 4 ? ", mass: 1" : "") + ", position: [" + some(0.05) + ", " +
                       some(0.05) + ", " + to_text(0.4 + 0.45 * i) + "], orientation: [" + some(1) +
                       ", " + some(1) + ", " + some(1) + ", 1]}");
  }
  return yaml(R"(
duration: 1.2
models:
  ground: {type: plane}
  worm:
    type: assembly
    rest_on: ground
    self_collision: true
    links: {s: {type: capsule, radius: 0.04, from: [0.3, 0, 0], to: [0.15, 0, 0], mass: 0.3, repeat: {count: 4, offset: [-0.15, 0, 0]}}}
    joints: {j: {type: ball, parent: s, child: s, limits: [-0.5, 0.5]}}
    sensors: {a: {type: acceleration, link: s_0}}
    controller: {type: cpg, rate: 70, lag: 1, feedback: [{sensor: acceleration_z.a, onto: phase, gain: 0.01}]}
channels: {worm.target.*: {noise: 0.01, delay: 0.02}, worm.acceleration_z.a: {noise: 0.1}}
events: [{at: 0.5, set: {world.gravity: [1, 0, -9], models.worm.controller.frequency: 2, models.ground.friction: 0.2}}]
measures: {shake: {of: worm.rate.*, derivative: true, reduce: rms}})",
              settings);
}

TEST(Snapshots, GoOnBitForBitInANewSimulation) {
  for (int seed = 1; seed <= 4; ++seed)
    EXPECT_EQ(nondeterminism(pile(seed), builtins()), std::nullopt) << seed;
}

TEST(Snapshots, GoBackInTimeAcrossAnEvent) {
  Simulation simulation(pile(5), builtins());
  while (simulation.time() < 0.4) simulation.step();
  const Snapshot early = simulation.save();
  simulation.run_to_end();
  const std::string hash = simulation.state_hash();
  simulation.restore(early);
  EXPECT_NE(simulation.state_hash(), hash);
  simulation.run_to_end();
  EXPECT_EQ(simulation.state_hash(), hash);
}

TEST(Recordings, PlayWhatWasSimulated) {
  const Scratch folder;
  run(pile(7), {.record = folder.path / "pile"}, quiet_host());
  const auto recording = open_recording(folder.path / "pile");
  const auto live = watch(pile(7), builtins());
  ASSERT_EQ(recording->stage().bodies.size(), live->stage().bodies.size());
  EXPECT_DOUBLE_EQ(recording->duration(), 1.2);
  while (!recording->finished()) {
    recording->step();
    while (live->time() < recording->time()) live->step();
    const Frame seen = recording->frame();
    const Frame real = live->frame();
    for (std::size_t i = 0; i < real.poses.size(); ++i) {
      ASSERT_LT(norm(seen.poses[i] * Vec3{1, 1, 1} - real.poses[i] * Vec3{1, 1, 1}), 2e-4);
    }
    ASSERT_NEAR(seen.metrics.back(), real.metrics.back(), 1e-6 * real.metrics.back());
  }
}

TEST(StoredFiles, NoticeAnyDamage) {
  const Scratch folder;
  run(yaml(coasting, {"duration=0.05"}), {.record = folder.path / "sound"}, quiet_host());
  const std::string bytes = read_file(folder.path / "sound", 1U << 20U);
  for (std::size_t i = 0; i < bytes.size(); i += 7) {
    std::string flipped = bytes;
    flipped[i] ^= 0x10;
    for (const std::string& damaged : {flipped, bytes.substr(0, i)}) {
      EXPECT_THROW(open_recording(folder.write("damaged", damaged)), Error) << i;
    }
  }
  EXPECT_THAT(error_of([&] { open_recording(folder.write("later", "wriggle recording 99\n")); }),
              testing::HasSubstr("newer Wriggle"));
}

}  // namespace
}  // namespace wriggle
