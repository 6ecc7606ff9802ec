#include "planners/sequencing/timed_space.h"

#include <algorithm>

#include "planners/sampling/rrt.h"

namespace wriggle::sequencing {
namespace {

std::vector<Coordinate> coordinates_of(const PlanningScene& scene, Side arm, double duration) {
  std::vector<Coordinate> coordinates;
  for (int i = at::shoulder(arm); i < at::grip(arm); ++i) {
    Coordinate& coordinate =
        coordinates.emplace_back(scene.figure->tree.variables[i].name, Range{-1.2, 1.2});
    for (const auto& [name, range] : scene.style) {
      if (name == coordinate.name)
        coordinate.range = {range.min - scene.posture[i], range.max - scene.posture[i]};
    }
  }
  coordinates.push_back({"time", {0, duration}, false, 1.5});
  return coordinates;
}

Allowances with_motion(Allowances allowances, const Forecast& forecast, Side arm) {
  allowances.moving = forecast.moving;
  allowances.only_arm = arm;
  return allowances;
}

}  // namespace

Forecast Forecast::of(ForwardModel& model, const PlanningScene& scene, double duration) {
  const int stride = std::max(1, static_cast<int>(std::lround(Script::period / model.period())));
  std::vector<std::vector<Pose>> tracks(scene.things.size());
  for (bool going = true; going; going = model.time() <= duration && model.advance(stride)) {
    for (std::size_t i = 0; i < tracks.size(); ++i)
      tracks[i].push_back(scene.things[i].body->pose());
  }

  Forecast forecast{.poses = {stride * model.period(),
                              std::vector<Posture>(tracks.empty() ? 1 : tracks[0].size())}};
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Pose first = tracks[i][0];
    const auto turn = [&](const Pose& pose) {
      return rotation_vector(pose.orientation * inverse(first.orientation));
    };
    if (std::ranges::none_of(tracks[i], [&](const Pose& pose) {
          return norm(pose.position - first.position) + norm(turn(pose)) > 1e-3;
        })) {
      continue;
    }
    forecast.moving.push_back(i);
    for (std::size_t k = 0; Posture & frame : forecast.poses.frames) {
      const Pose& pose = tracks[i][k++];
      for (const Vec3& v : {pose.position, turn(pose)}) frame.insert(frame.end(), {v.x, v.y, v.z});
    }
  }
  return forecast;
}

Vec3 Forecast::place_of(const PlanningScene& scene, std::size_t thing, double time) const {
  const auto found = std::ranges::find(moving, thing);
  if (found == moving.end()) return scene.things[thing].object.frame_from_object.position;
  Posture all;
  poses.sample(time, all);
  return three(all, 6 * static_cast<int>(found - moving.begin()));
}

TimedSpace::TimedSpace(const PlanningScene& scene, const Forecast& forecast, Side arm,
                       double duration, double speed, Allowances allowances)
    : PostureSpace({scene, {}, with_motion(std::move(allowances), forecast, arm)},
                   coordinates_of(scene, arm, duration), at::count + 6 * forecast.moving.size(),
                   {0.04}),
      clip_(scene.clip),
      forecast_(forecast),
      arm_(arm),
      speed_(speed) {}

bool TimedSpace::state_of(View configuration, std::span<double> state) const {
  clip_->sample(configuration[time], sampled_);
  std::copy_n(sampled_.begin(), at::count, state.begin());
  for (int i = 0; i < time; ++i) state[at::shoulder(arm_) + i] += configuration[i];
  forecast_.poses.sample(configuration[time], sampled_);
  std::copy_n(sampled_.begin(), state.size() - at::count, state.begin() + at::count);
  return true;
}

bool TimedSpace::valid_in_steps(View from, View to, std::size_t steps) {
  return sampling::in_time(*this, from, to, speed_) &&
         PostureSpace::valid_in_steps(from, to, steps);
}

std::vector<Vec3> TimedSpace::markers(View configuration) const {
  const Figure& figure = validity.figure();
  return {figure.pose_of(posture(configuration), figure.arms[arm_].tool).position};
}

}  // namespace wriggle::sequencing
