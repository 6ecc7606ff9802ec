#include "planners/sampling/motion.h"

#include <wriggle/spaces.h>

#include <algorithm>

#include "planners/sampling/smoothing.h"

namespace wriggle::sampling {
namespace {

constexpr Colour start_colour{0.2F, 0.45F, 0.8F, 0.45F};
constexpr Colour goal_colour{0.15F, 0.6F, 0.4F, 0.45F};
constexpr Colour path_colour{0.85F, 0.15F, 0.2F};

/// The curve that each marker follows along an edge.
void draw_edge(const ConfigurationSpace& space, View from, View to, int pieces, Colour colour,
               Drawing& drawing) {
  Configuration along(from.size());
  std::vector<Vec3> last = space.markers(from);
  for (int piece = 1; piece <= pieces; ++piece) {
    space.interpolate(from, to, static_cast<double>(piece) / pieces, along);
    std::vector<Vec3> next = space.markers(along);
    for (std::size_t i = 0; i < next.size(); ++i)
      drawing.lines.push_back({last[i], next[i], colour});
    last = std::move(next);
  }
}

/// An even share of the edges that it is shown, so that a picture stays small and legible.
class Sketch {
 public:
  void add(View from, View to, bool from_goal) {
    if (shown_++ % stride_ != 0) return;
    edges_.push_back({{from.begin(), from.end()}, {to.begin(), to.end()}, from_goal});
    if (edges_.size() < most_edges) return;
    std::erase_if(edges_, [odd = true](const Edge&) mutable { return odd = !odd; });
    stride_ *= 2;
  }

  void draw(const ConfigurationSpace& space, Drawing& drawing) const {
    const int pieces = edges_.size() > most_edges / 4 ? 1 : 4;
    for (const Edge& edge : edges_) {
      draw_edge(space, edge.from, edge.to, pieces, edge.from_goal ? goal_colour : start_colour,
                drawing);
    }
  }

 private:
  static constexpr std::size_t most_edges = 2000;
  struct Edge {
    Configuration from;
    Configuration to;
    bool from_goal;
  };

  std::vector<Edge> edges_;
  std::size_t shown_ = 0;
  std::size_t stride_ = 1;
};

void draw_sweep(const MotionProblem& problem, const Path& path, std::size_t outlines,
                Motion& motion) {
  draw_path(*problem.space, path, motion.drawing);
  for (const Vec3& end : problem.space->markers(path.back())) {
    motion.drawing.balls.push_back({end, 0.012, path_colour});
  }
  const Path& samples = motion.trajectory.values;
  for (std::size_t i = 0; i <= outlines && problem.outline; ++i) {
    problem.outline(samples[i * (samples.size() - 1) / outlines], motion.drawing);
  }
}

}  // namespace

void draw_path(const ConfigurationSpace& space, const Path& path, Drawing& drawing) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    draw_edge(space, path[i - 1], path[i], path.size() > 30 ? 2 : 16, path_colour, drawing);
  }
}

void MotionSettings::declare(Parameters& p) {
  int budget = static_cast<int>(rules.budget);
  p.add("checks", budget, "How many collision checks the search may spend.", {.limits = {1, 2e9}});
  rules.budget = budget;
  p.add("clearance", clearance,
        "The room kept between things. A pair with little room at the start or the goal keeps half "
        "of that.",
        {.unit = "m", .limits = {0, 10}, .usual = {0, 0.05}});
  p.choice("edges", rules.edges, {"steps", "final_path", "continuous"},
           "Which edges are proven free throughout: none, those of the path, or all.");
  p.add("step", rules.step, "The longest step between checks along an edge.",
        {.unit = "rad", .limits = {1e-5, 10}, .usual = {0.005, 0.1}});
  p.add("shortcuts", shortcuts, "How many are tried in smoothing the path.", {.limits = {0, 1e6}});
}

Motion plan_motion(MotionProblem& problem, const Method& method, const MotionSettings& settings,
                   Random random) {
  constexpr double sample_period = 0.01;  // s
  Search search(*problem.space, settings.rules, random);
  Sketch sketch;
  search.show_edge = std::bind_front(&Sketch::add, &sketch);
  const Path path =
      smooth(search, method(search, {problem.start, problem.goals}), settings.shortcuts);

  Motion motion;
  motion.checks = problem.space->checks();
  sketch.draw(*problem.space, motion.drawing);
  if (path.empty()) return motion;

  motion.path = path;
  motion.length = length(*problem.space, path);
  motion.waypoints = problem.waypoints(path);
  if (const auto* lifelike = dynamic_cast<const Lifelike*>(problem.space.get())) {
    constexpr double frame_period = 1.0 / 60;  // s
    const Path round = round_corners(search, path);
    auto& [times, values] = motion.trajectory;
    values = problem.waypoints(ease(*problem.space, round, lifelike->top_speed(), frame_period));
    while (times.size() < values.size())
      times.push_back(frame_period * static_cast<double>(times.size()));
    draw_sweep(problem, round, 8, motion);
    return motion;
  }

  std::vector<Pace> paces;
  paces.reserve(problem.joints.size());
  for (const MotionProblem::Joint& joint : problem.joints) {
    paces.push_back({joint.max_speed, joint.max_acceleration});
  }
  motion.trajectory = time_path(motion.waypoints, paces, sample_period);
  draw_sweep(problem, path, 24, motion);
  return motion;
}

}  // namespace wriggle::sampling
