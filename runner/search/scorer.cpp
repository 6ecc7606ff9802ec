#include "runner/search/scorer.h"

#include <algorithm>

#include "runner/document/path.h"
#include "runner/parallel.h"
#include "runner/search/lane_rollout.h"

namespace wriggle {
namespace {

Value with_search(const Value& document) {
  if (document["evolve"]) return document;
  throw error_at(
      document, "",
      "there is nothing to search: the scene needs 'evolve', with 'genes' and a 'fitness'");
}

}  // namespace

Scorer::Scorer(const Value& document, const Catalogue& catalogue)
    : catalogue_(catalogue),
      base_(with_search(document), catalogue, {.bindings = true}),
      genes_(base_.scene()),
      fitness_(base_),
      objection_(objection_to_lanes(base_, fitness_.terms())) {}

std::vector<Score> Scorer::score(std::span<const Candidate> candidates, In where, int refine) {
  const Scene& scene = base_.scene();
  Value document = scene.written.without("evolve").without("expect").without("reference");
  if (refine != 1)
    document = patched(document, "world.refine", std::min(refine * scene.world.refine, 1024));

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
    where == In::lanes ? in_lanes(tasks[task]) : in_bullet(tasks[task][0]);
  });

  const bool worst = scene.evolve.combine == EvolveEntry::Combine::worst;
  std::vector<Score> scores(candidates.size(), {.fitness = worst ? unlimited : 0});
  for (const Rollout& rollout : rollouts) {
    Score& score = scores[rollout.candidate];
    score.fitness = worst ? std::min(score.fitness, rollout.score.fitness)
                          : score.fitness + rollout.score.fitness / scene.evolve.trials;
    score.seconds += rollout.score.seconds;
    if (!score.failure) score.failure = rollout.score.failure;
  }
  return scores;
}

void Scorer::settle(Rollout& rollout, double fitness) const {
  if (std::isfinite(fitness)) {
    rollout.score.fitness = fitness;
  } else {
    rollout.score.failure = error_at(
        base_.scene().document, "evolve.fitness",
        "this is not finite: the rollout diverged, or the formula has no value", Status::diverged);
  }
}

void Scorer::in_bullet(Rollout& rollout) const {
  if (!rollout.scene) return;
  std::optional<Simulation> simulation;
  try {
    simulation.emplace(std::move(rollout.scene)).run_to_end();
    settle(rollout, fitness_.of(*simulation));
  } catch (const Error& error) {
    rollout.score.failure = error;
  }
  if (simulation) rollout.score.seconds = simulation->time();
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
  std::vector<const Scene*> scenes;
  for (const Rollout* rollout : block) scenes.push_back(rollout->scene.get());
  try {
    if (const auto pattern = pattern_for(*scenes[0])) {
      const std::vector<LaneResult> results = run_in_lanes(*pattern, scenes, fitness_.terms());
      for (std::size_t i = 0; i < block.size(); ++i) {
        block[i]->score.seconds = results[i].seconds;
        settle(*block[i], results[i].diverged ? -unlimited : fitness_.of(results[i].values));
      }
    } else {
      for (Rollout* rollout : block) in_bullet(*rollout);
    }
  } catch (const Error& error) {
    if (block.size() == 1) {
      block[0]->score.failure = error;
      return;
    }
    // One candidate's fault must not cost the others their scores.
    for (Rollout* rollout : block) {
      rollout->scene = read_scene(rollout->scene->written, catalogue_, {.trial = rollout->trial});
      run_block(std::array{rollout});
    }
  }
}

std::shared_ptr<const Simulation> Scorer::pattern_for(const Scene& scene) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = patterns_.find(scene.structure.value()); found != patterns_.end())
    return found->second;
  auto pattern = std::make_shared<const Simulation>(scene.written, catalogue_,
                                                    ReadOptions{.trial = scene.trial});
  for (const std::string& term : fitness_.terms()) static_cast<void>(pattern->read(term));
  if (objection_to_lanes(*pattern, fitness_.terms())) pattern.reset();
  if (patterns_.size() >= 256) patterns_.clear();
  return patterns_[scene.structure.value()] = pattern;
}

}  // namespace wriggle
