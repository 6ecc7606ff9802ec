// The steps of a task as a scene gives them, and the acts that they come to.
#pragma once

#include "planners/sequencing/script.h"

namespace wriggle::sequencing {

enum class Action { reach, grasp, relocate, release, open, walk, rest };
enum class Hand { left, right, any };

struct Step {
  Action action = Action::reach;
  std::string object;
  std::string grasp;
  Hand hand = Hand::any;
  std::vector<double> to;
  double turn = 0;
  double heading = automatic;
  std::array<std::vector<double>, 2> points;

  void declare(Parameters& p);
};

/// A step with just one action, checked against the scene.
struct Act {
  Action action;
  std::size_t number;  ///< Of its step.
  const Step* step;
  std::size_t thing = 0;
  Handling handling{};
};

/// Throws InvalidParameter for a step that does not fit the scene, or the steps before it.
std::vector<Act> acts_of(const std::vector<Step>& steps, const PlanningScene& scene,
                         const ForwardModel& model);

}  // namespace wriggle::sequencing
