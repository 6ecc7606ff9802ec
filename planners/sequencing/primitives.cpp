#include "planners/sequencing/primitives.h"

#include <algorithm>

#include "kinematics/figure/posture_space.h"
#include "planners/sampling/motion.h"
#include "planners/sampling/rrt.h"
#include "planners/sampling/smoothing.h"

namespace wriggle::sequencing {
namespace {

using sampling::Configuration;
using sampling::Path;

constexpr sampling::Rules rules{.step = 0.02, .budget = 20'000};
constexpr double piece = 0.02;  // m

Coordinate spanning(const char* name, double a, double b, double margin, double weight = 1) {
  return {name, {std::min(a, b) - margin, std::max(a, b) + margin}, false, weight};
}

/// Both feet stay, and the coordinates are those of the weight.
class DoubleSupport final : public PostureSpace {
 public:
  DoubleSupport(const PlanningScene& scene, const Feet& feet, const Vec3& from, const Vec3& to)
      : PostureSpace({scene, feet},
                     {spanning("x", from.x, to.x, 0.1),
                      spanning("y", from.y, to.y, 0.1),
                      {"crouch", {0, 0.2}}},
                     at::count, {piece}),
        upper_(scene.posture),
        feet_(feet) {}

  bool state_of(View configuration, std::span<double> state) const override {
    std::ranges::copy(upper_, state.begin());
    return balance_over(validity.figure(), feet_, three(configuration, 0), state);
  }

 private:
  Posture upper_;
  Feet feet_;
};

/// The weight stays over one foot, and the coordinates are those of the other.
class SingleSupport final : public PostureSpace {
 public:
  SingleSupport(const PlanningScene& scene, const Feet& feet, Side free, const Foot& to)
      : PostureSpace({scene, {&feet[other(free)], 1}, {.planted = {free != left, free != right}}},
                     around(feet[free], to), at::count, {piece}),
        upper_(scene.posture),
        feet_(feet),
        free_(free),
        weight_(weight_on(*scene.figure, feet, other(free))) {}

  bool state_of(View configuration, std::span<double> state) const override {
    std::ranges::copy(upper_, state.begin());
    Feet feet = feet_;
    feet[free_] = {three(configuration, 0), configuration[3]};
    return balance_over(validity.figure(), feet, weight_, state);
  }
  [[nodiscard]] std::vector<Vec3> markers(View configuration) const override {
    return {three(configuration, 0)};
  }

 private:
  static std::vector<Coordinate> around(const Foot& from, const Foot& to) {
    const auto [low, high] = std::minmax(from.place.z, to.place.z);
    return {spanning("x", from.place.x, to.place.x, 0.15),
            spanning("y", from.place.y, to.place.y, 0.15),
            {"z", {low, high + 0.35}},
            spanning("heading", from.heading, to.heading, 0.2, 0.2)};
  }

  Posture upper_;
  Feet feet_;
  Side free_;
  Vec3 weight_;
};

bool is_free(sampling::Search& search, const Path& path) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (!search.passable(path[i - 1], path[i]) || !search.confirm(path[i - 1], path[i]))
      return false;
  }
  return true;
}

/// Takes the first of the `plain` ways that is free, or else grows trees between their ends. It
/// comes from `first` and goes on to `last` straight, and with no clearance.
bool perform(PostureSpace& space, const Configuration& first, const std::vector<Path>& plain,
             const Configuration& last, double speed, Random random, Script& script) {
  const sampling::Query query{plain[0].front(), {plain[0].back()}};
  sampling::Search search(space, rules, random);
  Path path;
  if (is_free(search, {first, query.start}) && is_free(search, {last, query.goals[0]})) {
    space.keep_clear(0.012, std::array{query.start, query.goals[0]});
    const auto found =
        std::ranges::find_if(plain, [&](const Path& way) { return is_free(search, way); });
    path = found != plain.end()
               ? *found
               : sampling::smooth(search, sampling::rrt_connect(search, query, 0.08), 30);
  }
  if (!path.empty()) {
    // With that clearance, steps are enough to round the corners.
    sampling::Search quick(space, {.step = 0.004, .edges = sampling::EdgeCheck::steps}, random);
    path = sampling::round_corners(quick, path);
    if (path.front() != first) path.insert(path.begin(), first);
    if (path.back() != last) path.push_back(last);
    sampling::draw_path(space, path, script.drawing);
    const Path frames = sampling::ease(space, path, speed, Script::period);
    for (const Configuration& frame : std::span(frames).subspan(1))
      script.add(space.posture(frame));
  }
  script.checks += space.checks();
  return !path.empty();
}

}  // namespace

bool balance_over(const Figure& figure, const Feet& feet, const Vec3& weight,
                  std::span<double> posture) {
  constexpr double following =
      0.82;  // The share of the pelvis's motion that the centre of mass makes.
  const Ankles ankles = ankles_of(figure, feet);
  posture[at::heading] = middle_of(feet).heading;
  Vec3 root{weight.x, weight.y, 0};
  for (int pass = 0;; ++pass) {
    put(posture, at::root, root);
    posture[at::root + 2] = standing_height(figure, posture, ankles) - weight.z;
    if (!plant(figure, ankles, posture)) return false;
    if (pass == 3) return true;
    root += (weight - figure.centre_of_mass(posture)) / following;
    root.z = 0;
  }
}

Vec3 weight_on(const Figure& figure, const Feet& feet, Side side) {
  const Vec3 place = feet[side].pose() * (figure.scale * Vec3{0.045, -0.022 * outward(side), 0});
  return {place.x, place.y, 0};
}

bool shift_weight(const PlanningScene& scene, const Feet& feet, const Vec3& from, const Vec3& to,
                  Random random, Script& script) {
  DoubleSupport space(scene, feet, from, to);
  const Path straight{{from.x, from.y, from.z}, {to.x, to.y, to.z}};
  return perform(space, straight[0], {straight}, straight[1], 1.2, random, script);
}

bool swing_foot(const PlanningScene& scene, const Feet& feet, Side side, const Foot& to,
                Random random, Script& script) {
  SingleSupport space(scene, feet, side, to);
  const Foot& from = feet[side];
  const auto at = [](const Foot& foot, double z) {
    return Configuration{foot.place.x, foot.place.y, z, foot.heading};
  };
  constexpr double off_ground = 0.012;  // m
  std::vector<Path> arches;
  for (const double lift : {0.04, 0.1, 0.18, 0.26}) {
    const double top = std::max(from.place.z, to.place.z) + lift * scene.figure->scale;
    arches.push_back({at(from, from.place.z + off_ground), at(from, top), at(to, top),
                      at(to, to.place.z + off_ground)});
  }
  return perform(space, at(from, from.place.z), arches, at(to, to.place.z), 1.6, random, script);
}

}  // namespace wriggle::sequencing
