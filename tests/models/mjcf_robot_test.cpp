// Robots from MJCF files against closed forms, in both engines.
#include "runner/checking/determinism.h"
#include "runner/jobs/export.h"
#include "runner/search/scorer.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string scenes = WRIGGLE_ROBOT_SCENES;

/// A wheel of 1 kg·m² about z.
std::string wheel(const std::string& joint = "") {
  return "<worldbody><body name='wheel'><joint name='j' " + joint +
         "/><inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/><site "
         "name='s'/></body></worldbody>";
}

class MjcfRobot : public testing::TestWithParam<const char*> {
 protected:
  Value document(const std::string& inside, double duration, const Settings& settings = {}) {
    Value scene = load_document(folder.write("m.xml", "<mujoco>" + inside + "</mujoco>"));
    scene =
        with_setting(scene.with("duration", duration), std::string("world.engine=") + GetParam());
    for (const std::string& setting : settings)
      scene = with_setting(scene, "models.robot." + setting);
    return scene;
  }
  std::unique_ptr<Simulation> run(const std::string& inside, double duration,
                                  const Settings& settings = {}) {
    auto simulation =
        std::make_unique<Simulation>(document(inside, duration, settings), builtins());
    simulation->run_to_end();
    return simulation;
  }
  static std::string constant(const std::string& values) {
    return "controller={type: constant, value: [" + values + "]}";
  }

  Scratch folder;
};

TEST_P(MjcfRobot, AFileOpensWithItsOwnStepGravityAndKeyframe) {
  const auto thrown = run(R"(<option timestep="0.01" gravity="0 0 -2"/>
      <worldbody><body><freejoint/><geom size="0.1"/><site name="s" euler="0 0 90"/></body></worldbody>
      <sensor><velocimeter name="v" site="s"/></sensor>
      <keyframe><key name="k" qpos="0 0 5 1 0 0 0" qvel="3 0 0 0 0 0"/></keyframe>)",
                          1, {"keyframe=k"});
  EXPECT_EQ(thrown->steps(), 100);
  EXPECT_NEAR(thrown->read("robot.z"), 5 - 1.01, 1e-9);
  EXPECT_NEAR(thrown->read("robot.velocity_y.v"), -3, 1e-9);
}

// At rest, k d r must cancel the part (1 − d) / d of the load that the softness lets through.
TEST_P(MjcfRobot, ContactsAndLimitsGiveWayAsTheirLawSays) {
  const double sunk = g * (1 - 0.8) * 0.05 * 0.05;
  const auto height = [&](const std::string& option, const std::string& geom) {
    return run("<option " + option + "/><default><geom solref='0.05 1' solimp='0.8 0.8' " + geom +
                   "/></default><worldbody><geom type='plane' size='0 0 1'/><body pos='0 0 0.1'>"
                   "<freejoint/><geom size='0.1'/></body></worldbody>",
               2)
        ->read("robot.z");
  };
  EXPECT_NEAR(height("", "condim='1'"), 0.1 - sunk, 1e-5);
  EXPECT_NEAR(height("cone='elliptic'", "margin='0.01'"), 0.12 - sunk, 1e-5);
  // Four edges, each of which has 2 μ² (1 + μ²) times the softness.
  EXPECT_NEAR(height("", "friction='0.5'"), 0.1 - sunk * 0.25 * 1.25 / 2, 1e-5);
  EXPECT_NEAR(run("<worldbody><body><joint name='j' type='slide' range='0 1' solreflimit='0.05 1' "
                  "solimplimit='0.8 0.8'/><geom size='1'/></body></worldbody>",
                  2)
                  ->read("robot.angle.j"),
              -sunk, 1e-5);
}

TEST_P(MjcfRobot, ABlockSlidesByTheLargerFrictionOrByTheScenes) {
  for (const std::string cone : {"pyramidal", "elliptic"}) {
    const std::string slope = "<option gravity='6 0 -10' cone='" + cone + R"('/><worldbody>
        <geom type="plane" size="0 0 1" friction="0.4"/><body name="block" pos="0 0 0.02"><freejoint/>
        <geom type="box" size="0.2 0.2 0.02" friction="0.1"/></body></worldbody>)";
    EXPECT_THAT(run(slope, 1)->read("robot.x"), Close((6 - 4) / 2.0, 0.04)) << cone;
    EXPECT_THAT(run(slope, 1, {"links={block: {friction: 0.2}}"})->read("robot.x"),
                Close((6 - 2) / 2.0, 0.04));
  }
}

TEST_P(MjcfRobot, SpinningFrictionBrakesATop) {
  const auto top =
      run(R"(<option cone="elliptic" gravity="0 0 -10"/><worldbody><geom type="plane" size="0 0 1"/>
      <body pos="0 0 0.1"><freejoint/><geom size="0.1" condim="4" friction="1 0.008"/><site name="s"/></body></worldbody>
      <sensor><gyro name="w" site="s"/></sensor><keyframe><key name="k" qvel="0 0 0 0 0 30"/></keyframe>)",
          1, {"keyframe=k"});
  EXPECT_THAT(top->read("robot.spin_z.w"), Close(30 - 0.008 * 10 / (0.4 * 0.01), 0.05));
}

