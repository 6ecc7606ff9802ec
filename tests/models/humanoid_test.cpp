// The humanoid, its planners, and its motions through BVH.
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <map>

#include "formats/bvh.h"
#include "runner/files.h"
#include "runner/jobs/export.h"
#include "runner/jobs/plan.h"
#include "runner/jobs/watch.h"
#include "tests/models/frame_audit.h"
#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

class Humanoid : public testing::Test {
 protected:
  static Value shipped(const std::string& name, const Settings& settings = {}) {
    Value document = load_document(WRIGGLE_HUMANOID_SCENES "/" + name + ".yaml");
    for (const std::string& setting : settings) document = with_setting(document, setting);
    return document;
  }
  Value planned(const std::string& name, const Settings& settings = {}) {
    return plan(shipped(name, settings), {folder.path / std::to_string(++files_)}, quiet_host());
  }
  static Value followed(const Value& result) { return load_document(result["scene"].text()); }
  static std::string fault_in(const Value& document) {
    Simulation simulation(document, builtins());
    return audit_frames(simulation).fault(!!document["models"]["person"]["walk"]);
  }
  std::string exported(const Value& document) {
    const std::string file = folder.path / (std::to_string(++files_) + ".bvh");
    export_bvh(*watch(document, builtins()), file, 30);
    return file;
  }

  Scratch folder;

 private:
  int files_ = 0;
};

class HumanoidScenes : public Humanoid, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(All, HumanoidScenes,
                         testing::Values("low_shelf", "move_books", "open_door", "two_arms",
                                         "stairs", "umbrella", "moving_target", "attractors",
                                         "dynamic_roadmap", "blend"),
                         [](const auto& test) { return test.param; });

