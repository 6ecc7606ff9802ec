#include "runner/planning/goal_gauge.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/document/path.h"

namespace wriggle {
namespace {

std::function<Pose()> body_of(const Simulation& simulation, const GoalEntry& entry) {
  const Body* body = simulation.world().find(entry.model + "." + entry.goal.link);
  if (body != nullptr) return [body] { return body->pose(); };
  std::vector<std::string> known;
  for (const Body* other : simulation.world().bodies()) {
    if (other->info().model == entry.model) known.push_back(other->info().name);
  }
  throw InvalidParameter("goal.link", "there is no link '" + entry.goal.link + "'. " +
                                          suggestion(entry.goal.link, known));
}

/// A model's centre of mass, or a body's origin.
Vec3 centre_of(const Simulation& simulation, const std::string& name) {
  if (name.find('.') != std::string::npos) return simulation.world().find(name)->pose().position;
  return simulation.models().centre(simulation.scene().index_of(name));
}

std::function<Pose()> effector_of(const Simulation& simulation, const GoalEntry& entry) {
  const int model = simulation.scene().index_of(entry.model);
  const Goal& goal = entry.goal;
  if (!goal.place.empty()) {
    return [&simulation, &goal] {
      return Pose{centre_of(simulation, goal.place),
                  simulation.world().find(goal.place)->pose().orientation};
    };
  }
  // Our own vehicles aim themselves. For any other, a goal means its centre of mass, at any height.
  const RunningGear* gear = simulation.models().gear(model);
  const auto driven = [](const RunningGear::Wheel& wheel) { return !wheel.drive.empty(); };
  if (gear != nullptr && std::ranges::any_of(gear->wheels, driven) && goal.point &&
      !goal.orientation &&
      (goal.link.empty() ? gear->only_drives : goal.link == gear->chassis->info().name)) {
    return [&simulation, model, &goal] {
      const Vec3 centre = simulation.models().centre(model);
      return Pose{{centre.x, centre.y, goal.point->z}};
    };
  }
  if (const auto* aimed =
          dynamic_cast<const Aimed*>(simulation.scene().models[model].plugin.get())) {
    std::ignore = aimed->effector(goal);
    return [aimed, &goal] { return aimed->effector(goal); };
  }
  if (!goal.link.empty()) return body_of(simulation, entry);
  if (goal.orientation) throw InvalidParameter("goal.orientation", "this needs a 'link'");

  const Channels& channels = simulation.channels();
  std::array<const ChannelEntry*, 3> tip{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto found = channels.find(entry.model + ".tip_" + "xyz"[axis]);
    if (!found) return [&simulation, model] { return Pose{simulation.models().centre(model)}; };
    tip.at(axis) = &channels[*found];
  }
  return [tip] { return Pose{{tip[0]->read(), tip[1]->read(), tip[2]->read()}}; };
}

}  // namespace

GoalGauge::GoalGauge(const Simulation& simulation, const GoalEntry& entry) : goal_(&entry.goal) {
  effector_ = effector_of(simulation, entry);
  target_ = [&simulation, &goal = entry.goal]() -> std::optional<Vec3> {
    if (goal.body.empty()) return goal.point;
    return centre_of(simulation, goal.body);
  };
  const Channels& channels = simulation.channels();
  const std::string prefix = entry.model + ".angle.";
  for (const auto& [name, value] : goal_->joints) {
    if (const auto found = channels.find(prefix + name)) {
      joints_.push_back(&channels[*found]);
      continue;
    }
    std::vector<std::string> known;
    for (const std::size_t index : channels.matching(prefix + "*")) {
      known.push_back(channels[index].name.substr(prefix.size()));
    }
    throw InvalidParameter("goal.joints." + name,
                           "there is no joint '" + name + "'. " + suggestion(name, known));
  }
}

GoalGauge::Miss GoalGauge::miss() const {
  Miss worst;
  const auto weigh = [&](const Miss& miss) {
    if (!(miss.share() < worst.share())) worst = miss;
  };
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    const double error = joints_[i]->read() - goal_->joints[i].second;
    weigh(joints_[i]->own.unit == "m"
              ? Miss{std::abs(error), goal_->tolerance}
              : Miss{std::abs(std::remainder(error, 2 * pi)), goal_->angle_tolerance, "rad"});
  }
  if (!joints_.empty()) return worst;
  const Pose pose = effector();
  if (const std::optional<Vec3> point = target())
    weigh({norm(pose.position - *point), goal_->tolerance});
  if (goal_->orientation) {
    weigh({norm(rotation_vector(*goal_->orientation * inverse(pose.orientation))),
           goal_->angle_tolerance, "rad"});
  }
  return worst;
}

}  // namespace wriggle
