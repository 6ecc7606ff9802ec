#include "runner/jobs/inspect.h"

#include <algorithm>
#include <chrono>

#include "runner/checking/expectations.h"
#include "runner/parallel.h"
#include "runner/search/evolution.h"

namespace wriggle {
namespace {

Value describe_models(const Simulation& simulation) {
  Value::List models;
  for (int i = 0; const ModelEntry& model : simulation.scene().models) {
    std::vector<std::string> controllers;
    controllers.reserve(model.controllers.size());
    for (const ControllerEntry& controller : model.controllers)
      controllers.push_back(controller.type);
    std::vector<std::string> bodies;
    for (const Body* body : simulation.world().bodies()) {
      if (body->info().model == model.name) bodies.push_back(body->info().name);
    }
    models.emplace_back(Value::Map{{"name", model.name},
                                   {"type", model.type},
                                   {"mass", simulation.models().totals(i++).mass},
                                   {"bodies", bodies},
                                   {"controllers", controllers}});
  }
  return models;
}

Value describe_channels(const Simulation& simulation) {
  Value::List channels;
  for (const ChannelEntry& channel : simulation.channels()) {
    Value entry = Value::Map{
        {"name", channel.name}, {"role", name_of(channel.role)}, {"unit", channel.own.unit}};
    if (channel.own.range.bounded())
      entry = entry.with("min", channel.own.range.min).with("max", channel.own.range.max);
    channels.push_back(entry);
  }
  return channels;
}

/// Wall seconds for each rollout, from a few random candidates, on the threads at hand.
double time_rollouts(Scorer& scorer, Scorer::In where, int count) {
  const std::vector<Candidate> batch = scorer.random_candidates(count, {});
  const auto began = std::chrono::steady_clock::now();
  scorer.score(batch, where);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() / count;
}

Value describe_search(const Value& document, const Catalogue& catalogue) {
  const Evolution evolution(document, catalogue);
  const Scene& scene = evolution.scene();
  const EvolveEntry& settings = scene.evolve;

  // A short, single trial is timed, so that looking at a long search is quick.
  const double duration = std::min(scene.duration, 10.0);
  Scorer sample(
      document.with("duration", duration).with("evolve", document["evolve"].with("trials", 1)),
      catalogue);
  const double scale = settings.trials * (duration > 0 ? scene.duration / duration : 1);
  const int threads = thread_count();
  const double alone = time_rollouts(sample, Scorer::In::single_runs, 2 * threads);
  double each = alone * settings.population;
  if (!sample.objection()) {
    const int width = static_cast<int>(lane_count) * threads;
    const int rounds = (settings.population + width - 1) / width;
    each = time_rollouts(sample, Scorer::In::lanes, 4 * width) * width * rounds;
  }
  return Value::Map{{"genes", sample.genes().start().size()},
                    {"optimizer", settings.type},
                    {"evaluations", static_cast<long>(settings.population) * settings.generations},
                    {"threads", threads},
                    {"estimated_seconds", scale * (each * settings.generations +
                                                   alone * settings.finalists * (1 + finer))}};
}

}  // namespace

Value inspect_scene(const Value& document, const Host& host) {
  const Simulation simulation(document, host.catalogue);
  const Scene& scene = simulation.scene();
  check_expectations(simulation);
  const LanePattern pattern(
      scene, scene.evolve.fitness ? Fitness(simulation).terms() : std::vector<std::string>{}, true);
  const std::optional<std::string>& objection = pattern.objection;
  Value::Map result{{"kind", "scene"},
                    {"duration", scene.duration},
                    {"rate", scene.world.rate},
                    {"models", describe_models(simulation)},
                    {"channels", describe_channels(simulation)},
                    {"lanes", !objection},
                    {"device", "cpu"}};
  if (objection) result.push_back({"why_not_lanes", *objection});
  if (const std::optional<std::string> why = objection_to_gpu(pattern))
    result.push_back({"why_not_gpu", *why});
  if (scene.evolve.genes) result.push_back({"evolve", describe_search(document, host.catalogue)});
  return result;
}

}  // namespace wriggle
