// The `plan` job, with planners of the tests' own on a cart that slides along x.
#include "runner/jobs/plan.h"

#include <wriggle/planner.h>

#include "runner/files.h"
#include "runner/jobs/check.h"
#include "runner/output/recording.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

/// Slides to `overshoot` metres beyond the goal in `time`, and claims to have arrived.
class Slide final : public Planner {
 public:
  void declare(Parameters& p) override {
    p.add("overshoot", overshoot_, "");
    p.add("time", time_, "");
    p.add("actuator", actuator_, "");
  }
  Plan plan(const Task& task) override {
    const double from = task.simulate()->commands()[0];
    const Goal& goal = task.goal();
    const double to = goal.point ? goal.point->x : goal.joints[0].second;
    return {.duration = time_ + 0.5,
            .actuators = {actuator_},
            .keyframes = {{0, from}, {time_, to + overshoot_}},
            .figures = {{"slides", 1}},
            .drawing = {.lines = {{{from, 0, 0}, {to, 0, 0}}}},
            .files = {{"../note.txt", "kept"}}};
  }

 private:
  double overshoot_ = 0;
  double time_ = 1;
  std::string actuator_ = "target.rail";
};

/// Finds the command by bisection on the forward model, and reports where it foresaw the cart.
class Bisect final : public Planner {
  Plan plan(const Task& task) override {
    const auto model = task.simulate();
    const ForwardModel::Saved start = model->save();
    Range range = model->actuators()[0].range;
    for (;;) {
      const double command = (range.min + range.max) / 2;
      model->restore(start);
      model->commands()[0] = command;
      model->advance(480);
      (model->effector().position.x < task.goal().point->x ? range.min : range.max) = command;
      if (!model->on_goal()) continue;
      Plan plan{.duration = model->time(), .keyframes = {{0, command}}};
      model->advance(static_cast<int>(std::lround(task.goal().hold / model->period())));
      plan.figures = {{"foreseen", model->sensor("x")()},
                      {"followed", task.follow(plan).trace.back().x}};
      return plan;
    }
  }
};

const std::string carts = R"(
models:
  cart: &cart
    type: assembly
    links:
      base: {type: sphere, radius: 0.01, position: [0, 0, -1]}
      body: {type: box, size: [0.1, 0.1, 0.1], mass: 1}
    joints:
      rail: {type: slider, parent: base, child: body, axis: [1, 0, 0], limits: [-2, 2],
             drive: position, stiffness: 400, damping: 40, max_torque: 100}
  other: {<<: *cart, position: [0, 1, 0]}
plan:
  model: cart
  goal: {point: [0.7, 0, 0]}
  planner: {type: slide}
)";

class Planning : public testing::Test {
 protected:
  Planning() {
    catalogue_.add<Slide>("slide", "");
    catalogue_.add<Bisect>("bisect", "");
  }

  Value planned(const Settings& settings) {
    return plan(yaml(carts, settings), {folder.path / std::to_string(++plans_)}, host);
  }
  std::string refused(const Settings& settings) {
    return error_of([&] { planned(settings); });
  }

  ScratchFolder folder;

 private:
  Catalogue catalogue_ = load_plugins({});
  int plans_ = 0;

 protected:
  Host host{catalogue_, quiet_host().progress};
};

TEST_F(Planning, TheResultIsAPlainSceneThatArrivesAndShowsTheSketch) {
  const Value result = planned({});
  ASSERT_EQ(result["solved"].number(), 1);
  Simulation simulation(load_document(result["folder"].text()), builtins());
  simulation.run_to_end();
  EXPECT_EQ(simulation.read("cart.x"), result["metrics"]["cart.x"].number());
  EXPECT_NEAR(simulation.read("cart.x"), 0.7, 1e-3);
  EXPECT_NEAR(simulation.stage().sketch.lines.at(0).to.x, 0.7, 1e-6);
  EXPECT_EQ(read_file(result["folder"].text() + "/note.txt", 10), "kept");
  EXPECT_EQ(check({result["folder"].text()}, load_document, {}, host)["passed"].number(), 1);

  Recorder recorder(folder.path / "r", simulation.stage(), 1);
  recorder.add(simulation.frame());
  recorder.commit();
  EXPECT_EQ(open_recording(folder.path / "r")->stage().sketch.lines.size(),
            simulation.stage().sketch.lines.size());
}

TEST_F(Planning, TheResultExpectsWhatWasPushedToEndWhereItDid) {
  const Value result =
      planned({"world.gravity=[0, 0, 0]",
               "models.ball={type: sphere, radius: 0.05, mass: 0.1, position: [0.4, 0, 0]}"});
  const Value expect = load_document(result["folder"].text())["expect"];
  EXPECT_NEAR(expect["ball.x"]["min"].number(), result["metrics"]["ball.x"].number() - 0.01, 1e-6);
  EXPECT_FALSE(expect["other.x"]);
}

