#include "planners/forward/route_to_plan.h"

#include <algorithm>
#include <set>

#include "planners/forward/descent.h"

namespace wriggle::forward {
namespace {

using Moves = std::vector<Move>;

constexpr Colour foreseen_colour{0.15F, 0.4F, 0.85F};

/// The part of the tolerance that a plan is aimed within. The rest is for Bullet to differ by.
constexpr double margin = 0.5;

/// Simulated seconds that one repair in a single run may take.
constexpr double repair_budget = 400;

/// A body that travels by its moves, as a snake does, cannot leave any out. This soon tells.
constexpr int most_leaps = 20;

Moves moves_to(const Moment& end) {
  Moves moves;
  for (const Moment* moment : route_to(end)) moves.push_back(moment->move);
  return moves;
}

/// The tip's path from the start.
std::vector<Vec3> path_to(const Search& search, const Moment& end) {
  std::vector<Vec3> path{search.start().tip};
  for (const Moment* moment : route_to(end)) {
    path.insert(path.end(), moment->trace.begin(), moment->trace.end());
  }
  return path;
}

double length_of(const std::vector<Vec3>& path) {
  double sum = 0;
  for (std::size_t i = 1; i < path.size(); ++i) sum += norm(path[i] - path[i - 1]);
  return sum;
}

/// Whether the body lies among the obstacles as it did at a waypoint. A waypoint on the way was
/// passed in motion, so it need only be near.
bool alike(const Search& search, const Moment& moment, const Moment& waypoint, bool last) {
  const double unlike = unlikeness(moment.outline, waypoint.outline);
  if (unlike < search.tolerance) return true;
  return unlike < (last ? 0.25 : 0.6) * search.size && search.clear_between(moment, waypoint);
}

/// The first of the moves that leaves the body as it was at the waypoint with its index.
std::optional<Leap> first_alike(Search& search, const Moment& from, const Moves& moves,
                                std::span<const std::size_t> indices,
                                std::span<const Moment* const> waypoints) {
  std::vector<Moment> tries = search.attempt(from, moves);
  for (std::size_t k = 0; k < tries.size(); ++k) {
    const bool last = indices[k] + 1 == waypoints.size();
    if (tries[k].sound && alike(search, tries[k], *waypoints[indices[k]], last)) {
      return Leap{&search.keep(std::move(tries[k])), indices[k]};
    }
  }
  return {};
}

/// Where the search snapped past an obstacle, a slow move does not. This tries the next few
/// waypoints at the search's own pace, and also overshooting them.
std::optional<Leap> jerk(Search& search, const Moment& from,
                         std::span<const Moment* const> waypoints) {
  std::vector<std::size_t> indices;
  Moves moves;
  for (std::size_t index = std::min<std::size_t>(search.in_lanes() ? 4 : 1, waypoints.size());
       index-- > 0;) {
    Command change = waypoints[index]->move.command;
    for (std::size_t i = 0; i < change.size(); ++i) change[i] -= from.move.command[i];
    for (const double scale : {1.0, 1.2, 1.5, 2.0}) {
      indices.push_back(index);
      moves.push_back({search.steps.moved(from.move.command, change, scale),
                       waypoints[0]->move.ramp, waypoints[0]->move.steps});
    }
  }
  return first_alike(search, from, moves, indices, waypoints);
}

/// One pass of leaps along the route. Null if it loses its way.
const Moment* leap_along(Search& search, const Moment& end) {
  const Route route = route_to(end);
  std::vector<Leap> taken{{&search.start(), 0}};  // With the waypoints that each has passed.
  std::size_t horizon = route.size();
  for (int tries = 0; tries < most_leaps; ++tries) {
    const auto [now, passed] = taken.back();
    if (passed == route.size()) return now;
    const auto rest = std::span(route).first(horizon).subspan(passed);
    std::optional<Leap> far = leap(search, *now, rest);
    if (!far) far = jerk(search, *now, rest);
    horizon = route.size();
    if (far) {
      taken.push_back({far->moment, passed + far->index + 1});
      continue;
    }
    // It is stuck here, so the leap that led here has to be shorter.
    while (taken.size() > 1 && taken.back().index == taken.end()[-2].index + 1) taken.pop_back();
    if (taken.size() == 1) break;
    horizon = taken.back().index - 1;
    taken.pop_back();
  }
  return nullptr;
}

/// Ever shorter routes to about the same end, the shortest first.
std::vector<const Moment*> shortcuts(Search& search, const Moment& end) {
  std::vector<const Moment*> found;
  for (const Moment* last = &end; route_to(*last).size() > (found.empty() ? 1 : 2);) {
    const Moment* next = leap_along(search, *last);
    if (next == nullptr || route_to(*next).size() >= route_to(*last).size()) break;
    found.insert(found.begin(), last = next);
  }
  return found;
}

/// How far the tip strays while the goal should be held, and how far it would creep in a second.
double badness(const Search& search, const Moment& moment) {
  if (!moment.sound) return unlimited;
  const auto held = static_cast<std::size_t>(search.steps_in(search.task.goal().hold));
  const std::size_t samples = std::min(moment.trace.size(), held / Moment::trace_stride + 1);
  double worst = search.miss(moment);
  for (const Vec3& tip : std::span(moment.trace).last(samples)) {
    worst = std::max(worst, norm(tip - search.goal));
  }
  return worst + norm(moment.velocity);
}

/// The least blend of the tries' changes that would take the first try's tip to the goal, if the
/// body answered linearly: one step of Gauss and Newton's method.
Command correction(const Search& search, std::span<const Moment> tries) {
  std::array<Vec3, 3> gram{};
  for (const Moment& moment : tries) {
    const Vec3 response = moment.tip - tries[0].tip;
    for (int i = 0; i < 3 && moment.sound; ++i) gram[i] += response[i] * response;
  }
  const double damping = 1e-4 * (gram[0].x + gram[1].y + gram[2].z) + 1e-30;
  for (int i = 0; i < 3; ++i) gram[i][i] += damping;
  const Vec3 error = search.goal - tries[0].tip;
  const Vec3 pull = Vec3{dot(error, cross(gram[1], gram[2])), dot(error, cross(gram[2], gram[0])),
                         dot(error, cross(gram[0], gram[1]))} /
                    dot(gram[0], cross(gram[1], gram[2]));
  Command change(tries[0].move.command.size());
  for (const Moment& moment : tries) {
    const double share = moment.sound ? dot(moment.tip - tries[0].tip, pull) : 0;
    for (std::size_t i = 0; i < change.size(); ++i) {
      change[i] += share * (moment.move.command[i] - tries[0].move.command[i]);
    }
  }
  return change;
}

/// Takes `move` again and again with other commands, and on until the goal has been held. Returns
/// the best, if that is at rest within the tolerance.
const Moment* land(Search& search, const Moment& from, Move move, int settling) {
  move.steps = move.ramp + settling + search.steps_in(search.task.goal().hold);
  const Moment* best = search.take(from, move);
  const auto improve = [&](std::vector<Moment>& tries) {
    const auto found = std::ranges::min_element(
        tries, {}, [&](const Moment& moment) { return badness(search, moment); });
    if (badness(search, *found) < badness(search, *best)) best = &search.keep(std::move(*found));
  };
  for (int round = 0; best != nullptr && badness(search, *best) > margin * search.tolerance;) {
    const double before = badness(search, *best);
    Moves moves(std::min(search.settings.batch, search.in_lanes() ? 16 : 7), best->move);
    for (Move& other : std::span(moves).subspan(1)) {
      other.command = search.steps.moved(other.command, search.steps.nudge(0.02, search.random));
    }
    std::vector<Moment> tries = search.attempt(from, moves);
    const Command change = correction(search, tries);
    moves.assign(search.in_lanes() ? 6 : 3, best->move);
    for (double scale = search.in_lanes() ? 1.4 : 1; Move & other : moves) {
      other.command = search.steps.moved(other.command, change, scale);
      scale *= 0.7;
    }
    improve(tries);
    tries = search.attempt(from, moves);
    improve(tries);
    if (++round == 6 || badness(search, *best) > 0.85 * before) break;
  }
  return best != nullptr && badness(search, *best) < 0.9 * search.tolerance ? best : nullptr;
}

/// Null if the body diverges on the way.
const Moment* replay(Search& search, std::span<const Move> moves) {
  const Moment* now = &search.start();
  for (const Move& move : moves) now = now != nullptr ? search.take(*now, move) : nullptr;
  return now;
}

/// Steps for a body to come to rest in.
int settling_steps(const Search& search) { return search.steps_in(search.settings.settle); }

/// Aims the last move, or else one more.
const Moment* land(Search& search, const Moment& end, int settling) {
  const Moment* landed = nullptr;
  if (end.before != nullptr) landed = land(search, *end.before, end.move, settling);
  if (landed != nullptr || search.miss(end) > 3 * search.tolerance) return landed;
  const int ramp = search.steps_in(search.settings.settle / 4);
  return land(search, end, {end.move.command, ramp, ramp}, settling);
}

/// The same moves with no pause between them, and faster if they would be late.
const Moment* land_flowing(Search& search, const Moment& end) {
  Moves moves = moves_to(end);
  if (moves.empty()) return nullptr;
  double steps = settling_steps(search);
  for (const Move& move : moves) steps += move.ramp;
  const double haste = std::min(1.0, search.task.time_allowed() / search.world().period() / steps);
  for (Move& move : moves)
    move.steps = move.ramp = std::max(1, static_cast<int>(haste * move.ramp));
  const Moment* last = replay(search, std::span(moves).first(moves.size() - 1));
  if (last == nullptr) return nullptr;
  return land(search, *last, moves.back(), static_cast<int>(haste * settling_steps(search)));
}

void show(Plan& plan, const std::vector<Vec3>& foreseen, const std::vector<Vec3>& actual) {
  for (std::size_t i = 1; i < foreseen.size(); ++i) {
    plan.drawing.lines.push_back({foreseen[i - 1], foreseen[i], foreseen_colour});
  }
  const auto curve = [](const char* name, const std::vector<Vec3>& path) {
    Plan::Curve line{name};
    for (std::size_t i = 0; i < path.size(); i += 1 + path.size() / 2000) {
      line.x.push_back(path[i].x);
      line.y.push_back(path[i].y);
    }
    return line;
  };
  plan.plots.push_back(
      {"path", "x (m)", "y (m)", {curve("predicted", foreseen), curve("followed", actual)}});
}

std::optional<Plan> confirmed(const Search& search, const Moment* landed,
                              const std::vector<Vec3>& foreseen) {
  if (landed == nullptr) return {};
  Plan plan = attempt_at(search, *landed);
  plan.duration -= search.steps_in(search.task.goal().hold) * search.world().period();
  const Arrival arrival = search.task.follow(plan);
  if (!arrival.failure.empty()) return {};
  show(plan, foreseen.empty() ? path_to(search, *landed) : foreseen, arrival.trace);
  plan.figures = {{"length", length_of(arrival.trace)}};
  return plan;
}

/// Takes the moves in a single run, and searches on from wherever they leave the body there.
std::optional<Plan> repaired(Search& search, const Moment& end, const std::vector<Vec3>& foreseen) {
  SearchSettings settings = search.settings;
  settings.lanes = false;
  settings.budget = repair_budget;
  Search again(search.task, settings);
  const Moment* now = replay(again, moves_to(end));
  const Moment* landed = now != nullptr ? land(again, *now, settling_steps(again)) : nullptr;
  if (landed == nullptr && now != nullptr) {
    now = Filling(again, {}, again.goal, 100).run(*now);
    if (now != nullptr) landed = land(again, *now, settling_steps(again));
  }
  search.spent += again.spent;
  return confirmed(again, landed, foreseen);
}

}  // namespace

Move long_move(const Search& search, const Command& command) {
  return {command, search.steps_in(search.settings.settle),
          search.steps_in(1.25 * search.settings.settle)};
}

std::optional<Leap> leap(Search& search, const Moment& from,
                         std::span<const Moment* const> waypoints) {
  // The farthest few to which the way looks clear, and others spread evenly.
  const std::size_t count = search.in_lanes() ? lane_count : 4;
  std::set<std::size_t, std::greater<>> chosen{0, waypoints.size() - 1};
  for (std::size_t i = waypoints.size(); i-- > 0 && chosen.size() < count / 2;) {
    if (search.clear_between(from, *waypoints[i])) chosen.insert(i);
  }
  const std::size_t spare = count - chosen.size();
  for (std::size_t k = 1; k <= spare; ++k) {
    const std::size_t spread = k * waypoints.size() / (spare + 1);
    chosen.insert(waypoints.size() <= spare ? std::min(k, waypoints.size() - 1) : spread);
  }
  const std::vector indices(chosen.begin(), chosen.end());
  Moves moves;
  for (const std::size_t i : indices)
    moves.push_back(long_move(search, waypoints[i]->move.command));
  return first_alike(search, from, moves, indices, waypoints);
}

std::optional<Plan> plan_from(Search& search, const Moment& end,
                              const std::vector<Vec3>& foreseen) {
  const Moment* missed = nullptr;
  std::optional<Plan> plan;
  const auto offer = [&](const Moment* landed) {
    plan = confirmed(search, landed, foreseen);
    if (missed == nullptr) missed = landed;
    return plan.has_value();
  };

  // The smoothest that works.
  std::vector<const Moment*> ends;
  if (search.settings.smooth) ends = shortcuts(search, end);
  const bool brief = !ends.empty() || route_to(end).size() <= 3;
  ends.push_back(&end);
  const bool done = (search.settings.smooth && brief && offer(land_flowing(search, *ends[0]))) ||
                    std::ranges::any_of(ends, [&](const Moment* last) {
                      return offer(land(search, *last, settling_steps(search)));
                    });
  const bool repair = !done && missed != nullptr && search.in_lanes();
  if (repair) plan = repaired(search, *missed, foreseen);
  if (plan) {
    plan->figures.emplace_back("searched_length", length_of(path_to(search, end)));
    plan->figures.emplace_back("repairs", repair);
  }
  return plan;
}

Plan attempt_at(const Search& search, const Moment& end) {
  Plan plan;
  long steps = 0;
  const auto put = [&](long step, const Command& command) {
    plan.keyframes.push_back({static_cast<double>(step) * search.world().period()});
    plan.keyframes.back().insert(plan.keyframes.back().end(), command.begin(), command.end());
  };
  put(0, search.start().move.command);
  for (const Moment* moment : route_to(end)) {
    const Move& move = moment->move;
    put(steps + move.ramp, move.command);
    steps += move.steps;
    if (move.steps > move.ramp && moment != &end) put(steps, move.command);
  }
  plan.duration = static_cast<double>(steps) * search.world().period();
  return plan;
}

}  // namespace wriggle::forward
