#include "runner/cluster/scoring.h"

#include <algorithm>
#include <numeric>

namespace wriggle {
namespace {

/// A GPU takes about as long for a few candidates as for so many.
constexpr std::size_t gpu_grain = 1024;

void put(Packet& packet, const Score& score) {
  packet.put(score.fitness);
  packet.put(score.seconds);
  packet.put(score.features);
  packet.put(score.objectives);
  packet.put(score.falls);
  packet.put(score.moments);
  packet.put(static_cast<int>(score.failure ? score.failure->status() : Status::done));
  if (score.failure) packet.put(score.failure->what());
}

Score take_score(Packet& packet) {
  Score score{packet.number(), packet.number(), packet.numbers()};
  score.objectives = packet.numbers();
  score.falls = packet.number();
  score.moments = packet.numbers();
  if (const auto status = static_cast<Status>(packet.number<int>()); status != Status::done)
    score.failure = Error(packet.text(), status);
  return score;
}

}  // namespace

std::vector<Score> score_across(Team& team, Scorer& scorer, std::span<const Candidate> candidates,
                                Scorer::In where, int refine, Draws draws) {
  // Candidates that can share a block of lanes go to the same rank.
  std::vector<std::size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](std::size_t i) { return scorer.genes().kinship(candidates[i].genes); });
  const auto members = [&](Workload::Share share) {
    return std::span(order).subspan(share.first, share.last - share.first);
  };

  std::vector<Score> scores(candidates.size());
  Workload workload{.identity = scorer.identity(),
                    .count = candidates.size(),
                    .grain = where == Scorer::In::gpu     ? gpu_grain
                             : where == Scorer::In::lanes ? lane_count
                                                          : 1};
  workload.work_here = [&](Workload::Share share) {
    std::vector<Candidate> own;
    for (const std::size_t i : members(share)) own.push_back(candidates[i]);
    for (std::size_t k = share.first; Score & score : scorer.score(own, where, refine, draws))
      scores[order[k++]] = std::move(score);
  };
  workload.ask = [&](Workload::Share share, Packet& request) {
    request.put(static_cast<int>(where));
    request.put(refine);
    request.put(draws.first);
    request.put(draws.count);
    for (const std::size_t i : members(share)) request.put(candidates[i].genes);
  };
  workload.take = [&](Workload::Share share, Packet& reply) {
    for (const std::size_t i : members(share)) scores[i] = take_score(reply);
  };
  team.spread(workload);
  return scores;
}

Service scoring_service(const Value& document, const Catalogue& catalogue) {
  const auto scorer = std::make_shared<Scorer>(document, catalogue);
  return {scorer->identity(), [scorer](Packet& request, Packet& reply) {
            const auto where = static_cast<Scorer::In>(request.number<int>());
            const int refine = request.number<int>();
            const Draws draws{request.number<int>(), request.number<int>()};
            std::vector<Candidate> candidates;
            while (!request.exhausted()) candidates.push_back({request.numbers()});
            for (const Score& score : scorer->score(candidates, where, refine, draws))
              put(reply, score);
          }};
}

}  // namespace wriggle
