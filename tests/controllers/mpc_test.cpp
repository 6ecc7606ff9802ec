#include <fmt/format.h>

#include "runner/checking/determinism.h"
#include "runner/files.h"
#include "runner/jobs/plan.h"
#include "runner/parallel.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

/// A mass of 1 kg on a rail, with a force of up to 1 N.
const std::string slider = R"(
duration: 4
models:
  cart:
    type: assembly
    links:
      rail: {type: sphere, radius: 0.01}
      cart: {type: box, size: [0.1, 0.1, 0.1], mass: 1}
    joints:
      way: {type: slider, parent: rail, child: cart, axis: [1, 0, 0], drive: torque, max_torque: 1}
    controller: {type: mpc, cost: abs(angle.way - 1), horizon: 1.5, rollouts: 32}
)";

// At best it pushes for a second and brakes for a second.
TEST(Mpc, MovesAMassAboutAsFastAsCanBe) {
  for (const std::string method : {"best", "mppi"}) {
    const auto run =
        finished(slider, {"models.cart.controller.method=" + method,
                          "measures.miss={formula: abs(cart.angle.way - 1), reduce: integral}"});
    EXPECT_THAT(run->read("cart.angle.way"), DoubleNear(1, 0.03)) << method;
    EXPECT_THAT(run->read("miss"), DoubleNear(1.05, 0.1)) << method;
  }
}

TEST(Mpc, GivesTheSameBitsOnAnyThreadsAndRestored) {
  // `energy` is not in lanes, so the second takes whole copies of the scene.
  for (const std::string cost : {"abs(angle.way - 1)", "abs(angle.way - 1) + energy / 9"}) {
    for (const std::string engine : {"native", "bullet"}) {
      const Settings settings{"duration=0.3", "models.cart.controller.horizon=0.2",
                              "world.engine=" + engine, "models.cart.controller.cost=" + cost};
      std::string one;
      with_threads(1, [&] { one = finished(slider, settings)->state_hash(); });
      EXPECT_EQ(finished(slider, settings)->state_hash(), one) << cost;
      EXPECT_EQ(nondeterminism(yaml(slider, settings), builtins()), std::nullopt) << cost;
    }
  }
}

TEST(Mpc, DecidesAlikeInLanesAndInWholeCopies) {
  const auto place = [](const std::string& more) {
    return finished(slider,
                    {"duration=0.5", "models.cart.controller.cost=(angle.way - 0.2)^2" + more})
        ->read("cart.angle.way");
  };
  EXPECT_GT(place(""), 0.02);
  EXPECT_THAT(place(" + 0 * energy"), DoubleNear(place(""), 1e-5));
}

TEST(Mpc, CancelsAnotherControllerThatItForesees) {
  for (const std::string other : {"serpenoid, amplitude: 0.5, frequency: 0.5",
                                  "playback, keyframes: [[0, 0], [1, 0.5], [3, -0.5]]"}) {
    const auto run =
        finished(slider, {"models.cart.controller=null",
                          "measures.stray={of: cart.angle.way, abs: true, reduce: max}",
                          "models.cart.controllers={first: {type: " + other +
                              "}, mpc: {type: mpc, add: true, cost: abs(angle.way)}}"});
    EXPECT_LT(run->read("stray"), 0.01) << other;
  }
}

TEST(Mpc, LeadsAGoalThatMovesAndRecoversFromAPush) {
  const auto run =
      finished(slider, {"duration=6", "models.cart.controller.cost=abs(angle.way - goal.x)",
                        "events=[{at: 2, push: {body: cart.cart, force: [-3, 0, 0], for: 0.1}}]",
                        "models.goal={type: sphere, solid: false, controller: {type: playback, "
                        "keyframes: [[0, 0, 0, 0, 0], [10, 2, 0, 0, 0]]}}"});
  EXPECT_THAT(run->read("cart.angle.way"), DoubleNear(1.2, 0.02));
}

TEST(Mpc, PushesAnotherModel) {
  const auto run = finished(slider, {"models.cart.controller.cost=abs(puck.x - 0.6)",
                                     "models.floor={type: plane, position: [0, 0, -0.06]}",
                                     "models.puck={type: box, size: [0.1, 0.1, 0.1], mass: 0.1, "
                                     "friction: 0.3, position: [0.2, 0, 0], rest_on: floor}"});
  EXPECT_THAT(run->read("puck.x"), DoubleNear(0.6, 0.03));
}

TEST(Mpc, ShowsItsTermsAndItsFutures) {
  const auto run =
      finished(slider, {"duration=0.01", "models.cart.controller.cost=null",
                        "models.cart.controller.terms={far: {formula: 2 - x, weight: 3}}"});
  EXPECT_THAT(run->read("cart.cost.far"), DoubleNear(6, 1e-3));
  EXPECT_EQ(run->frame().drawing.lines.size(), 32U * 36);
}

TEST(Mpc, RefusesACostThatMeansNothing) {
  EXPECT_THAT(refusal(slider, {"models.cart.controller.cost=angle.wya"}),
              HasSubstr("controller.cost"));
  EXPECT_THAT(refusal(slider, {"models.cart.controller.cost=1 +"}),
              HasSubstr("cannot read the formula"));
  EXPECT_THAT(refusal(slider, {"models.cart.controller.cost=null"}),
              HasSubstr("expected a formula"));
  EXPECT_THAT(refusal(slider, {"models.cart.controller.cost=sqrt(x - 9)"}),
              HasSubstr("not finite"));
}

TEST(Goals, ThatAreBodiesAreMetWhereTheyWillBe) {
  const ScratchFolder folder;
  const Value result = plan(yaml(R"(
models:
  arm: {type: hydrostat}
  fish:
    type: sphere
    solid: false
    position: [0.75, 0.5, 0]
    controller: {type: playback, keyframes: [[0, 0.75, 0.5, 0, 0], [20, 0.75, -0.5, 0, 0]]}
plan: {model: arm, goal: {body: fish, tolerance: 0.02}, planner: {type: minima_filling}}
)"),
                            {folder.path}, quiet_host());
  ASSERT_TRUE(result["solved"].number()) << to_text(result);
  const Value& end = result["metrics"];
  EXPECT_LT(end["fish.y"].number(), 0.47);
  EXPECT_LT(std::hypot(end["arm.tip_x"].number() - 0.75,
                       end["arm.tip_y"].number() - end["fish.y"].number()),
            0.02);
}

}  // namespace
}  // namespace wriggle
