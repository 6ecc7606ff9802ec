#include "runner/search/scorer.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/parallel.h"
#include "runner/search/lane_rollout.h"
#include "runner/simulation/lockstep.h"

namespace wriggle {
namespace {

Value with_search(const Value& document) {
  if (document["evolve"]) return document;
  throw error_at(
      document, "",
      "there is nothing to search: the scene needs 'evolve', with 'genes' and a 'fitness'");
}

/// Runs `base`, and the scene of each further trial, up to `evolve.from`.
std::vector<Snapshot> run_up(Simulation& base) {
  const Scene& scene = base.scene();
  std::vector<Snapshot> starts;
  const auto add = [&](Simulation& simulation) {
    while (!simulation.finished() && simulation.steps() < scene.steps_in(scene.evolve.from))
      simulation.step();
    if (simulation.finished())
      throw error_at(scene.document, "evolve.from", "the scene has ended by then");
    starts.push_back(simulation.save());
  };
  if (scene.evolve.from == 0) return starts;
  add(base);
  for (int trial = 1; trial < scene.evolve.trials; ++trial) {
    Simulation other(scene.written, *scene.catalogue, {.trial = trial});
    add(other);
  }
  return starts;
}

std::vector<std::string> wanted_of(const Simulation& base, const Fitness& fitness) {
  std::vector<std::string> wanted = fitness.terms();
  for (const Feature& feature : base.scene().evolve.optimizer->features()) {
    if (!base.channels().find(feature.name)) {
      throw error_at(base.scene().document, "evolve.optimizer.features." + feature.name,
                     base.channels().no_match(feature.name));
    }
    wanted.push_back(feature.name);
  }
  return wanted;
}

std::string identity_of(const Scene& scene) {
  Hash hash;
  hash.add(scene.identity()).add_number(scene.duration);
  return hash.add(scene.written["evolve"].hash()).add(scene.written["draw"].hash()).hex();
}

bool leaves_scenery(const Scene& scene, const Genes& genes) {
  const Value settings = genes.settings(genes.start());
  for (const ModelEntry& model : scene.models) {
    if (!model.plugin->scenery()) continue;
    const bool formulas =
        to_text(scene.document["models"][model.name]).find('=') != std::string::npos;
    for (const Value::Entry& gene : settings.entries()) {
      if (gene.key.starts_with(model.path() + ".") ||
          (formulas && gene.key.starts_with("variables."))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

Scorer::Scorer(const Value& document, const Catalogue& catalogue)
    : catalogue_(catalogue),
      base_(with_search(document), catalogue, {.bindings = true}),
      starts_(run_up(base_)),
      genes_(base_.scene()),
      fitness_(base_),
      wanted_(wanted_of(base_, fitness_)),
      identity_(identity_of(base_.scene())),
      same_scenery_(leaves_scenery(base_.scene(), genes_)),
      objection_(LanePattern(base_.scene(), wanted_, same_scenery_).objection) {}

std::vector<Score> Scorer::score(std::span<const Candidate> candidates, In where, int refine) {
  const Scene& scene = base_.scene();
  Value document = scene.written.without("evolve").without("expect").without("reference");
  if (refine != 1)
    document = patched(document, "world.refine", std::min(refine * scene.world.refine, 1024));
  if (where == In::other_engine)
    document = patched(document, "world.engine", name_of(other_than(engine())));

  // Rollouts that can share a block are brought together.
  std::vector<Rollout> rollouts;
  for (int trial = 0; trial < scene.evolve.trials; ++trial) {
    for (std::size_t i = 0; i < candidates.size(); ++i)
      rollouts.push_back({i, trial, genes_.kinship(candidates[i].genes)});
  }
  std::ranges::stable_sort(rollouts, {},
                           [](const Rollout& r) { return std::pair(r.trial, r.kinship); });
  std::vector<std::span<Rollout>> tasks;
  for (Rollout& rollout : rollouts) {
    const bool joins = where == In::lanes && !tasks.empty() && tasks.back().size() < lane_count &&
                       tasks.back()[0].trial == rollout.trial &&
                       tasks.back()[0].kinship == rollout.kinship;
    if (!joins) tasks.emplace_back(&rollout, 0);
    tasks.back() = {tasks.back().data(), tasks.back().size() + 1};
  }

  parallel_for(tasks.size(), [&](std::size_t task) {
    for (Rollout& rollout : tasks[task]) {
      try {
        rollout.scene = read_scene(genes_.applied(document, candidates[rollout.candidate].genes),
                                   catalogue_, {.trial = rollout.trial});
      } catch (const Error& error) {
        rollout.score.failure = error;
      }
    }
    where == In::lanes ? in_lanes(tasks[task]) : alone(tasks[task][0]);
  });

  const bool worst = scene.evolve.combine == EvolveEntry::Combine::worst;
  std::vector<Score> scores(candidates.size(), {.fitness = worst ? unlimited : 0});
  for (const Rollout& rollout : rollouts) {
    Score& score = scores[rollout.candidate];
    score.fitness = worst ? std::min(score.fitness, rollout.score.fitness)
                          : score.fitness + rollout.score.fitness / scene.evolve.trials;
    score.seconds += rollout.score.seconds;
    score.features.resize(wanted_.size() - fitness_.terms().size());
    for (std::size_t i = 0; i < rollout.score.features.size(); ++i)
      score.features[i] += rollout.score.features[i] / scene.evolve.trials;
    if (!score.failure) score.failure = rollout.score.failure;
  }
  return scores;
}

// A rollout that diverged has no values.
void Scorer::settle(Rollout& rollout, std::span<const double> values) const {
  const std::size_t terms = fitness_.terms().size();
  const double fitness = values.empty() ? -unlimited : fitness_.of(values.first(terms));
  if (std::isfinite(fitness)) {
    rollout.score.fitness = fitness;
    rollout.score.features.assign(values.subspan(terms).begin(), values.end());
  } else {
    rollout.score.failure = error_at(
        base_.scene().document, "evolve.fitness",
        "this is not finite: the rollout diverged, or the formula has no value", Status::diverged);
  }
}

std::unique_ptr<Simulation> Scorer::start(Rollout& rollout) const {
  if (!rollout.scene) return nullptr;
  try {
    auto simulation = std::make_unique<Simulation>(std::move(rollout.scene));
    if (!starts_.empty() && simulation->world().kind() == engine())
      simulation->restore(starts_[rollout.trial]);
    return simulation;
  } catch (const Error& error) {
    rollout.score.failure = error;
    return nullptr;
  }
}

void Scorer::conclude(Rollout& rollout, const Simulation& simulation) const {
  rollout.score.seconds = std::max(0.0, simulation.time() - base_.time());
  if (rollout.score.failure) return;
  try {
    std::vector<double> values;
    values.reserve(wanted_.size());
    for (const std::string& name : wanted_) values.push_back(simulation.read(name));
    settle(rollout, values);
  } catch (const Error& error) {
    rollout.score.failure = error;
  }
}

void Scorer::alone(Rollout& rollout) const {
  const std::unique_ptr<Simulation> simulation = start(rollout);
  if (!simulation) return;
  try {
    simulation->run_to_end();
  } catch (const Error& error) {
    rollout.score.failure = error;
  }
  conclude(rollout, *simulation);
}

// Genes can change which parts may touch, so this may take several rounds.
void Scorer::in_lockstep(std::span<Rollout* const> block) const {
  std::vector<std::unique_ptr<Simulation>> waiting;
  for (Rollout* rollout : block) waiting.push_back(start(*rollout));
  while (std::ranges::any_of(waiting, [](const auto& left) { return left != nullptr; })) {
    std::array<std::unique_ptr<Simulation>, lane_count> running;
    Lockstep lanes;
    for (std::size_t k = 0; k < block.size(); ++k) {
      if (waiting[k] && lanes.fits(*waiting[k]))
        lanes.join(k, *(running[k] = std::move(waiting[k])));
    }
    for (bool more = true; more;) {
      more = false;
      for (std::size_t k = 0; k < block.size(); ++k) {
        if (lanes.holds(k) && running[k]->finished()) lanes.leave(k);
        more = more || lanes.holds(k);
      }
      if (more) lanes.step();
    }
    for (std::size_t k = 0; k < block.size(); ++k) {
      if (!running[k]) continue;
      block[k]->score.failure = lanes.failure(k);
      conclude(*block[k], *running[k]);
    }
  }
}

// A scene is built at most once, so one that did not fit a block is read again for the next.
void Scorer::on_body(LanePattern& pattern, std::vector<Rollout*> block) const {
  while (!block.empty()) {
    std::vector<const Scene*> scenes;
    scenes.reserve(block.size());
    for (const Rollout* rollout : block) scenes.push_back(rollout->scene.get());
    std::unique_ptr<LaneBody> body = make_lane_body(pattern, scenes);
    const std::vector<LaneResult> results =
        body ? run_in_lanes(pattern.simulation, std::move(body), scenes, wanted_)
             : std::vector<LaneResult>();

    std::vector<Rollout*> left;
    for (std::size_t i = 0; Rollout * rollout : block) {
      if (i < results.size() && scenes[i] == rollout->scene.get()) {
        rollout->score.seconds = results[i].seconds;
        settle(*rollout, results[i].diverged ? std::span<const double>() : results[i].values);
        ++i;
        continue;
      }
      rollout->scene = read_scene(rollout->scene->written, catalogue_, {.trial = rollout->trial});
      results.empty() && rollout == block[0] ? alone(*rollout) : left.push_back(rollout);
    }
    block = std::move(left);
  }
}

// A variable or a draw can change a scene's structure too, so a task may hold several blocks.
void Scorer::in_lanes(std::span<Rollout> rollouts) {
  for (const Rollout& first : rollouts) {
    if (!first.scene) continue;
    std::vector<Rollout*> block;
    for (Rollout& other : rollouts) {
      if (other.scene && other.scene->structure.value() == first.scene->structure.value())
        block.push_back(&other);
    }
    run_block(block);
    for (Rollout* done : block) done->scene.reset();
  }
}

void Scorer::run_block(std::span<Rollout* const> block) {
  try {
    const std::shared_ptr<LanePattern> pattern = pattern_for(*block[0]->scene);
    if (pattern->route == LaneRoute::lockstep) {
      in_lockstep(block);
    } else if (pattern->route == LaneRoute::none) {
      for (Rollout* rollout : block) alone(*rollout);
    } else {
      on_body(*pattern, {block.begin(), block.end()});
    }
  } catch (const Error& error) {
    if (block.size() == 1) {
      block[0]->score.failure = error;
      return;
    }
    // One candidate's fault must not cost the others their scores.
    for (Rollout* rollout : block) {
      if (!rollout->scene) continue;
      rollout->scene = read_scene(rollout->scene->written, catalogue_, {.trial = rollout->trial});
      run_block(std::array{rollout});
    }
  }
}

std::shared_ptr<LanePattern> Scorer::pattern_for(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = patterns_.find(scene.structure.value()); found != patterns_.end())
    return found->second;
  auto pattern = std::make_shared<LanePattern>(scene, wanted_, same_scenery_);
  if (patterns_.size() >= 256) patterns_.clear();
  return patterns_[scene.structure.value()] = pattern;
}

}  // namespace wriggle
