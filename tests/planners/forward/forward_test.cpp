#include <fmt/format.h>

#include "runner/files.h"
#include "runner/jobs/plan.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string open_water = R"(
world: {gravity: [0, 0, 0]}
models:
  arm: {type: hydrostat}
plan:
  model: arm
  goal: {point: [0.6, 0.5, 0], tolerance: 0.03}
  planner: {type: minima_filling}
)";

/// The arm starts in the slot between two posts, and has to leave it.
const Settings trapped{
    "models.left={type: cylinder, radius: 0.09, length: 1, position: [0.75, 0.15, 0]}",
    "models.right={type: cylinder, radius: 0.09, length: 1, position: [0.75, -0.15, 0]}",
    "plan.goal.point=[0.9, 0.75, 0]"};

Settings operator+(Settings a, const Settings& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

class Forward : public testing::Test {
 protected:
  Value planned(const Settings& settings, const std::string& scene = open_water) {
    return plan(yaml(scene, settings), {scratch_.path / std::to_string(++count_)}, quiet_host());
  }
  static bool solved(const Value& result) { return result["solved"].number() != 0; }

  /// How far from the point the tip ends when the plan's own scene is run.
  static double miss(const Value& result, const Vec3& point, int refine = 1) {
    Simulation run(patched(load_document(result["scene"].text()), "world.refine", refine),
                   builtins());
    run.run_to_end();
    EXPECT_LT(run.read("arm.speed"), 0.02);
    return norm(Vec3{run.read("arm.tip_x"), run.read("arm.tip_y"), run.read("arm.tip_z")} - point);
  }

  ScratchFolder scratch_;
  int count_ = 0;
};

TEST_F(Forward, EveryPlannerEndsAtRestOnTheGoalAtAnyStep) {
  for (const std::string planner : {"hill_climb", "minima_filling", "annealing", "tabu",
                                    "forward_rrt", "forward_prm, nodes: 30"}) {
    const Value result = planned({"plan.planner={type: " + planner + "}"});
    ASSERT_TRUE(solved(result)) << planner;
    EXPECT_LT(miss(result, {0.6, 0.5, 0}), 0.03) << planner;
    EXPECT_LT(miss(result, {0.6, 0.5, 0}, 4), 0.03) << planner;
  }
}

TEST_F(Forward, FillingLeavesAMinimumThatHoldsClimbing) {
  const Settings timid = trapped + Settings{"plan.planner={type: hill_climb, steps: independent}"};
  EXPECT_THAT(planned(timid)["reason"].text(), HasSubstr("local minimum"));
  const Value result = planned(trapped);
  ASSERT_TRUE(solved(result));
  EXPECT_LT(miss(result, {0.9, 0.75, 0}), 0.03);
}

// At full stretch each batch gains so little that an impatient search fills its own way to the
// goal.
TEST_F(Forward, FillsThatBlockASlowSlopeAreLiftedAgain) {
  const Value result =
      planned({"plan.goal.point=[1.25, 0, 0]",
               "plan.planner={type: minima_filling, steps: independent, move: 0.1, batch: 8, "
               "patience: 1, gain: 0.2, weights: {fill: 0.0002}, fills: 1400, budget: 50000}"});
  ASSERT_TRUE(solved(result));
  EXPECT_GT(result["fills"].number(), 200);
}

// Where no shortcut is found, the plan keeps its wandering. That happens for about one seed in six.
TEST_F(Forward, ASolidArmIsNotWhippedAgainstItself) {
  for (const double angle : {0.5, 2.41}) {
    const Value result = planned(
        {"models.arm.dimensions=3", fmt::format("plan.goal.point=[0.65, {}, {}]",
                                                0.45 * std::cos(angle), 0.45 * std::sin(angle))});
    EXPECT_TRUE(solved(result)) << angle;
    EXPECT_LT(result["metrics"]["arm.volume_error"].number(), 0.026) << angle;
  }
}

TEST_F(Forward, WanderingIsSmoothedOutForMostSeeds) {
  int smoothed = 0;
  for (int seed = 1; seed <= 6; ++seed) {
    const Settings wandering{
        "plan.planner={type: annealing, steps: independent, step: 0.2, hottest: 0.01}",
        "seed=" + std::to_string(seed)};
    const Value smooth = planned(wandering);
    const Value rough = planned(wandering + Settings{"plan.planner.smooth=false"});
    ASSERT_TRUE(solved(smooth) && solved(rough));
    smoothed += smooth["length"].number() < 1.5 * norm(Vec3{0.4, 0.5, 0}) &&
                smooth["arrival"].number() < rough["arrival"].number() / 2;
  }
  EXPECT_GE(smoothed, 4);
}

TEST_F(Forward, APlanRepeatsAndStaysNearItsBudget) {
  const Value first = planned(trapped);
  EXPECT_EQ(to_json(first["metrics"]), to_json(planned(trapped)["metrics"]));
  const Value poor = planned(trapped + Settings{"plan.planner.budget=12"});
  EXPECT_THAT(poor["reason"].text(), HasSubstr("raise plan.planner.budget"));
  EXPECT_EQ(poor["simulated_seconds"].number(), 16);
}

TEST_F(Forward, WhatLanesCannotHoldIsSearchedInBullet) {
  EXPECT_EQ(planned({})["lanes"].number(), 1);
  for (const char* other : {"events=[{at: 0.1, set: {world.gravity: [0, -1, 0]}}]",
                            "models.ball={type: sphere, mass: 1, position: [-1, 0, 0]}"}) {
    const Value result = planned({other});
    EXPECT_EQ(result["lanes"].number(), 0);
    EXPECT_TRUE(solved(result)) << other;
  }
}

TEST_F(Forward, APlanThatMissesInBulletIsRepairedThere) {
  const Catalogue catalogue = load_plugins({WRIGGLE_BIASED_PLUGIN});
  const Value result = plan(yaml(open_water, {"models.arm={type: biased}"}),
                            {scratch_.path / "biased"}, {catalogue, quiet_host().progress});
  EXPECT_TRUE(solved(result));
  EXPECT_EQ(result["lanes"].number(), 1);
  EXPECT_EQ(result["repairs"].number(), 1);
}

TEST_F(Forward, AGoalIsMetByItsTime) {
  const Value result = planned({"plan.goal.by=1.4"});
  ASSERT_TRUE(solved(result));
  EXPECT_LE(result["arrival"].number(), 1.4 + 1e-9);
}

TEST_F(Forward, AHopelessGoalGetsItsReasonAndTheNearestApproach) {
  const Value far = planned({"plan.goal.point=[3, 0, 0]"});
  EXPECT_THAT(far["reason"].text(),
              AllOf(HasSubstr("out of reach"), HasSubstr("nearest approach")));
  EXPECT_THAT(far["nearest_approach"].number(), testing::DoubleNear(1.7, 0.15));
  for (const std::string shape : {"sphere, radius: 0.15", "box, size: [0.3, 0.3, 0.3]",
                                  "cylinder, radius: 0.15, length: 1"}) {
    const Value inside = planned({"models.rock={position: [0.6, 0.5, 0], type: " + shape + "}"});
    EXPECT_THAT(inside["reason"].text(), HasSubstr("inside 'rock'"));
    EXPECT_THAT(inside["nearest_approach"].number(), testing::DoubleNear(0.2, 0.03));
  }
}

TEST_F(Forward, AGoalHasToBeAPoint) {
  EXPECT_THAT(error_of([&] { planned({"plan.goal={joints: {0: 1}}"}); }), HasSubstr("'point'"));
}

TEST_F(Forward, ABodyWithNoCapabilitiesCanBePlannedFor) {
  const std::string pendulum = R"(
models:
  arm:
    type: assembly
    links:
      post: {type: sphere, radius: 0.01}
      hand: {type: sphere, radius: 0.05, mass: 0.2, position: [0.5, 0, 0]}
    joints:
      turn: {type: hinge, parent: post, child: hand, position: [0, 0, 0], axis: [0, 0, 1], drive: position}
plan: {model: arm, goal: {link: hand, point: [0.3, 0.4, 0], tolerance: 0.02}}
)";
  for (const std::string planner : {"minima_filling", "forward_rrt"}) {
    const Value result = planned({"plan.planner.type=" + planner}, pendulum);
    EXPECT_TRUE(solved(result)) << planner;
  }
}

