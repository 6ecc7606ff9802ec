#include "runner/search/lane_body.h"

#include <wriggle/predictor.h>

#include <algorithm>
#include <map>

#include "plugins/capabilities/tape.h"
#include "runner/document/path.h"
#include "runner/simulation/lockstep.h"

namespace wriggle {
namespace {

/// The first model that is not scenery, or the number of models.
std::size_t next_actor(const Scene& scene, std::size_t from = 0) {
  while (from < scene.models.size() && scene.models[from].plugin->scenery()) ++from;
  return from;
}

/// Spare lanes repeat the last scene.
std::unique_ptr<ModelLanes> own_lanes(const Scene& pattern, std::span<const Scene* const> scenes) {
  const std::size_t actor = next_actor(pattern);
  std::array<const Model*, lane_count> models{};
  std::array<Placement, lane_count> placements;
  std::array<Vec3, lane_count> gravity;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const Scene& scene = *scenes[std::min(lane, scenes.size() - 1)];
    models[lane] = scene.models[actor].plugin.get();
    placements[lane] = scene.models[actor].placement();
    gravity[lane] = scene.world.gravity;
  }
  return pattern.models[actor].plugin->lanes({models, placements, gravity, pattern.world.dt()});
}

class OwnBody final : public LaneBody {
 public:
  OwnBody(const Simulation& pattern, std::span<const Scene* const> scenes)
      : channels_(pattern.channels()), lanes_(own_lanes(pattern.scene(), scenes)) {}

  Lanes* channel(std::size_t number) override {
    return lanes_->channel(channels_[number].own.name);
  }
  void advance(int steps) override { lanes_->advance(steps); }
  [[nodiscard]] bool diverged(std::size_t lane) const override { return lanes_->diverged(lane); }
  [[nodiscard]] Offloadable* offloadable() const override {
    return dynamic_cast<Imaged*>(lanes_.get());
  }

 private:
  const Channels& channels_;
  std::unique_ptr<ModelLanes> lanes_;
};

bool retunes(const Scene& scene) {
  return std::ranges::any_of(scene.events, [](const EventEntry& event) { return !!event.set; });
}

bool predicts(const Scene& scene) {
  return std::ranges::any_of(scene.models, [](const ModelEntry& model) {
    return std::ranges::any_of(model.controllers, [](const ControllerEntry& controller) {
      return dynamic_cast<const Predictive*>(controller.plugin.get()) != nullptr;
    });
  });
}

/// A scene's models, built without its controllers and measures.
struct BuiltWorld {
  BuiltWorld(const Scene& scene, bool for_lanes) {
    WorldSettings settings = scene.world;
    settings.for_lanes = for_lanes;
    world = make_engine(settings);
    channels.add({"time", {}, Role::gauge, -1, {}});
    models.emplace(scene, *world, channels);
  }

  std::unique_ptr<Engine> world;
  Channels channels;
  std::optional<BuiltModels> models;
};

class TableBody final : public LaneBody {
 public:
  explicit TableBody(LanePattern& pattern) : pattern_(pattern) {}

  /// Scenes whose genes leave the models alone share one world. False if it does not fit.
  bool add(const Scene& scene) {
    const std::uint64_t key = scene.model_reals.value();
    Engine* world = &pattern_.simulation.world();
    const Channels* channels = &pattern_.simulation.channels();
    std::unique_lock lock(pattern_.mutex, std::defer_lock);
    if (key == pattern_.simulation.scene().model_reals.value()) {
      lock.lock();
    } else {
      const auto [place, fresh] =
          built_.try_emplace(key, scene, pattern_.simulation.scene().world.for_lanes);
      world = place->second.world.get();
      channels = &place->second.channels;
      if (fresh && (!declarative(scene) || objection_to_lanes(*world))) refused_.push_back(world);
    }
    if (std::ranges::count(refused_, world) > 0) return false;
    if (!lanes_) lanes_ = make_world_lanes(*world);
    if (!worlds_.empty() && std::ranges::count(worlds_, world) == 0 && !lanes_->fits(*world))
      return false;
    lanes_->load(worlds_.size(), *world);
    worlds_.push_back(world);
    channels_.push_back(channels);
    return true;
  }

