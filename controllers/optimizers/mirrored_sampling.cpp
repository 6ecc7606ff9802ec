// Evolution strategies that estimate a gradient from pairs of samples about one centre. Their cost
// is linear in the number of genes.
#include <wriggle/optimizer.h>

#include <algorithm>
#include <numeric>

#include "controllers/controllers.h"
#include "controllers/optimizers/unit_cube.h"

namespace wriggle {
namespace {

class MirroredSampling : public Optimizer {
 public:
  void start(const SearchSpace& space) override {
    bounds_ = space.bounds;
    centre_.resize(bounds_.size());
    for (std::size_t i = 0; i < bounds_.size(); ++i)
      centre_[i] = to_unit(space.start[i], bounds_[i]);
    pairs_ = space.population / 2;
    generations_ = space.generations;
    directions_.resize(pairs_ * centre_.size());
  }

  // An odd candidate out is the centre itself.
  void ask(std::span<Candidate> batch, Random& random) final {
    for (float& part : directions_) part = static_cast<float>(random.normal());
    for (std::size_t k = 0; k < batch.size(); ++k) {
      const double reach = k / 2 == pairs_ ? 0 : k % 2 == 0 ? spread_ : -spread_;
      const std::span<const float> along = direction(k / 2 % pairs_);
      for (std::size_t i = 0; i < centre_.size(); ++i)
        batch[k].genes[i] = gene(i, centre_[i] + reach * along[i]);
    }
  }

  void tell(std::span<const Candidate> batch, Random& /*random*/) final {
    // A failure counts as the worst of the others.
    std::vector<double> scores;
    double worst = unlimited;
    for (const Candidate& candidate : batch.first(2 * pairs_)) {
      scores.push_back(candidate.fitness);
      if (std::isfinite(candidate.fitness)) worst = std::min(worst, candidate.fitness);
    }
    if (worst == unlimited) return;
    for (double& score : scores) score = std::max(score, worst);

    const std::vector<double> weights = weigh(scores);
    std::vector<double> gradient(centre_.size());
    for (std::size_t k = 0; k < pairs_; ++k) {
      const std::span<const float> along = direction(k);
      for (std::size_t i = 0; i < along.size() && weights[k] != 0; ++i)
        gradient[i] += weights[k] * along[i];
    }
    const double step = step_ * std::pow(decay_, static_cast<double>(age_++) / generations_);
    shape(gradient);
    for (std::size_t i = 0; i < centre_.size(); ++i)
      centre_[i] = std::clamp(centre_[i] + step * gradient[i], 0.0, 1.0);
  }

  [[nodiscard]] std::vector<double> centre() const final {
    std::vector<double> genes(centre_.size());
    for (std::size_t i = 0; i < genes.size(); ++i) genes[i] = gene(i, centre_[i]);
    return genes;
  }

  void state(State& state) override {
    state.add("centre", centre_);
    state.add("age", age_);
  }

 protected:
  MirroredSampling(double spread, double step) : spread_(spread), step_(step) {}

  void declare_sampling(Parameters& p) {
    p.add("spread", spread_,
          "The samples' deviation from the centre, as a part of each gene's range.",
          {.limits = {1e-9, 1}});
    p.add("step", step_, "The learning rate, as a part of each gene's range.", {.limits = {0, 1}});
    p.add("decay", decay_, "What part of the step is left by the last generation.",
          {.limits = {1e-6, 1}});
  }

  /// How much each direction counts. Pair k scored `scores[2 k]` along it and the next against it.
  [[nodiscard]] virtual std::vector<double> weigh(std::span<const double> scores) const = 0;
  /// Turns their weighted sum into the move for a step of 1.
  virtual void shape(std::span<double> /*gradient*/) {}

  [[nodiscard]] int age() const { return age_; }

 private:
  [[nodiscard]] std::span<const float> direction(std::size_t pair) const {
    return std::span(directions_).subspan(pair * centre_.size(), centre_.size());
  }
  // Mirroring at the bounds, as other optimizers do, would make both of a pair the same there.
  [[nodiscard]] double gene(std::size_t i, double unit) const {
    const auto [low, high] = bounds_[i];
    return std::clamp(low + unit * (high - low), low, high);
  }

  double spread_;
  double step_;
  double decay_ = 1;

