// Local searches in which each moment follows from the one before by simulation
// (Cantino, Turk and Isbell, 2008, section 3).
#pragma once

#include <deque>
#include <optional>

#include "planners/forward/search.h"

namespace wriggle::forward {

/// The first three terms of the paper's equation 3, and when a search counts as stuck.
struct DescentSettings {
  double distance = 1;
  double speed = 0.01;
  double effort = 0;
  double fill = automatic;
  double lookahead = 0.15;
  int patience = 2;
  double gain = 0.2;

  void declare(Parameters& parameters);
};

/// Stochastic hill climbing. The other searches change one or two of its decisions.
class Descent {
 public:
  Descent(Search& search, const DescentSettings& settings, const Vec3& target)
      : search_(search), settings_(settings), target_(target) {}
  virtual ~Descent() = default;

  /// Tries one batch and returns where it stands then.
  const Moment& advance(const Moment& from, double pace = 1);

  /// Whether the last batch ended in a local minimum that it cannot leave.
  [[nodiscard]] bool stuck() const { return stuck_; }

  /// Goes on toward the search's goal until it has arrived or given up, or the budget has ended.
  /// Returns null unless it is within the tolerance then.
  const Moment* run(const Moment& from);

 protected:
  [[nodiscard]] virtual double cost(const Moment& moment) const;

  /// Which try to go on from, if any. By default the best, if it is better than `current`.
  virtual std::optional<std::size_t> choose(const Moment& current, std::span<const Moment> tries,
                                            std::span<const double> costs);

  /// It has gained too little for too long. Returns whether to go on.
  virtual bool escape(const Moment& /*stuck*/) { return false; }

  /// How many batches without a gain are too many.
  [[nodiscard]] virtual std::size_t patience() const { return settings_.patience; }

  Search& search_;
  DescentSettings settings_;
  Vec3 target_;

 private:
  double mark_ = unlimited;  ///< The cost when it last gained enough.
  std::size_t stalls_ = 0;
  bool stuck_ = false;
};

/// Adds the fourth term: each local minimum is filled with a point that repels.
class Filling final : public Descent {
 public:
  struct Fill {
    const Moment* moment;
    double radius;  ///< m; a scaled fill doubles the cost of an outline so unlike its own.
  };

  Filling(Search& search, const DescentSettings& settings, const Vec3& target, int most_fills)
      : Descent(search, settings, target), most_(most_fills) {}

  [[nodiscard]] const std::vector<Fill>& fills() const { return fills_; }

 private:
  [[nodiscard]] double cost(const Moment& moment) const override;
  bool escape(const Moment& stuck) override;
  [[nodiscard]] std::size_t patience() const override;
  [[nodiscard]] std::span<const Fill> active() const;

  std::size_t most_;
  std::size_t round_ = 0;
  std::vector<Fill> fills_;
};

/// Takes the first try that Metropolis's rule accepts. It cools geometrically over the budget, from
/// `hottest` to `coldest` times the cost at the start.
class Annealing final : public Descent {
 public:
  Annealing(Search& search, const DescentSettings& settings, double hottest, double coldest)
      : Descent(search, settings, search.goal), hottest_(hottest), coldest_(coldest) {}

 private:
  std::optional<std::size_t> choose(const Moment& current, std::span<const Moment> tries,
                                    std::span<const double> costs) override;
  bool escape(const Moment& /*stuck*/) override { return true; }

  double hottest_;
  double coldest_;
};

/// Continuous tabu search (Siarry and Berthiau, 1997). It always takes the best try, even uphill,
/// but not into a ball round one of the last `tenure` places unless that is the best yet.
class Tabu final : public Descent {
 public:
  /// `radius` is a part of the place's distance from the goal.
  Tabu(Search& search, const DescentSettings& settings, int tenure, double radius)
      : Descent(search, settings, search.goal), tenure_(tenure), radius_(radius) {}

 private:
  std::optional<std::size_t> choose(const Moment& current, std::span<const Moment> tries,
                                    std::span<const double> costs) override;
  bool escape(const Moment& /*stuck*/) override { return true; }

  std::size_t tenure_;
  double radius_;
  double best_ = unlimited;
  std::deque<Vec3> visited_;
};

}  // namespace wriggle::forward
