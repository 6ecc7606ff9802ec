#include "planners/sequencing/performer.h"

#include <algorithm>
#include <utility>

#include "kinematics/figure/walk.h"
#include "planners/sampling/rrt.h"
#include "planners/sampling/smoothing.h"
#include "planners/sequencing/walking.h"

namespace wriggle::sequencing {
namespace {

using sampling::Path;

HandGoals backed_off(HandGoals goals, Side hand, double back, double up) {
  HandGoal& goal = *goals[hand];
  goal.point += Vec3{0, 0, up} - *goal.orientation * Vec3{back, 0, 0};
  return goals;
}

/// Smoothing cannot take a path to the other side of an obstacle, but another search can.
Path shortest_of_several(sampling::Search& search, const sampling::Query& query, int shortcuts) {
  Path best;
  for (int i = 0; i < 4 && best.size() != 2 && !search.spent(); ++i) {
    Path path = sampling::smooth(
        search, sampling::rrt_connect(search, query, sampling::usual_range(search)), shortcuts);
    if (best.empty() || (!path.empty() && sampling::length(search.space, path) <
                                              sampling::length(search.space, best))) {
      best = std::move(path);
    }
  }
  return best;
}

}  // namespace

HandGoals for_hand(Side hand, const Pose& tool) {
  HandGoals goals;
  goals[hand] = {tool.position, tool.orientation};
  return goals;
}

Performer::Performer(PlanningScene start, const sampling::MotionSettings& settings, Random stream)
    : scene(std::move(start)), random(stream), settings_(&settings) {
  for (const Side side : sides) script.holding[side] = scene.held[side].has_value();
  script.add(scene.posture);
}

void Performer::show(const Posture& posture) {
  scene.posture = posture;
  script.add(posture);
  for (const Side side : sides) {
    if (const auto& held = scene.held[side]) {
      scene.things[held->thing].object.frame_from_object =
          scene.figure->pose_of(posture, scene.figure->arms[side].tool) * held->tool_from_thing;
    }
  }
}

ReachSpace Performer::space_for(const HandGoals& goals,
                                const std::optional<std::size_t>& thing) const {
  Allowances allowances;
  std::array active{goals[left].has_value(), goals[right].has_value()};
  if (thing) allowances.handled.push_back(*thing);
  if (contact_) {
    allowances.handled.push_back(contact_->thing);
    active[contact_->hand] = true;
  }
  return {scene, active, allowances};
}

/// From a contact straight back, as far as there is room. What is held is lifted first.
Path Performer::withdrawal(sampling::Search& search, const ReachSpace& space,
                           const Configuration& from, const Contact& contact) const {
  const Reacher reacher(space.layer(), scene);
  const double lift = scene.held[contact.hand] ? 0.02 : 0;
  Path path{from};
  for (int i = lift > 0 ? 0 : 1; i <= 4; ++i) {
    Reacher::Reach next =
        reacher.attempt(contact.manner, backed_off(contact.goals, contact.hand, 0.04 * i, lift));
    std::copy_n(&from[layer::arm(other(contact.hand))], 9,
                &next.configuration[layer::arm(other(contact.hand))]);
    if (next.shortfall > 0 || !search.passable(path.back(), next.configuration) ||
        !search.confirm(path.back(), next.configuration)) {
      break;
    }
    path.push_back(next.configuration);
  }
  return path;
}

bool Performer::move(ReachSpace& space, const Configuration& goal,
                     const std::optional<Contact>& arrival) {
  const Configuration& start = space.layer().start();
  if (space.distance(start, goal) < 1e-3) return true;
  space.keep_clear(settings_->clearance, std::array{start, goal});
  sampling::Search search(space, settings_->rules, random.split(random.bits()));
  Path path = contact_ ? withdrawal(search, space, start, *contact_) : Path{start};
  Path approach = arrival ? withdrawal(search, space, goal, *arrival) : Path{goal};

  if (contact_ && scene.held[contact_->hand] && path.size() == 1) return false;

  // What touches at an end is given its clearance back for all but the first and the last move.
  for (Path* end : {&path, &approach}) {
    if (end->size() > 1) end->erase(end->begin());
  }
  Path ends = path;
  ends.insert(ends.end(), approach.begin(), approach.end());
  space.keep_clear(settings_->clearance, ends);
  const Path between =
      shortest_of_several(search, {path.back(), {approach.back()}}, settings_->shortcuts);
  if (!between.empty()) {
    path.insert(path.end(), between.begin() + 1, between.end());
    path.insert(path.end(), approach.rbegin() + 1, approach.rend());
    path = sampling::round_corners(search, path);
    if (path.front() != start) path.insert(path.begin(), start);
    if (path.back() != goal) path.push_back(goal);
    sampling::draw_path(space, path, script.drawing);
    const Path frames = sampling::ease(space, path, natural_speed, Script::period);
    const bool after_walk = script.frames.size() == walked_until;
    for (const Configuration& frame : std::span(frames).subspan(1)) show(space.posture(frame));
    if (after_walk)
      overlap(scene, std::exchange(walked_until, 0) - 1, 2 * frames.size() / 3, script);
    contact_ = arrival;
  }
  script.checks += space.checks();
  return !between.empty();
}

bool Performer::arrive(const HandGoals& goals, const std::optional<Contact>& contact) {
  ReachSpace space = space_for(goals, contact ? std::optional(contact->thing) : std::nullopt);
  const Reacher reacher(space.layer(), scene);
  const auto has_way_in = [&](const Reacher::Reach& reach) {
    if (!contact) return true;
    const Reacher::Reach before = reacher.attempt(
        reach.manner, backed_off(goals, contact->hand, 0.05, scene.held[contact->hand] ? 0.02 : 0));
    return before.shortfall == 0 && space.validity.valid(space.posture(before.configuration));
  };
  // The body keeps its distance, though what it puts down has to touch.
  space.validity.checker.keep_clear(2 * settings_->clearance, {&scene.posture, 1});
  space.validity.checker.excuse([&](int a, int b) {
    const int frames = static_cast<int>(scene.figure->objects.size());
    return std::min(a, b) >= frames ||
           (contact && std::max(a, b) == frames + static_cast<int>(contact->thing));
  });
  const std::optional<Reacher::Reach> reach =
      reacher.search(goals, space.validity, random, 4, has_way_in);
  if (!reach) return false;
  std::optional<Contact> arrival = contact;
  if (arrival) arrival->manner = reach->manner;
  return move(space, reach->configuration, arrival);
}

bool Performer::reach(const HandGoals& goals) { return arrive(goals, {}); }

void Performer::turn_fingers(Side hand, double angle) {
  constexpr int frames = 18;
  Posture posture = scene.posture;
  const double from = posture[at::grip(hand)];
  for (int i = 1; i <= frames; ++i) {
    posture[at::grip(hand)] = std::lerp(from, angle, eased(1.0 * i / frames));
    show(posture);
  }
}

bool Performer::grasp(Side hand, std::size_t thing, const Handling::Grasp& grasp) {
  const HandGoals goals =
      for_hand(hand, scene.things[thing].object.frame_from_object * grasp.body_from_tool);
  if (!arrive(goals, Contact{hand, thing, {}, goals})) return false;
  turn_fingers(hand, grasp.closure);
  scene.held[hand] = {thing, inverse(grasp.body_from_tool)};
  script.holding[hand] = true;
  script.add(scene.posture);
  return true;
}

bool Performer::relocate(Side hand, const Pose& world_from_thing) {
  const PlanningScene::Held& held = *scene.held[hand];
  const HandGoals goals = for_hand(hand, world_from_thing * inverse(held.tool_from_thing));
  return arrive(goals, Contact{hand, held.thing, {}, goals});
}

bool Performer::work(Side hand, const Handling::Mechanism& mechanism, double to) {
  const PlanningScene::Held held = *scene.held[hand];
  const Pose closed = scene.things[held.thing].object.frame_from_object;
  const auto pose_at = [&](double share) {
    return mechanism.motion_to(std::lerp(mechanism.value, to, share)) * closed;
  };
  const auto goals_at = [&](double share) {
    return for_hand(hand, pose_at(share) * inverse(held.tool_from_thing));
  };

  // The thing is a part of the world here, so that it may touch its own frame.
  PlanningScene loose = scene;
  loose.held[hand].reset();
  ReachSpace space(loose, {hand == left, hand == right}, {.handled = {held.thing}});
  space.validity.checker.keep_clear(settings_->clearance, {&scene.posture, 1});
  const Reacher reacher(space.layer(), loose);
  const auto follow = [&](const Reacher::Manner& last, int count, bool easing) {
    std::vector<Posture> postures;
    for (int i = 1; i <= count; ++i) {
      const double share = easing ? eased(1.0 * i / count) : 1.0 * i / count;
      Reacher::Manner manner;
      for (std::size_t k = 0; k < manner.size(); ++k)
        manner[k] = std::lerp(contact_->manner[k], last[k], share);
      const Reacher::Reach reach = reacher.attempt(manner, goals_at(share));
      space.validity.move(held.thing, pose_at(share));
      if (reach.shortfall > 0 ||
          !space.validity.valid(postures.emplace_back(space.posture(reach.configuration)))) {
        postures.clear();
        break;
      }
    }
    space.validity.move(held.thing, pose_at(1));
    return postures;
  };
  space.validity.move(held.thing, pose_at(1));
  const auto end = reacher.search(
      goals_at(1), space.validity, random, 3,
      [&](const Reacher::Reach& reach) { return !follow(reach.manner, 24, false).empty(); });
  if (!end) return false;
  const double way = norm(goals_at(1)[hand]->point - goals_at(0)[hand]->point);
  const std::vector<Posture> frames =
      follow(end->manner, static_cast<int>((0.6 + 2.2 * way) / Script::period), true);
  for (const Posture& frame : frames) show(frame);
  script.checks += space.checks();
  contact_ = {hand, held.thing, end->manner, goals_at(1)};
  return !frames.empty();
}

void Performer::release(Side hand) {
  scene.held[hand].reset();
  script.holding[hand] = false;
  turn_fingers(hand, 0);
}

bool Performer::rest() {
  const Figure& figure = *scene.figure;
  const Foot middle = middle_of(feet_of(figure, scene.posture));
  HandGoals carrying;
  for (const Side side : sides) {
    if (!scene.held[side]) continue;
    carrying[side] = {middle.pose() * (figure.scale * Vec3{0.38, 0.2 * outward(side), 1.13}),
                      about_z(middle.heading)};
  }
  ReachSpace space = space_for(carrying, {});
  const Reacher::Reach upright = Reacher(space.layer(), scene).attempt({}, carrying);
  return upright.shortfall == 0 && space.validity.valid(space.posture(upright.configuration)) &&
         move(space, upright.configuration, {});
}

}  // namespace wriggle::sequencing
