#include <fmt/format.h>

#include "runner/checking/determinism.h"
#include "runner/files.h"
#include "runner/search/lane_rollout.h"
#include "runner/search/scorer.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

const std::array<std::string, 3> types{"distance", "spring", "cloth"};

/// A weight of 10 kg hangs from a muscle 0.2 m long.
const std::string hanging = R"(
duration: 2
models:
  weight: {type: sphere, radius: 0.01, mass: 10, position: [0, 0, -0.2]}
  it: {type: muscle, to: weight}
)";
const std::string contracting =
    "models.it.controller={type: playback, keyframes: [[0.5, 0], [1, 1]]}";

const std::string floating = R"(
duration: 2
world: {gravity: [0, 0, 0]}
models:
  biped: {type: muscle_biped, boom: false, controller: {type: pulse}}
)";

TEST(Muscle, ADistanceIsHardAndIsPaidFor) {
  const auto run = finished(hanging, {"models.it.muscle.type=distance", contracting});
  EXPECT_THAT(run->read("it.length"), DoubleNear(0.2 * 0.955, 1e-5));
  EXPECT_THAT(run->read("it.tension"), Close(10 * g, 1e-3));
  EXPECT_THAT(run->read("it.work"), Close(10 * g * 0.009, 0.02));
  const auto pushing =
      finished(hanging, {"models.it.muscle.type=distance", "world.gravity=[0, 0, 9.81]"});
  EXPECT_THAT(pushing->read("it.tension"), Close(-10 * g, 1e-3));
}

TEST(Muscle, ASpringSagsAndRingsAsHookeSays) {
  const Settings spring{"models.it.muscle={type: spring, stiffness: 5000, damping: 0}"};
  EXPECT_THAT(period_of(*started(hanging, spring), "it.length", 0.2 + 10 * g / 5000),
              Close(2 * pi * std::sqrt(10 / 5000.0), 0.005));
  EXPECT_THAT(finished(hanging, {contracting})->read("it.length"),
              DoubleNear(0.2 * 0.955 + 10 * g / 5e4, 1e-5));
}

// At a constant pressure, the work of the pull is that of the pressure less what the fibres store.
TEST(Muscle, ClothPullsAsVirtualWorkSays) {
  const Value rig = load_document(WRIGGLE_SCENES "/muscle/rig.yaml");
  Simulation run(rig, builtins());
  const auto at = [&](double time) {
    while (run.time() < time - 1e-9) run.step();
    return std::array{run.read("sample.length"), run.read("sample.volume"),
                      run.read("sample.elastic_energy"), run.read("sample.tension"),
                      run.read("sample.pressure")};
  };
  double worst = 0;
  for (const double time : {0.75, 1.25, 1.75, 4.75, 5.5, 6.25, 7.0}) {
    const auto before = at(time - 0.1);
    const auto now = at(time);
    const auto after = at(time + 0.1);
    const double expected =
        (after[2] - before[2] - now[4] * (after[1] - before[1])) / (after[0] - before[0]);
    worst = std::max(worst, std::abs(now[3] / expected - 1));
  }
  RecordProperty("worst", fmt::format("{}", worst));
  EXPECT_LT(worst, 0.02);
}

TEST(Muscle, ClothHasTheVolumeOfItsProfile) {
  const auto run = finished(
      hanging, {"duration=0.01", "world.gravity=[0, 0, 0]",
                "models.it.muscle={type: cloth, reference_pressure: 0, rings: 40, around: 70}"});
  EXPECT_THAT(run->read("it.volume"), Close(pi * 0.024 * 0.024 * 0.2 / 2, 0.005));
}

TEST(Muscle, ClothLiftsALoadOfAnyMassAndSettles) {
  for (const double mass : {0.1, 1.0, 10.0}) {
    const auto run = finished(hanging, {"models.it.muscle={type: cloth, around: 13}", contracting,
                                        "duration=3", fmt::format("models.weight.mass={}", mass)});
    EXPECT_LT(run->read("it.length"), 0.198) << mass;
    EXPECT_THAT(run->read("it.tension"), Close((mass + 0.03) * g, 0.03)) << mass;
  }
}

TEST(Muscle, ClothPressesOnBodiesOnlyWhenAsked) {
  const auto shove = [](const std::string& collide) {
    const auto run =
        finished(hanging, {"world.gravity=[0, 0, 0]", "models.weight.mass=0", contracting,
                           "models.it.muscle={type: cloth, collide: " + collide + "}",
                           "models.bone={type: capsule, radius: 0.02, length: 0.1, mass: 0.1}",
                           "models.bone.position=[0.0435, 0, -0.1]"});
    return run->read("bone.distance");
  };
  EXPECT_EQ(shove("false"), 0);
  EXPECT_GT(shove("true"), 0.002);
}

