#include "planners/sequencing/footsteps.h"

#include <algorithm>
#include <set>
#include <utility>

#include "kinematics/figure/control_layer.h"
#include "kinematics/figure/validity_checker.h"
#include "kinematics/figure/walk.h"
#include "planners/best_first.h"
#include "planners/sequencing/primitives.h"

namespace wriggle::sequencing {
namespace {

// For a figure of 1.75 m. A foot lands within these of the other, in that one's frame.
constexpr double highest_step = 0.22;
constexpr Range forward{-0.22, 0.4};
constexpr Range aside{0.16, 0.34};
constexpr Range turn_out{-0.2, 0.7};

double flat_distance(const Vec3& a, const Vec3& b) { return std::hypot(a.x - b.x, a.y - b.y); }
bool same(const Foot& a, const Foot& b) {
  return flat_distance(a.place, b.place) < 1e-6 &&
         std::abs(std::remainder(a.heading - b.heading, 2 * pi)) < 1e-6;
}

/// Weighted A* over stances. It tests only the postures at which primitives hand over to each
/// other.
class StanceSearch {
 public:
  using Key = std::array<long, 4>;

  StanceSearch(const PlanningScene& scene, const GroundContact& footing, const Feet& goal,
               Random random)
      : figure_(*scene.figure),
        footing_(footing),
        goal_(goal),
        random_(random),
        validity_(scene, {}, {.planted = {false, false}}),
        posture_(scene.posture) {
    validity_.checker.keep_clear(0.015, {&scene.posture, 1});
    loosen_feet();
  }

  /// Steps that the primitives could not make.
  std::set<Key> banned;

  [[nodiscard]] Key key_of(const Footfall& step) const {
    const auto cell = [&](double place) { return std::lround(place / (0.05 * figure_.scale)); };
    return {static_cast<long>(step.side), cell(step.foot.place.x), cell(step.foot.place.y),
            std::lround(std::remainder(step.foot.heading, 2 * pi) / 0.3)};
  }
  [[nodiscard]] std::size_t checks() const { return validity_.checker.checks(); }

  std::optional<std::vector<Footfall>> run(const Feet& start, int& budget) {
    nodes_ = {{start, left}, {start, right}};
    search_ = {};
    for (const int first : {0, 1}) search_.offer(first, 0);
    expand(*search_.next());
    expand(*search_.next());
    std::set<Key> closed;
    for (std::optional<int> next; budget > 0 && (next = search_.next()); --budget) {
      const int index = *next;
      Node& node = nodes_[index];
      const Key key = key_of({node.moved, node.feet[node.moved]});
      const bool home = same(node.feet[node.moved], goal_[node.moved]);
      if (banned.contains(key) || (!home && closed.contains(key)) || !lands(node)) continue;
      if (home && same(node.feet[other(node.moved)], goal_[other(node.moved)]))
        return steps_to(index);
      closed.insert(key);
      expand(index);
    }
    return {};
  }

 private:
  struct Node {
    Feet feet;
    Side moved;
  };

  /// Soles have only a millimetre under them, wherever they stand.
  void loosen_feet() {
    validity_.checker.excuse([&](int a, int b) {
      const auto is_foot = [&](int frame) {
        return frame == figure_.legs[left].foot || frame == figure_.legs[right].foot;
      };
      return is_foot(a) || is_foot(b);
    });
  }

  [[nodiscard]] double estimate(const Feet& feet) const {
    const Foot here = middle_of(feet);
    const Foot there = middle_of(goal_);
    const double distance = flat_distance(here.place, there.place) / figure_.scale;
    const double bearing = std::atan2(there.place.y - here.place.y, there.place.x - here.place.x);
    const auto off = [](double a, double b) { return std::abs(std::remainder(a - b, 2 * pi)); };
    // From afar it faces where it goes. Near the goal it may step aside or back.
    const double turning = std::lerp(off(here.heading, there.heading),
                                     off(here.heading, bearing) + off(bearing, there.heading),
                                     std::clamp((distance - 0.3) / 0.5, 0.0, 1.0));
    return 1.6 * (distance + 0.5 * turning);
  }

  void offer(int parent, Foot to, double awkwardness) {
    const Node from = nodes_[parent];
    const Side side = other(from.moved);
    to.heading = kinematics::nearest_turn(to.heading, from.feet[from.moved].heading);
    Node next{from.feet, side};
    next.feet[side] = to;
    search_.offer(static_cast<int>(nodes_.size()), search_.cost(parent) + 0.25 + awkwardness,
                  parent, estimate(next.feet));
    nodes_.push_back(next);
  }

  void expand(int index) {
    const Side side = other(nodes_[index].moved);
    const Foot bearing = nodes_[index].feet[other(side)];
    const double out = outward(side);
    const auto propose = [&](double x, double y, double turn) {
      offer(index,
            {bearing.pose() * (figure_.scale * Vec3{x, out * y, 0}), bearing.heading + out * turn},
            0.6 * std::abs(y - 0.18) + 0.15 * std::abs(turn) + std::max(0.0, x - 0.32));
    };
    for (int i = 0; i < 14; ++i) propose(forward.max - 0.04 * (i + random_.uniform()), 0.18, 0);
    const Vec3 way = inverse(bearing.pose()) * middle_of(goal_).place;
    const double toward = std::clamp(out * std::atan2(way.y, way.x), turn_out.min, turn_out.max);
    for (const double x : {0.0, 0.15, 0.3}) propose(x, 0.18 + 0.05 * std::abs(toward), toward);
    for (int i = 0; i < 16; ++i) {
      propose(random_.uniform(forward.min, forward.max), random_.uniform(aside.min, aside.max),
              random_.uniform(turn_out.min, turn_out.max));
    }

    const Vec3 offset = inverse(bearing.pose()) * goal_[side].place / figure_.scale;
    const auto within = [](double value, const Range& range) {
      return value >= range.min && value <= range.max;
    };
    if (within(offset.x, {-forward.max, forward.max}) &&
        within(out * offset.y, {0.13, aside.max}) &&
        within(out * std::remainder(goal_[side].heading - bearing.heading, 2 * pi),
               {-0.45, turn_out.max})) {
      offer(index, goal_[side], -0.2);
    }
  }

