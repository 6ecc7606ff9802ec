#include <wriggle/planner.h>

#include <algorithm>

// Shooting: it looks for one set of commands under which the body comes to rest on the goal. Each
// try changes the best so far at random, and simulates it from the start.
class Shooter : public wriggle::Planner {
 public:
  void declare(wriggle::Parameters& p) override {
    p.add("tries", tries_, "How many it may simulate.", {.limits = {1, 1e6}});
    p.add("duration", duration_, "Of each try.", {.unit = "s", .limits = {0.01, 100}});
  }

  wriggle::Plan plan(const wriggle::Task& task) override {
    const wriggle::Goal& goal = task.goal();
    if (!goal.point) throw wriggle::InvalidParameter("goal", "this planner needs a 'point'");
    const auto body = task.simulate();
    const auto start = body->save();
    wriggle::Random random = task.random();

    std::vector<double> best(body->commands().begin(), body->commands().end());
    double miss = norm(body->effector().position - *goal.point);
    for (int i = 0; i < tries_ && miss > goal.tolerance / 2; ++i) {
      body->restore(start);
      for (std::size_t k = 0; k < best.size(); ++k) {
        const wriggle::Range& range = body->actuators()[k].range;
        body->commands()[k] =
            std::clamp(best[k] + miss / 2 * random.normal(), range.min, range.max);
      }
      if (!body->advance(static_cast<int>(duration_ / body->period()))) continue;
      if (const double now = norm(body->effector().position - *goal.point); now < miss) {
        miss = now;
        best.assign(body->commands().begin(), body->commands().end());
      }
    }

    // A keyframe is a time and the commands. The host follows the plan, and judges it.
    best.insert(best.begin(), 0);
    return {.duration = duration_, .keyframes = {best}};
  }

 private:
  int tries_ = 500;
  double duration_ = 2;
};

WRIGGLE_PLUGIN(registry) { registry.add<Shooter>("@NAME@", "Random shooting."); }
