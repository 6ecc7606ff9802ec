// Reading scenes: what is accepted, and what is said of the rest.
#include "runner/files.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

const std::string ball = "duration: 1\nmodels:\n  ball:\n    type: sphere\n    mass: 1\n";

TEST(Scene, MistakesAreNamedWithLineAndColumn) {
  struct Case {
    std::string text;
    std::string place;
    std::string words;
  };
  for (const auto& [text, place, words] : std::vector<Case>{
           {ball + "    raduis: 2", "6:5", "unknown key. Did you mean 'radius'?"},
           {ball + "    radius: -2", "6:5", "from 1e-05 to 100000 m, found '-2'"},
           {ball + "    radius: 1,5", "6:5", "decimals need a point"},
           {ball + "    radius: .nan", "6:5", "expected a number"},
           {ball + "    radius: pi/2", "6:5", "a formula begins with '='"},
           {ball + "    radius: =2*r", "6:5", "'r' is not in `variables`"},
           {ball + "    radius: =1/0", "6:5", "finite"},
           {ball + "    position: [1, 2]", "6:5", "expected [x, y, z]"},
           {ball + "    position: [1, 2, .inf]", "6:5", "finite"},
           {ball + "    orientation: [0, 0, 0, 0]", "6:5", "not zero"},
           {ball + "    mass: 2", "6:5", "given twice; it is also on line 5"},
           {ball + "    rest_on: flor", "6:5", "no model 'flor'"},
           {ball + "    controller: {type: sphere}", "6:18", "is a model, not a controller"},
           {ball + "    controller: {type: serpenoid}", "6:5", "no actuator matches"},
           {ball + "  other: {type: spere}", "6:11",
            "Did you mean 'sphere'?\nPlugins were loaded from"},
           {ball + "  a.b: {type: box}", "6:3", "cannot hold '.'"},
           {ball + "\tseed: 1", "6:1", "tab"},
           {ball + "seed:\u00A01\nformat: 1", "6:6", "no-break space"},
           {ball + "seed: 1.5", "6:1", "whole number"},
           {ball + "seed: \"1\n", "6:7", "never closed"},
           {ball + "seed: \"1", "6:9", "never closed"},
           {ball + "---\nseed: 1", "7:1", "second document"},
           {ball + "world: {rate: 2,5}", "6:17", "need a point"},
           {ball + "world: &w {gravity: *w}", "6:21", "alias"},
           {ball + "measures: {m: {of: ball.zz}}", "6:16", "Did you mean 'ball.z'?"},
           {ball + "channels: {ball.q*: {noise: 1}}", "6:12", "no channel matches"},
           {ball + "draw: {models.ball.mas: {uniform: [1, 2]}}", "6:8", "Did you mean 'mass'?"},
           {ball + "draw: {models.ball.mass: {unifrom: [1, 2]}}", "6:8", "Did you mean 'uniform'?"},
           {ball + "events: [{at: 0.5, set: {models.ball.mass: 2}}]", "6:20",
            "'models.ball.mass' cannot change in mid-run"},
           {ball + "events: [{at: 0.5, set: {world.gravty: 2}}]", "6:26",
            "Did you mean 'gravity'?"},
           {"duration: 1", "1:1", "at least one model"},
           {", a", "1:1", "comma"},
           {"```yaml\n" + ball + "```", "1:1", "this line is not YAML"},
           {"models: " + std::string(500, '[') + std::string(500, ']'), "1:72", "nested"}}) {
    EXPECT_THAT(refusal(text), Says("scene.yaml:" + place + ": ", words)) << text;
  }
}

TEST(Scene, ASettingIsBlamedForItsOwnMistakes) {
  EXPECT_THAT(refusal(ball, {"models.ball.mass=heavy"}),
              Says("--set models.ball.mass=heavy: ", "expected a number"));
  EXPECT_THAT(refusal(ball, {"models.ball.mas=1"}),
              Says("--set models.ball.mas=1: ", "Did you mean 'mass'?"));
  EXPECT_THAT(refusal(ball, {"duration.x=1"}), Says("--set duration.x=1: ", "single value"));
  EXPECT_THAT(refusal(ball, {"duration"}), Says("--set duration: ", "PATH=VALUE"));
}

TEST(Scene, SettingsReachElementsAndDottedKeys) {
  EXPECT_EQ(started(ball, {"world.gravity.0=2"})->world().gravity(), (Vec3{2, 0, -g}));
  EXPECT_EQ(started(ball + "world: {gravity: [1, 1, 1]}", {"world.gravity.2=0"})->world().gravity(),
            (Vec3{1, 1, 0}));
  EXPECT_EQ(yaml(ball, {"expect.ball.z.max=3"})["expect"]["ball.z"]["max"].number(), 3);
}

