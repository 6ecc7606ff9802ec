// A robot picks things up and puts them down, by friction alone.
#include <fmt/format.h>

#include "runner/jobs/plan.h"
#include "tests/models/robot_scenes.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

class Picking : public RobotScenes {
 protected:
  Value planned(const Settings& settings = {}) {
    Value document = load_document(scenes + "/pick.yaml");
    for (const std::string& setting : settings) document = with_setting(document, setting);
    return plan(document, {folder.path / std::to_string(++plans_)}, host());
  }

  /// How far from its place the can ends, when the plan is followed in a changed scene.
  static double miss(const Value& result, const std::string& setting) {
    Simulation simulation(with_setting(load_document(result["scene"].text()), setting),
                          catalogue());
    simulation.run_to_end();
    return norm(Vec3{simulation.read("can.x"), simulation.read("can.y"), simulation.read("can.z")} -
                Vec3{0.1, 0.7, 0.46});
  }

 private:
  int plans_ = 0;
};

TEST_F(Picking, TheCanEndsInTheShelfInEitherEngineAndNotIfItIsOiled) {
  const Value result = planned();
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  EXPECT_LT(miss(result, "world.engine=native"), 0.005);
  EXPECT_LT(miss(result, "world.engine=bullet"), 0.01);
  EXPECT_GT(miss(result, "models.can.friction=0"), 0.3);
}

TEST_F(Picking, DrawnBoxesAreTakenAtAnyHeading) {
  Random random{5};
  for (int i = 0; i < 3; ++i) {
    const std::string box = fmt::format(
        "models.can={{type: box, size: [{}, 0.12, 0.12], mass: 0.2, position: [0.6, -0.3, 0.26], "
        "heading: {}}}",
        random.uniform(0.03, 0.05), random.uniform(-pi, pi));
    const Value result = planned({box});
    EXPECT_EQ(result["solved"].number(), 1) << box << result["reason"].text();
  }
}

TEST_F(Picking, ASmartObjectIsTakenByItsOwnGrasp) {
  const Value result =
      planned({"models.can={type: smart_object, position: [0.6, -0.3, 0.26], mass: 0.2, parts: "
               "[{type: cylinder, radius: 0.025, "
               "length: 0.12}], grasps: {top: {position: [0, 0, 0.04], approach: [0, 0, -1], "
               "thumb: [1, 0, 0]}}}",
               "plan.goals=[{pick: can}]"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  const Value& metrics = result["metrics"];
  EXPECT_GT(metrics["can.z"].number(), 0.275);
  EXPECT_NEAR(metrics["arm.tip_x"].number(), 0.6, 0.01);
  EXPECT_NEAR(metrics["arm.tip_y"].number(), -0.3, 0.01);
}

TEST_F(Picking, AnArmIsPlannedOverTerrain) {
  const Value result =
      planned({"models.ground={type: terrain, size: [4, 4], position: [0, 0, -0.4]}"});
  EXPECT_EQ(result["solved"].number(), 1) << result["reason"].text();
}

TEST_F(Picking, WhatCannotBeHeldSaysWhy) {
  EXPECT_THAT(planned({"models.can.radius=0.09"})["reason"].text(), HasSubstr("nowhere narrower"));
  EXPECT_THAT(planned({"models.can.friction=0"})["reason"].text(), HasSubstr("slipped"));
  EXPECT_THAT(failure([&] { planned({"plan.goals=[{pick: table}]"}); }), HasSubstr("with a mass"));
  EXPECT_THAT(failure([&] { planned({"plan.goals=[{place: can, point: [0, 0.5, 0.1]}]"}); }),
              HasSubstr("`pick` it first"));
}

}  // namespace
}  // namespace wriggle
