// The part of `Scorer` that gathers rollouts for a GPU. Those that fit in with no others are left
// to the CPU, which gives the same scores.
#include <algorithm>

#include "runner/host.h"
#include "runner/parallel.h"
#include "runner/search/gpu_rollout.h"
#include "runner/search/scorer.h"

namespace wriggle {
namespace {

/// Their scenes and worlds are all in the host's memory at once.
constexpr std::size_t most_on_gpu = 1U << 15U;

bool same_score(const Score& a, const Score& b) {
  if (a.failure || b.failure) return a.failure && b.failure;
  const auto parts = [](const Score& s) {
    return std::tie(s.fitness, s.seconds, s.features, s.objectives, s.falls, s.moments);
  };
  return parts(a) == parts(b);
}

/// Without a body if it cannot be loaded; the CPU will then say why.
LoadedBlock load_block(LanePattern& pattern, std::vector<const Scene*> scenes) try {
  std::unique_ptr<LaneBody> body = make_lane_body(pattern, scenes);
  for (const Connection& connection : pattern.simulation.signals().connections)
    start_controllers(connection, scenes);
  return {std::move(body), std::move(scenes)};
} catch (const Error&) {
  return {};
}

}  // namespace

void Scorer::use_gpu() {
  the_gpu();
  if (const std::optional<std::string> objection =
          objection_to_gpu(LanePattern(base_.scene(), wanted_, same_scenery_)))
    throw Error(*objection + ", so the scene cannot run on a GPU");
  const std::vector<Candidate> block = random_candidates(lane_count, {});
  const Draws one{.count = 1};
  gpu_agrees_ = true;
  gpu_agrees_ = std::ranges::equal(score(block, In::gpu, 1, one), score(block, In::lanes, 1, one),
                                   same_score);
  if (!*gpu_agrees_) {
    warn("the GPU's scores differ from the CPU's, so the CPU is taken");
  } else if (gpu_rollouts_ == 0) {
    gpu_agrees_ = false;
    warn("no candidate could be loaded for the GPU, so the CPU is taken");
  }
}

void Scorer::on_gpu(std::span<Rollout> rollouts, const Value& document,
                    std::span<const Candidate> candidates) {
  if (!gpu_agrees_) use_gpu();
  while (*gpu_agrees_ && !rollouts.empty()) {
    const std::span<Rollout> some = rollouts.first(std::min(rollouts.size(), most_on_gpu));
    rollouts = rollouts.subspan(some.size());
    parallel_for(some.size(), [&](std::size_t i) { read(some[i], document, candidates); });
    std::map<std::pair<int, std::uint64_t>, std::vector<Rollout*>> groups;
    for (Rollout& rollout : some) {
      if (rollout.scene)
        groups[{rollout.trial, rollout.scene->structure.value()}].push_back(&rollout);
    }
    for (const auto& [key, group] : groups) together_on_gpu(group);
    parallel_for(some.size(), [&](std::size_t i) { some[i].scene.reset(); });
  }
}

void Scorer::together_on_gpu(std::span<Rollout* const> rollouts) {
  std::shared_ptr<LanePattern> pattern;
  try {
    pattern = pattern_for(*rollouts[0]->scene);
  } catch (const Error&) {
    return;
  }
  if (objection_to_gpu(*pattern)) return;
  std::vector<LoadedBlock> blocks((rollouts.size() + lane_count - 1) / lane_count);
  parallel_for(blocks.size(), [&](std::size_t i) {
    std::vector<const Scene*> scenes;
    for (std::size_t k = i * lane_count; k < std::min((i + 1) * lane_count, rollouts.size()); ++k)
      scenes.push_back(rollouts[k]->scene.get());
    blocks[i] = load_block(*pattern, std::move(scenes));
  });
  std::erase_if(blocks, [](const LoadedBlock& block) { return !block.body; });
  if (blocks.empty()) return;
  const LaneBody& first = *blocks[0].body;
  if (pattern->route == LaneRoute::tables)
    std::erase_if(blocks, [&](const LoadedBlock& block) { return !first.matches(*block.body); });

  std::vector<LaneResult> results = run_on_gpu(pattern->simulation, blocks, wanted_);
  if (results.empty()) return;
  gpu_rollouts_ += results.size();
  auto rollout = rollouts.begin();
  for (auto result = results.begin(); const LoadedBlock& block : blocks) {
    for (const Scene* scene : block.scenes) {
      while ((*rollout)->scene.get() != scene) ++rollout;
      settle(**rollout, std::move(*result++));
      (*rollout)->done = true;
    }
  }
}

}  // namespace wriggle
