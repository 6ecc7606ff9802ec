// Plans for robots, from the scene to the motion.
#include <gmock/gmock.h>

#include "runner/jobs/plan.h"
#include "runner/parallel.h"
#include "runner/simulation/simulation.h"
#include "tests/models/robot_scenes.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

class RobotPlans : public RobotScenes {
 protected:
  Value planned(const std::string& name, const std::vector<std::string>& settings = {}) {
    Value document = load_document(scenes + "/" + name + ".yaml");
    for (const std::string& setting : settings) document = with_setting(document, setting);
    return plan(document, {folder.path / std::to_string(++plans_)}, host());
  }

 private:
  int plans_ = 0;
};

TEST_F(RobotPlans, EachPlannerGetsRoundThePillarUntouchedAndRepeats) {
  for (const std::string type : {"rrt", "rrt_connect", "prm", "lazy_prm"}) {
    const Value result = planned("pillar", {"plan.planner.type=" + type});
    EXPECT_EQ(result["solved"].number(), 1) << type;
    EXPECT_EQ(result["metrics"]["arm.contact_time"].number(), 0) << type;
    EXPECT_GT(result["path"].items().size(), 2) << type;
    with_threads(1, [&] {
      EXPECT_EQ(planned("pillar", {"plan.planner.type=" + type})["path"].hash(),
                result["path"].hash());
    });
  }
}

TEST_F(RobotPlans, TheMotionKeepsToTheSpeedLimits) {
  Simulation simulation(
      load_document(planned("pillar", {"models.arm.max_speed=0.5"})["scene"].text()), catalogue());
  double fastest = 0;
  for (; !simulation.finished(); simulation.step()) {
    for (const std::size_t rate : simulation.channels().matching("arm.rate.*")) {
      fastest = std::max(fastest, std::abs(simulation.channels()[rate].read()));
    }
  }
  EXPECT_NEAR(fastest, 0.5, 0.02);
}

TEST_F(RobotPlans, ASavedRoadmapSparesMostOfTheChecks) {
  const Value first = planned("maze", {"plan.planner.nodes=5000"});
  const Value again =
      planned("maze", {"plan.planner.roadmap=" + first["folder"].text() + "/roadmap.txt"});
  EXPECT_EQ(again["solved"].number(), 1);
  EXPECT_LT(again["checks"].number(), first["checks"].number() / 2);
}

TEST_F(RobotPlans, ASecondGoalStartsFromTheFirst) {
  const Value result =
      planned("pillar", {"plan.goal=null",
                         "plan.goals=[{joints: {shoulder_yaw: 0.9}}, {joints: {grip: 0.03}},"
                         "{point: [0.4, -0.5, 0.3]}]"});
  EXPECT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_EQ(result["metrics"]["arm.contact_time"].number(), 0);
  EXPECT_NEAR(result["metrics"]["arm.tip_y"].number(), -0.5, 1e-3);
}

TEST_F(RobotPlans, ImpossibleTasksSayWhy) {
  const auto refusal = [&](const std::string& setting) {
    return failure([&] { planned("pillar", {setting}); });
  };
  EXPECT_THAT(refusal("plan.goal.joints.shoulder_yaw=0"),
              testing::ContainsRegex("goal is in collision: .*arm\\..*pillar"));
  EXPECT_THAT(refusal("models.arm.joints.shoulder_yaw=0"),
              testing::ContainsRegex("starts in collision: .*arm\\..*pillar"));
  EXPECT_THAT(refusal("plan.goal.joints.elbow_pitch=3"),
              HasSubstr("limits of the joint 'elbow_pitch'"));
  EXPECT_THAT(planned("pillar", {"plan.goal={point: [3, 0, 0]}"})["reason"].text(),
              HasSubstr("cannot reach the goal"));
  EXPECT_THAT(planned("window", {"plan.planner.checks=100"})["reason"].text(),
              HasSubstr("no path was found in 100 checks"));
}

}  // namespace
}  // namespace wriggle
