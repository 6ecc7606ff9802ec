// The covariance matrix adaptation evolution strategy, with the equations and constants of Hansen's
// tutorial (2016), negative weights included. The diagonal form is that of Ros and Hansen (2008).
#include <wriggle/optimizer.h>

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

#include "controllers/controllers.h"
#include "controllers/optimizers/unit_cube.h"

namespace wriggle {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index most_for_auto = 200;
constexpr Index most_for_full = 4000;

/// What follows from the numbers of genes and candidates.
struct Rates {
  Rates() = default;
  Rates(double n, Index population, bool diagonal) : weights(population) {
    for (Index i = 0; i < population; ++i)
      weights[i] = std::log(static_cast<double>(population + 1) / static_cast<double>(2 * i + 2));
    const VectorXd good = weights.cwiseMax(0);
    const VectorXd bad = -weights.cwiseMin(0);
    const auto effective = [](const VectorXd& w) { return w.sum() * w.sum() / w.squaredNorm(); };
    parents = effective(good);
    path = (4 + parents / n) / (n + 4 + 2 * parents / n);
    step_path = (parents + 2) / (n + parents + 5);
    damping = 1 + 2 * std::max(0.0, std::sqrt((parents - 1) / (n + 1)) - 1) + step_path;
    const double boost = diagonal ? (n + 2) / 3 : 1;
    rank_one = boost * 2 / ((n + 1.3) * (n + 1.3) + parents);
    rank_many = std::min(1 - rank_one, boost * 2 * (0.25 + parents - 2 + 1 / parents) /
                                           ((n + 2) * (n + 2) + parents));
    const double against =
        std::min({1 + rank_one / rank_many, 1 + 2 * effective(bad) / (parents + 2),
                  (1 - rank_one - rank_many) / (n * rank_many)});
    weights = good / good.sum() - against * bad / bad.sum();
    usual_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  }

  VectorXd weights;  ///< By rank.
  double parents = 0;
  double path = 0, step_path = 0, damping = 0, rank_one = 0, rank_many = 0;
  double usual_length = 0;  ///< Of a standard normal vector.
};

class CmaEs final : public Optimizer {
 public:
  void declare(Parameters& p) override {
    p.add("spread", spread_,
          "The first generation's deviation about the scene's own values, as a part of each gene's "
          "range.",
          {.limits = {1e-9, 1}});
    p.choice("form", form_, {"auto", "full", "diagonal"},
             "Whether it learns how genes go together, or only a scale for each, which costs far "
             "less. `auto` is `full` for up to 200 genes.");
  }

  void start(const SearchSpace& space) override {
    bounds_ = space.bounds;
    n_ = std::ssize(bounds_);
    if (form_ == Form::full && n_ > most_for_full)
      throw InvalidParameter("form", "over 4,000 genes need the `diagonal` form");
    diagonal_ = form_ == Form::diagonal || (form_ == Form::automatic && n_ > most_for_auto);
    rates_ = {static_cast<double>(n_), space.population, diagonal_};
    normals_.resize(n_, space.population);
    mean_.resize(n_);
    for (Index i = 0; i < n_; ++i) mean_[i] = to_unit(space.start[i], bounds_[i]);
    forget();
  }

  void ask(std::span<Candidate> batch, Random& random) override {
    for (double& normal : normals_.reshaped()) normal = random.normal();
    steps_ = scales_.asDiagonal() * normals_;
    if (!diagonal_) steps_ = axes_ * steps_;
    for (Index k = 0; k < steps_.cols(); ++k) {
      for (Index i = 0; i < n_; ++i)
        batch[k].genes[i] = from_unit(mean_[i] + sigma_ * steps_(i, k), bounds_[i]);
    }
  }

  void tell(std::span<const Candidate> batch, Random& random) override {
    std::vector<Index> order(batch.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](Index k) { return batch[k].fitness; });
    VectorXd weights(rates_.weights.size());
    for (Index rank = 0; rank < weights.size(); ++rank) weights[order[rank]] = rates_.weights[rank];
    adapt(weights);

    const double best = batch[order.front()].fitness;
    const bool level = !(best - batch[order[order.size() / 2]].fitness > 1e-14 * std::abs(best));
    level_for_ = level ? level_for_ + 1 : 0;
    if (exhausted()) {
      for (double& gene : mean_) gene = random.uniform();
      forget();
    }
  }

