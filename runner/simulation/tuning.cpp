#include "runner/simulation/tuning.h"

#include <algorithm>
#include <numeric>

#include "runner/document/path.h"

namespace wriggle {
namespace {

bool same(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

}  // namespace

// Reading the whole scene again gives an event every check, formula and spelling that a file has.
std::vector<Change> changes_between(const Value& before, const Value& after,
                                    const Catalogue& catalogue) {
  const auto old = read_scene(before.without("draw"), catalogue, {.bindings = true});
  const auto fresh = read_scene(after.without("draw"), catalogue, {.bindings = true});
  const auto not_live = [](const std::string& what) {
    return InvalidParameter(
        {}, what + " cannot change in mid-run; `wriggle plugins` marks what can as live");
  };
  if (old->words.value() != fresh->words.value() ||
      old->bindings.size() != fresh->bindings.size()) {
    throw not_live("a word, a choice or a file");
  }

  std::vector<Change> changes;
  for (std::size_t i = 0; i < fresh->bindings.size(); ++i) {
    const Binding& binding = fresh->bindings[i];
    std::vector<double> values = binding.get();
    const std::vector<double> earlier = old->bindings[i].get();
    if (same(values, earlier)) continue;
    if (binding.path.starts_with("variables.") && !binding.quantity.live) continue;
    if (values.size() != earlier.size()) throw not_live("the length of '" + binding.path + "'");
    if (!binding.quantity.live) throw not_live("'" + binding.path + "'");
    changes.push_back({i, std::move(values)});
  }
  return changes;
}

std::vector<Event> plan_events(const Scene& scene) {
  std::vector<std::size_t> order(scene.events.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return scene.events[i].at; });

  std::vector<Event> events;
  Value document = scene.document;
  for (const std::size_t i : order) {
    const EventEntry& entry = scene.events[i];
    const std::string path = "events." + std::to_string(i) + ".set";
    if (entry.pushes && !entry.set) continue;
    if (entry.set.entries().empty())
      throw error_at(scene.document, path, "expected paths, each with its new value");
    const Value before = document;
    for (const Value::Entry& setting : entry.set.entries()) {
      document = patched(document, setting.key, setting.value, setting.place);
    }
    try {
      events.push_back(
          {scene.steps_in(entry.at), changes_between(before, document, *scene.catalogue)});
    } catch (const InvalidParameter& error) {
      throw error_at(scene.document, path, error.what());
    }
  }
  return events;
}

std::vector<Push> plan_pushes(const Scene& scene, World& world) {
  std::vector<Push> pushes;
  for (std::size_t i = 0; i < scene.events.size(); ++i) {
    const EventEntry& event = scene.events[i];
    if (!event.pushes) continue;
    const std::span<Link* const> links = world.links();
    const auto link = std::ranges::find(links, world.find(event.body));
    if (link == links.end() || !(*link)->info().moves) {
      throw error_at(scene.document, "events." + std::to_string(i) + ".push.body",
                     "a push needs a rigid body that can move");
    }
    const long first = scene.steps_in(event.at);
    pushes.push_back({first, first + std::max(1L, scene.steps_in(event.span)),
                      static_cast<std::size_t>(link - links.begin()), event.force});
  }
  return pushes;
}

}  // namespace wriggle
