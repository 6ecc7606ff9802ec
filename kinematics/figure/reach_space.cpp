#include "kinematics/figure/reach_space.h"

#include <algorithm>
#include <bit>

#include "formats/plain_text.h"
#include "kinematics/collision/cover.h"
#include "kinematics/figure/limits.h"
#include "kinematics/figure/reacher.h"
#include "physics/lanes/widest.h"

namespace wriggle::figure {
namespace {

using collision::block_size;
using collision::Lanes;

const PostureKernel& kernel() {
  static const PostureKernel& widest = WRIGGLE_WIDEST_KERNEL(figure);
  return widest;
}

std::size_t find_coordinate(std::span<const Coordinate> coordinates, const std::string& name,
                            const std::string& key) {
  std::vector<std::string> names(coordinates.size());
  std::ranges::transform(coordinates, names.begin(), &Coordinate::name);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw InvalidParameter(key, "a reach does not set '" + name + "'. " + suggestion(name, names));
}

Configuration joint_goal(ReachSpace& space, const Goal& goal) {
  Configuration end = space.layer().start();
  for (const auto& [name, value] : goal.joints) {
    const std::span arms = space.coordinates().subspan(layer::arm(left));
    end[layer::arm(left) + find_coordinate(arms, name, "goal.joints." + name)] = value;
  }
  if (const std::string fault = space.validity.fault(space.posture(end)); !fault.empty()) {
    throw InvalidParameter("goal.joints", "at the goal, " + fault);
  }
  return end;
}

void draw_sticks(const Figure& figure, std::span<const double> posture, Drawing& drawing) {
  const std::vector<Pose> poses = figure.tree.poses(posture);
  for (int frame = figure.pelvis + 1; frame < figure.legs[left].thigh; ++frame) {
    drawing.lines.push_back({poses[figure.tree.frames[frame].parent].position,
                             poses[frame].position,
                             {0.9F, 0.45F, 0.15F, 0.25F}});
  }
}

}  // namespace

std::vector<Coordinate> reach_coordinates(const Figure& figure) {
  std::vector<Coordinate> coordinates;
  for (std::size_t i = 0; const char* name : {"drop", "bend", "lean", "twist"}) {
    coordinates.push_back({name, layer::trunk_limits[i], false, i == layer::drop ? 2.5 : 1});
    ++i;
  }
  for (const Side side : sides) {
    for (int i = at::clavicle(side); i < at::grip(side); ++i) {
      const auto& [name, limits, wraps] = figure.tree.variables[i];
      coordinates.push_back({name, limits, false, i < at::wrist(side) ? 0.3 : 0.15});
    }
  }
  return coordinates;
}

ReachSpace::ReachSpace(const PlanningScene& scene, const std::array<bool, 2>& active,
                       const Allowances& allowances)
    : PostureSpace({scene, feet_of(*scene.figure, scene.posture), allowances},
                   reach_coordinates(*scene.figure), at::count, 0.08),
      layer_(*scene.figure, scene.posture),
      active_(active) {
  for (const auto& [name, range] : scene.style) {
    style_.emplace_back(find_coordinate(coordinates(), name, "model"), range);
  }
}

void ReachSpace::sample_arm(Side side, bool distant, Random& random,
                            std::span<double> result) const {
  const std::span arm = result.subspan(layer::arm(side), 9);
  if (!active_[side] && random.uniform() < 0.9) {
    ControlLayer::relax(side, result);
    return;
  }
  // In the chest's frame, a reach for something low is a reach forward.
  const double tipped = result[layer::bend] + result[layer::drop];
  const Vec3 stretch{std::sin(1 + tipped / 2),
                     outward(side) * (result[layer::twist] - result[layer::lean]) / 2,
                     -std::cos(1 + tipped / 2)};
  const Vec3 usual = distant ? 2 * stretch : Vec3{0.5, 0.3, -1};
  SwingTwist shoulder;
  do {
    const Vec3 scatter{random.normal(), random.normal(), random.normal()};
    shoulder = {normalized(usual + 0.7 * scatter), random.uniform(-0.8, 1.2)};
  } while (shoulder.excess() > 0);
  arm[0] = random.uniform(0, 0.2) + 0.2 * std::max(0.0, shoulder.direction.z);
  arm[1] = random.uniform(-0.1, 0.1) + 0.2 * shoulder.direction.x;
  put(arm, 2, shoulder.turn(side));
  arm[5] = random.uniform(0.1, distant ? 1.4 : 2.4);
  put(arm, 6, {random.uniform(-0.7, 0.7), random.uniform(-0.5, 0.5), random.uniform(-1, 1)});
}

void ReachSpace::sample(Random& random, std::span<double> result) const {
  const bool distant = random.uniform() < 0.4;
  for (std::size_t i = 0; i < layer::trunk_limits.size(); ++i) {
    result[i] = (distant ? 1 : 0.2) *
                random.uniform(layer::trunk_limits[i].min, layer::trunk_limits[i].max);
  }
  for (const Side side : sides) sample_arm(side, distant, random, result);
  for (const auto& [index, range] : style_) {
    if (result[index] < range.min || result[index] > range.max) {
      result[index] = random.uniform(range.min, range.max);
    }
  }
}

// Balance changes slowly and seldom fails. So it comes last, and is asked only of the first block,
// which is spread over the whole edge.
bool ReachSpace::valid_in_steps(View from, View to, std::size_t steps) {
  std::array<Lanes, at::count> spread;
  std::size_t spread_count = 0;
  const auto edge = [&](const Lanes& along, std::size_t count, std::span<Lanes> postures) {
    std::array<Lanes, layer::count> configurations;
    collision::interpolate(from, to, along, configurations);
    if (!kernel().pose(layer_, configurations.data(), count, postures.data())) return false;
    if (spread_count == 0) {
      std::ranges::copy(postures.first(at::count), spread.begin());
      spread_count = count;
    }
    return true;
  };
  if (!validity.checker.is_free_in_steps(std::ref(edge), steps)) return false;

  std::array<Lanes, 3> centres;
  kernel().weigh(layer_.figure(), spread.data(), spread_count, centres.data());
  for (std::size_t i = 0; i < spread_count; ++i) {
    if (!validity.supports({centres[0][i], centres[1][i], centres[2][i]})) return false;
  }
  return true;
}

ReachSpace::Known& ReachSpace::slot_of(View configuration) const {
  constexpr std::size_t slots = 256;
  if (known_.empty()) known_.resize(slots);
  std::uint64_t sum = 0;
  for (const double value : configuration) sum = 3 * sum + std::bit_cast<std::uint64_t>(value);
  return known_[Random{sum}.bits() % slots];
}

void ReachSpace::prefetch(View batch) const {
  while (!batch.empty()) {
    const std::size_t count = std::min(block_size, batch.size() / layer::count);
    std::array<Lanes, layer::count> configurations{};
    std::array<Lanes, Landmarks().size()> places;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < layer::count; ++k) {
        configurations[k][i] = static_cast<float>(batch[i * layer::count + k]);
      }
    }
    kernel().mark(layer_, configurations.data(), count, places.data());
    for (std::size_t i = 0; i < count; ++i, batch = batch.subspan(layer::count)) {
      Known& known = slot_of(batch.first(layer::count));
      std::ranges::copy(batch.first(layer::count), known.configuration.begin());
      for (std::size_t k = 0; k < places.size(); ++k) known.landmarks[k] = places[k][i];
    }
  }
}