TEST_P(MjcfRobot, ActuatorsFollowTheirLaws) {
  const auto driven = [&](const std::string& actuator, double duration,
                          const std::string& joint = "") {
    return run(wheel(joint) + "<actuator><" + actuator + "/></actuator>", duration,
               {constant("2")});
  };
  EXPECT_NEAR(driven("motor joint='j' gear='3' ctrlrange='-1 1'", 1)->read("robot.rate.j"), 3,
              1e-6);
  EXPECT_NEAR(driven("motor joint='j' forcerange='0 0.5'", 1)->read("robot.rate.j"), 0.5, 1e-6);
  EXPECT_NEAR(driven("motor site='s' gear='0 0 0 0 0 2'", 1)->read("robot.rate.j"), 4, 1e-6);
  EXPECT_NEAR(driven("velocity joint='j' kv='2'", 1)->read("robot.rate.j"), 2 * (1 - std::exp(-2)),
              2e-3);
  EXPECT_NEAR(driven("position joint='j' kp='9' kv='3' gear='2'", 5, "stiffness='36'")
                  ->read("robot.angle.j"),
              0.5, 1e-4);
  EXPECT_NEAR(driven("general joint='j' dyntype='filter' dynprm='0.5'", 1)->read("robot.rate.j"),
              1 + std::exp(-2), 3e-3);
  const auto wound = driven("general joint='j' dyntype='integrator'", 1);
  EXPECT_NEAR(wound->read("robot.rate.j"), 1, 3e-3);
  EXPECT_NEAR(wound->read("robot.work"), 0.5, 5e-3);
}

// With h c = I, half of a step's change is damped, whether or not a constraint comes first.
TEST_P(MjcfRobot, DampingIsImplicitAndComesAfterTheConstraints) {
  const std::string start =
      "<option timestep='0.01'/><keyframe><key name='k' qvel='1'/></keyframe>";
  EXPECT_NEAR(run(start + wheel("damping='100'"), 0.01, {"keyframe=k"})->read("robot.rate.j"), 0.5,
              1e-9);
  // With the damping as a known force, the wheel would stop by itself, so the stop has nothing to
  // do.
  EXPECT_NEAR(run(start + wheel("damping='100' range='-2 -1e-9'"), 0.01, {"keyframe=k"})
                  ->read("robot.rate.j"),
              0.5, 0.03);
}

TEST_P(MjcfRobot, AMediumLiftsAndDrags) {
  const auto speed = [&](const std::string& option, const std::string& body) {
    return run("<option " + option + "/><worldbody><body " + body +
                   "><joint name='j' type='slide'/><geom type='box' size='0.05 0.1 0.15' "
                   "mass='1'/></body></worldbody>",
               3)
        ->read("robot.rate.j");
  };
  EXPECT_NEAR(speed("", "gravcomp='0.75'"), -3 * g / 4, 1e-9);
  EXPECT_NEAR(speed("density='1000'", ""), -std::sqrt(g / (500 * 0.1 * 0.2)), 1e-4);
  EXPECT_NEAR(speed("viscosity='5' wind='0 0 1'", ""), 1 - g / (3 * pi * 0.2 * 5), 1e-4);
}

TEST_P(MjcfRobot, TendonsAndEqualitiesHold) {
  const std::string two = R"(<worldbody><site name="hook" pos="0 0 1"/>
      <body><joint name="a" type="slide" damping="8"/><geom size="0.1" mass="1"/><site name="s"/></body>
      <body pos="1 0 0"><joint name="b" type="slide" axis="1 0 0"/><geom size="0.1" mass="1"/></body></worldbody>)";
  const auto hung = run(
      two +
          R"(<tendon><spatial name="t" stiffness="100" springlength="0 1.2"><site site="hook"/><site site="s"/>
      </spatial></tendon><equality><joint joint1="b" joint2="a" polycoef="0.1 0 2"/></equality>)",
      5);
  const double fall = 0.2 + g / 100;
  EXPECT_NEAR(hung->read("robot.length.t"), 1 + fall, 1e-4);
  EXPECT_NEAR(hung->read("robot.angle.b"), 0.1 + 2 * fall * fall, 1e-4);
  const auto tied =
      run(two + R"(<tendon><fixed range="-1 1"><joint joint="a" coef="4"/></fixed></tendon>)", 3);
  EXPECT_NEAR(tied->read("robot.angle.a"), -0.25, 1e-3);

  const std::string bar =
      "<worldbody><body name='bar'><freejoint/><geom size='0.3' pos='0.1 0 0'/></body></worldbody>";
  EXPECT_NEAR(run(bar + "<equality><weld body1='bar'/></equality>", 1)->read("robot.z"), 0, 2e-3);
  const auto swung =
      run(bar + "<equality><connect body1='bar' anchor='0 0 0' solref='0.005 1'/></equality>", 0.3);
  EXPECT_NEAR(std::hypot(swung->read("robot.x"), swung->read("robot.z")), 0.1, 1e-3);
  EXPECT_LT(swung->read("robot.z"), -0.05);
}