  Lanes* channel(std::size_t number) override {
    const ChannelEntry& entry = pattern_.simulation.channels()[number];
    if (entry.actuator == nullptr) return lanes_->sensor(entry.sensor);
    Lanes*& known = actuators_[number];
    if (known != nullptr) return known;
    std::vector<const double*> values;
    values.reserve(channels_.size());
    for (const Channels* channels : channels_) values.push_back((*channels)[number].actuator);
    return known = lanes_->actuator(worlds_, values);
  }
  void advance(int steps) override { lanes_->advance(steps); }
  void retire(std::size_t lane) override { lanes_->retire(lane); }
  [[nodiscard]] bool diverged(std::size_t lane) const override { return lanes_->diverged(lane); }
  [[nodiscard]] Offloadable* offloadable() const override { return lanes_.get(); }
  void push(const Push& push) override {
    WorldLanes::Forces forces;
    for (int axis = 0; axis < 3; ++axis) forces[axis].fill(static_cast<float>(push.force[axis]));
    lanes_->push(push.link, forces);
  }

  [[nodiscard]] bool matches(const LaneBody& other) const override {
    Engine* world = static_cast<const TableBody&>(other).worlds_[0];
    if (world == worlds_[0]) return true;
    const std::scoped_lock lock(pattern_.mutex);
    return lanes_->fits(*world);
  }
  void refill(std::size_t lane, const LaneBody& from, std::size_t from_lane) override {
    lanes_->refill(lane, *static_cast<const TableBody&>(from).lanes_, from_lane);
  }

 private:
  LanePattern& pattern_;
  std::map<std::uint64_t, BuiltWorld> built_;
  std::vector<const Engine*> refused_;
  std::vector<Engine*> worlds_;  ///< Of each lane, as are the channels.
  std::vector<const Channels*> channels_;
  std::unique_ptr<WorldLanes> lanes_;
  std::map<std::size_t, Lanes*> actuators_;
};

/// Each channel of a model that a controller, a measure or the caller uses.
std::vector<std::size_t> needed_channels(const Simulation& pattern,
                                         std::span<const std::string> wanted) {
  const Channels& channels = pattern.channels();
  std::vector<std::size_t> needed;
  const auto add = [&](std::size_t channel) {
    if (channels[channel].model >= 0 && std::ranges::count(needed, channel) == 0)
      needed.push_back(channel);
  };
  for (const Connection& connection : pattern.signals().connections) {
    std::ranges::for_each(connection.inputs, add);
    std::ranges::for_each(connection.outputs, add);
  }
  for (const MeasurePlan& plan : pattern.measures()) std::ranges::for_each(plan.channels, add);
  for (const std::string& name : wanted) {
    const std::optional<std::size_t> found = channels.find(name);
    if (!found) throw Error(channels.no_match(name));
    add(*found);
  }
  return needed;
}

std::string because(const Scene& scene, const std::string& path, const std::string& reason) {
  return error_at(scene.document, path, reason).what();
}

/// Why the one moving model's own lanes will not do; empty if it has none, and none if they will.
std::optional<std::string> objection_to_own_lanes(const Simulation& pattern,
                                                  std::span<const std::size_t> needed) {
  const Scene& scene = pattern.scene();
  const std::size_t actor = next_actor(scene);
  if (actor == scene.models.size() || next_actor(scene, actor + 1) < scene.models.size()) return "";
  const ModelEntry& model = scene.models[actor];
  if (const std::optional<Objection> objection =
          model.plugin->objection_to_lanes(pattern.world())) {
    if (objection->reason == model.plugin->Model::objection_to_lanes(pattern.world())->reason)
      return "";
    return because(scene,
                   ("models." + (objection->model.empty() ? model.name : objection->model)) /
                       objection->parameter,
                   objection->reason);
  }
  if (scene.evolve.from > 0)
    return because(scene, "evolve.from", "this model's lanes cannot start from a snapshot");
  if (!scene.events.empty()) return because(scene, "events", "this model's lanes have no events");
  const std::unique_ptr<ModelLanes> body = own_lanes(scene, std::array{&scene});
  if (!body) return "";
  for (const std::size_t channel : needed) {
    const ChannelEntry* entry = &pattern.channels()[channel];
    const bool lifted = entry->own.name == "z" && !model.rest_on.empty();
    if (entry->model != static_cast<int>(actor) || lifted ||
        body->channel(entry->own.name) == nullptr) {
      return because(scene, model.path(), "its lanes do not have the channel " + entry->name);
    }
  }
  return {};
}

}  // namespace

