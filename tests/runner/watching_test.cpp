#include "runner/jobs/run.h"
#include "runner/watching/file_watch.h"
#include "runner/watching/live_scene.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

const std::string yard = R"(
duration: 3
models:
  ground: {type: box, size: [20, 20, 1], position: [0, 0, -0.5]}
  crate: {type: box, size: [0.2, 0.2, 0.2], mass: 2, position: [0, 2, 0.3]}
  snake:
    type: snake
    rest_on: ground
    waypoints: [[2, 0], [3, 1]]
    controller: {type: cpg, frequency: 0.5, lag: 0.8}
events: [{at: 1, set: {models.snake.controller.frequency: 0.7}}]
)";

struct Watching : testing::Test {
  std::string hash_at(double time) {
    for (scene.approach(time); scene.time() < time - 1e-9;) scene.step();
    return scene.state_hash();
  }
  double knob(const std::string& path) {
    const std::vector<Knob> knobs = scene.knobs();
    return knobs.at(std::ranges::find(knobs, path, &Knob::path) - knobs.begin()).value;
  }

  LiveScene scene{yaml(yard), builtins()};
  const std::string untouched = run(yaml(yard), {}, quiet_host())["state_hash"].text();
};

TEST_F(Watching, ChangesNothingHoweverTimeIsMoved) {
  Random random;
  for (int i = 0; i < 30; ++i) {
    hash_at(random.uniform(0, 2.9));
    static_cast<void>(scene.frame());
    EXPECT_GT(scene.foresee(0.3, 100).size(), 2);
  }
  EXPECT_EQ(hash_at(3), untouched);
}

TEST_F(Watching, RepeatsWhatWasDoneByHandUntilSomethingElseIsDone) {
  const std::string before = hash_at(0.45);
  hash_at(0.5);
  scene.set("models.snake.controller.frequency", 1.2);
  hash_at(1.25);
  scene.set("models.snake.controller.phase.2", 0.75);
  scene.timeline().meddle({{{*scene.simulation().channels().find("snake.target.1"), 0.3}}, {}});
  const std::string during = hash_at(2);
  EXPECT_EQ(scene.simulation().read("snake.target.1"), 0.3);
  scene.timeline().meddle({});
  const std::string after = hash_at(3);

  EXPECT_EQ(hash_at(0.45), before);
  EXPECT_EQ(knob("models.snake.controller.phase.2"), 0);
  EXPECT_EQ(hash_at(3), after);
  EXPECT_EQ(hash_at(2), during);
  hash_at(0.25);
  scene.timeline().meddle({});
  EXPECT_EQ(hash_at(3), untouched);
}

TEST_F(Watching, UndoesAWholeDragAtOnceAndRefusesBadValues) {
  hash_at(0.5);
  for (const double value : {0.1, 0.2, 0.3}) scene.set("models.snake.controller.lag", value);
  scene.finish_edit();
  EXPECT_EQ(scene.time(), 0.5);
  scene.set("models.snake.links", 5);
  EXPECT_EQ(scene.time(), 0);
  EXPECT_EQ(knob("models.snake.controller.lag"), 0.3);
  EXPECT_THROW(scene.set("models.snake.links", 1), Error);
  scene.undo();
  scene.undo();
  EXPECT_FALSE(scene.can_undo());
  EXPECT_EQ(hash_at(3), untouched);
}

TEST_F(Watching, PullsABodyToTheHand) {
  const auto held = grab(scene.simulation().world(), {0, 2, 5}, {0, 2, -5});
  scene.timeline().meddle({{}, std::pair(held.value(), Vec3{1, 2, 1})});
  hash_at(3);
  // It hangs below the hand by g over the spring's 400 /s².
  EXPECT_LT(norm(place_of(scene.simulation().world(), *held) - Vec3{1, 2, 1 - g / 400}), 0.01);
}

TEST(Hand, PullsASoftNode) {
  Timeline timeline(yaml("models: {arm: {type: hydrostat, dimensions: 2, length: 1}}"), builtins());
  Engine& world = timeline.simulation().world();
  const Grab tip = grab(world, {1, 0, 5}, {1, 0, -5}).value();
  timeline.meddle({{}, std::pair(tip, Vec3{0.9, 0.3, 0})});
  while (timeline.simulation().time() < 4) timeline.step();
  EXPECT_LT(norm(place_of(world, tip) - Vec3{0.9, 0.3, 0}), 0.1);
}

TEST_F(Watching, MovesTargetsInMidRunAndSceneryFromTheStart) {
  hash_at(0.5);
  const std::vector<Handle> handles = scene.handles();
  ASSERT_EQ(handles.size(), 3);
  scene.move(handles[2], {4, 5, 6});
  EXPECT_EQ(to_text(lookup(scene.document(), "models.snake.waypoints")), "[[2, 0], [4, 5]]");
  EXPECT_EQ(scene.time(), 0.5);
  scene.move(handles[0], {0, 0, -1.5});
  EXPECT_NEAR(scene.simulation().read("snake.z"), -0.97, 1e-3);
}

TEST(Timeline, StaysWithinItsBudgetAndStillGoesBack) {
  Timeline timeline(yaml("{world: {rate: 10}, models: {a: {type: sphere, mass: 1}}}"), builtins());
  std::size_t most = 0;
  for (int i = 0; i < 20'000; ++i) {
    timeline.step();
    if (i < 2000) most = std::max(most, timeline.bytes());
    ASSERT_LE(timeline.bytes(), most);
  }
  timeline.approach(5000);
  EXPECT_NEAR(timeline.simulation().steps(), 5000, 32);
}

TEST(Timeline, StopsOnTheLastSoundStep) {
  Timeline timeline(yaml("{models: {a: {type: sphere, mass: 1}}, events: [{at: 0.27, set: "
                         "{world.gravity: [0, 0, 1e300]}}]}"),
                    builtins());
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(error_of([&] {
                  for (;;) timeline.step();
                }),
                testing::HasSubstr("diverged"));
    EXPECT_EQ(timeline.simulation().steps(), 65);
  }
}

TEST(FileWatch, WaitsUntilAChangeToAnIncludedFileHasSettled) {
  const Scratch folder;
  folder.write("base.yaml", "models: {a: {type: plane}}");
  FileWatch watch;
  watch.add(*read_scene(load_document(folder.write("a.yaml", "include: base.yaml")), builtins()));
  EXPECT_FALSE(watch.changed());
  folder.write("base.yaml", "models: {a: {type: sphere}}");
  EXPECT_FALSE(watch.changed());
  EXPECT_TRUE(watch.changed());
  EXPECT_FALSE(watch.changed());
}

}  // namespace
}  // namespace wriggle
