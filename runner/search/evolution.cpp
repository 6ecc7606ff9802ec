#include "runner/search/evolution.h"

#include <algorithm>
#include <numeric>

#include "runner/cluster/scoring.h"
#include "runner/document/path.h"
#include "runner/simulation/plugin_errors.h"

namespace wriggle {
namespace {

constexpr long stretches = 32;
constexpr std::ptrdiff_t kept_in_each = 4;
constexpr double most_numbers = 2e8;
constexpr double agreement = 0.1;

/// The worst of a candidate's scores, less half their spread: it pays to be good, and to be the
/// same whichever way one looks.
double standing(std::initializer_list<double> scores) {
  const auto [low, high] = std::minmax(scores);
  return std::isfinite(low) ? low - (high - low) / 2 : -unlimited;
}

/// Where draws were held out, they count for half.
double standing(const Finalist& finalist, std::initializer_list<double> scores) {
  const double seen = standing(scores);
  return std::isnan(finalist.unseen) ? seen : (seen + finalist.unseen) / 2;
}

std::vector<Candidate> candidates_of(const std::vector<Finalist>& finalists) {
  std::vector<Candidate> candidates;
  candidates.reserve(finalists.size());
  for (const Finalist& finalist : finalists) candidates.push_back(finalist.candidate);
  return candidates;
}

/// Of the first `wanted`, half are the best of the whole search. The others are the best of its
/// first half, quarter and so on, from before the population could tune itself to the step.
std::vector<std::size_t> in_order_of_choice(const std::vector<Finalist>& all, std::size_t wanted,
                                            int generations) {
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return standing(all[i], {all[i].candidate.fitness, all[i].screened});
  });
  for (std::size_t place = 0; place < wanted; ++place) {
    if (2 * place >= wanted) generations /= 2;
    const auto first = order.begin() + static_cast<std::ptrdiff_t>(place);
    const auto next = std::find_if(first, order.end(),
                                   [&](std::size_t i) { return all[i].generation <= generations; });
    if (next != order.end()) std::rotate(first, next, next + 1);
  }
  return order;
}

}  // namespace

template <class Call>
void Evolution::ask_optimizer(const Call& call) {
  while_building(scene(), "evolve.optimizer", scene().evolve.type,
                 [&] { call(*scene().evolve.optimizer); });
}

Evolution::Evolution(const Value& document, const Catalogue& catalogue, Team* team)
    : scorer_(document, catalogue), team_(team), random_(scene().random("evolve")) {
  const EvolveEntry& settings = scene().evolve;
  const Genes& genes = scorer_.genes();
  if (settings.population * (static_cast<double>(genes.start().size()) + 16.0 * settings.trials) >
      most_numbers) {
    throw error_at(document, "evolve.optimizer.population",
                   "so many candidates, genes and trials would not fit in memory");
  }
  batch_.assign(settings.population, {genes.start()});
  ask_optimizer([&](Optimizer& optimizer) {
    optimizer.start({genes.bounds(), genes.start(), settings.population, settings.generations,
                     static_cast<int>(scorer_.objectives().size())});
    centred_ = !optimizer.centre().empty();
  });
}

std::vector<Score> Evolution::score(std::span<const Candidate> candidates, Scorer::In where,
                                    int refine, Draws draws) {
  return team_ != nullptr ? score_across(*team_, scorer_, candidates, where, refine, draws)
                          : scorer_.score(candidates, where, refine, draws);
}

Candidate Evolution::completed(Candidate candidate) const {
  scorer_.statistics().append(moments_, candidate.genes);
  return candidate;
}

// An optimizer that compares generations needs genes to keep their meaning. So for it, statistics
// are taken once, from random candidates.
void Evolution::survey() {
  const std::vector<Candidate> sample =
      scorer_.random_candidates(lane_count, scene().random("survey"));
  for (const Score& one : score(sample, scorer_.fastest()))
    scorer_.statistics().add(moments_, one.moments);
}