TEST(Scene, FormulasUseVariables) {
  auto simulation =
      started("variables: {a: 2, b: =a^3}\n" + ball + "    position: [=b+1, =pi, \"=max(a, 7)\"]",
              {"variables.a=3"});
  EXPECT_EQ(simulation->models().centre(0), (Vec3{28, pi, 7}));
}

TEST(Scene, IncludesAreMergedAndFilesFoundFromWhereTheyWereNamed) {
  const Scratch folder;
  folder.write("parts/log.csv", "time,0\n0,0.5\n");
  folder.write("parts/base.yaml", R"(
duration: 1
models:
  snake: {type: planar_snake, links: 2, controller: {type: playback, file: log.csv}}
  gone: {type: box}
  swapped: {type: box, size: [1, 1, 1], position: [9, 0, 0]}
expect: {snake.x: {min: 100}})");
  const auto file = folder.write("top.yaml",
                                 "include: [parts/base.yaml]\nmodels: {snake: {stiffness: 9}, "
                                 "gone: null, swapped: {type: plane, size: null}}");
  Simulation simulation(load_document(file), builtins());
  simulation.run_to_end();
  EXPECT_EQ(simulation.read("snake.target.0"), 0.5);
  EXPECT_EQ(simulation.read("swapped.x"), 0);
  EXPECT_EQ(simulation.scene().models.size(), 2);
  EXPECT_TRUE(simulation.scene().expect.empty());

  // Saved elsewhere, it is still the same scene.
  const auto moved = folder.write("deep/er/copy.yaml", "");
  write_file(moved, to_yaml(simulation.scene().relocated(simulation.scene().written,
                                                         moved.parent_path())));
  EXPECT_EQ(read_scene(load_document(moved), builtins())->identity(),
            simulation.scene().identity());

  folder.write("parts/base.yaml", "include: [../top.yaml]");
  EXPECT_THAT(error_of([&] { load_document(file); }),
              testing::HasSubstr("base.yaml:1:11: include: '../top.yaml' includes itself"));
}

TEST(Scene, DrawsFollowTheSeedAndTheTrialAlone) {
  const std::string drawn =
      ball + "draw: {models.ball.position: {uniform: [[0, 2, 0], [1, 3, 0]]}}";
  const auto place = [&](const Settings& settings, int trial = 0) {
    return read_scene(yaml(drawn, settings), builtins(), {.trial = trial})->models[0].position;
  };
  EXPECT_EQ(place({}), place({"draw.models.ball.mass={log_uniform: [1, 2]}"}));
  EXPECT_NE(place({}), place({"seed=2"}));
  EXPECT_NE(place({}), place({}, 1));
  EXPECT_EQ(place({"models.ball.position=[5, 5, 5]"}), (Vec3{5, 5, 5}));
  Vec3 sum;
  for (int seed = 0; seed < 400; ++seed) sum += place({"seed=" + std::to_string(seed)});
  EXPECT_LT(norm(sum / 400 - Vec3{0.5, 2.5, 0}), 0.05);
}

Value random_value(Random& random, int depth) {
  const std::vector<std::string> awkward{"",  "true", "010",  "1e3",        "a: b", "#", "*x",
                                         "-", "~",    "null", "é \"\\\n\t", "=x/2", "[", "word"};
  Value::List items;
  Value::Map entries;
  switch (random.below(depth > 0 ? 5 : 3)) {
    case 0:
      return random.normal() * std::pow(10, random.uniform(-20, 20));
    case 1:
      return awkward[random.below(awkward.size())];
    case 2:
      return random.uniform() < 0.5;
    case 3:
      for (std::size_t n = random.below(9); n > 0; --n)
        items.push_back(random_value(random, depth - 1));
      return items;
    default:
      for (std::size_t i = 1; i < awkward.size(); i += 1 + random.below(5))
        entries.push_back({awkward[i], random_value(random, depth - 1)});
      return entries;
  }
}

TEST(Yaml, WhatIsWrittenReadsBackTheSame) {
  Random random;
  for (int i = 0; i < 150; ++i) {
    const Value value = Value::Map{{"key", random_value(random, 3)}};
    EXPECT_EQ(parse_yaml(to_yaml(value), "written").hash(), value.hash()) << to_yaml(value);
    EXPECT_EQ(parse_yaml(to_json(value), "written").hash(), value.hash()) << to_json(value);
  }
}

}  // namespace
}  // namespace wriggle
