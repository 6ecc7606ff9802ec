#include "bench/planning/ompl_planner.h"

#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/PathSimplifier.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

namespace wriggle::bench {

namespace ob = ompl::base;
namespace og = ompl::geometric;

Attempt plan_with_ompl(BulletChecker& checker, const Problem& problem, double step, double range) {
  constexpr double patience = 60;  // s
  [[maybe_unused]] static const bool prepared = [] {
    ompl::msg::setLogLevel(ompl::msg::LOG_ERROR);
    ompl::RNG::setSeed(1);
    return true;
  }();

  const auto space = std::make_shared<ob::RealVectorStateSpace>();
  for (const kinematics::Variable& variable : problem.tree.variables) {
    const Range limits = variable.limits.bounded() ? variable.limits : Range{-pi, pi};
    space->addDimension(limits.min, limits.max);
  }
  const auto information = std::make_shared<ob::SpaceInformation>(space);
  information->setStateValidityChecker([&](const ob::State* state) {
    return checker.is_free(
        {state->as<ob::RealVectorStateSpace::StateType>()->values, space->getDimension()});
  });
  information->setStateValidityCheckingResolution(step / space->getMaximumExtent());
  information->setup();

  ob::ScopedState<> start(space);
  ob::ScopedState<> goal(space);
  start = problem.query.start;
  goal = problem.query.goals[0];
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
  if (attempt.solved) {
    og::PathGeometric& path = *definition->getSolutionPath()->as<og::PathGeometric>();
    og::PathSimplifier(information).simplifyMax(path);
    attempt.total_seconds = cpu_seconds() - began;
    attempt.length = path.length();
  }
  return attempt;
}

}  // namespace wriggle::bench