TEST_P(MjcfRobot, TheScenesMotorsTakeThePlaceOfTheFiles) {
  const std::string file =
      wheel() + "<actuator><motor name='m' joint='j' gear='5' ctrlrange='-1 1'/></actuator>";
  EXPECT_NEAR(run(file, 1, {constant("1"), "motors={j: {armature: 1.5}}"})->read("robot.rate.j"), 2,
              1e-6);
  const auto servo =
      run(file, 0.1, {constant("1"), "drive=position", "stiffness=100", "damping=0"});
  EXPECT_EQ(servo->read("robot.target.j"), 1);
  EXPECT_NEAR(servo->read("robot.load.j"), 5, 1e-9);
  EXPECT_THAT(error_of([&] { run(file, 0, {"stiffness=100"}); }),
              HasSubstr("give the joint a 'drive'"));
  EXPECT_THAT(error_of([&] { run(file, 0, {"keyframe=home"}); }), HasSubstr("no keyframe 'home'"));
}

TEST_P(MjcfRobot, EveryPartRestoresExactly) {
  Value scene = load_document(scenes + "/../../tests/fuzz/samples/parts.xml").with("duration", 0.6);
  scene = with_setting(scene, "models.robot.controller={type: cpg, amplitude: 0.5}");
  EXPECT_EQ(
      nondeterminism(with_setting(scene, std::string("world.engine=") + GetParam()), builtins()),
      std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(In, MjcfRobot, testing::Values("native", "bullet"),
                         [](const auto& test) { return std::string(test.param); });

TEST(MjcfLanes, ScoreAsSingleRunsDoWhateverTheirNeighbours) {
  const Value scene = with_setting(load_document(scenes + "/crawler.yaml"), "duration=2");
  Scorer scorer(scene, builtins());
  ASSERT_EQ(scorer.objection(), std::nullopt);
  std::vector<Candidate> batch(5);
  for (int i = 0; Candidate & candidate : batch) {
    candidate.genes = {1 + 0.2 * i, 0.5 - 0.05 * i, 0.3};
    ++i;
  }
  const std::vector<Score> together = scorer.score(batch, Scorer::In::lanes);
  const std::vector<Score> singly = scorer.score(batch, Scorer::In::single_runs);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    EXPECT_THAT(together[i].fitness, Close(singly[i].fitness, 0.03));
    EXPECT_EQ(scorer.score(std::vector{batch[i]}, Scorer::In::lanes)[0].fitness,
              together[i].fitness);
  }
}

TEST(MjcfExport, AnAssemblyReadsBackAsTheSameBody) {
  const Scratch folder;
  const std::vector<std::pair<std::string, std::string>> cases{{"five_bar", "angle.height"},
                                                               {"finger", "angle.joint_1"},
                                                               {"quadruped", "z"},
                                                               {"tensegrity", "z"}};
  for (const auto& [name, channel] : cases) {
    Value scene = load_document(scenes + "/../assembly/" + name + ".yaml").with("duration", 2);
    const std::string model = scene["models"].entries().back().key;
    const std::string controller = ".controller={type: constant, value: " +
                                   std::string(name == "finger"       ? "6"
                                               : name == "tensegrity" ? "0.02"
                                                                      : "0.2") +
                                   "}";
    scene = with_setting(scene, "models." + model + controller).without("measures");
    const std::filesystem::path file = folder.write(name + ".xml", "");
    export_mjcf(scene, file, quiet_host());
    Simulation ours(scene, builtins());
    Simulation theirs(
        with_setting(load_document(file).with("duration", 2), "models.robot" + controller),
        builtins());
    EXPECT_NEAR(theirs.models().totals(0).mass,
                ours.models().totals(ours.scene().index_of(model)).mass, 1e-8);
    EXPECT_NEAR(theirs.read("robot.z"), ours.read(model + ".z"), 1e-8) << name;
    ours.run_to_end();
    theirs.run_to_end();
    EXPECT_THAT(theirs.read("robot." + channel), Close(ours.read(model + "." + channel), 0.03))
        << name;
  }
}

TEST(MjcfExport, SaysWhatItLeavesOut) {
  const Scratch folder;
  const Value result = export_mjcf(yaml("models: {sea: {type: water}, a: {type: assembly, links: "
                                        "{it: {mass: 1, restitution: 0.5}}}}"),
                                   folder.write("a.xml", ""), quiet_host());
  std::vector<std::string> warnings;
  for (const Value& warning : result["warnings"].items()) warnings.push_back(warning.text());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("restitution"), HasSubstr("'sea'")));
  EXPECT_THAT(error_of([&] {
                export_mjcf(yaml("models: {a: {type: box}}"), folder.write("b.xml", ""),
                            quiet_host());
              }),
              HasSubstr("only an `assembly`"));
}

}  // namespace
}  // namespace wriggle