const ReachSpace::Landmarks& ReachSpace::landmarks(View configuration) const {
  const Known& known = slot_of(configuration);
  if (!std::ranges::equal(known.configuration, configuration)) prefetch(configuration);
  return known.landmarks;
}

double ReachSpace::distance(View from, View to) const {
  const Landmarks first = landmarks(from);
  double sum = 0;
  for (std::size_t i = 0; const double value : landmarks(to)) {
    const double change = value - first[i++];
    sum += change * change;
  }
  return std::sqrt(sum);
}

void ReachSpace::embed(View configuration, std::vector<float>& features) const {
  const Landmarks& all = landmarks(configuration);
  features.insert(features.end(), all.begin(), all.end());
}

std::vector<Vec3> ReachSpace::markers(View configuration) const {
  const Figure& figure = layer_.figure();
  std::array<double, at::count> posture{};
  layer_.pose_trunk(configuration, posture);
  std::vector<Vec3> places;
  for (const Side side : sides) {
    if (active_[side]) places.push_back(figure.pose_of(posture, figure.arms[side].tool).position);
  }
  return places;
}

void ReachSpace::cover(View configuration, std::vector<Ball>& balls) const {
  collision::cover(validity.checker.objects(), layer_.figure().tree.poses(posture(configuration)),
                   balls);
}

bool ReachSpace::occupied(const Ball& ball) const {
  return validity.checker.occupied(ball.centre, ball.radius);
}

std::vector<Coverable::Ball> ReachSpace::obstacles() const {
  return collision::obstacles(validity.checker.objects());
}

MotionProblem reach_problem(const PlanningScene& scene, const Goal& goal, Side hand,
                            double clearance, Random random) {
  std::array active{hand == left, hand == right};
  for (const auto& [name, value] : goal.joints)
    active[name.starts_with("left") ? left : right] = true;
  auto space = std::make_unique<ReachSpace>(scene, active);
  if (const std::string fault = space->validity.fault(scene.posture); !fault.empty()) {
    throw InvalidParameter("model", "at the start, " + fault);
  }
  MotionProblem problem{.start = space->layer().start()};
  if (!goal.joints.empty()) {
    problem.goals = {joint_goal(*space, goal)};
  } else {
    if (!goal.point) throw InvalidParameter("goal", "a hand needs a 'point'");
    HandGoals hands;
    hands[hand] = {*goal.point, goal.orientation};
    // A posture at ease with room to spare is better than one that only just fits.
    for (const double room : {3 * clearance, 0.0}) {
      space->validity.checker.keep_clear(room, {&scene.posture, 1});
      const auto reach = Reacher(space->layer(), scene).search(hands, space->validity, random);
      if (!reach) continue;
      problem.goals = {reach->configuration};
      break;
    }
    problem.reason =
        "no balanced posture that touches nothing has the hand at the goal; the planner `task` "
        "would step nearer";
  }
  MotionProblem::Path ends = problem.goals;
  ends.push_back(problem.start);
  space->keep_clear(clearance, ends);

  for (const auto& variable : scene.figure->tree.variables) {
    problem.joints.push_back({variable.name, "target." + variable.name});
  }
  problem.waypoints = [&reach = *space](MotionProblem::Path path) {
    for (std::vector<double>& waypoint : path) waypoint = reach.posture(waypoint);
    return path;
  };
  problem.outline = [figure = scene.figure](std::span<const double> posture, Drawing& drawing) {
    draw_sticks(*figure, posture, drawing);
  };
  problem.space = std::move(space);
  return problem;
}

}  // namespace wriggle::figure
