#include "runner/scene/scene.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/document/document.h"
#include "runner/document/formula.h"
#include "runner/document/path.h"
#include "runner/files.h"
#include "runner/scene/draw.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr double most_steps = 1e12;
constexpr std::size_t most_models = 5000;
constexpr std::size_t most_events = 2000;
constexpr std::size_t largest_input = std::size_t{2} << 30U;

void check_name(const Scene& scene, const std::string& section, const std::string& name) {
  if (name.find_first_of(".*") != std::string::npos || name == "time") {
    throw error_at(scene.document, section / name, "a name cannot hold '.' or '*', or be 'time'");
  }
}

void check_goals(const Scene& scene) {
  for (const GoalEntry& entry : scene.plan.goals) {
    const auto refuse = [&](std::string_view key, std::string_view cause) {
      return error_at(scene.document, entry.path_of(key), cause);
    };
    const Goal& goal = entry.goal;
    if (entry.model.empty()) throw refuse("model", "say which model is to be planned for");
    if (entry.model.find('.') != std::string::npos) {
      throw refuse("model", "expected a model; the goal's 'link' can name a part of it");
    }
    if (goal.point && !goal.body.empty())
      throw refuse("goal.body", "give either this or a 'point'");
    const bool placed = goal.point || goal.orientation || !goal.body.empty() ||
                        !goal.pick.empty() || !goal.place.empty();
    if (goal.joints.empty() == !placed &&
        (!goal.joints.empty() || scene.plan.planner->needs_goal())) {
      throw refuse("goal",
                   "give either 'joints', or a 'point' or 'body', an 'orientation' or both");
    }
    if (entry.by < entry.from) throw refuse("goal.by", "this comes before 'from'");
  }
}

void check(const Scene& scene) {
  const Value& document = scene.document;
  if (scene.models.empty()) throw error_at(document, "models", "a scene needs at least one model");
  if (scene.models.size() > most_models)
    throw error_at(document, "models", fmt::format("a scene may have {} at most", most_models));
  if (scene.events.size() > most_events)
    throw error_at(document, "events", fmt::format("a scene may have {} at most", most_events));
  if (scene.duration * scene.world.rate * scene.world.refine > most_steps) {
    throw error_at(document, "duration",
                   fmt::format("this would take over {:g} steps", most_steps));
  }
  for (const ModelEntry& model : scene.models) check_name(scene, "models", model.name);
  for (const MeasureEntry& measure : scene.measures) {
    check_name(scene, "measures", measure.name);
    if (measure.of.empty() == measure.formula.empty())
      throw error_at(document, measure.path(), "a measure needs 'of' or a 'formula', not both");
    if (measure.window.min > measure.window.max) {
      throw error_at(document, measure.path() + ".to", "this comes before 'from'");
    }
  }
  check_goals(scene);
  for (const auto& [path, text] : scene.references) {
    const std::string name = text.substr(0, text.find('.'));
    if (std::ranges::count(scene.models, name, &ModelEntry::name) > 0) continue;
    std::vector<std::string> names;
    names.reserve(scene.models.size());
    for (const ModelEntry& model : scene.models) names.push_back(model.name);
    throw error_at(document, path, "there is no model '" + name + "'. " + suggestion(name, names));
  }
}

/// A measure's formula reads variables as it runs. So events reach them, and lanes share them.
void tie_variables_to_measures(Scene& scene) {
  for (MeasureEntry& measure : scene.measures) {
    if (measure.formula.starts_with('=')) measure.formula.erase(0, 1);
    if (measure.formula.empty()) continue;
    try {
      const Formula formula(measure.formula);
      for (const std::string& name : formula.names()) {
        const Variable* variable = scene.variable(name);
        if (variable == nullptr) continue;
        scene.structure.add_number(variable->value);
        const auto binding = std::ranges::find(scene.bindings, "variables." + name, &Binding::path);
        if (binding != scene.bindings.end()) binding->quantity.live = true;
      }
    } catch (const std::invalid_argument& error) {
      throw error_at(scene.document, measure.path() + ".formula", error.what());
    }
  }
}

