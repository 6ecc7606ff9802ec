// MAP-Elites (Mouret and Clune, 2015). A child steps along the line between two elites, as
// Vassiliades and Mouret (2018) propose, and a little in every direction.
#include <wriggle/optimizer.h>

#include <algorithm>
#include <utility>

#include "controllers/controllers.h"
#include "controllers/optimizers/unit_cube.h"

namespace wriggle {
namespace {

constexpr double most_cells = 100'000;

struct DeclaredFeature : Feature {
  void declare(Parameters& p) {
    p.add("range", range, "From the first cell to the last. A candidate outside it is not kept.");
    p.add("cells", cells, "How many equal parts the range is cut into.", {.limits = {1, 1000}});
  }
};

class MapElites final : public Optimizer {
 public:
  void declare(Parameters& p) override {
    p.named("features", features_, "The metrics that span the map, by name.");
    p.add("step", step_,
          "A child's deviation in each gene, as a part of its range, is log-uniform within these.",
          {.limits = {1e-12, 1}});
    p.add("line", line_, "Its deviation along the line to another elite, as a part of that line.",
          {.limits = {0, 2}});
  }

  [[nodiscard]] std::vector<Feature> features() const override {
    return {features_.begin(), features_.end()};
  }

  void start(const SearchSpace& space) override {
    if (features_.empty())
      throw InvalidParameter("features", "a map needs features: metrics, each with its `range`");
    double cells = 1;
    for (const Feature& feature : features_) {
      if (!feature.range.bounded() || feature.range.min == feature.range.max)
        throw InvalidParameter("features." + feature.name, "this needs a `range: [low, high]`");
      cells *= feature.cells;
    }
    if (cells > most_cells) throw InvalidParameter("features", "a map has 100,000 cells at most");
    space_ = space;
    stride_ = 1 + features_.size() + space.bounds.size();
    holders_.assign(static_cast<std::size_t>(cells), nobody);
  }

  void ask(std::span<Candidate> batch, Random& random) override {
    for (Candidate& child : batch) {
      if (size() > 0) {
        breed(child.genes, random);
      } else {
        for (std::size_t i = 0; i < child.genes.size(); ++i)
          child.genes[i] = from_unit(random.uniform(), space_.bounds[i]);
      }
    }
    if (size() == 0) batch[0].genes = space_.start;
  }

  void tell(std::span<const Candidate> batch, Random& /*random*/) override {
    for (const Candidate& child : batch) {
      if (std::isfinite(child.fitness)) offer(child);
    }
  }

  [[nodiscard]] std::vector<Elite> elites() const override {
    std::vector<Elite> all;
    for (const std::size_t holder : holders_) {
      if (holder == nobody) continue;
      const Candidate candidate = unpacked(archive_, holder);
      all.push_back({cell_of(candidate), candidate});
    }
    return all;
  }

  void state(State& state) override {
    state.add_list("archive", archive_);
    if (!state.loading()) return;
    const std::vector<double> loaded = std::exchange(archive_, {});
    std::ranges::fill(holders_, nobody);
    for (std::size_t i = 0; i < loaded.size() / stride_; ++i) offer(unpacked(loaded, i));
  }

 private:
  static constexpr std::size_t nobody = -1;

  [[nodiscard]] std::size_t size() const { return archive_.size() / stride_; }

  [[nodiscard]] Candidate unpacked(const std::vector<double>& archive, std::size_t index) const {
    const double* fitness = &archive[index * stride_];
    const double* genes = fitness + 1 + features_.size();
    return {{genes, fitness + stride_}, *fitness, {fitness + 1, genes}};
  }

  /// Empty for a candidate that is off the map.
  [[nodiscard]] std::vector<int> cell_of(const Candidate& candidate) const {
    std::vector<int> cell;
    for (const Feature& feature : features_) {
      const double place = to_unit(candidate.features[cell.size()], feature.range);
      if (!(place >= 0 && place <= 1)) return {};
      cell.push_back(std::min(static_cast<int>(place * feature.cells), feature.cells - 1));
    }
    return cell;
  }

  void offer(const Candidate& child) {
    const std::vector<int> cell = cell_of(child);
    if (cell.empty()) return;
    std::size_t index = 0;
    for (std::size_t f = 0; f < cell.size(); ++f) index = index * features_[f].cells + cell[f];
    std::size_t& holder = holders_[index];
    if (holder == nobody) {
      holder = size();
      archive_.resize(archive_.size() + stride_, -unlimited);
    }
    double* entry = &archive_[holder * stride_];
    if (child.fitness < *entry) return;
    *entry = child.fitness;
    std::ranges::copy(child.genes, std::ranges::copy(child.features, entry + 1).out);
  }

  void breed(std::vector<double>& genes, Random& random) const {
    const auto any_elite = [&] {
      return &archive_[(random.below(size()) + 1) * stride_ - genes.size()];
    };
    const double* parent = any_elite();
    const double* other = any_elite();
    const double along = line_ * random.normal();
    const double step = step_.min * std::pow(step_.max / step_.min, random.uniform());
    for (std::size_t i = 0; i < genes.size(); ++i) {
      const Range& bounds = space_.bounds[i];
      const double between = to_unit(std::lerp(parent[i], other[i], along), bounds);
      genes[i] = from_unit(between + step * random.normal(), bounds);
    }
  }

  std::vector<DeclaredFeature> features_;
  Range step_{0.003, 0.1};
  double line_ = 0.2;

  SearchSpace space_;
  std::size_t stride_ = 1;
  std::vector<double> archive_;       ///< State: each elite's fitness, features and genes.
  std::vector<std::size_t> holders_;  ///< For each cell, its elite's place in the archive.
};

}  // namespace

void add_map_elites(Registry& registry) {
  registry.add<MapElites>(
      "map_elites",
      "Keeps the best candidate in each cell of a map over any metrics, and breeds from them all. "
      "It shows what a body can do, and not only its one best.");
}

}  // namespace wriggle