  std::vector<Range> bounds_;
  std::size_t pairs_ = 0;
  int generations_ = 1;
  std::vector<double> centre_;     ///< State, in the unit cube.
  int age_ = 0;                    ///< State: the steps taken.
  std::vector<float> directions_;  ///< From `ask` to `tell`.
};

/// Algorithm 2 of Mania, Guy and Recht (2018). The controller normalises its own sensors.
class Ars final : public MirroredSampling {
 public:
  Ars() : MirroredSampling(0.0075, 0.005) {}

  void declare(Parameters& p) override {
    declare_sampling(p);
    p.add("top", top_, "The part of the pairs that count, by the better score of each.",
          {.limits = {0, 1}});
  }

 private:
  // Σ (r₊ − r₋) δ / (b σ) over the b best pairs, where σ is the deviation of their 2 b scores.
  [[nodiscard]] std::vector<double> weigh(std::span<const double> scores) const override {
    std::vector<double> weights(scores.size() / 2);
    std::vector<std::size_t> best(weights.size());
    std::iota(best.begin(), best.end(), 0);
    std::ranges::stable_sort(best, std::greater(), [&](std::size_t k) {
      return std::max(scores[2 * k], scores[2 * k + 1]);
    });
    best.resize(std::max(1L, std::lround(top_ * static_cast<double>(best.size()))));
    const auto count = static_cast<double>(best.size());

    double mean = 0;
    double variance = 0;
    for (const std::size_t k : best) mean += (scores[2 * k] + scores[2 * k + 1]) / (2 * count);
    for (const std::size_t k : best) {
      for (const double score : scores.subspan(2 * k, 2))
        variance += (score - mean) * (score - mean) / (2 * count);
    }
    if (!(variance > 0 && variance < unlimited)) return weights;
    for (const std::size_t k : best)
      weights[k] = (scores[2 * k] - scores[2 * k + 1]) / (count * std::sqrt(variance));
    return weights;
  }

  double top_ = 0.5;
};

/// Salimans and others (2017), with Adam (Kingma and Ba, 2015).
class OpenAiEs final : public MirroredSampling {
 public:
  OpenAiEs() : MirroredSampling(0.0075, 0.002) {}

  void declare(Parameters& p) override { declare_sampling(p); }

  void start(const SearchSpace& space) override {
    MirroredSampling::start(space);
    momentum_.resize(space.bounds.size());
    squares_.resize(space.bounds.size());
  }

  void state(State& state) override {
    MirroredSampling::state(state);
    state.add("momentum", momentum_);
    state.add("squares", squares_);
  }

 private:
  // Scores give way to their ranks, from −½ to ½. Those that tie share theirs.
  [[nodiscard]] std::vector<double> weigh(std::span<const double> scores) const override {
    std::vector<double> sorted(scores.begin(), scores.end());
    std::ranges::sort(sorted);
    const auto count = static_cast<double>(scores.size());
    const auto rank = [&](double score) {
      const auto [first, end] = std::ranges::equal_range(sorted, score);
      const auto twice = (first - sorted.begin()) + (end - sorted.begin()) - 1;
      return static_cast<double>(twice) / (2 * (count - 1)) - 0.5;
    };
    std::vector<double> weights;
    for (std::size_t k = 0; k < scores.size(); k += 2)
      weights.push_back((rank(scores[k]) - rank(scores[k + 1])) / count);
    return weights;
  }

  void shape(std::span<double> gradient) override {
    constexpr double beta1 = 0.9;
    constexpr double beta2 = 0.999;
    const double filled1 = 1 - std::pow(beta1, age());
    const double filled2 = 1 - std::pow(beta2, age());
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      momentum_[i] = beta1 * momentum_[i] + (1 - beta1) * gradient[i];
      squares_[i] = beta2 * squares_[i] + (1 - beta2) * gradient[i] * gradient[i];
      gradient[i] = momentum_[i] / filled1 / (std::sqrt(squares_[i] / filled2) + 1e-8);
    }
  }

  std::vector<double> momentum_, squares_;  ///< State: Adam's two moments.
};

}  // namespace

void add_ars(Registry& registry) {
  registry.add<Ars>(
      "ars",
      "Augmented random search, for a linear or small `mlp`. From the scene's own values, it tries "
      "pairs of opposite steps and moves along the best, each generation on new draws.");
}

void add_openai_es(Registry& registry) {
  registry.add<OpenAiEs>(
      "openai_es",
      "An evolution strategy for nets of up to 100,000 weights. It ranks pairs of opposite steps "
      "from the scene's own values and follows that gradient by Adam, each generation on new "
      "draws.");
}

}  // namespace wriggle
