// A plugin of each kind, written for release 0.1. Every later release has to compile and run it as
// it is.
#include <wriggle/controller.h>
#include <wriggle/file_reader.h>
#include <wriggle/movable.h>
#include <wriggle/optimizer.h>
#include <wriggle/planner.h>
#include <wriggle/world.h>

#include <filesystem>

namespace {

using namespace wriggle;

/// A ball that is pushed along x, against drag.
class Puck : public Model {
 public:
  void declare(Parameters& p) override { p.add("drag", drag_, "Of the air.", {.unit = "N·s/m"}); }
  void build(Site& site) override {
    const LinkPlan ball{.name = "ball", .parts = {{{.radius = 0.1}}}, .mass = 1};
    ball_ = site.world().add({.placement = site.placement(), .links = {ball}})[0];
    site.actuator({"push", "N", "Along x.", {-20, 20}}, push_);
    site.sensor({"place", "m", "Along x."}, [this] { return ball_->pose().position.x; });
  }
  void step(double /*dt*/) override {
    const Vec3 centre = ball_->centre_of_mass();
    ball_->apply_force(Vec3{push_, 0, 0} - drag_ * ball_->velocity_at(centre), centre);
  }
  void draw(Drawing& drawing) const override {
    drawing.lines.push_back({{}, ball_->centre_of_mass()});
  }

 private:
  double drag_ = 10;
  double push_ = 0;
  Link* ball_ = nullptr;
};

class Homing : public Controller {
 public:
  void declare(Parameters& p) override { p.add("home", home_, "Where to go.", {.limits = {0, 2}}); }
  void start(Wiring& wiring) override { place_ = wiring.sense("place", "")[0]; }
  void state(State& state) override { state.add("ticks", ticks_); }
  void control(const Tick& tick) override {
    tick.actuators[0] = 25 * (home_ - tick.sensors[place_]);
    ++ticks_;
  }

 private:
  double home_ = 1;
  std::size_t place_ = 0;
  int ticks_ = 0;
};

class Blind : public Optimizer {
 public:
  void start(const SearchSpace& space) override { bounds_ = space.bounds; }
  void ask(std::span<Candidate> batch, Random& random) override {
    for (Candidate& one : batch) one.genes = {random.uniform(bounds_[0].min, bounds_[0].max)};
  }
  void tell(std::span<const Candidate> /*batch*/, Random& /*random*/) override {}

 private:
  std::vector<Range> bounds_;
};

/// A push of one second, which is as strong as the drag of the default puck asks.
class Shove : public Planner {
 public:
  Plan plan(const Task& task) override {
    const double way = task.goal().point->x - task.simulate()->effector().position.x;
    return {.duration = 2, .keyframes = {{0, 10 * way}, {1, 10 * way}, {1.0001, 0}}};
  }
};

/// Goes straight through any model's configuration space, if nothing is in the way.
class Straight : public Planner {
 public:
  Plan plan(const Task& task) override {
    const auto model = task.simulate();
    const MotionProblem problem =
        model->capability<Movable>()->motion_problem(task.goal(), 0.005, task.random());
    if (problem.goals.empty()) return {.failure = problem.reason};
    if (!problem.space->valid_throughout(problem.start, problem.goals[0]))
      return {.failure = "blocked"};
    Plan plan{.duration = 3, .keyframes = problem.waypoints({problem.start, problem.goals[0]})};
    for (const MotionProblem::Joint& joint : problem.joints)
      plan.actuators.push_back(joint.actuator);
    plan.keyframes[0].insert(plan.keyframes[0].begin(), 0);
    plan.keyframes[1].insert(plan.keyframes[1].begin(), plan.duration);
    return plan;
  }
};

class Sizer : public FileReader {
 public:
  [[nodiscard]] std::vector<std::string> extensions() const override { return {".size"}; }
  [[nodiscard]] Inspection inspect(const std::string& file) const override {
    return {.facts = {{{"bytes"}, static_cast<double>(std::filesystem::file_size(file))}}};
  }
};

}  // namespace

WRIGGLE_PLUGIN(registry) {
  registry.add<Puck>("puck", "A ball that is pushed.");
  registry.add<Homing>("homing", "Goes home.");
  registry.add<Blind>("blind", "Tries at random.");
  registry.add<Shove>("shove", "Pushes once.");
  registry.add<Straight>("straight", "Goes straight.");
  registry.add<Sizer>("sizer", "Counts bytes.");
}