TEST(Muscle, ClothTakesItsSackFromAProfileOrAMesh) {
  const auto volume = [](const std::string& shape) {
    return started(hanging,
                   {"models.it.muscle={type: cloth, rings: 41, around: 64, " + shape + "}"})
        ->read("it.volume");
  };
  const double length = 0.2 * (38 + 2 / 3.0) / 40;
  EXPECT_THAT(volume("profile: [0.5]"), Close(pi * 0.012 * 0.012 * length, 0.005));
  const ScratchFolder folder;
  write_file(folder.path / "diamond.obj",
             "v 3 0 0\nv 0 1.5 0\nv -3 0 0\nv 0 -1.5 0\nv 0 0 7\nv 0 0 -7\n"
             "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 2 1 6\nf 3 2 6\nf 4 3 6\nf 1 4 6\n");
  EXPECT_THAT(volume("file: '" + (folder.path / "diamond.obj").string() + "'"),
              Close(0.024 * 0.024 * 0.2 / 3, 0.005));
}

// Once its hoops are slack, a sack pulls with about 2·p·L²/π however far it is stretched.
TEST(Muscle, ClothThatIsStretchedDoesNotCurlThroughItself) {
  const auto run = finished(
      hanging, {"world.gravity=[0, 0, 0]", "models.weight.mass=0", "duration=2",
                "models.it={type: muscle, muscle: {type: cloth}, to: weight, activation: 1}",
                ("models.weight.controller={type: playback, keyframes: [[0, 0, 0, -0.2, 0], [1, 0, "
                 "0, -0.214, 0]]}")});
  EXPECT_THAT(run->read("it.tension"), Close(2 * 20000 * 0.214 * 0.214 / pi, 0.06));
}

TEST(Muscle, ClothGripsWhatItPresses) {
  const auto fall = [](const std::string& friction) {
    const auto run = finished(
        hanging,
        {"world.gravity=[0, 0, -0.5]", "models.weight.mass=0", "duration=1",
         "models.it.muscle={type: cloth, collide: true, friction: " + friction + "}",
         "models.wall={type: box, size: [0.1, 0.2, 1], friction: 0, position: [0.093, 0, 0]}",
         ("models.block={type: box, size: [0.02, 0.06, 0.06], mass: 0.05, position: [0.033, 0, "
          "-0.1]}")});
    return -0.1 - run->read("block.z");
  };
  EXPECT_LT(std::abs(fall("0.8")), 0.002);
  EXPECT_GT(fall("0"), 0.01);
}

TEST(Biped, WalksInLanesAsWithItsWholeCloth) {
  Scorer scorer(with_setting(with_setting(load_document(WRIGGLE_SCENES "/muscle/evolve_cloth.yaml"),
                                          "duration=1.5"),
                             "evolve.fitness=biped.travel + biped.work / 100"),
                builtins());
  ASSERT_EQ(scorer.objection(), std::nullopt);
  const std::vector<Candidate> batch{{scorer.genes().start()}};
  EXPECT_THAT(scorer.score(batch, Scorer::In::lanes)[0].fitness,
              Close(scorer.score(batch, Scorer::In::single_runs)[0].fitness, 0.03));
}

TEST(Biped, HasItsChannelsInTheTablesWithAnyMuscle) {
  const std::vector<std::string> wanted{"biped.load.left_knee",
                                        "biped.foot_z.right",
                                        "biped.height",
                                        "biped.travel",
                                        "biped.pace",
                                        "biped.x",
                                        "biped.z"};
  for (const std::string muscle : {"distance", "spring", "cloth"}) {
    const Value document =
        with_setting(load_document(WRIGGLE_SCENES "/muscle/walk_" + muscle + ".yaml")
                         .without("expect")
                         .without("measures"),
                     "duration=0.4");
    Simulation whole(document, builtins());
    whole.run_to_end();
    LanePattern pattern(whole.scene(), wanted, true);
    ASSERT_EQ(pattern.route, LaneRoute::tables) << muscle;
    const std::unique_ptr<Scene> scene = read_scene(document, builtins());
    std::vector<LoadedBlock> blocks(1);
    blocks[0].body = make_lane_body(pattern, blocks[0].scenes = {scene.get()});
    const LaneResult result = run_in_lanes(pattern.simulation, std::move(blocks), wanted)[0];
    // A hard muscle's force rings from step to step.
    for (std::size_t i = muscle == "distance" ? 1 : 0; i < wanted.size(); ++i) {
      const double right = whole.read(wanted[i]);
      EXPECT_NEAR(result.values[i], right,
                  0.003 + (i == 0 || i == 4 ? 0.15 : 0.01) * std::abs(right))
          << muscle << ": " << wanted[i];
    }
  }
}

