#include "planners/sequencing/walking.h"

#include <algorithm>

#include "kinematics/figure/validity_checker.h"
#include "planners/sequencing/floor_route.h"

namespace wriggle::sequencing {
namespace {

/// Where the middle between the feet goes, and which way it faces there.
using Course = std::vector<Foot>;

/// `places` are a route. It is faced but near its ends, where the figure turns from and to the
/// given headings. `rounds` adds whole turns to the first of those turns.
Course course_along(const std::vector<Vec3>& places, double from, double to, int rounds,
                    double scale) {
  std::vector<double> along{0};
  std::vector<double> tangents;
  for (std::size_t i = 1; i < places.size(); ++i) {
    along.push_back(along.back() + norm(places[i] - places[i - 1]) + 1e-9);
    const Vec3 way =
        places[std::min(i + 1, places.size() - 1)] - places[i - std::min<std::size_t>(i, 2)];
    tangents.push_back(kinematics::nearest_turn(std::atan2(way.y, way.x),
                                                i == 1 ? from + 2 * pi * rounds : tangents.back()));
  }
  const double length = along.back();
  if (length < 0.55 * scale)
    std::ranges::fill(tangents, from + std::remainder(to - from, 2 * pi) / 2);
  const double first_turn = from - tangents.front();
  const double last_turn = std::remainder(to - tangents.back(), 2 * pi);
  const auto fading = [&](double turn, double distance) {
    return turn *
           std::max(0.0, 1 - distance / std::min(length / 2, scale * (0.1 + 0.2 * std::abs(turn))));
  };
  Course course;
  const int samples = 100 + static_cast<int>(50 * length / scale);
  for (std::size_t i = 0; std::ssize(course) <= samples;) {
    const double at = length * static_cast<double>(course.size()) / samples;
    while (i + 2 < along.size() && along[i + 1] < at) ++i;
    const double share = (at - along[i]) / (along[i + 1] - along[i]);
    const double tangent = std::lerp(tangents[i - std::min<std::size_t>(i, 1)], tangents[i], share);
    course.push_back({places[i] + share * (places[i + 1] - places[i]),
                      tangent + fading(first_turn, at) + fading(last_turn, length - at)});
  }
  return course;
}

/// Cuts a course into steps of equal effort. Going aside and turning are left to the foot on that
/// side, so that the other never crosses it.
std::vector<Footfall> footfalls_along(const Figure& figure, const Course& course, Side first,
                                      const Feet& goal, double step_length) {
  std::vector<double> efforts{0};
  for (std::size_t i = 1; i < course.size(); ++i) {
    const Vec3 way = inverse(course[i - 1].pose()) * course[i].place;
    efforts.push_back(efforts.back() + 1e-12 +
                      std::hypot(way.x / (way.x > 0 ? step_length : 0.6 * step_length),
                                 way.y / (0.19 * figure.scale),
                                 (course[i].heading - course[i - 1].heading) / 0.55));
  }
  const int count = std::max(1, static_cast<int>(std::ceil(efforts.back() - 0.1)));
  const auto after = [&](double steps) {
    const double effort = efforts.back() * std::clamp(steps / count, 0.0, 1.0);
    const auto i =
        std::max<std::ptrdiff_t>(1, std::ranges::lower_bound(efforts, effort) - efforts.begin());
    const double share = (effort - efforts[i - 1]) / (efforts[i] - efforts[i - 1]);
    return Foot{course[i - 1].place + share * (course[i].place - course[i - 1].place),
                std::lerp(course[i - 1].heading, course[i].heading, share)};
  };
  std::vector<Footfall> footfalls;
  Side side = first;
  for (int step = 1; step <= count + 1; ++step, side = other(side)) {
    const Foot middle = after(step);
    const double out = outward(side);
    double aside = 0;
    double turn = 0;
    for (const Foot& near : {after(step - 0.5), after(step + 0.5)}) {
      aside = std::max(aside, out * (inverse(middle.pose()) * near.place).y);
      turn = std::max(turn, out * (near.heading - middle.heading));
    }
    const Foot own =
        step < count
            ? feet_at(figure,
                      {middle.pose() * Vec3{0, out * aside, 0}, middle.heading + out * turn})[side]
            : Foot{goal[side].place, kinematics::nearest_turn(goal[side].heading, middle.heading)};
    footfalls.push_back({side, own});
  }
  return footfalls;
}

/// It may first step back from what it stood at, and come straight up to what it goes to.
std::vector<Course> courses_to(const PlanningScene& scene, const GroundContact& footing,
                               const Foot& goal) {
  const double scale = scene.figure->scale;
  const Foot start = middle_of(feet_of(*scene.figure, scene.posture));
  FloorRouter router(scene, footing);
  std::vector<Course> courses;
  for (const double back : {0.0, 0.25, 0.5}) {
    for (const double lead : {0.0, 0.35, 0.7}) {
      const std::vector<Vec3> route = router.route(start.pose() * Vec3{-back * scale, 0, 0},
                                                   goal.pose() * Vec3{-lead * scale, 0, 0});
      if (route.empty() && courses.empty()) return {};
      for (const int rounds : {0, -1, 1}) {
        if (route.empty()) break;
        Course course = course_along(route, start.heading, goal.heading, rounds, scale);
        course.insert(course.begin(), start);
        course.push_back({goal.place, course.back().heading});
        courses.push_back(std::move(course));
      }
    }
  }
  return courses;
}

ValidityChecker validity_without_balance(const PlanningScene& scene) {
  return {scene, {}, {.planted = {false, false}}};
}

}  // namespace

bool walk_to(PlanningScene& scene, const GroundContact& footing, const Feet& goal,
             const WalkStyle& style, Script& script) {
  const Figure& figure = *scene.figure;
  std::vector<std::vector<Footfall>> walks;
  for (const Course& course : courses_to(scene, footing, middle_of(goal))) {
    for (const Side first : {right, left})
      walks.push_back(footfalls_along(figure, course, first, goal, style.step_length));
  }
  std::ranges::stable_sort(walks, {},
                           [](const std::vector<Footfall>& walk) { return walk.size(); });

  const double floor = feet_of(figure, scene.posture)[left].place.z;
  const auto borne = [&](const Footfall& footfall) {
    const std::optional<Foot> foot = footing.settle(footfall.foot);
    return foot && std::abs(foot->place.z - floor) < 1e-3;
  };
  ValidityChecker validity = validity_without_balance(scene);
  const auto valid = [&](const Posture& posture) { return validity.valid(posture); };
  for (const std::vector<Footfall>& footfalls : walks) {
    if (!std::ranges::all_of(footfalls, borne)) continue;
    // Narrow shoulders need more room for the hands to pass the thighs.
    Clip clip;
    bool free = false;
    for (WalkStyle own = style; !free && own.spread < 0.2; own.spread += 0.08) {
      clip = walk_over(figure, scene.posture, footfalls, own,
                       {scene.held[left].has_value(), scene.held[right].has_value()});
      free = std::ranges::all_of(clip.frames, valid);
    }
    if (!free) continue;
    for (const Posture& frame : clip.frames) script.add(frame);
    for (const Footfall& footfall : footfalls) draw_sole(figure, footfall.foot, script.drawing);
    script.checks += validity.checker.checks();
    scene.posture = clip.frames.back();
    return true;
  }
  return false;
}

// The two motions are added, as changes from the posture that they share.
void overlap(const PlanningScene& scene, std::size_t junction, std::size_t most, Script& script) {
  const Figure& figure = *scene.figure;
  Parameters::Rows& frames = script.frames;
  const auto ankles_in = [&](std::size_t frame) {
    return Ankles{figure.pose_of(frames[frame], figure.legs[left].foot),
                  figure.pose_of(frames[frame], figure.legs[right].foot)};
  };
  const Ankles planted = ankles_in(junction);
  ValidityChecker validity = validity_without_balance(scene);
  for (std::size_t count = std::min({most, junction, frames.size() - 1 - junction}); count > 6;
       count -= 6) {
    Parameters::Rows blended;
    for (std::size_t k = 0; k <= count; ++k) {
      std::vector<double> frame = frames[junction - count + k];
      for (int i = 0; i < at::hip(left); ++i)
        frame[i] += frames[junction + k][i] - frames[junction][i];
      Ankles ankles = ankles_in(junction - count + k);
      for (const Side side : sides)
        ankles[side] = ankles_in(junction + k)[side] * inverse(planted[side]) * ankles[side];
      frame[at::root + 2] = std::min(frame[at::root + 2], standing_height(figure, frame, ankles));
      if (!plant(figure, ankles, frame) || !validity.valid(std::span(frame).first(at::count)))
        break;
      blended.push_back(std::move(frame));
    }
    if (blended.size() <= count) continue;
    const auto first = frames.begin() + static_cast<std::ptrdiff_t>(junction - count);
    std::ranges::move(blended, frames.erase(first, first + static_cast<std::ptrdiff_t>(count)));
    return;
  }
}

}  // namespace wriggle::sequencing