std::vector<Score> Evolution::score_batch() {
  if (history_.empty() && !centred_ && scorer_.statistics().size() > 0) survey();
  for (Candidate& candidate : batch_) candidate = completed(std::move(candidate));
  const long first =
      centred_ && scorer_.has_draws() ? 1L * generation() * scene().evolve.trials : 0;
  return score(batch_, scorer_.fastest(), 1, {static_cast<int>(first % 2'000'000'000)});
}

void Evolution::next_generation() {
  const std::vector<Range>& bounds = scorer_.genes().bounds();
  Candidate centre;
  ask_optimizer([&](Optimizer& optimizer) {
    centre.genes = optimizer.centre();
    if (centred_ && centre.genes.size() != bounds.size())
      throw std::runtime_error("its centre has the wrong number of genes");
    optimizer.ask(batch_, random_);
    for (Candidate& candidate : batch_) {
      if (candidate.genes.size() != bounds.size())
        throw std::runtime_error("it changed the number of genes");
      for (std::size_t i = 0; i < bounds.size(); ++i) {
        if (std::isnan(candidate.genes[i]))
          throw std::runtime_error("it asked for a gene that is NaN");
        candidate.genes[i] = std::clamp(candidate.genes[i], bounds[i].min, bounds[i].max);
      }
    }
  });

  const std::vector<Score> scores = score_batch();
  Generation summary{history_.empty() ? -unlimited : history_.back().best_so_far, -unlimited, 0,
                     unlimited, 0};
  for (std::size_t i = 0; i < batch_.size(); ++i) {
    const double fitness = batch_[i].fitness = scores[i].fitness;
    batch_[i].features = scores[i].features;
    batch_[i].objectives = scores[i].objectives;
    seconds_ += scores[i].seconds;
    if (scores[i].failure) {
      failure_ = scores[i].failure;
      ++summary.failed;
      continue;
    }
    summary.best = std::max(summary.best, fitness);
    summary.worst = std::min(summary.worst, fitness);
    summary.mean += fitness;
    if (!centred_) remember(batch_[i]);
  }
  // If hardly any first candidate is a valid scene, the genes are wrong; the user has to know.
  const auto refused = [](const Score& one) {
    return one.failure && one.failure->status() == Status::bad_input;
  };
  if (history_.empty() && std::ranges::all_of(std::span(scores).subspan(1), refused) &&
      scores.size() > 2) {
    throw Error(*scores.back().failure);
  }
  summary.mean /= static_cast<double>(batch_.size()) - summary.failed;
  summary.best_so_far = std::max(summary.best_so_far, summary.best);
  if (centred_ && std::isfinite(summary.mean)) {
    centre.fitness = summary.mean;
    remember(completed(std::move(centre)));
    for (const Score& one : scores) scorer_.statistics().add(moments_, one.moments);
  }
  history_.push_back(summary);
  for (Candidate& candidate : batch_) candidate.genes.resize(bounds.size());
  ask_optimizer([&](Optimizer& optimizer) { optimizer.tell(batch_, random_); });
}

const Candidate* Evolution::best_so_far() const {
  const auto best = std::ranges::max_element(notables_, {},
                                             [](const Finalist& f) { return f.candidate.fitness; });
  return best == notables_.end() ? nullptr : &best->candidate;
}

void Evolution::remember(const Candidate& candidate) {
  const auto stretch_of = [&](long generation) {
    return (generation - 1) * stretches / scene().evolve.generations;
  };
  const int now = generation() + 1;
  const auto first = std::ranges::partition_point(notables_, [&](const Finalist& other) {
    return stretch_of(other.generation) < stretch_of(now);
  });
  const auto fitness_of = [](const Finalist& other) { return other.candidate.fitness; };
  const auto weakest = std::ranges::min_element(first, notables_.end(), {}, fitness_of);
  const bool full = notables_.end() - first == (centred_ ? 1 : kept_in_each);
  if (full && candidate.fitness <= weakest->candidate.fitness) return;
  if (std::ranges::count(notables_, candidate.fitness, fitness_of) > 0) return;  // A clone.
  if (full) notables_.erase(weakest);
  notables_.push_back({candidate, now});
}

void Evolution::try_unseen(std::vector<Finalist>& finalists) {
  if (held_out() == 0) return;
  const std::vector<Score> scores =
      score(candidates_of(finalists), scorer_.fastest(), 1, {-held_out(), held_out()});
  for (std::size_t i = 0; i < finalists.size(); ++i) finalists[i].unseen = scores[i].fitness;
}

Score Evolution::report_on(const Candidate& champion) {
  return score({&champion, 1}, Scorer::In::single_runs, 1, {-2 * held_out(), held_out()})[0];
}

// A chaotic gait can be lucky twice, so lanes try several finer steps, and the worst counts. That
// can only lower a standing, so it is needed only for those who would otherwise be chosen.
std::vector<Finalist> Evolution::shortlist() {
  constexpr std::array refinements{2, 3, finer, 2 * finer};
  std::vector<Finalist> all = notables_;
  if (centred_) {
    // So far a centre has only had the mean of the samples about it.
    const std::vector<Score> scores = score(candidates_of(all), scorer_.fastest());
    for (std::size_t i = 0; i < all.size(); ++i) all[i].candidate.fitness = scores[i].fitness;
    try_unseen(all);
  }
  for (Finalist& notable : all) notable.screened = notable.candidate.fitness;
  std::vector<std::size_t> tried(all.size(), !scorer_.objection() ? 0 : refinements.size());
  for (;;) {
    const auto wanted = std::min<std::size_t>(scene().evolve.finalists, all.size());
    const std::vector<std::size_t> order = in_order_of_choice(all, wanted, generation());
    std::size_t level = refinements.size();
    std::vector<Finalist> batch;
    for (const std::size_t i : std::span(order).first(wanted)) {
      level = std::min(level, tried[i]);
      batch.push_back(all[i]);
    }
    if (level == refinements.size()) return batch;

    std::vector<std::size_t> next;
    std::ranges::copy_if(order, std::back_inserter(next),
                         [&](std::size_t i) { return tried[i] == level; });
    next.resize(std::min(next.size(), (wanted / lane_count + 1) * lane_count));
    batch.clear();
    for (const std::size_t i : next) batch.push_back(all[i]);
    const std::vector<Score> scores =
        score(candidates_of(batch), Scorer::In::lanes, refinements[level]);
    for (std::size_t k = 0; const std::size_t i : next) {
      all[i].screened = std::min(all[i].screened, scores[k++].fitness);
      ++tried[i];
    }
  }
}

std::vector<Finalist> Evolution::finals() {
  std::vector<Finalist> finalists = shortlist();
  if (!centred_) try_unseen(finalists);
  const std::vector<Candidate> candidates = candidates_of(finalists);
  const std::vector<Score> refined = score(candidates, Scorer::In::single_runs, finer);
  const std::vector<Score> plain = score(candidates, Scorer::In::single_runs);
  const std::vector<Score> other =
      scorer_.has_other_engine() ? score(candidates, Scorer::In::other_engine) : plain;
  for (std::size_t i = 0; i < finalists.size(); ++i) {
    finalists[i].other = other[i].fitness;
    finalists[i].plain = plain[i].fitness;
    finalists[i].refined = refined[i].fitness;
    if (plain[i].failure) failure_ = plain[i].failure;
  }
  std::ranges::stable_sort(finalists, std::greater(), [](const Finalist& f) {
    return std::pair(standing(f, {f.candidate.fitness, f.screened, f.plain, f.refined, f.other}),
                     f.plain);
  });
  // It is worth a little fitness to have a champion whose search score a single run bears out.
  const auto borne_out = std::ranges::find_if(finalists, [&](const Finalist& f) {
    const double slack = agreement * std::abs(f.plain);
    return std::abs(f.candidate.fitness - f.plain) < slack &&
           std::min({f.plain, f.refined, f.other}) > finalists[0].plain - slack &&
           !(f.unseen < finalists[0].unseen);
  });
  if (borne_out != finalists.end()) std::rotate(finalists.begin(), borne_out, borne_out + 1);
  if (finalists.empty() || !std::isfinite(finalists[0].plain)) {
    throw Error(
        std::string(failure_ ? failure_->what() : "") + "\nNo candidate gave a sound result.",
        Status::diverged);
  }
  return finalists;
}

void Evolution::state(Archive& archive) {
  const std::size_t size = scorer_.genes().start().size() + scorer_.statistics().size();
  std::vector<double> history;
  for (const Generation& g : history_)
    history.insert(history.end(), {g.best_so_far, g.best, g.mean, g.worst, g.failed});
  std::vector<double> notables;
  for (const Finalist& notable : notables_) {
    notables.insert(notables.end(),
                    {static_cast<double>(notable.generation), notable.candidate.fitness});
    notables.insert(notables.end(), notable.candidate.genes.begin(), notable.candidate.genes.end());
  }
  archive.in("evolution").add("random", random_);
  archive.add("seconds", seconds_);
  archive.add_list("history", history);
  archive.add_list("notables", notables);
  archive.add_list("moments", moments_);
  ask_optimizer([&](Optimizer& optimizer) { optimizer.state(archive.in("optimizer")); });
  if (!archive.loading()) return;

  history_.clear();
  for (std::span<const double> rest = history; rest.size() >= 5; rest = rest.subspan(5)) {
    history_.push_back({rest[0], rest[1], rest[2], rest[3], rest[4]});
  }
  if (generation() > scene().evolve.generations) throw Error("it has too many generations");
  if (!scorer_.statistics().fits(moments_)) throw Error("its sensors are others");
  notables_.clear();
  for (std::span<const double> rest = notables; rest.size() >= size + 2;
       rest = rest.subspan(size + 2)) {
    if (!(rest[0] >= 1 && rest[0] <= generation()) || std::isnan(rest[1]))
      throw Error("a candidate's generation or fitness is impossible");
    const auto genes = rest.subspan(2, size);
    notables_.push_back({{{genes.begin(), genes.end()}, rest[1]}, static_cast<int>(rest[0])});
  }
}

}  // namespace wriggle
