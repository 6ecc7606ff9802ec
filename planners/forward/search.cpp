#include "planners/forward/search.h"

#include <fmt/format.h>

#include <algorithm>

namespace wriggle::forward {
namespace {

Vec3 point_of(const Goal& goal) {
  if (!goal.joints.empty()) {
    throw InvalidParameter("goal.joints", "this planner needs a goal that is a 'point'");
  }
  if (goal.orientation) {
    throw InvalidParameter("goal.orientation", "this planner reaches a 'point', however turned");
  }
  if (!goal.point) throw InvalidParameter("goal", "this planner needs a 'point'");
  return *goal.point;
}

double size_of(const std::vector<Vec3>& outline, double least) {
  Vec3 sum;
  for (const Vec3& point : outline) sum += point;
  const Vec3 middle = sum / static_cast<double>(outline.size());
  return std::max(least, unlikeness(outline, std::vector(outline.size(), middle)));
}

}  // namespace

void SearchSettings::declare(Parameters& p) {
  p.add("budget", budget, "The search gives up when it has simulated this much, over all tries.",
        {.unit = "s", .limits = {0, 2e6}, .usual = {100, 20000}});
  p.add("move", move, "How long each try lasts. Its commands change in the first half.",
        {.unit = "s", .limits = {1e-3, 100}, .usual = {0.1, 2}});
  p.add("settle", settle, "How long the body takes to come to rest, and a smoothed move takes.",
        {.unit = "s", .limits = {1e-3, 100}, .usual = {0.2, 3}});
  p.add("batch", batch, "The tries from each moment.", {.limits = {3, lane_count}});
  p.choice("steps", steps, {"smooth", "independent"},
           "How commands change: by the body's synergies, in steps of all sizes; or each actuator "
           "on its own, as in the paper.");
  p.add("step", step,
        "The largest step, as a part of half an actuator's range. By default it is 2 for smooth "
        "steps and 0.3 for independent ones.",
        {.limits = {1e-6, 10}, .usual = {0.01, 1}});
  p.add("smooth", smooth, "Whether to cut the search's wandering out of the motion.");
  p.add("lanes", lanes, "Whether to search in lanes where the scene allows it.");
}

Route route_to(const Moment& end) {
  Route route;
  for (const Moment* moment = &end; moment->before != nullptr; moment = moment->before) {
    route.push_back(moment);
  }
  std::ranges::reverse(route);
  return route;
}

Search::Search(const Task& for_task, const SearchSettings& with_settings)
    : task(for_task),
      settings(with_settings),
      goal(point_of(task.goal())),
      tolerance(task.goal().tolerance),
      random(task.random()),
      budget(settings.budget),
      simulator_(Simulator::of(task, settings.lanes)),
      steps(world(), settings.steps,
            given_or(settings.step, settings.steps == Steps::Kind::smooth ? 2 : 0.3)),
      size(size_of(start().outline, tolerance)),
      nearest(&start()) {
  if (const auto* supple = world().capability<Supple>()) region_ = supple->reach();
  if (region_.radius == unlimited) region_ = {(start().tip + goal) / 2, 1.25 * miss(start())};
}

int Search::steps_in(double seconds) const {
  return std::max(1, static_cast<int>(std::lround(seconds / world().period())));
}

std::vector<Moment> Search::simulate(const Moment& from, std::span<const Move> moves) {
  const double before = spent;
  spent += static_cast<double>(moves.size()) * moves[0].steps * world().period();
  if (std::floor(100 * before / budget) < std::floor(100 * spent / budget)) {
    task.report(std::min(spent / budget, 1.0),
                fmt::format("{:.3g} m from the goal", miss(*nearest)));
  }
  return simulator_->attempt(from, moves);
}

std::vector<Moment> Search::attempt(const Moment& from, std::span<const Move> moves) {
  std::vector<Moment> moments = simulate(from, moves);
  for (Moment& moment : moments) moment.sound = moment.sound && moment.strain <= most_strain_;
  return moments;
}

// The first try holds still. Among smooth steps, the second lets go, which is how a vehicle stops.
std::vector<Moment> Search::explore(const Moment& from, double away, double pace) {
  const int length = steps_in(pace * settings.move);
  const double scale = std::max(size, miss(start()) / 4);
  std::vector<Move> moves(settings.batch, {from.move.command, (length + 1) / 2, length});
  for (Move& move : std::span(moves).subspan(1))
    move.command = steps.from(move.command, away / scale, random);
  if (settings.steps == Steps::Kind::smooth) moves[1].command = start().move.command;
  std::vector<Moment> moments = simulate(from, moves);
  std::erase_if(moments, [](const Moment& moment) { return !moment.sound; });
  if (moments.empty()) return moments;
  const double least = std::ranges::min_element(moments, {}, &Moment::strain)->strain;
  if (least > most_strain_) most_strain_ = 1.1 * least;
  std::erase_if(moments, [&](const Moment& moment) { return moment.strain > most_strain_; });
  return moments;
}

const Moment& Search::keep(Moment moment) {
  const Moment& kept = kept_.emplace_back(std::move(moment));
  if (miss(kept) < miss(*nearest)) nearest = &kept;
  level_ = level_ && std::abs(kept.tip.z - start().tip.z) < tolerance;
  return kept;
}

const Moment* Search::take(const Moment& from, const Move& move) {
  Moment moment = std::move(attempt(from, std::array{move})[0]);
  return moment.sound ? &keep(std::move(moment)) : nullptr;
}

bool Search::arrived(const Moment& moment) const {
  return miss(moment) + settings.settle / 4 * norm(moment.velocity) < 0.8 * tolerance;
}

bool Search::clear_between(const Moment& a, const Moment& b) const {
  for (std::size_t k = a.outline.size(); k-- > 0;) {
    if (a.outline[k] == b.outline[k]) continue;
    if (world().scene().cast(a.outline[k], b.outline[k], task.model())) return false;
  }
  return true;
}

Vec3 Search::somewhere() {
  const bool level = level_ && !kept_.empty();
  for (;;) {
    const Vec3 unit{random.uniform(-1, 1), random.uniform(-1, 1),
                    level ? 0 : random.uniform(-1, 1)};
    if (norm(unit) > 1) continue;
    Vec3 point = region_.centre + region_.radius * unit;
    if (level) point.z = start().tip.z;
    return point;
  }
}

}  // namespace wriggle::forward
