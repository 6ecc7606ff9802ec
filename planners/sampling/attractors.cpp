#include "planners/sampling/attractors.h"

#include <algorithm>

#include "planners/sampling/rrt.h"
#include "planners/stored_text.h"

namespace wriggle::sampling {
namespace {

constexpr StoredText attractors_format{"attractors", 1};

void fit_between(const ConfigurationSpace& space, std::span<const Configuration> stretch,
                 double tolerance, Path& kept) {
  Configuration on_line(stretch[0].size());
  std::size_t farthest = 0;
  double most = tolerance;
  for (std::size_t i = 1; i + 1 < stretch.size(); ++i) {
    const double before = space.distance(stretch.front(), stretch[i]);
    const double span = before + space.distance(stretch[i], stretch.back());
    space.interpolate(stretch.front(), stretch.back(), span > 0 ? before / span : 0, on_line);
    const double off = space.distance(on_line, stretch[i]);
    if (off <= most) continue;
    most = off;
    farthest = i;
  }
  if (farthest == 0) return kept.push_back(stretch.back());
  fit_between(space, stretch.first(farthest + 1), tolerance, kept);
  fit_between(space, stretch.subspan(farthest), tolerance, kept);
}

double difference(const ConfigurationSpace& space, const Path& task, View start, View goal) {
  // By coordinates, which is cheap enough to compare with every task.
  return space.ConfigurationSpace::distance(task.front(), start) +
         space.ConfigurationSpace::distance(task.back(), goal);
}

/// Carries a task's attractors along with its ends: each by the end that it is nearer to. A
/// smoothed path grazes obstacles that may since have moved, so they are also bowed out from the
/// straight way.
Path adapted(const ConfigurationSpace& space, Path task, View start, View goal) {
  constexpr double bowing = 0.3;
  const Configuration old_start = task.front();
  const Configuration old_goal = task.back();
  Configuration on_line(start.size());
  for (Configuration& attractor : task) {
    const double before = space.distance(old_start, attractor);
    const double share = before / (before + space.distance(attractor, old_goal) + 1e-300);
    space.interpolate(old_start, old_goal, share, on_line);
    for (std::size_t i = 0; const Coordinate& coordinate : space.coordinates()) {
      if (!coordinate.wraps) attractor[i] += bowing * (attractor[i] - on_line[i]);
      attractor[i] += (1 - share) * (start[i] - old_start[i]) + share * (goal[i] - old_goal[i]);
      if (!coordinate.wraps)
        attractor[i] = std::clamp(attractor[i], coordinate.range.min, coordinate.range.max);
      ++i;
    }
  }
  return task;
}

/// Leads the two trees toward each other along the attractors. One that is not reached at once is
/// sampled round, ever more widely, and in the end passed over.
Path follow(Search& search, TreePair& trees, const Path& task, double range) {
  constexpr int patience = 6;
  struct Lead {
    std::size_t passed = 1;
    int failures = 0;
  };
  std::array<Lead, 2> leads;
  Configuration sample(search.dimensions());
  const auto done = [&](const Lead& lead) { return lead.passed + 1 >= task.size(); };
  for (std::size_t side = 1; !std::ranges::all_of(leads, done) && !search.spent();
       side = 1 - side) {
    Lead& lead = leads[side];
    if (done(lead)) continue;
    const Configuration& attractor = task[side == 0 ? lead.passed : task.size() - 1 - lead.passed];
    sample = attractor;
    if (lead.failures > 0) search.sample_near(attractor, range * lead.failures, sample);
    bool valid = false;
    search.space.check(sample, {&valid, 1});
    const std::optional<int> reached = valid ? trees[side].connect(sample) : std::nullopt;
    if (reached || ++lead.failures > patience) lead = {lead.passed + 1};
    // The other tree is worth trying for only once the two have got to neighbouring attractors.
    if (!reached || leads[0].passed + leads[1].passed < task.size()) continue;
    if (Path path = join(trees, side, *reached); !path.empty()) return path;
  }
  return {};
}

}  // namespace

Path fit_lines(const ConfigurationSpace& space, const Path& path, double tolerance) {
  Path kept{path[0]};
  fit_between(space, path, tolerance, kept);
  return kept;
}

Path TaskDatabase::plan(Search& search, const Query& query, double range) const {
  constexpr std::size_t most_tried = 3;
  Path path = direct_path(search, query);
  if (!path.empty()) return path;

  const Configuration& goal = query.goals[0];
  std::vector<std::pair<double, const Path*>> similar;
  similar.reserve(tasks.size());
  for (const Path& task : tasks) {
    similar.emplace_back(difference(search.space, task, query.start, goal), &task);
  }
  std::ranges::sort(similar);
  similar.resize(std::min(similar.size(), most_tried));
  TreePair trees{Tree(search, query.start, range), Tree(search, goal, range)};
  for (const auto& [apart, task] : similar) {
    if (!path.empty() || search.space.distance(task->front(), query.start) +
                                 search.space.distance(task->back(), goal) >
                             length(search.space, *task))
      break;
    path = follow(search, trees, adapted(search.space, *task, query.start, goal), range);
  }
  if (path.empty()) path = grow_together(search, query, trees);
  trees[0].show(false);
  trees[1].show(true);
  return path;
}

void TaskDatabase::learn(const ConfigurationSpace& space, const Path& path) {
  const double whole = length(space, path);
  Path task = fit_lines(space, path, 0.04 * whole);
  if (task.size() < 3) return;
  std::erase_if(tasks, [&](const Path& old) {
    return difference(space, old, path.front(), path.back()) < 0.02 * whole;
  });
  tasks.push_back(std::move(task));
}

std::string TaskDatabase::save(const ConfigurationSpace& space) const {
  std::string text = attractors_format.heading(space.coordinates());
  text += "tasks " + std::to_string(tasks.size()) + '\n';
  for (const Path& task : tasks) {
    text += "points " + std::to_string(task.size()) + '\n';
    for (const Configuration& point : task) text += stored_line(point);
  }
  return text;
}

void TaskDatabase::load(const ConfigurationSpace& space, std::string_view text,
                        std::string_view file) {
  StoredLines lines(text, file, attractors_format, space.coordinates());
  for (int left = lines.count("tasks"); left > 0; --left) {
    const int points = lines.count("points");
    if (points < 3) lines.fail("a task has 3 points or more");
    Path& task = tasks.emplace_back();
    while (std::ssize(task) < points) task.push_back(lines.numbers("", space.coordinates().size()));
  }
}

}  // namespace wriggle::sampling
