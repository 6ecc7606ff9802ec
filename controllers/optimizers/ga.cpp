// A genetic algorithm. Genomes are kept from 0 to 1 in each gene; a binary gene is one of the
// 2^bits evenly spaced values there.
#include <wriggle/optimizer.h>

#include <algorithm>
#include <numeric>

#include "controllers/controllers.h"
#include "controllers/optimizers/unit_cube.h"

namespace wriggle {
namespace {

class Ga final : public Optimizer {
 public:
  void declare(Parameters& p) override {
    const Quantity chance{.limits = {0, 1}};
    p.choice("encoding", encoding_, {"real", "binary"}, "How genes are held.");
    p.add("bits", bits_, "In each binary gene.", {.limits = {1, 32}});
    p.add("parents", parents_, "The part of the population's size that survives to breed.", chance);
    p.add("mixing", mixing_,
          "Parents compete with their children for survival. Otherwise only the elite do.");
    p.add("elite", elite_, "How many of the best always survive.", {.limits = {0, 1e6}});
    p.choice(
        "selection", selection_, {"tournament", "roulette", "sigma"},
        "How parents are picked: as the best of a few, in proportion to fitness above the worst or "
        "0, or by 1 + (fitness − mean) / 2σ.");
    p.add("tournament", tournament_, "How many meet in a tournament.", {.limits = {1, 1000}});
    p.add("crossover", crossover_, "The chance that a child has two parents.", chance);
    p.choice("crossover_by", crossover_by_, {"gene", "bit"},
             "Where the one cut may fall. Within a real gene it blends the two.");
    p.add("mutation", mutation_, "The chance that a child is mutated.", chance);
    p.choice("mutation_by", mutation_by_, {"gene", "bit"},
             "A real gene takes a Gaussian step, and a binary one has any of its bits flipped; or "
             "single bits flip.");
    p.add("mutations", mutations_, "How many genes or bits a mutation changes.",
          {.limits = {1, 1e6}});
    p.add(
        "step", step_,
        "A real mutation's deviation, as a part of the gene's range, is log-uniform within these.",
        {.limits = {1e-12, 1}});
  }

  void start(const SearchSpace& space) override {
    if (encoding_ == Encoding::real && mutation_by_ == By::bit) {
      throw InvalidParameter("mutation_by", "real genes have no bits; set `encoding: binary`");
    }
    space_ = space;
    size_ = space.bounds.size();
    top_ = std::ldexp(1.0, bits_) - 1;
  }

  void ask(std::span<Candidate> batch, Random& random) override {
    weigh();
    std::vector<double> genome(size_);
    for (Candidate& child : batch) {
      if (fitness_.empty()) {
        for (double& gene : genome) gene = snapped(random.uniform());
        if (&child == batch.data()) genome = encoded(space_.start);
      } else {
        breed(genome, random);
      }
      for (std::size_t i = 0; i < size_; ++i) {
        child.genes[i] = std::lerp(space_.bounds[i].min, space_.bounds[i].max, genome[i]);
      }
    }
  }

  void tell(std::span<const Candidate> batch, Random& /*random*/) override {
    // Children come first, so that they win ties and the population drifts along plateaus.
    std::vector<double> fitness;
    for (const Candidate& child : batch) fitness.push_back(child.fitness);
    const std::size_t old =
        mixing_ ? fitness_.size() : std::min<std::size_t>(elite_, fitness_.size());
    fitness.insert(fitness.end(), fitness_.begin(),
                   fitness_.begin() + static_cast<std::ptrdiff_t>(old));
    std::vector<std::size_t> order(fitness.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return fitness[i]; });
    const auto wanted = std::max<std::size_t>(
        {2, static_cast<std::size_t>(elite_),
         static_cast<std::size_t>(std::lround(parents_ * space_.population))});

    std::vector<double> genomes;
    fitness_.clear();
    for (const std::size_t i : order) {
      if (fitness_.size() == wanted) break;
      const std::vector<double> fresh =
          i < batch.size() ? encoded(batch[i].genes) : std::vector<double>{};
      const std::span<const double> genome = i < batch.size() ? fresh : parent(i - batch.size());
      genomes.insert(genomes.end(), genome.begin(), genome.end());
      fitness_.push_back(fitness[i]);
    }
    genomes_ = std::move(genomes);
  }

  void state(State& state) override {
    state.add_list("genomes", genomes_);
    state.add_list("fitness", fitness_);
    if (!state.loading()) return;
    if (genomes_.size() != fitness_.size() * size_ ||
        !std::ranges::all_of(genomes_, [](double gene) { return gene >= 0 && gene <= 1; }) ||
        std::ranges::any_of(fitness_, [](double fitness) { return std::isnan(fitness); })) {
      throw std::invalid_argument("its parents do not fit these genes");
    }
  }