TEST_P(HumanoidScenes, AreSolvedAndEveryFramePassesTheAudit) {
  const Value result = planned(GetParam(), {"seed=12345"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_EQ(fault_in(followed(result)), "");
}

TEST_F(Humanoid, TheAuditFindsWhatIsWrongWithAMotionThatWasNotPlanned) {
  EXPECT_THAT(fault_in(shipped("umbrella")), HasSubstr("right_post"));
  EXPECT_THAT(fault_in(shipped("moving_target", {"models.parcel=null", "plan=null"})),
              HasSubstr("overlap"));
  const std::string slid =
      "models.person.controller={type: playback, actuators: target.root_x, keyframes: [[0, 0.03], "
      "[1, 0.1]]}";
  EXPECT_THAT(fault_in(shipped("blend", {slid})), HasSubstr("a foot slides"));
  EXPECT_THAT(
      fault_in(shipped("blend", {"models.person.joints={left_hip_y: -0.9, left_knee: 1.5}"})),
      HasSubstr("out of balance"));
}

TEST_F(Humanoid, ItPushesWhatIsLooseAndIsNotHeldUpByIt) {
  Simulation walked(
      shipped(
          "umbrella",
          {"models.crate={type: box, size: [0.5, 0.9, 0.3], mass: 20, position: [3, 0, 0.15]}"}),
      builtins());
  walked.run_to_end();
  EXPECT_GT(walked.read("crate.distance"), 1);
  EXPECT_NEAR(walked.read("person.angle.root_x"), 4.03, 1e-4);
}

TEST_F(Humanoid, ARestoreWhileItHoldsSomethingIsExact) {
  Simulation simulation(followed(planned("moving_target")), builtins());
  const Snapshot empty_handed = simulation.save();
  while (simulation.read("person.holding.right") == 0 && !simulation.finished()) simulation.step();
  const Snapshot holding = simulation.save();
  simulation.run_to_end();
  const std::string hash = simulation.state_hash();
  for (const Snapshot* snapshot : {&empty_handed, &holding}) {
    simulation.restore(*snapshot);
    simulation.run_to_end();
    EXPECT_EQ(simulation.state_hash(), hash);
  }
}

TEST_F(Humanoid, ItWalksRoundAWallAndCarriesABookToWhereOneStanceCannotReach) {
  const Value result = planned(
      "move_books",
      {"models.table={type: box, size: [0.5, 0.5, 0.9], position: [-2.2, 0, 0.45]}",
       "models.wall={type: box, size: [0.1, 0.8, 1.2], position: [-1.15, 0, 0.6]}",
       "plan.planner.steps=[{do: relocate, object: red, to: [-2.1, 0, 1.01], turn: 3.14}]"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_NEAR(result["metrics"]["red.x"].number(), -2.1, 0.005);
  EXPECT_EQ(fault_in(followed(result)), "");
}

TEST_F(Humanoid, ItFetchesAtAWalkOnFeetThatDoNotSlide) {
  const Value result = planned("fetch", {"seed=12345"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_EQ(result["careful_walks"].number(), 0);
  Simulation simulation(followed(result), builtins());
  EXPECT_EQ(audit_frames(simulation).fault(true), "");
  EXPECT_LT(simulation.time(), 20);
}

// The ranges are those of healthy adults at a free pace (Perry and Burnfield, 2010).
TEST_F(Humanoid, ItsWalkHasAPersonsPaceAndKnees) {
  const Value result =
      planned("fetch", {"plan.planner.steps=[{do: walk, to: [-11, 0], heading: 3.14}]",
                        "models.person.heading=3.14"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  Simulation simulation(followed(result), builtins());
  while (simulation.read("person.x") > -4) simulation.step();
  const double began = simulation.time();
  Range knee{unlimited, -unlimited};
  std::vector<double> swings;
  for (double before = unlimited; simulation.read("person.x") > -9; simulation.step()) {
    const double angle = simulation.read("person.angle.left_knee") * 180 / pi;
    knee = {std::min(knee.min, angle), std::max(knee.max, angle)};
    if (before < 45 && angle >= 45) swings.push_back(simulation.time());
    before = angle;
  }
  EXPECT_THAT(5 / (simulation.time() - began), Close(1.2, 0.1));
  ASSERT_GE(swings.size(), 2);
  EXPECT_THAT(120 / (swings[1] - swings[0]), Close(113, 0.12));  // Steps a minute.
  EXPECT_LT(knee.min, 15);
  EXPECT_THAT(knee.max, Close(62, 0.15));
}

TEST_F(Humanoid, AWalkFromAFileKeepsThatFilesPace) {
  const std::string slow = exported(
      yaml("{duration: 8, models: {person: {type: humanoid, walk: {distance: 5, speed: 0.8}}}}"));
  const auto time_with = [&](const std::string& setting) {
    const Value result =
        planned("fetch", {"plan.planner.steps=[{do: walk, to: [-11, 0], heading: 3.14}]",
                          "models.person.heading=3.14", setting});
    return result["arrival"].number();
  };
  EXPECT_THAT(time_with("plan.planner.walk=" + slow),
              Close(time_with("plan.planner.speed=0.8"), 0.08));
}

TEST_F(Humanoid, StairsAreStillTakenInCarefulSteps) {
  const Value result = planned(
      "stairs", {"plan.goal=null",
                 "plan.planner={type: task, gait: walk, steps: [{do: walk, to: [1.05, 0]}]}"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_EQ(result["careful_walks"].number(), 1);
}

TEST_F(Humanoid, ItTakesItsProportionsFromASkeleton) {
  const std::string own = exported(yaml("{duration: 0.1, models: {person: {type: humanoid}}}"));
  std::string text = read_file(own, 1 << 20);
  for (const char* knee : {"left_shin", "right_shin"}) {
    const std::size_t at = text.find("OFFSET", text.find(knee));
    text.replace(at, text.find('\n', at) - at, "OFFSET 0 -0.84 0");
  }
  const auto simulation = started("models: {person: {type: humanoid, character: " +
                                  folder.write("long.bvh", text).string() + "}}");
  const auto place = [&](const std::string& name) {
    return simulation->world().find("person." + name)->pose().position;
  };
  EXPECT_THAT(norm(place("left_thigh") - place("left_shin")) /
                  norm(place("left_shin") - place("left_foot")),
              Close(2, 1e-3));
}

TEST_F(Humanoid, ARigThatCannotBeMatchedNamesWhatIsMissingAndAMapMendsIt) {
  std::string text =
      read_file(exported(yaml("{duration: 0.1, models: {person: {type: humanoid}}}")), 1 << 20);
  text.replace(text.find("left_foot"), 9, "pied_gauche");
  const std::string scene =
      "models: {person: {type: humanoid, character: " + folder.write("own.bvh", text).string() +
      "}}";
  EXPECT_THAT(error_of([&] { started(scene); }), HasSubstr("a left foot"));
  EXPECT_THAT(error_of([&] { started(scene, {"models.person.bones.left_foot=pied_gauch"}); }),
              HasSubstr("pied_gauche"));
  EXPECT_NO_THROW(started(scene, {"models.person.bones.left_foot=pied_gauche"}));
}

TEST_F(Humanoid, ImpossibleTasksSayWhy) {
  const auto step = [&](const std::string& text) {
    return error_of([&] { planned("open_door", {"plan.planner.steps=[" + text + "]"}); });
  };
  EXPECT_THAT(step("{do: release}"), HasSubstr("nothing is held"));
  EXPECT_THAT(step("{do: grasp, object: ground}"), HasSubstr("that has 'grasps'"));
  EXPECT_THAT(step("{do: grasp, object: cupboard.door, grasp: handel}"),
              HasSubstr("mean 'handle'"));
  EXPECT_THAT(step("{do: open, object: cupboard.door, to: 3}"), HasSubstr("from 0 to 1.9"));
  EXPECT_THAT(
      planned("open_door", {"plan.planner.steps=[{do: reach, left: [0, 0, 3]}]"})["reason"].text(),
      HasSubstr("step 1 cannot be done"));
  EXPECT_THAT(error_of([&] { planned("low_shelf", {"models.person.position=[0.5, 0, 0]"}); }),
              testing::ContainsRegex("at the start, '.*' touches '"));
  EXPECT_THAT(planned("stairs", {"models.step_1=null", "models.step_2=null",
                                 "plan.planner.footsteps=2000"})["reason"]
                  .text(),
              HasSubstr("no balanced steps"));
}

TEST_F(Humanoid, AssimpFindsEachExportedJointWhereBulletHadIt) {
  const Value document = followed(planned("low_shelf", {"models.person.heading=0.1"}));
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(exported(document), 0);
  ASSERT_NE(scene, nullptr) << importer.GetErrorString();
  const aiAnimation& animation = *scene->mAnimations[0];
  EXPECT_GE(animation.mNumChannels, 23U);
  Simulation simulation(document, builtins());
  for (const unsigned frame : {0U, 20U, 40U}) {
    while (simulation.time() < frame / 30.0 - 1e-9) simulation.step();
    std::map<const aiNode*, aiMatrix4x4> placed;
    for (const aiNodeAnim* track : std::span(animation.mChannels, animation.mNumChannels)) {
      const aiNode* node = scene->mRootNode->FindNode(track->mNodeName);
      const aiMatrix4x4& pose = placed[node] =
          placed[node->mParent] *
          aiMatrix4x4({1, 1, 1}, track->mRotationKeys[frame].mValue,
                      track->mPositionKeys[std::min(frame, track->mNumPositionKeys - 1)].mValue);
      const Vec3 wanted =
          simulation.world().find(std::string("person.") + node->mName.C_Str())->pose().position;
      EXPECT_LT(norm(Vec3{pose.c4, pose.a4, pose.b4} - wanted), 2e-5) << node->mName.C_Str();
    }
  }
}

TEST_F(Humanoid, AWalkIsFittedAlikeInAnyUnitAndWithAnyAxisUp) {
  const Settings bare{"models.person.joints=null", "models.person.carries=null"};
  const std::string file = exported(shipped("umbrella", bare));
  bvh::Motion other = bvh::read(file);
  for (bvh::Joint& joint : other.joints) {
    joint.offset = 100 * Vec3{joint.offset.z, joint.offset.x, joint.offset.y};
    for (bvh::Joint::Channel& channel : joint.channels) channel.axis = (channel.axis + 1) % 3;
  }
  for (std::size_t i = 0; i < other.values.size(); ++i)
    other.values[i] *= i % (other.values.size() / other.frames) < 3 ? 100 : 1;

  for (const std::string& motion : {file, folder.write("z_up.bvh", bvh::to_text(other)).string()}) {
    Simulation walked(shipped("umbrella", bare), builtins());
    Simulation played(shipped("umbrella", {bare[0], bare[1], "models.person.walk=null",
                                           "models.person.motion=" + motion}),
                      builtins());
    for (int step = 1; step <= 1000; ++step, walked.step(), played.step()) {
      for (const char* part :
           {"person.head", "person.left_hand", "person.right_foot", "person.left_shin"}) {
        ASSERT_LT(norm(walked.world().find(part)->pose().position -
                       played.world().find(part)->pose().position),
                  0.06)
            << part << step;
      }
    }
  }
}

TEST_F(Humanoid, ReachesFromFilesAreBlendedToANewPoint) {
  std::string examples;
  for (const std::string point :
       {"0.5, -0.4, 1", "0.5, 0, 1", "0.45, -0.2, 1.5", "0.7, -0.2, 1.2", "0.4, -0.3, 1.2"}) {
    const Value reach =
        planned("blend", {"plan.planner.type=rrt_connect", "plan.goal.point=[" + point + "]"});
    examples += "{file: " + exported(followed(reach)) + "}, ";
  }
  const Value result = planned(
      "blend", {"plan.planner.examples=[" + examples + "]", "plan.goal.point=[0.53, -0.22, 1.17]"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_EQ(fault_in(followed(result)), "");
}

TEST_F(Humanoid, StoredAttractorsSpareChecks) {
  const Value first = planned("attractors");
  double guided = 0;
  double plain = 0;
  for (const std::string seed : {"seed=2", "seed=3", "seed=4"}) {
    const Settings search_alone{seed, "plan.planner.shortcuts=0", "plan.planner.edges=steps"};
    Settings with_database = search_alone;
    with_database.push_back("plan.planner.database=" + first["folder"].text() +
                            "/4-attractors.txt");
    guided += planned("attractors", with_database)["checks"].number();
    plain += planned("attractors", {seed, search_alone[1], search_alone[2],
                                    "plan.planner.type=rrt_connect"})["checks"]
                 .number();
  }
  EXPECT_LT(guided, 0.75 * plain);
}

}  // namespace
}  // namespace wriggle
