#include "runner/simulation/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "runner/document/path.h"
#include "runner/output/recording.h"
#include "runner/parallel.h"
#include "runner/simulation/plugin_errors.h"
#include "runner/simulation/prediction.h"

namespace wriggle {
namespace {

/// A whole number may be an index.
void check_setting(const Binding& binding, std::span<const double> values) {
  const Range& limits = binding.quantity.limits;
  for (const double value : values) {
    if (!binding.whole() ||
        (value >= limits.min && value <= limits.max && std::abs(value) < 0x1p31))
      continue;
    throw std::invalid_argument("'" + binding.path + "' is out of its range");
  }
}

}  // namespace

Simulation::Simulation(std::unique_ptr<Scene> scene)
    : world_(make_engine(scene->world)),
      scene_(std::move(scene)),
      last_step_(scene_->steps_in(scene_->duration)) {
  channels_.add(
      {"time", {"time", "s", "Since the start."}, Role::gauge, -1, [this] { return time(); }});
  world_->on_behalf = [this](const std::string& name, const Engine::Errand& errand) {
    try {
      errand();
    } catch (...) {
      const ModelEntry& model = scene_->models[scene_->index_of(name)];
      blame(*scene_, model.path(), model.type, time());
    }
    if (observer_ != nullptr) observer_->stepped(scene_->index_of(name), scene_->world.dt());
  };
  models_.emplace(*scene_, *world_, channels_);
  signals_.emplace(*scene_, *world_, *models_, channels_);
  for (const Connection& connection : signals_->connections)
    randoms_.push_back(scene_->random(connection.path));
  const ChannelRefs<double> refs = [this](std::size_t channel) {
    return ChannelRef<double>{&channels_[channel]};
  };
  loop_.emplace(*signals_, channels_, refs, std::bind_front(&Simulation::control, this));

  for (const MeasureEntry& entry : scene_->measures) plans_.emplace_back(*scene_, entry, channels_);
  for (const MeasurePlan& plan : plans_) {
    const MeasureEntry& entry = *plan.entry;
    std::string unit = plan.formula ? "" : channels_[plan.channels[0]].own.unit;
    const bool integral = entry.reduce == MeasureEntry::Reduce::integral;
    if (entry.derivative != integral && !plan.formula) unit += integral ? "·s" : "/s";
    channels_.add({entry.name,
                   {entry.name, unit, "A measure."},
                   Role::metric,
                   -1,
                   [this, i = measures_.size()] { return measures_[i].value(0); }});
    measures_.emplace_back(plan, refs);
  }
  for (const Connection& connection : signals_->connections) {
    const ControllerEntry& entry = connection.entry_in(*scene_);
    auto* predictive = dynamic_cast<Predictive*>(entry.plugin.get());
    predictions_.push_back(
        predictive == nullptr ? nullptr : std::make_unique<Prediction>(*this, predictions_.size()));
    if (predictive == nullptr) continue;
    while_building(*scene_, connection.path, entry.type,
                   [&] { predictive->connect(*predictions_.back()); });
  }
  events_ = plan_events(*scene_);
  pushes_ = plan_pushes(*scene_, *world_);
  sample();
}

Simulation::~Simulation() = default;

template <class Call>
void Simulation::each_model(const Call& call) const {
  for (const ModelEntry& model : scene_->models) {
    try {
      call(model);
    } catch (...) {
      blame(*scene_, model.path(), model.type, time());
    }
  }
}

void Simulation::control(std::size_t index, double time, std::span<const double> sensors,
                         std::span<double> actuators) {
  const Connection& connection = signals_->connections[index];
  const ControllerEntry& entry = connection.entry_in(*scene_);
  try {
    if (&entry == steered_) {
      std::ranges::copy(commands_, actuators.begin());
    } else if (predicts_ || !predictions_[index]) {
      entry.plugin->control({time, connection.period(), sensors, actuators, randoms_[index]});
    }
    for (std::size_t i = 0; i < actuators.size(); ++i) {
      if (std::isfinite(actuators[i])) continue;
      throw std::runtime_error(fmt::format("it wrote {} to {}",
                                           std::isnan(actuators[i]) ? "NaN" : "infinity",
                                           channels_[connection.outputs[i]].name));
    }
  } catch (...) {
    blame(*scene_, connection.path, entry.type, time);
  }
}

void Simulation::step() {
  begin_step();
  for (int i = 0; i < scene_->world.refine; ++i) step_world();
  end_step();
}

void Simulation::begin_step() {
  stop_if_interrupted();
  for (const Event& event : events_) {
    if (event.step == steps_) apply(event.changes);
  }
  for (const std::unique_ptr<Prediction>& prediction : predictions_) {
    if (prediction && predicts_) prediction->prepare();
  }
  loop_->run(steps_, time());
  for (const auto& [channel, value] : meddling.actuators) *channels_[channel].actuator = value;
  each_model([&](const ModelEntry& model) { model.plugin->act(1 / scene_->world.rate); });
}

void Simulation::step_world() {
  world_->collide();
  step_models();
  try {
    world_->advance();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw error_at(scene_->document, "models",
                   fmt::format("at {:.6g} s, {}", time(), error.what()));
  }
  check_sound();
}

void Simulation::step_models() {
  const double dt = scene_->world.dt();
  if (const auto& held = meddling.pull) pull(*world_, held->first, held->second, dt);
  for (const Push& push : pushes_) {
    if (!push.acts_in(steps_)) continue;
    Link& link = *world_->links()[push.link];
    link.apply_force(push.force, link.centre_of_mass());
    if (observer_ != nullptr) world_->attribute_forces({}, true);
  }
  each_model([&](const ModelEntry& model) {
    model.plugin->step(dt);
    if (observer_ != nullptr) observer_->stepped(&model - scene_->models.data(), dt);
  });
}

void Simulation::check_sound(bool diverged) const {
  const std::optional<std::string> model = world_->diverged();
  if (!model && !diverged) return;
  const std::string path = std::string("models") / model.value_or("");
  throw error_at(
      scene_->document, path,
      fmt::format("the {} diverged at {:.6g} s. Raise world.rate, or look for a force "
                  "that is very large for its mass.",
                  model ? lookup(scene_->document, path + ".type").text() : "scene", time()),
      Status::diverged);
}

void Simulation::end_step() {
  ++steps_;
  sample();
}

void Simulation::run_to_end() {
  while (!finished()) step();
}

void Simulation::sample() {
  for (std::size_t i = 0; i < measures_.size(); ++i) {
    if (measures_[i].sample(steps_) != 0 && cut_off_ < 0) cut_off_ = static_cast<int>(i);
  }
}

std::optional<std::string> Simulation::cut_off() const {
  return cut_off_ < 0 ? std::nullopt : std::optional(scene_->measures.at(cut_off_).name);
}

void Simulation::apply(const std::vector<Change>& changes) {
  for (const Change& change : changes) scene_->bindings[change.binding].set(change.values);
  for (const Change& change : changes) notify(scene_->bindings[change.binding]);
}

void Simulation::steer(int model, std::span<const double> commands, std::size_t controller) {
  steered_ = &scene_->models[model].controllers.at(controller);
  commands_ = commands;
}

void Simulation::predict_on_gpu() {
  for (const std::unique_ptr<Prediction>& prediction : predictions_) {
    if (prediction) prediction->use_gpu();
  }
  if (predicts_on_gpu()) return;
  throw error_at(scene_->document, "models",
                 "no controller predicts, as `mpc` does, so a single run has no use for a GPU");
}

bool Simulation::predicts_on_gpu() const {
  return std::ranges::any_of(predictions_, [](const auto& own) { return own && own->on_gpu(); });
}

void Simulation::stop_predicting() { predicts_ = false; }

double Simulation::sense(std::size_t channel) const {
  const std::optional<double> carried = loop_->sense(channel, steps_);
  return carried ? *carried : channels_[channel].read();
}

void Simulation::command(std::size_t channel, double value) {
  if (!loop_->command(channel, value)) *channels_[channel].actuator = value;
}

void Simulation::notify(const Binding& binding) {
  if (binding.owner == nullptr) {
    world_->set_gravity(scene_->world.gravity);
    return;
  }
  try {
    binding.owner->changed();
  } catch (const std::exception& error) {
    throw error_at(scene_->document, binding.path,
                   fmt::format("at {:.6g} s: {}", time(), error.what()));
  }
}

double Simulation::read(std::string_view channel) const {
  const std::optional<std::size_t> found = channels_.find(channel);
  if (!found) throw Error(channels_.no_match(channel));
  return channels_[*found].read();
}

Value Simulation::metrics() const {
  Value::Map values;
  for (const ChannelEntry& channel : channels_) {
    if (channel.role != Role::metric) continue;
    const double value = channel.read();
    if (!std::isfinite(value)) {
      throw error_at(
          scene_->document,
          channel.model < 0 ? "measures." + channel.name : scene_->models[channel.model].path(),
          fmt::format("{} is not finite at {:.6g} s", channel.name, time()), Status::diverged);
    }
    values.push_back({channel.name, value});
  }
  return values;
}

void Simulation::state(Archive& archive) {
  auto steps = static_cast<double>(steps_);
  archive.in("simulation").add("steps", steps);
  archive.add("cut_off", cut_off_);
  if (!(steps >= 0 && steps < 0x1p53) || cut_off_ >= std::ssize(measures_))
    throw std::invalid_argument("its time or its cut-off is impossible");
  steps_ = static_cast<long>(steps);

  // Whatever an event changes is state. It comes first, as plugins may rebuild caches from it.
  for (const Event& event : events_) {
    for (const Change& change : event.changes) {
      const Binding& binding = scene_->bindings[change.binding];
      std::vector<double> values = binding.get();
      archive.in("setting").add(binding.path, values);
      if (!archive.loading()) continue;
      check_setting(binding, values);
      binding.set(values);
      notify(binding);
    }
  }

  world_->state(archive.in("world"));
  for (const ChannelEntry& channel : channels_) {
    if (channel.actuator != nullptr) archive.in("actuator").add(channel.name, *channel.actuator);
  }
  for (const ModelEntry& model : scene_->models) {
    world_->state_of(model.name, archive.in(model.path()));
    model.plugin->state(archive);
  }
  for (std::size_t i = 0; const Connection& connection : signals_->connections) {
    archive.in("random").add(connection.path, randoms_[i]);
    connection.entry_in(*scene_).plugin->state(archive.in(connection.path));
    if (predictions_[i]) predictions_[i]->state(archive.in("prediction." + connection.path));
    ++i;
  }
  loop_->state(archive, steps_);
  for (Measure<double>& measure : measures_)
    measure.state(archive.in(measure.plan().entry->path()));
}

Snapshot Simulation::save() {
  Snapshot snapshot;
  Archive archive = Archive::saving_to(snapshot);
  state(archive);
  return snapshot;
}

void Simulation::restore(const Snapshot& snapshot) {
  try {
    Archive archive = Archive::loading_from(snapshot);
    state(archive);
  } catch (const std::invalid_argument& error) {
    throw Error(std::string("the state does not fit this scene: ") + error.what());
  }
}

bool Simulation::shown(const ChannelEntry& channel) const {
  return channel.role == Role::metric && (channel.model < 0 || models_->moves(channel.model));
}

Stage Simulation::stage() const {
  Stage stage;
  for (const Body* body : world_->bodies()) {
    BodyInfo& drawn = stage.bodies.emplace_back(body->info());
    if (!drawn.looks.empty()) drawn.parts = std::exchange(drawn.looks, {});
  }
  for (int i = 0; const ModelEntry& model : scene_->models) {
    if (models_->moves(i++)) stage.actors.push_back(model.name);
  }
  for (const ChannelEntry& channel : channels_) {
    if (shown(channel)) stage.metrics.push_back({channel.name, channel.own.unit, channel.own.help});
  }
  if (!scene_->sketch.empty()) stage.sketch = read_sketch(scene_->sketch);
  return stage;
}

Frame Simulation::frame() const {
  Frame frame;
  frame.time = time();
  for (const Body* body : world_->bodies()) frame.poses.push_back(body->pose());
  for (int i = 0; i < static_cast<int>(scene_->models.size()); ++i) {
    if (models_->moves(i)) frame.centres.push_back(models_->centre(i));
  }
  for (const ChannelEntry& channel : channels_) {
    if (shown(channel)) frame.metrics.push_back(channel.read());
  }
  world_->draw(frame.drawing);
  each_model([&](const ModelEntry& model) {
    const std::size_t skins = frame.drawing.skins.size();
    const std::size_t balls = frame.drawing.balls.size();
    model.plugin->draw(frame.drawing);
    for (const ControllerEntry& controller : model.controllers)
      controller.plugin->draw(frame.drawing, models_->centre(scene_->index_of(model.name)));
    const auto* rigged = dynamic_cast<const Rigged*>(model.plugin.get());
    frame.shares.push_back({model.name, skins, frame.drawing.skins.size(), balls,
                            frame.drawing.balls.size(),
                            rigged != nullptr ? rigged->bone_poses() : std::vector<Pose>{}});
  });
  return frame;
}

}  // namespace wriggle