TEST(Muscle, NeedsTwoPlaces) {
  EXPECT_THAT(refusal(hanging, {"models.it.from=weight"}), HasSubstr("same body"));
  EXPECT_THAT(refusal(hanging, {"models.weight.position=[0, 0, 0]"}), HasSubstr("same place"));
  EXPECT_THAT(refusal(hanging, {"models.it.muscle={type: cloth, mass: 1e-6, along: 1e9}"}),
              HasSubstr("sub-steps a second"));
}

TEST(Biped, WorksButCannotPushAgainstNothing) {
  for (const std::string muscle : {"distance", "spring", "cloth", "cloth, collide: true"}) {
    const auto run = finished(floating, {"models.biped.muscle={type: " + muscle + "}"});
    EXPECT_GT(run->read("biped.work"), 0.01) << muscle;
    EXPECT_LT(run->read("biped.distance"), 2e-4) << muscle;
    EXPECT_LT(norm(run->models().totals(0).momentum), 1e-4) << muscle;
  }
}

TEST(Biped, ItsClothDoesNotFlutterInTheLongRun) {
  const auto after = [](const std::string& duration) {
    return finished(floating, {"models.biped.muscle={type: cloth}", "duration=" + duration})
        ->read("biped.z");
  };
  EXPECT_NEAR(after("12"), after("0.1"), 2e-4);
}

TEST(Biped, StandsUprightOnItsBoomAtAnyHeight) {
  for (const std::string& type : types) {
    const auto run = finished(
        "{duration: 1.5, models: {ground: {type: plane, position: [0, 0, 2]}, "
        "biped: {type: muscle_biped, rest_on: ground}}}",
        {"models.biped.muscle.type=" + type});
    const Body& body = *run->world().find("biped.body");
    EXPECT_LT(norm(rotation_vector(body.pose().orientation)), 0.02) << type;
    EXPECT_THAT(run->read("biped.z"), DoubleNear(2.3, 0.06)) << type;
    EXPECT_EQ(run->read("biped.airborne"), 0) << type;
  }
}

TEST(Biped, RestoresExactlyAndTakesANet) {
  for (const std::string muscle : {"distance", "spring", "cloth, collide: true", "stock_cloth"}) {
    const Value scene =
        yaml(floating, {"duration=0.3", "world=null", "models.ground={type: plane}",
                        "models.biped.boom=true", "models.biped.muscle={type: " + muscle + "}",
                        "models.biped.controller={type: recurrent_net}"});
    EXPECT_EQ(nondeterminism(scene, builtins()), std::nullopt) << muscle;
  }
}

TEST(Biped, MovesTheSameAtAFinerStep) {
  for (const std::string& type : types) {
    const auto pace = [&](const std::string& refine) {
      return finished(floating, {"duration=1", "models.biped.muscle.type=" + type, refine,
                                 "measures.pace={of: biped.rate.left_hip, reduce: rms}"})
          ->read("pace");
    };
    EXPECT_THAT(pace("world.refine=4"), Close(pace("world.refine=1"), 0.1)) << type;
  }
}

TEST(Biped, NoClothGenomeExplodes) {
  const Value document = load_document(WRIGGLE_SCENES "/muscle/_random_cloth.yaml");
  for (int seed = 1; seed <= 12; ++seed) {
    Simulation run(document.with("seed", seed).with("duration", 2), builtins());
    run.run_to_end();
    EXPECT_LT(run.read("most_tension"), 3000) << seed;
  }
}

TEST(Pulse, IsATrapezoidThatEachJointAndLegTakesLater) {
  const auto run = started(
      floating, {"models.biped.controller={type: pulse, frequency: 0.5, attack: [0.2, 0.2], pause: "
                 "[0.1, 0.1], decay: [0.4, 0.4], joint_phase: 0.25, leg_phase: 0.5}"});
  const auto level = [](double phase) {
    phase -= std::floor(phase);
    return 2 * std::clamp(std::min(phase / 0.2, (0.7 - phase) / 0.4), 0.0, 1.0) - 1;
  };
  while (!run->finished()) {
    const double phase = run->time() / 2;
    run->step();
    ASSERT_THAT(run->read("biped.muscle.left_hip"), DoubleNear(level(phase), 1e-9));
    ASSERT_THAT(run->read("biped.muscle.left_knee"), DoubleNear(level(phase - 0.25), 1e-9));
    ASSERT_THAT(run->read("biped.muscle.right_knee"), DoubleNear(level(phase - 0.75), 1e-9));
  }
  EXPECT_THAT(refusal(floating, {"models.biped.controller.pause=[0.1]"}), HasSubstr("expected 2"));
}

}  // namespace
}  // namespace wriggle
