// Plays out the steps of a task on a planning scene of its own. It is a value: a copy can try a
// step.
#pragma once

#include "kinematics/figure/reach_space.h"
#include "kinematics/figure/reacher.h"
#include "planners/sampling/motion.h"
#include "planners/sequencing/script.h"

namespace wriggle::sequencing {

/// Each step returns whether it could be done. After one that could not, only `script.checks` is of
/// use.
class Performer {
 public:
  Performer(PlanningScene start, const sampling::MotionSettings& settings, Random stream);

  PlanningScene scene;
  Script script;
  Random random;
  std::size_t walked_until =
      0;  ///< The frames up to the end of the last walk, which a reach may overlap.

  bool reach(const HandGoals& goals);
  bool grasp(Side hand, std::size_t thing, const Handling::Grasp& grasp);
  bool relocate(Side hand, const Pose& world_from_thing);

  /// Takes what a hand holds along its joint, with the hand following exactly.
  bool work(Side hand, const Handling::Mechanism& mechanism, double to);
  void release(Side hand);

  /// Stands upright. Empty hands hang, and full ones are carried in front.
  bool rest();

 private:
  /// A hand that is at a thing, and so has to come and go straight.
  struct Contact {
    Side hand;
    std::size_t thing;
    Reacher::Manner manner;
    HandGoals goals;
  };

  [[nodiscard]] ReachSpace space_for(const HandGoals& goals,
                                     const std::optional<std::size_t>& thing) const;
  bool arrive(const HandGoals& goals, const std::optional<Contact>& contact);
  bool move(ReachSpace& space, const Configuration& goal, const std::optional<Contact>& arrival);
  [[nodiscard]] sampling::Path withdrawal(sampling::Search& search, const ReachSpace& space,
                                          const Configuration& from, const Contact& contact) const;
  void turn_fingers(Side hand, double angle);
  void show(const Posture& posture);

  const sampling::MotionSettings* settings_;
  std::optional<Contact> contact_;
};

HandGoals for_hand(Side hand, const Pose& tool);

}  // namespace wriggle::sequencing
