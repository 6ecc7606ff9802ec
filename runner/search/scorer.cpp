#include "runner/search/scorer.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/parallel.h"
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

std::vector<Fitness> objectives_of(const Simulation& base) {
  const EvolveEntry& settings = base.scene().evolve;
  const std::string path = "evolve.objectives";
  if (settings.objectives && !settings.optimizer->takes_objectives()) {
    throw error_at(base.scene().document, path,
                   "'" + settings.type + "' follows one `fitness`; `nsga2` weighs objectives");
  }
  if (settings.optimizer->takes_objectives() && settings.objectives.entries().size() < 2)
    throw error_at(base.scene().document, path, "expected two or more names, each with a formula");
  std::vector<Fitness> objectives;
  for (const Value::Entry& entry : settings.objectives.entries())
    objectives.emplace_back(base, entry.value, path / entry.key);
  return objectives;
}

std::vector<std::string> wanted_of(const Simulation& base, const Fitness& fitness,
                                   const std::vector<Fitness>& objectives) {
  std::vector<std::string> wanted = fitness.terms();
  for (const Fitness& objective : objectives)
    wanted.insert(wanted.end(), objective.terms().begin(), objective.terms().end());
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
      statistics_(base_, genes_),
      objectives_(objectives_of(base_)),
      fitness_(base_),
      wanted_(wanted_of(base_, fitness_, objectives_)),
      identity_(identity_of(base_.scene())),
      same_scenery_(leaves_scenery(base_.scene(), genes_)),
      objection_(LanePattern(base_.scene(), wanted_, same_scenery_).objection) {}

// With `from`, only the scene's own trials have a snapshot to start from.
bool Scorer::has_draws() const {
  const auto noisy = [](const Imperfection& imperfection) { return imperfection.noise > 0; };
  return starts_.empty() && (base_.scene().written["draw"] || base_.models().random() ||
                             std::ranges::any_of(base_.signals().imperfections, noisy));
}

std::vector<Score> Scorer::score(std::span<const Candidate> candidates, In where, int refine,
                                 Draws draws) {
  const Scene& scene = base_.scene();
  if (draws.count == 0) draws.count = scene.evolve.trials;
  Value document = scene.written.without("evolve").without("expect").without("reference");
  if (refine != 1)
    document = patched(document, "world.refine", std::min(refine * scene.world.refine, 1024));
  if (where == In::other_engine)
    document = patched(document, "world.engine", name_of(other_than(engine())));

  // Rollouts that can share a block are brought together.
  std::vector<Rollout> rollouts;
  for (int trial = draws.first; trial < draws.first + draws.count; ++trial) {
    for (std::size_t i = 0; i < candidates.size(); ++i)
      rollouts.push_back({i, trial, genes_.kinship(candidates[i].genes)});
  }
  std::ranges::stable_sort(rollouts, {},
                           [](const Rollout& r) { return std::pair(r.trial, r.kinship); });
  if (where == In::gpu) {
    on_gpu(rollouts, document, candidates);
    where = In::lanes;
  }
  const std::vector<std::span<Rollout>> tasks = tasks_of(rollouts, where);
  parallel_for(tasks.size(), [&](std::size_t task) {
    for (Rollout& rollout : tasks[task]) {
      if (!rollout.done) read(rollout, document, candidates);
    }
    where == In::lanes ? in_lanes(tasks[task]) : alone(tasks[task][0]);
  });

  // A pattern is of one trial, and those of other draws will not come again.
  if (draws.first != 0) {
    const std::scoped_lock lock(mutex_);
    patterns_.clear();
  }
  return combined(rollouts, candidates.size(), draws);
}

void Scorer::read(Rollout& rollout, const Value& document,
                  std::span<const Candidate> candidates) const {
  try {
    rollout.scene = read_scene(genes_.applied(document, candidates[rollout.candidate].genes),
                               catalogue_, {.trial = rollout.trial});
  } catch (const Error& error) {
    rollout.score.failure = error;
  }
}

std::vector<Candidate> Scorer::random_candidates(std::size_t count, Random random) const {
  std::vector<Candidate> candidates(count);
  for (Candidate& candidate : candidates) {
    for (const Range& range : genes_.bounds())
      candidate.genes.push_back(random.uniform(range.min, range.max));
  }
  return candidates;
}

// Where rollouts can end early, a task has several blocks, which refill each other's lanes.
std::vector<std::span<Scorer::Rollout>> Scorer::tasks_of(std::span<Rollout> rollouts,
                                                         In where) const {
  constexpr std::size_t most_blocks = 8;
  std::size_t most = where == In::lanes ? lane_count : 1;
  if (where == In::lanes && std::ranges::any_of(base_.measures(), &MeasurePlan::cuts_off))
    most *= std::clamp<std::size_t>(rollouts.size() / (most * thread_count()), 1, most_blocks);
  std::vector<std::span<Rollout>> tasks;
  for (Rollout& rollout : rollouts) {
    const bool joins = !tasks.empty() && tasks.back().size() < most &&
                       tasks.back()[0].trial == rollout.trial &&
                       tasks.back()[0].kinship == rollout.kinship;
    if (!joins) tasks.emplace_back(&rollout, 0);
    tasks.back() = {tasks.back().data(), tasks.back().size() + 1};
  }
  return tasks;
}

std::vector<Score> Scorer::combined(std::span<const Rollout> rollouts, std::size_t candidates,
                                    Draws draws) const {
  const bool worst =
      base_.scene().evolve.combine == EvolveEntry::Combine::worst && draws.first >= 0;
  const auto pool = [&](double& into, double one) {
    into = worst ? std::min(into, one) : into + one / draws.count;
  };
  Score blank{.fitness = worst ? unlimited : 0};
  blank.objectives.assign(objectives_.size(), blank.fitness);
  blank.features.resize(base_.scene().evolve.optimizer->features().size());
  std::vector<Score> scores(candidates, blank);
  for (const Rollout& rollout : rollouts) {
    const Score& one = rollout.score;
    Score& score = scores[rollout.candidate];
    pool(score.fitness, one.fitness);
    for (std::size_t i = 0; i < objectives_.size(); ++i)
      pool(score.objectives[i], one.failure ? -unlimited : one.objectives[i]);
    score.seconds += one.seconds;
    score.falls += one.failure ? 1 : one.falls;
    for (std::size_t i = 0; i < one.features.size(); ++i)
      score.features[i] += one.features[i] / draws.count;
    if (!one.failure) statistics_.add(score.moments, one.moments);
    if (!score.failure) score.failure = one.failure;
  }
  return scores;
}

void Scorer::settle(Rollout& rollout, LaneResult result) const {
  rollout.score = {.seconds = result.seconds,
                   .falls = result.cut_off ? 1.0 : 0.0,
                   .moments = std::move(result.moments)};
  settle(rollout, result.diverged ? std::span<const double>() : result.values);
}

// A rollout that diverged has no values.
void Scorer::settle(Rollout& rollout, std::span<const double> values) const {
  bool sound = !values.empty();
  const auto next = [&](const Fitness& formula) {
    if (!sound) return -unlimited;
    const double result = formula.of(values.first(formula.terms().size()));
    values = values.subspan(formula.terms().size());
    sound = std::isfinite(result);
    return result;
  };
  const double fitness = next(fitness_);
  for (const Fitness& objective : objectives_) rollout.score.objectives.push_back(next(objective));
  if (sound) {
    rollout.score.fitness = fitness;
    rollout.score.features.assign(values.begin(), values.end());
  } else {
    rollout.score.failure = error_at(
        base_.scene().document, objectives_.empty() ? "evolve.fitness" : "evolve.objectives",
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
  rollout.score.falls = simulation.cut_off() ? 1 : 0;
  rollout.score.moments = simulation.moments();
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

// A lane whose rollout is over takes the next that fits. Genes can change which parts may touch, so
// this may take several rounds.
void Scorer::in_lockstep(std::span<Rollout* const> block) const {
  struct Run {
    Rollout* rollout = nullptr;
    std::unique_ptr<Simulation> simulation{};
  };
  std::vector<Run> waiting;
  for (Rollout* rollout : block) {
    if (rollout->scene) rollout->scene->world.for_lanes = starts_.empty();
    if (auto simulation = start(*rollout)) waiting.push_back({rollout, std::move(simulation)});
  }
  while (!waiting.empty()) {
    std::array<Run, lane_count> running;
    Lockstep lanes;
    const auto refill = [&](std::size_t k) {
      if (const Run done = std::exchange(running[k], {}); done.simulation) {
        lanes.leave(k);
        done.rollout->score.failure = lanes.failure(k);
        conclude(*done.rollout, *done.simulation);
      }
      const auto next = std::ranges::find_if(
          waiting, [&](const Run& run) { return lanes.fits(*run.simulation); });
      if (next == waiting.end()) return;
      running[k] = std::move(*next);
      waiting.erase(next);
      lanes.join(k, *running[k].simulation);
    };
    for (std::size_t k = 0; k < lane_count; ++k) refill(k);
    for (bool more = true; more;) {
      more = false;
      for (std::size_t k = 0; k < lane_count; ++k) {
        while (running[k].simulation && (!lanes.holds(k) || running[k].simulation->finished()))
          refill(k);
        more = more || lanes.holds(k);
      }
      if (more) lanes.step();
    }
  }
}

// A scene is built at most once, so one that did not fit a block is read again for the next.
void Scorer::on_body(LanePattern& pattern, std::vector<Rollout*> waiting) const {
  while (!waiting.empty()) {
    std::vector<LoadedBlock> blocks;
    std::vector<const Scene*> loaded;
    std::vector<const Scene*> refused;
    for (std::size_t first = 0; first < waiting.size(); first += lane_count) {
      LoadedBlock block;
      for (std::size_t i = first; i < std::min(first + lane_count, waiting.size()); ++i)
        block.scenes.push_back(waiting[i]->scene.get());
      block.body = make_lane_body(pattern, block.scenes);
      if (!block.body) {
        refused.push_back(block.scenes[0]);
        continue;
      }
      loaded.insert(loaded.end(), block.scenes.begin(), block.scenes.end());
      blocks.push_back(std::move(block));
    }
    std::vector<LaneResult> results = run_in_lanes(pattern.simulation, std::move(blocks), wanted_);

    std::vector<Rollout*> left;
    for (std::size_t i = 0; Rollout * rollout : waiting) {
      if (i < results.size() && loaded[i] == rollout->scene.get()) {
        settle(*rollout, std::move(results[i++]));
        continue;
      }
      const bool single = std::erase(refused, rollout->scene.get()) > 0;
      rollout->scene = read_scene(rollout->scene->written, catalogue_, {.trial = rollout->trial});
      single ? alone(*rollout) : left.push_back(rollout);
    }
    waiting = std::move(left);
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
      rollout->score = {};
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