 private:
  enum class Encoding { real, binary };
  enum class Selection { tournament, roulette, sigma };
  enum class By { gene, bit };

  [[nodiscard]] std::span<const double> parent(std::size_t i) const {
    return std::span(genomes_).subspan(i * size_, size_);
  }
  [[nodiscard]] std::uint64_t bits_of(double gene) const { return std::llround(gene * top_); }
  [[nodiscard]] double gene_of(std::uint64_t bits) const {
    return static_cast<double>(bits) / top_;
  }
  [[nodiscard]] double snapped(double gene) const {
    return encoding_ == Encoding::binary ? gene_of(bits_of(gene)) : gene;
  }

  [[nodiscard]] std::vector<double> encoded(const std::vector<double>& genes) const {
    std::vector<double> genome(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      genome[i] = snapped(to_unit(genes[i], space_.bounds[i]));
    }
    return genome;
  }

  /// Sums up the parents' shares of the roulette wheel. Those that failed, which are last, get
  /// none.
  void weigh() {
    const auto sound = static_cast<std::size_t>(
        std::ranges::count_if(fitness_, [](double f) { return std::isfinite(f); }));
    const std::span<const double> scores = std::span(fitness_).first(sound);
    wheel_.clear();
    if (selection_ == Selection::tournament || scores.empty()) return;
    const double mean = std::reduce(scores.begin(), scores.end()) / static_cast<double>(sound);
    double variance = 0;
    for (const double score : scores)
      variance += (score - mean) * (score - mean) / static_cast<double>(sound);
    double sum = 0;
    for (const double score : scores) {
      if (variance == 0) {
        sum += 1;
      } else if (selection_ == Selection::roulette) {
        sum += score - std::min(0.0, scores.back());
      } else {
        sum += std::max(0.0, 1 + (score - mean) / (2 * std::sqrt(variance)));
      }
      wheel_.push_back(sum);
    }
  }

  /// Parents are sorted, best first.
  std::span<const double> pick(Random& random) const {
    if (!wheel_.empty()) {
      return parent(std::ranges::lower_bound(wheel_, random.uniform() * wheel_.back()) -
                    wheel_.begin());
    }
    std::size_t best = fitness_.size();
    for (int i = 0; i < tournament_; ++i) best = std::min(best, random.below(fitness_.size()));
    return parent(best);
  }

  void breed(std::vector<double>& genome, Random& random) const {
    std::ranges::copy(pick(random), genome.begin());
    if (random.uniform() < crossover_) cross(genome, pick(random), random);
    if (random.uniform() >= mutation_) return;
    const double deviation = step_.min * std::pow(step_.max / step_.min, random.uniform());
    for (int i = 0; i < mutations_; ++i) {
      double& gene = genome[random.below(size_)];
      if (encoding_ == Encoding::real) {
        gene = std::clamp(gene + deviation * random.normal(), 0.0, 1.0);
      } else if (mutation_by_ == By::bit) {
        gene = gene_of(bits_of(gene) ^ std::uint64_t{1} << random.below(bits_));
      } else {
        gene = gene_of(bits_of(gene) ^ (1 + random.below(static_cast<std::size_t>(top_))));
      }
    }
  }

  /// Takes all after one cut from the mate.
  void cross(std::vector<double>& genome, std::span<const double> mate, Random& random) const {
    const std::size_t cut = random.below(size_);
    std::ranges::copy(mate.subspan(cut + 1), genome.begin() + static_cast<std::ptrdiff_t>(cut) + 1);
    if (crossover_by_ == By::gene) return;
    if (encoding_ == Encoding::real) {
      genome[cut] = std::lerp(genome[cut], mate[cut], random.uniform());
    } else {
      const std::uint64_t low = (std::uint64_t{1} << random.below(bits_)) - 1;
      genome[cut] = gene_of((bits_of(genome[cut]) & ~low) | (bits_of(mate[cut]) & low));
    }
  }

  Encoding encoding_ = Encoding::real;
  int bits_ = 20;
  double parents_ = 0.25;
  bool mixing_ = true;
  int elite_ = 1;
  Selection selection_ = Selection::tournament;
  int tournament_ = 2;
  double crossover_ = 0.8;
  By crossover_by_ = By::gene;
  double mutation_ = 1;
  By mutation_by_ = By::gene;
  int mutations_ = 3;
  Range step_{0.02, 0.5};

  SearchSpace space_;
  std::size_t size_ = 0;
  double top_ = 1;
  std::vector<double> genomes_;  ///< Of the parents, one after the other.
  std::vector<double> fitness_;
  std::vector<double> wheel_;
};

}  // namespace

void add_ga(Registry& registry) {
  registry.add<Ga>("ga",
                   "A genetic algorithm, with real or binary genes. Its first generation is "
                   "random, but for the scene's own values.");
}

}  // namespace wriggle