TEST_F(Planning, APlannersWordIsNotTaken) {
  const Value result = planned({"plan.planner.overshoot=0.05"});
  EXPECT_EQ(result["solved"].number(), 0);
  EXPECT_NEAR(result["miss"].number(), 0.05, 1e-3);
  EXPECT_THAT(result["reason"].text(), HasSubstr("the plan ends 0.05 m from the goal"));
  EXPECT_THAT(planned({"plan.goal.by=1"})["reason"].text(), HasSubstr("not by 1 s"));
  EXPECT_THAT(planned({"measures.far={of: cart.x, cutoff: {max: 0.3}}"})["reason"].text(),
              HasSubstr("cut off by 'far'"));
}

TEST_F(Planning, PassingThroughTheGoalIsNotArriving) {
  const Settings swinging{"models.cart.joints.rail.damping=0", "plan.planner.time=0.1"};
  EXPECT_EQ(planned(swinging)["solved"].number(), 0);
}

TEST_F(Planning, TheForwardModelForeseesTheResultToTheBit) {
  for (const char* goals :
       {"plan.goals=[{point: [0.7, 0, 0]}]", "plan.goals=[{point: [0.7, 0, 0], from: 0.3}]",
        "plan.goals=[{point: [-1, 0, 0]}, {point: [0.7, 0, 0], from: 4}]"}) {
    const Value result = planned({"plan.planner.type=bisect", "plan.goal=null", goals,
                                  "channels={cart.target.rail: {delay: 0.1, noise: 0.001}}"});
    ASSERT_EQ(result["solved"].number(), 1) << goals;
    const Value& last = result["goals"].items().back();
    EXPECT_EQ(last["foreseen"].number(), result["metrics"]["cart.x"].number()) << goals;
    EXPECT_EQ(last["followed"].number(), last["foreseen"].number()) << goals;
  }
}

TEST_F(Planning, GoalsFollowEachOtherUnlessTheyAreTimed) {
  const Value result =
      planned({"plan.goal=null",
               "plan.goals=[{point: [1, 0, 0]}, {model: other, joints: {rail: -1}, from: 0},"
               "{point: [0.2, 0, 0], from: 1}, {model: other, link: body, point: [0.5, 1, 0]}]"});
  ASSERT_EQ(result["solved"].number(), 1) << result["reason"].text();
  std::vector<double> starts;
  for (const Value& goal : result["goals"].items()) starts.push_back(goal["start"].number());
  EXPECT_THAT(starts, testing::ElementsAre(0, 0, 2, 4));
  EXPECT_EQ(result["slides"].number(), 4);
  EXPECT_NEAR(result["metrics"]["cart.x"].number(), 0.2, 1e-3);
  EXPECT_NEAR(result["metrics"]["other.x"].number(), 0.5, 1e-3);
}

TEST_F(Planning, MistakesNameTheirKey) {
  EXPECT_THAT(refused({"plan=null"}), HasSubstr("there is no 'plan'"));
  EXPECT_THAT(refused({"plan.goal=null"}), Says("scene.yaml:12:1:", "needs a 'goal'"));
  EXPECT_THAT(refused({"plan.goal.joints.rail=1"}), HasSubstr("plan.goal: give either 'joints'"));
  EXPECT_THAT(refused({"plan.goals=[{point: [0, 0, 0]}]"}), HasSubstr("either 'goal' or 'goals'"));
  EXPECT_THAT(refused({"plan.model=null"}), HasSubstr("plan.model: say which model"));
  EXPECT_THAT(refused({"plan.model=kart"}), HasSubstr("Did you mean 'cart'?"));
  EXPECT_THAT(refused({"plan.goal.link=bodi"}), HasSubstr("plan.goal.link: there is no link"));
  EXPECT_THAT(refused({"plan.goal=null", "plan.goals=[{joints: {rale: 1}}]"}),
              HasSubstr("plan.goals.0.joints.rale: there is no joint"));
  EXPECT_THAT(refused({"models.rock={type: box}", "plan.model=rock"}), HasSubstr("no actuators"));
  EXPECT_THAT(refused({"plan.planner.actuator=x"}), HasSubstr("slide: the model has no actuator"));
  EXPECT_THAT(refused({"plan.planner={type: rrt}"}), HasSubstr("a configuration space"));
}

TEST_F(Planning, AFolderIsFreeAgainAfterBadInputButNotAfterAResult) {
  const auto into_one_folder = [&](const Settings& settings) {
    return error_of([&] { plan(yaml(carts, settings), {folder.path / "out"}, host); });
  };
  EXPECT_THAT(into_one_folder({"plan.goal.link=bodi"}), HasSubstr("no link"));
  EXPECT_EQ(into_one_folder({}), "nothing was thrown");
  EXPECT_THAT(into_one_folder({}), HasSubstr("holds a result already"));
}

}  // namespace
}  // namespace wriggle
