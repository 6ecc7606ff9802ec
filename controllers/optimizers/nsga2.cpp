// Deb, Pratap, Agarwal and Meyarivan (2002), with simulated binary crossover and polynomial
// mutation.
#include <wriggle/optimizer.h>

#include <algorithm>
#include <numeric>

#include "controllers/controllers.h"
#include "controllers/optimizers/unit_cube.h"

namespace wriggle {
namespace {

bool dominates(const Candidate& a, const Candidate& b) {
  return a.objectives != b.objectives &&
         std::ranges::equal(a.objectives, b.objectives, std::greater_equal());
}

/// From the first front on. In falling order, whatever dominates a candidate comes before it, so
/// each joins the first front in which nothing does.
std::vector<std::vector<Candidate>> fronts_of(std::vector<Candidate> all) {
  std::ranges::stable_sort(all, std::greater(), &Candidate::objectives);
  const auto clones = std::ranges::unique(all, {}, &Candidate::objectives);
  all.erase(clones.begin(), clones.end());
  std::vector<std::vector<Candidate>> fronts;
  for (Candidate& candidate : all) {
    auto front = std::ranges::partition_point(fronts, [&](const std::vector<Candidate>& members) {
      return std::any_of(members.rbegin(), members.rend(),
                         [&](const Candidate& member) { return dominates(member, candidate); });
    });
    if (front == fronts.end()) front = fronts.emplace(front);
    front->push_back(std::move(candidate));
  }
  return fronts;
}

/// The places of a front's members, by falling crowding distance: the size of the box between a
/// member's neighbours.
std::vector<std::size_t> by_crowding(const std::vector<Candidate>& front) {
  std::vector<std::size_t> order(front.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> distances(front.size());
  for (std::size_t o = 0; o < front[0].objectives.size(); ++o) {
    const auto value = [&](std::size_t i) { return front[i].objectives[o]; };
    std::ranges::stable_sort(order, {}, value);
    const double extent = value(order.back()) - value(order.front());
    if (!(extent > 0)) continue;
    distances[order.front()] = distances[order.back()] = unlimited;
    for (std::size_t k = 1; k + 1 < order.size(); ++k)
      distances[order[k]] += (value(order[k + 1]) - value(order[k - 1])) / extent;
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return distances[i]; });
  return order;
}

class Nsga2 final : public Optimizer {
 public:
  void declare(Parameters& p) override {
    p.add("crossover", crossover_, "The chance that a child has two parents.", {.limits = {0, 1}});
    p.add("crossover_index", crossover_index_, "The higher, the nearer a child is to a parent.",
          {.limits = {0, 1000}});
    p.add("mutations", mutations_, "How many of a child's genes mutate, on average.",
          {.limits = {0, unlimited}});
    p.add("mutation_index", mutation_index_, "The higher, the smaller a mutation is.",
          {.limits = {0, 1000}});
  }

  [[nodiscard]] bool takes_objectives() const override { return true; }
  void start(const SearchSpace& space) override { space_ = space; }

  void ask(std::span<Candidate> batch, Random& random) override {
    for (Candidate& child : batch) {
      if (!parents_.empty()) {
        breed(child.genes, random);
        continue;
      }
      for (std::size_t i = 0; i < child.genes.size(); ++i)
        child.genes[i] = from_unit(random.uniform(), space_.bounds[i]);
    }
    if (parents_.empty()) batch[0].genes = space_.start;
  }

  void tell(std::span<const Candidate> batch, Random& /*random*/) override {
    std::ranges::copy_if(batch, std::back_inserter(parents_),
                         [](const Candidate& child) { return std::isfinite(child.fitness); });
    for (std::vector<Candidate>& front : fronts_of(std::exchange(parents_, {}))) {
      for (const std::size_t i : by_crowding(front)) {
        if (std::ssize(parents_) == space_.population) return;
        parents_.push_back(std::move(front[i]));
      }
    }
  }

  [[nodiscard]] std::vector<Candidate> front() const override {
    return parents_.empty() ? parents_ : fronts_of(parents_)[0];
  }

  void state(State& state) override {
    std::vector<double> rows;
    for (const Candidate& parent : parents_) {
      rows.push_back(parent.fitness);
      rows.insert(rows.end(), parent.objectives.begin(), parent.objectives.end());
      rows.insert(rows.end(), parent.genes.begin(), parent.genes.end());
    }
    state.add_list("parents", rows);
    if (!state.loading()) return;
    if (!std::ranges::all_of(rows, [](double number) { return std::isfinite(number); }))
      throw std::invalid_argument("a parent is not finite");
    parents_.clear();
    const std::size_t stride = 1 + space_.objectives + space_.bounds.size();
    for (std::size_t first = 0; first + stride <= rows.size(); first += stride) {
      const double* row = &rows[first];
      const double* genes = row + 1 + space_.objectives;
      parents_.push_back({{genes, row + stride}, *row, {}, {row + 1, genes}});
    }
  }

 private:
  void breed(std::vector<double>& genes, Random& random) const {
    const auto winner = [&]() -> const std::vector<double>& {
      const std::size_t first = random.below(parents_.size());
      return parents_[std::min(first, random.below(parents_.size()))].genes;
    };
    const std::vector<double>& mother = winner();
    const std::vector<double>& father = winner();
    const bool crossed = random.uniform() < crossover_;
    for (std::size_t i = 0; i < genes.size(); ++i) {
      const Range& bounds = space_.bounds[i];
      double gene = to_unit(mother[i], bounds);
      if (crossed && random.uniform() < 0.5) {
        const double u = random.uniform();
        const double beta = std::pow(u < 0.5 ? 2 * u : 0.5 / (1 - u), 1 / (crossover_index_ + 1));
        const double side = random.uniform() < 0.5 ? beta : -beta;
        gene = std::lerp(gene, to_unit(father[i], bounds), (1 + side) / 2);
      }
      if (random.uniform() * static_cast<double>(genes.size()) < mutations_) {
        const double u = random.uniform(-1, 1);
        gene += std::copysign(1 - std::pow(std::abs(u), 1 / (mutation_index_ + 1)), u);
      }
      // The ends of a front often lie at the bounds themselves.
      genes[i] = from_unit(std::clamp(gene, 0.0, 1.0), bounds);
    }
  }

  double crossover_ = 0.9;
  double crossover_index_ = 15;
  double mutations_ = 1;
  double mutation_index_ = 20;

  SearchSpace space_;
  std::vector<Candidate> parents_;  ///< State: by front, and within one the least crowded first.
};

}  // namespace

void add_nsga2(Registry& registry) {
  registry.add<Nsga2>(
      "nsga2",
      "Finds the front of best compromises between `evolve.objectives`. Parents and children "
      "survive by how few others beat them in every objective, and then by how far apart they "
      "are.");
}

}  // namespace wriggle
