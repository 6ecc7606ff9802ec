#include "bench/planning/ompl_planner.h"

#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/PathSimplifier.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

namespace wriggle::bench {

namespace ob = ompl::base;
namespace og = ompl::geometric;

namespace {

class Space final : public ob::RealVectorStateSpace {
 public:
  Space(const ConfigurationSpace& ours, double step) : ours_(ours), step_(step) {
    for (const Coordinate& coordinate : ours.coordinates()) {
      addDimension(coordinate.range.min, coordinate.range.max);
      weights_.push_back(coordinate.weight);
    }
  }

  [[nodiscard]] std::span<double> values_of(const ob::State* state) const {
    return {state->as<StateType>()->values, weights_.size()};
  }

  /// A cheap stand-in for the space's own, which would slow OMPL's search for neighbours.
  double distance(const ob::State* a, const ob::State* b) const override {
    double sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double change = weights_[i] * (values_of(a)[i] - values_of(b)[i]);
      sum += change * change;
    }
    return std::sqrt(sum);
  }

  unsigned validSegmentCount(const ob::State* a, const ob::State* b) const override {
    return static_cast<unsigned>(std::ceil(ours_.distance(values_of(a), values_of(b)) / step_));
  }

  [[nodiscard]] ob::StateSamplerPtr allocDefaultStateSampler() const override {
    struct Sampler final : ob::RealVectorStateSampler {
      explicit Sampler(const Space* space) : RealVectorStateSampler(space), owner(space) {}
      void sampleUniform(ob::State* state) override {
        owner->ours_.sample(random, owner->values_of(state));
      }

      const Space* owner;
      Random random{rng_.getLocalSeed()};
    };
    return std::make_shared<Sampler>(this);
  }

 private:
  const ConfigurationSpace& ours_;
  double step_;
  std::vector<double> weights_;
};

}  // namespace

Attempt plan_with_ompl(const ConfigurationSpace& ours,
                       const std::function<bool(sampling::View)>& valid,
                       const sampling::Query& query, double step, double range, bool simplify) {
  constexpr double patience = 60;  // s
  [[maybe_unused]] static const bool prepared = [] {
    ompl::msg::setLogLevel(ompl::msg::LOG_ERROR);
    ompl::RNG::setSeed(1);
    return true;
  }();

  const auto space = std::make_shared<Space>(ours, step);
  const auto information = std::make_shared<ob::SpaceInformation>(space);
  information->setStateValidityChecker(
      [&](const ob::State* state) { return valid(space->values_of(state)); });
  information->setup();

  ob::ScopedState<> start(space);
  ob::ScopedState<> goal(space);
  start = query.start;
  goal = query.goals[0];
  const auto definition = std::make_shared<ob::ProblemDefinition>(information);
  definition->setStartAndGoalStates(start, goal);
  og::RRTConnect planner(information);
  planner.setProblemDefinition(definition);
  planner.setRange(range);
  planner.setup();

  Attempt attempt;
  const double began = cpu_seconds();
  attempt.solved = planner.solve(ob::timedPlannerTerminationCondition(patience)) ==
                   ob::PlannerStatus::EXACT_SOLUTION;
  attempt.total_seconds = attempt.search_seconds = cpu_seconds() - began;
  if (attempt.solved && simplify) {
    og::PathGeometric& path = *definition->getSolutionPath()->as<og::PathGeometric>();
    og::PathSimplifier(information).simplifyMax(path);
    attempt.total_seconds = cpu_seconds() - began;
    attempt.length = path.length();
  }
  return attempt;
}

}  // namespace wriggle::bench