bool declarative(const Scene& scene) {
  return std::ranges::all_of(scene.models,
                             [](const ModelEntry& model) { return model.plugin->declarative(); });
}

LanePattern::LanePattern(const Scene& given, std::span<const std::string> wanted, bool same_scenery,
                         bool whole)
    : simulation(given.written, *given.catalogue,
                 {.trial = given.trial, .for_lanes = !whole && given.evolve.from == 0}),
      needed(needed_channels(simulation, wanted)) {
  const Scene& scene = simulation.scene();
  if (!scene.evolve.lanes) {
    objection = because(scene, "evolve.lanes", "the scene turns them off");
    return;
  }
  const bool watched = std::ranges::any_of(simulation.signals().connections, &Connection::watches);
  const std::optional<std::string> own =
      same_scenery && !predicts(scene) ? objection_to_own_lanes(simulation, needed) : "";
  if (!own) {
    route = LaneRoute::own;
    return;
  }
  const bool tabled = std::ranges::all_of(needed, [this](std::size_t channel) {
    const ChannelEntry& entry = simulation.channels()[channel];
    return entry.sensor >= 0 || entry.actuator != nullptr;
  });
  if (tabled && !watched && declarative(scene) && !retunes(scene) && scene.evolve.from == 0 &&
      !objection_to_lanes(simulation.world())) {
    route = LaneRoute::tables;
  } else if (objection = objection_to_lockstep(scene, scene.world.for_lanes); !objection) {
    route = LaneRoute::lockstep;
  } else if (!own->empty()) {
    objection = own;
  }
}

std::optional<std::string> objection_to_tables(const LanePattern& pattern) {
  if (pattern.objection || pattern.route == LaneRoute::tables) return pattern.objection;
  const Scene& scene = pattern.simulation.scene();
  for (const ModelEntry& model : scene.models) {
    if (!model.plugin->declarative() ||
        (pattern.route == LaneRoute::own && !model.plugin->scenery()))
      return because(scene, model.path(),
                     "this '" + model.type + "' has code of its own for each step");
  }
  for (const Connection& connection : pattern.simulation.signals().connections) {
    if (connection.watches)
      return because(scene, connection.path, "it looks at the bodies themselves");
  }
  if (scene.evolve.from > 0)
    return because(scene, "evolve.from", "a GPU cannot start from a snapshot");
  if (retunes(scene)) return because(scene, "events", "on a GPU, events can only push");
  return because(scene, "models", "a channel in use is worked out by a model or a controller");
}

std::optional<std::string> objection_to_gpu(const LanePattern& pattern) {
  const Scene& scene = pattern.simulation.scene();
  const std::unique_ptr<ModelLanes> own =
      pattern.route == LaneRoute::own ? own_lanes(scene, std::array{&scene}) : nullptr;
  if (const auto* imaged = dynamic_cast<const Imaged*>(own.get())) {
    if (const std::optional<std::string> reason = imaged->objection_to_gpu())
      return because(scene, scene.models[next_actor(scene)].path(), *reason);
  } else if (pattern.route != LaneRoute::tables) {
    return objection_to_tables(pattern);
  }
  for (const Connection& connection : pattern.simulation.signals().connections) {
    const Controller* controller = connection.entry_in(scene).plugin.get();
    if (connection.inputs.empty() || dynamic_cast<const Traceable*>(controller) != nullptr)
      continue;
    return because(scene, connection.path,
                   "of the controllers that sense, a search on a GPU has only cpg, recurrent_net "
                   "and mlp");
  }
  return {};
}

std::unique_ptr<LaneBody> make_lane_body(LanePattern& pattern, std::vector<const Scene*>& scenes) {
  if (pattern.route == LaneRoute::own) return std::make_unique<OwnBody>(pattern.simulation, scenes);
  auto body = std::make_unique<TableBody>(pattern);
  if (!body->add(*scenes[0])) return nullptr;
  scenes.erase(std::remove_if(scenes.begin() + 1, scenes.end(),
                              [&](const Scene* scene) { return !body->add(*scene); }),
               scenes.end());
  return body;
}

}  // namespace wriggle