void take_conditions(Scene& scene) {
  const Value& given = scene.document["world"];
  for (const ModelEntry& model : scene.models) {
    const std::optional<Conditions> own = model.plugin->conditions();
    if (!own) continue;
    if (!given["rate"]) scene.world.rate = own->rate;
    if (!given["gravity"]) scene.world.gravity = own->gravity;
    return;
  }
}

/// `value` with each of its texts, which name files, rewritten to name them from `folder`.
Value with_files_from(const Value& value, const fs::path& folder) {
  if (value.is(Value::Type::text) && !fs::path(value.text()).is_absolute()) {
    return fs::relative(file_named_by(value), folder).string();
  }
  if (!value.is(Value::Type::map) && !value.is(Value::Type::list)) return value;
  Value::List items = value.items();
  Value::Map entries = value.entries();
  for (Value& item : items) item = with_files_from(item, folder);
  for (Value::Entry& entry : entries) entry.value = with_files_from(entry.value, folder);
  return value.is(Value::Type::map) ? Value(entries) : Value(items);
}

}  // namespace

Placement ModelEntry::placement() const {
  return {{position, rotation({0, 0, 1}, heading) * orientation}, velocity};
}

std::string ModelEntry::path_of(const ControllerEntry& controller) const {
  return path() + (controller.name.empty() ? ".controller" : ".controllers." + controller.name);
}

int Scene::index_of(std::string_view model) const {
  return static_cast<int>(std::ranges::find(models, model, &ModelEntry::name) - models.begin());
}

const Variable* Scene::variable(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

long Scene::steps_in(double seconds) const {
  return std::lround(std::min(seconds * world.rate, 2 * most_steps));
}

Random Scene::random(std::string_view purpose) const {
  return Random{static_cast<std::uint64_t>(seed)}.split(trial).split(Hash().add(purpose).value());
}

std::uint64_t Scene::identity() const {
  Hash hash;
  hash.add(seed);
  Value content = document;
  for (const std::string& path : files) {
    const std::string bytes = read_file(file_named_by(lookup(document, path)), largest_input);
    content = patched(content, path, Hash().add(bytes).hex());
  }
  for (const char* key : {"world", "variables", "models", "channels", "measures", "events"}) {
    if (content[key]) hash.add(key).add(content[key].hash());
  }
  return hash.value();
}

Value Scene::relocated(const Value& changed, const fs::path& folder) const {
  Value moved = changed.without("reference");
  for (const std::string& key : files) {
    for (const std::string& path : {key, "draw." + key}) {
      if (const Value names = lookup(moved, path)) {
        moved = patched(moved, path, with_files_from(names, folder));
      }
    }
  }
  Value::Map entries = moved.without("format").entries();
  entries.insert(entries.begin(), {"format", scene_format});
  return entries;
}

std::unique_ptr<Scene> read_scene(const Value& document, const Catalogue& catalogue,
                                  const ReadOptions& options) {
  auto scene = std::make_unique<Scene>();
  scene->written = document;
  scene->catalogue = &catalogue;
  scene->trial = options.trial;
  scene->agent = options.agent;
  scene->world.for_lanes = options.for_lanes;
  if (const double seed = document["seed"].number();
      document["seed"] && seed >= 0 && seed < 0x1p31) {
    scene->seed = static_cast<int>(seed);
  }
  scene->document = drawn(*scene);

  const bool retuned = std::ranges::any_of(scene->document["events"].items(),
                                           [](const Value& event) { return !!event["set"]; });
  Reader reader(scene->document, catalogue, options.bindings || retuned, *scene);
  try {
    scene->declare(reader);
  } catch (const InvalidParameter& error) {
    throw error_at(scene->document, error.path(), error.what());
  }
  reader.finish();
  take_conditions(*scene);
  scene->structure.add(scene->words.value()).add(options.trial);
  check(*scene);
  tie_variables_to_measures(*scene);
  return scene;
}

}  // namespace wriggle
