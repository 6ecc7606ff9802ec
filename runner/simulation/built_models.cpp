#include "runner/simulation/built_models.h"

#include <algorithm>
#include <map>

#include "formats/plain_text.h"
#include "runner/document/path.h"
#include "runner/host.h"
#include "runner/simulation/plugin_errors.h"
#include "runner/simulation/vehicle_channels.h"

namespace wriggle {
namespace {

constexpr std::size_t most_links = 10'000;

class ModelSite final : public Site {
 public:
  ModelSite(const Scene& scene, int model, Engine& world, Channels& channels)
      : scene_(scene),
        model_(model),
        world_(world),
        channels_(channels),
        placement_(entry().placement()) {
    placement_.rests = !entry().rest_on.empty();
  }

  [[nodiscard]] World& world() override { return world_; }
  [[nodiscard]] const std::string& name() const override { return entry().name; }
  [[nodiscard]] const Placement& placement() const override { return placement_; }
  [[nodiscard]] bool controlled() const override { return !entry().controllers.empty(); }
  [[nodiscard]] Random random() const override {
    drew_ = true;
    return scene_.random(entry().path());
  }
  [[nodiscard]] bool drew() const { return drew_; }

  void warn(const std::string& message) override { wriggle::warn(message); }

  void sensor(Channel channel, Reading read) override {
    add(std::move(channel), Role::sensor, std::move(read));
  }
  void metric(Channel channel, Reading read) override {
    add(std::move(channel), Role::metric, std::move(read));
  }
  void actuator(Channel channel, double& value) override {
    add(std::move(channel), Role::actuator, [&value] { return value; }, &value);
  }

 private:
  [[nodiscard]] const ModelEntry& entry() const { return scene_.models[model_]; }

  void add(Channel channel, Role role, Reading read, double* value = nullptr) {
    std::string full = name() + "." + channel.name;
    const int sensor = world_.sensor_behind(read);
    channels_.add(
        {std::move(full), std::move(channel), role, model_, std::move(read), value, sensor});
  }