class Roadmaps : public Forward {
 protected:
  Value reusing(const std::filesystem::path& file, const Settings& more = {}) {
    return planned(
        Settings{fmt::format("plan.planner={{type: forward_prm, nodes: 0, roadmap: '{}'}}",
                             file.string())} +
        more);
  }
  const std::filesystem::path stored_ = WRIGGLE_STORED "/forward-roadmap-1.txt";
};

TEST_F(Roadmaps, AreReusedAndNoticeAChangedScene) {
  const Value made = planned({"plan.planner={type: forward_prm, nodes: 40}"});
  const auto file = std::filesystem::path(made["folder"].text()) / "roadmap.txt";
  const Value again = reusing(file, {"plan.goal.point=[0.7, -0.4, 0]"});
  EXPECT_TRUE(solved(again));
  EXPECT_EQ(again["nodes"].number(), 40);
  EXPECT_EQ(again["roadmap_seconds"].number(), 0);
  EXPECT_EQ(again["scene_changed"].number(), 0);

  const Value changed =
      reusing(file, {"models.rock={type: sphere, radius: 0.05, position: [0.6, -0.3, 0]}"});
  EXPECT_EQ(changed["scene_changed"].number(), 1);
  EXPECT_TRUE(solved(changed));
}

TEST_F(Roadmaps, OfEarlierReleasesStillOpen) {
  EXPECT_EQ(reusing(stored_, {"models.arm.segments=3", "plan.planner.budget=0"})["nodes"].number(),
            4);
}

TEST_F(Roadmaps, ThatDoNotFitAreRefusedAtTheirLine) {
  EXPECT_THAT(error_of([&] { reusing(stored_); }),
              AllOf(HasSubstr("forward-roadmap-1.txt:4:"), HasSubstr("only the body")));
  const std::string whole = read_file(stored_, 1U << 20U);
  const auto refusal_of = [&](const std::string& text) {
    write_file(scratch_.path / "bad.txt", text);
    return error_of([&] { reusing(scratch_.path / "bad.txt", {"models.arm.segments=3"}); });
  };
  for (std::size_t length = 0; length + 2 < whole.size(); length += 37) {
    EXPECT_THAT(refusal_of(whole.substr(0, length)), HasSubstr("bad.txt:")) << length;
  }
  EXPECT_THAT(refusal_of("wriggle forward roadmap 2\n"), HasSubstr("has format 2"));
}

}  // namespace
}  // namespace wriggle