  bool lands(Node& node) {
    Foot foot = node.feet[node.moved];
    foot.place.z = node.feet[other(node.moved)].place.z;
    const std::optional<Foot> settled = footing_.settle(foot);
    if (!settled) return false;
    node.feet[node.moved] = *settled;
    return std::ranges::all_of(sides, [&](Side side) {
      return balance_over(figure_, node.feet, weight_on(figure_, node.feet, side), posture_) &&
             validity_.valid(posture_);
    });
  }

  [[nodiscard]] std::vector<Footfall> steps_to(int index) const {
    std::vector<Footfall> steps;
    for (const int i : search_.path_to(index)) {
      if (i > 1) steps.push_back({nodes_[i].moved, nodes_[i].feet[nodes_[i].moved]});
    }
    return steps;
  }

  const Figure& figure_;
  const GroundContact& footing_;
  Feet goal_;
  Random random_;
  ValidityChecker validity_;
  Posture posture_;
  std::vector<Node> nodes_;
  BestFirst search_;
};

/// Returns the step that failed, or else none.
std::optional<Footfall> take_steps(PlanningScene& scene, const std::vector<Footfall>& steps,
                                   Random random, Script& script) {
  const Figure& figure = *scene.figure;
  Feet feet = feet_of(figure, scene.posture);
  Vec3 weight = figure.centre_of_mass(scene.posture);
  weight.z = 0;
  for (const Footfall& step : steps) {
    const Vec3 next = weight_on(figure, feet, other(step.side));
    if (!shift_weight(scene, feet, std::exchange(weight, next), next, random, script) ||
        !swing_foot(scene, feet, step.side, step.foot, random, script)) {
      return step;
    }
    feet[step.side] = step.foot;
    draw_sole(figure, step.foot, script.drawing);
  }
  const ControlLayer upright(figure, feet, scene.posture);
  const Posture end = upright.posture(upright.start());
  const Vec3 centre = figure.centre_of_mass(end);
  if (!shift_weight(scene, feet, weight, {centre.x, centre.y, 0}, random, script))
    return steps.back();
  std::copy_n(script.frames.back().begin(), at::count, scene.posture.begin());
  return {};
}

}  // namespace

void draw_sole(const Figure& figure, const Foot& foot, Drawing& drawing) {
  const auto corner = [&](int i) {
    return foot.pose() * Vec3{i % 4 < 2 ? figure.sole.min : figure.sole.max,
                              (i + 1) % 4 < 2 ? -figure.sole_width : figure.sole_width, 0.004};
  };
  for (int i = 0; i < 4; ++i)
    drawing.lines.push_back({corner(i), corner(i + 1), {0.15F, 0.45F, 0.85F}});
}

GroundContact::GroundContact(const Figure& figure, const SceneView& scene, std::string model)
    : figure_(&figure), scene_(&scene), model_(std::move(model)) {}

std::optional<Foot> GroundContact::settle(Foot foot) const {
  constexpr double level = 2e-3;  // m
  const Vec3 up{0, 0, highest_step * figure_->scale};
  Range heights{unlimited, -unlimited};
  // Toes keep a little way from a riser, and heels from an edge.
  for (const double x : {figure_->sole.min, 0.0, figure_->sole.max + 0.015 * figure_->scale}) {
    for (const double y : {-figure_->sole_width, figure_->sole_width}) {
      const Vec3 corner = foot.pose() * Vec3{x, y, 0};
      const std::optional<RayHit> hit = scene_->cast(corner + up, corner - up, model_);
      if (!hit || hit->body->info().moves) return {};
      heights = {std::min(heights.min, hit->point.z), std::max(heights.max, hit->point.z)};
      if (heights.max - heights.min > level) return {};
    }
  }
  foot.place.z = heights.max;
  return foot;
}

std::optional<Feet> GroundContact::settle(const Feet& feet) const {
  const std::array settled{settle(feet[left]), settle(feet[right])};
  if (!settled[left] || !settled[right]) return {};
  return Feet{*settled[left], *settled[right]};
}

bool step_to(PlanningScene& scene, const GroundContact& footing, Feet goal, int budget,
             Random random, Script& script) {
  constexpr int cost_of_failure = 500;
  const Feet start = feet_of(*scene.figure, scene.posture);
  if (same(start[left], goal[left]) && same(start[right], goal[right])) return true;
  StanceSearch search(scene, footing, goal, random.split(0));
  for (; const auto steps = search.run(start, budget); budget -= cost_of_failure) {
    Script tried = script;
    const std::optional<Footfall> failed = take_steps(scene, *steps, random.split(1), tried);
    if (!failed) {
      script = std::move(tried);
      script.checks += search.checks();
      return true;
    }
    script.checks = tried.checks;
    search.banned.insert(search.key_of(*failed));
  }
  return false;
}

}  // namespace wriggle::sequencing