  const Scene& scene_;
  int model_;
  Engine& world_;
  Channels& channels_;
  Placement placement_;
  mutable bool drew_ = false;
};

void check_body(const Scene& scene, const SceneView& world, const std::string& path,
                const std::string& name) {
  if (name.find('.') == std::string::npos || world.find(name) != nullptr) return;
  std::vector<std::string> known;
  for (const Body* body : world.bodies())
    known.push_back(body->info().model + "." + body->info().name);
  throw error_at(scene.document, path,
                 "there is no body '" + name + "'. " + suggestion(name, known));
}

}  // namespace

BuiltModels::BuiltModels(const Scene& scene, Engine& world, Channels& channels)
    : scene_(scene), world_(world), members_(scene.models.size()) {
  for (std::size_t i = 0; i < members_.size(); ++i) build(static_cast<int>(i), channels);
  for (const auto& [path, name] : scene.references) check_body(scene, world, path, name);
}

// Two models may watch each other. Then the one met second is built first, without the other.
void BuiltModels::build(int model, Channels& channels) {
  Member& member = members_[model];
  if (member.progress != Progress::waiting) return;
  member.progress = Progress::building;
  const ModelEntry& entry = scene_.models[model];
  for (const auto& [path, name] : scene_.references) {
    if (!path.starts_with(entry.path() + ".")) continue;
    const auto other = static_cast<int>(
        std::ranges::find(scene_.models, name.substr(0, name.find('.')), &ModelEntry::name) -
        scene_.models.begin());
    build(other, channels);
    if (members_[other].progress == Progress::built) check_body(scene_, world_, path, name);
  }

  while_building(scene_, entry.path(), entry.type, [&] {
    const std::size_t first = world_.bodies().size();
    const std::size_t first_channel = channels.size();
    ModelSite site(scene_, model, world_, channels);
    world_.begin_model(entry.name);
    entry.plugin->build(site);
    world_.end_model();
    random_ = random_ || site.drew();
    if (world_.bodies().size() > most_links)
      throw InvalidParameter("", "with this the scene has over 10,000 links, which are the most");

    const auto bodies = world_.bodies().subspan(first);
    Totals own;
    entry.plugin->account(own);
    const bool places_itself = bodies.empty() && own.mass > 0 && !world_.has_soft_body(entry.name);
    if (!entry.rest_on.empty() && !places_itself && !world_.rest(entry.name, entry.rest_on)) {
      throw InvalidParameter("rest_on",
                             "no part of '" + entry.name + "' is above '" + entry.rest_on + "'");
    }
    entry.plugin->placed();

    member.first_body = bodies.empty() ? nullptr : bodies[0];
    member.moves = own.mass > 0 || channels.size() > first_channel ||
                   std::ranges::any_of(bodies, [](const Body* body) { return body->info().moves; });
    member.start = centre(model);
    add_common_channels(model, site, channels);
    find_running_gear(model, site, channels, first_channel);
  });
  member.progress = Progress::built;
}

// These are gauges, so that a body has the same sensors whether or not it turns out to be a
// vehicle.
void BuiltModels::find_running_gear(int model, Site& site, Channels& channels,
                                    std::size_t first_channel) {
  const auto* wheeled = dynamic_cast<const Wheeled*>(scene_.models[model].plugin.get());
  if (wheeled == nullptr) return;
  std::map<const double*, std::string> actuators;
  for (std::size_t i = first_channel; i < channels.size(); ++i) {
    if (channels[i].actuator != nullptr) actuators[channels[i].actuator] = channels[i].own.name;
  }
  std::optional<RunningGear>& gear = members_[model].gear;
  gear = wheeled->running_gear(site, [&](const double& value) {
    return actuators.contains(&value) ? actuators[&value] : "";
  });
  if (!gear) return;
  for (auto& [channel, read] : vehicle_channels(*gear, world_)) {
    std::string full = site.name() + "." + channel.name;
    if (!channels.find(full))
      channels.add({full, std::move(channel), Role::gauge, model, std::move(read)});
  }
}

void BuiltModels::add_common_channels(int model, Site& site, Channels& channels) {
  const std::size_t first = channels.size();
  for (int axis = 0; axis < 3; ++axis) {
    site.metric({std::string(1, "xyz"[axis]), "m", "Centre of mass."},
                [this, model, axis] { return centre(model)[axis]; });
  }
  const auto moved = [this, model] { return centre(model) - members_[model].start; };
  site.metric({"distance", "m", "Horizontal displacement of the centre of mass."},
              [moved] { return std::hypot(moved().x, moved().y); });
  const Vec3 ahead = site.placement().world_from_model.orientation * Vec3{1, 0, 0};
  const double heading = std::atan2(ahead.y, ahead.x);
  site.metric({"advance", "m", "The part of that along the starting heading."},
              [moved, heading] { return dot(moved(), {std::cos(heading), std::sin(heading), 0}); });
  site.metric({"work", "J", "Spent by actuators; braking recovers none."},
              [this, model] { return totals(model).work; });

  const auto gauge = [&](Channel channel, Site::Reading read) {
    std::string full = site.name() + "." + channel.name;
    if (!channels.find(full))
      channels.add({full, std::move(channel), Role::gauge, model, std::move(read)});
  };
  gauge({"speed", "m/s", "Of the centre of mass."}, [this, model] {
    const Totals sums = totals(model);
    return sums.mass > 0 ? norm(sums.momentum) / sums.mass : 0;
  });
  gauge({"energy", "J", "Kinetic, gravitational and elastic."},
        [this, model] { return totals(model).energy; });

  // Where links are all the mass that it has, lanes can read most of these from the tables.
  if (!scene_.models[model].plugin->declarative() || !(totals(model).mass > 0)) return;
  const MassSensors mass = world_.sense_mass({std::cos(heading), std::sin(heading), 0});
  const std::map<std::string_view, int> sensors{
      {"x", mass.centre[0]},       {"y", mass.centre[1]},     {"z", mass.centre[2]},
      {"distance", mass.distance}, {"advance", mass.advance}, {"work", mass.work},
      {"speed", mass.speed}};
  for (std::size_t i = first; i < channels.size(); ++i) {
    const auto found = sensors.find(channels[i].own.name);
    if (found != sensors.end()) channels.set_sensor(i, found->second);
  }
}

Totals BuiltModels::totals(int model) const {
  Totals sums;
  world_.account(scene_.models[model].name, sums);
  scene_.models[model].plugin->account(sums);
  return sums;
}

Vec3 BuiltModels::centre(int model) const {
  const Totals sums = totals(model);
  if (sums.mass > 0) return sums.moment / sums.mass;
  const Body* body = members_[model].first_body;
  return body != nullptr ? body->pose().position : scene_.models[model].position;
}

}  // namespace wriggle