  void state(State& state) override {
    const auto add = [&](std::string_view name, auto& matrix) {
      state.add(name, std::span(matrix.data(), matrix.size()));
    };
    add("mean", mean_);
    add("path", path_);
    add("step_path", step_path_);
    add("covariance", covariance_);
    add("axes", axes_);
    add("scales", scales_);
    state.add("sigma", sigma_);
    state.add("age", age_);
    state.add("level_for", level_for_);
  }

 private:
  enum class Form { automatic, full, diagonal };

  void forget() {
    path_ = step_path_ = VectorXd::Zero(n_);
    scales_ = VectorXd::Ones(n_);
    if (!diagonal_) covariance_ = axes_ = MatrixXd::Identity(n_, n_);
    sigma_ = spread_;
    age_ = level_for_ = 0;
  }

  void adapt(VectorXd weights) {
    const Rates& r = rates_;
    const auto n = static_cast<double>(n_);
    const auto fade_in = [&](VectorXd& path, double rate, const VectorXd& move) {
      path = (1 - rate) * path + std::sqrt(rate * (2 - rate) * r.parents) * move;
    };
    ++age_;

    // Move the mean, and remember the move as it was and as it would be with no covariance.
    const VectorXd move = steps_ * weights.cwiseMax(0);
    VectorXd plain_move = normals_ * weights.cwiseMax(0);
    if (!diagonal_) plain_move = axes_ * plain_move;
    mean_ += sigma_ * move;
    fade_in(step_path_, r.step_path, plain_move);
    const double settled = std::sqrt(1 - std::pow(1 - r.step_path, 2 * age_));
    const bool steady = step_path_.norm() / settled < (1.4 + 2 / (n + 1)) * r.usual_length;
    fade_in(path_, r.path, (steady ? 1 : 0) * move);

    // Stretch the distribution along the path and the good steps, and shrink it along the bad.
    const double kept =
        1 - r.rank_one * (steady ? 1 : 1 - r.path * (2 - r.path)) - r.rank_many * weights.sum();
    for (Index k = 0; k < weights.size(); ++k) {
      if (weights[k] < 0) weights[k] *= n / normals_.col(k).squaredNorm();
    }
    if (diagonal_) {
      const VectorXd variances = kept * scales_.cwiseAbs2() + r.rank_one * path_.cwiseAbs2() +
                                 r.rank_many * steps_.cwiseAbs2() * weights;
      scales_ = variances.cwiseMax(0).cwiseSqrt();
    } else {
      const MatrixXd weighted = r.rank_many * steps_ * weights.asDiagonal();
      covariance_ = kept * covariance_ + r.rank_one * path_ * path_.transpose() +
                    weighted * steps_.transpose();
      // The axes turn slowly, and finding them costs n³.
      if (age_ % (1 + static_cast<int>(0.1 / (n * (r.rank_one + r.rank_many)))) == 0) {
        const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(covariance_);
        axes_ = solver.eigenvectors();
        scales_ = solver.eigenvalues().cwiseMax(0).cwiseSqrt();
      }
    }

    // A path longer than chance would make it calls for longer steps; but not past the cube.
    sigma_ *= std::exp(r.step_path / r.damping * (step_path_.norm() / r.usual_length - 1));
    sigma_ = std::min(sigma_, 1 / scales_.maxCoeff());
  }

  [[nodiscard]] bool exhausted() const {
    const double widest = scales_.maxCoeff();
    return level_for_ >= 10 || !(sigma_ * widest > 1e-14 && scales_.minCoeff() > 1e-7 * widest);
  }

  double spread_ = 0.25;
  Form form_ = Form::automatic;

  std::vector<Range> bounds_;
  Index n_ = 0;
  bool diagonal_ = false;
  Rates rates_;

  // State. A step is `sigma_ · axes_ · scales_` times a standard normal vector.
  VectorXd mean_, path_, step_path_, scales_;
  MatrixXd covariance_, axes_;
  double sigma_ = 0;
  int age_ = 0;        ///< Generations since it last began.
  int level_for_ = 0;  ///< Generations in which the better half have all scored the same.

  // From `ask` to `tell`, with a column for each candidate.
  MatrixXd normals_, steps_;
};

}  // namespace

void add_cma_es(Registry& registry) {
  registry.add<CmaEs>(
      "cma_es",
      "The covariance matrix adaptation evolution strategy: it learns which way and how far to "
      "step. It starts from the scene's own values, so it suits the tuning of a gait that works, "
      "and a population of 10 to 50. Once it has converged, it begins again at a random place.");
}

}  // namespace wriggle
