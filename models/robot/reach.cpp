#include "models/robot/reach.h"

#include <fmt/format.h>

#include "formats/plain_text.h"
#include "models/robot/carry_space.h"
#include "models/robot/joint_space.h"

namespace wriggle::robot {
namespace {

using kinematics::Frame;
using kinematics::JointTree;
using Path = MotionProblem::Path;
using Posture = std::vector<double>;

/// A gripper's joints are those that share a variable.
bool is_gripper(const JointTree& tree, int frame) {
  const int variable = tree.frames[frame].variable;
  return variable >= 0 && std::ranges::count(tree.frames, variable, &Frame::variable) > 1;
}

/// The variables of the frames that `chosen` agrees to, in the tree's order.
template <class Chosen>
std::vector<int> variables_of(const JointTree& tree, const Chosen& chosen) {
  std::set<int> found;
  for (int frame = 0; frame < std::ssize(tree.frames); ++frame) {
    for (int i = 0; i < tree.frames[frame].variable_count() && chosen(frame); ++i) {
      found.insert(tree.frames[frame].variable + i);
    }
  }
  return {found.begin(), found.end()};
}

/// The part of a planning scene that a plan moves.
struct Moving {
  Moving(const PlanningScene& scene, const std::vector<int>& variables)
      : tree(scene.tree.restricted(variables, scene.posture)),
        checker(scene.checker(tree)),
        start(pick(scene.posture, variables)) {
    if (variables.empty()) throw InvalidParameter("goal", "no joint can move the robot there");
    if (const std::string contact = PlanningScene::contact(checker, start); !contact.empty()) {
      throw InvalidParameter("model", "it starts in collision: " + contact);
    }
  }

  static Posture pick(const Posture& posture, const std::vector<int>& variables) {
    Posture picked;
    for (const int variable : variables) picked.push_back(posture[variable]);
    return picked;
  }

  [[nodiscard]] MotionProblem problem() const {
    MotionProblem result{.outline = outline_of(tree, checker.objects())};
    for (const auto& variable : tree.variables) result.joints.push_back({variable.name});
    return result;
  }

  JointTree tree;
  collision::Checker checker;
  Posture start;
};

/// For each limb that moves, the frame that stands for its end in drawings.
std::vector<int> tips_of(const JointTree& tree) {
  std::vector<int> tips;
  for (int frame = 0; frame < std::ssize(tree.frames); ++frame) {
    const int above = tree.frames[frame].parent;
    if (!tips.empty() && in_same_hand(tree, frame, tips.back()) && above >= 0) {
      tips.back() = frame;
    } else if (tree.frames[frame].variable >= 0) {
      tips.push_back(frame);
    }
  }
  return tips;
}

MotionProblem in_joint_space(Moving moving, Path goals, double clearance, std::vector<int> tips) {
  MotionProblem problem = moving.problem();
  Path ends = goals;
  ends.push_back(moving.start);
  moving.checker.keep_clear(clearance, ends);

  // A joint without limits is sampled somewhat beyond both ends.
  for (std::size_t i = 0; i < moving.start.size(); ++i) {
    Range& limits = moving.tree.variables[i].limits;
    const auto [low, high] =
        std::ranges::minmax(ends, {}, [i](const Posture& end) { return end[i]; });
    if (!limits.bounded()) limits = {low[i] - pi, high[i] + pi};
  }
  problem.start = moving.start;
  problem.goals = std::move(goals);
  problem.space = std::make_unique<JointSpace>(std::move(moving.tree), std::move(moving.checker),
                                               std::move(tips));
  problem.waypoints = [coordinates = problem.space->coordinates()](Path path) {
    for (std::size_t k = 1; k < path.size(); ++k) {
      for (std::size_t i = 0; i < coordinates.size(); ++i) {
        if (coordinates[i].wraps) path[k][i] = kinematics::nearest_turn(path[k][i], path[k - 1][i]);
      }
    }
    return path;
  };
  return problem;
}

/// The joints above and below those that the goal names may move too, and end where they began.
MotionProblem to_joints(const PlanningScene& scene, const Goal& goal, double clearance) {
  const JointTree& tree = scene.tree;
  Posture end = scene.posture;
  std::vector<int> named;
  for (const auto& [name, value] : goal.joints) {
    const int variable = checked_variable(*scene.file, "goal.joints", name, value);
    end[variable] = value;
    named.push_back(static_cast<int>(std::ranges::find_if(tree.frames,
                                                          [&](const Frame& frame) {
                                                            return variable >= frame.variable &&
                                                                   variable <
                                                                       frame.variable +
                                                                           frame.variable_count();
                                                          }) -
                                     tree.frames.begin()));
  }
  const auto pinches = [&](int frame) {
    return std::ranges::any_of(scene.holds, [&](const PlanningScene::Hold& hold) {
      return hold.pinched && frame > hold.frame && tree.descends(frame, hold.frame);
    });
  };
  const std::vector<int> variables = variables_of(tree, [&](int frame) {
    return std::ranges::any_of(named, [&](int other) {
      return frame == other || (!is_gripper(tree, frame) && !pinches(frame) &&
                                (tree.descends(frame, other) || tree.descends(other, frame)));
    });
  });
  Moving moving(scene, variables);
  end = Moving::pick(end, variables);
  if (const std::string contact = PlanningScene::contact(moving.checker, end); !contact.empty()) {
    throw InvalidParameter("goal.joints", "the goal is in collision: " + contact);
  }
  std::vector<int> tips = tips_of(moving.tree);
  return in_joint_space(std::move(moving), {end}, clearance, std::move(tips));
}

MotionProblem to_place(const PlanningScene& scene, const Goal& goal, int frame, double clearance,
                       Random random) {
  const JointTree& tree = scene.tree;
  Moving moving(scene, variables_of(tree, [&](int other) {
                  return tree.descends(frame, other) && !is_gripper(tree, other);
                }));
  const auto postures = [&](collision::Checker* checker) {
    return goal_postures(moving.tree, {frame, goal.point, goal.orientation}, goal.tolerance,
                         moving.start, checker, clearance, random);
  };
  Path goals = postures(&moving.checker);
  std::string contact;
  for (const Posture& posture : goals.empty() ? postures(nullptr) : Path{}) {
    const std::string met = PlanningScene::contact(moving.checker, posture);
    if (met.empty()) goals.push_back(posture);
    if (contact.empty()) contact = met;
  }
  if (!goals.empty())
    return in_joint_space(std::move(moving), std::move(goals), clearance, {frame});

  if (!contact.empty()) {
    throw InvalidParameter("goal",
                           "each posture found for the goal is in collision; in the "
                           "nearest, " +
                               contact);
  }
  return {.reason = fmt::format("'{}' cannot reach the goal within the joints' limits",
                                tree.frames[frame].name)};
}

/// The configurations with the object at `pose` whose elbows have swivelled the least.
Path carrying_at(CarrySpace& space, const Pose& pose, Random random, std::string& contact) {
  constexpr int attempts = 400;
  const Posture plain = space.configuration_at(pose);
  Path goals;
  Posture drawn(plain.size());
  for (int attempt = 0; attempt < attempts && goals.size() < 4; ++attempt) {
    Posture goal = plain;
    space.sample(random, drawn);
    for (std::size_t i = 6; i < goal.size(); ++i) {
      goal[i] = std::lerp(plain[i], drawn[i], static_cast<double>(attempt) / attempts);
    }
    const Posture joints = space.joints(goal);
    if (joints.empty()) continue;
    contact = PlanningScene::contact(space.checker(), joints);
    if (contact.empty()) goals.push_back(goal);
  }
  return goals;
}

MotionProblem to_carry(const PlanningScene& scene, const Goal& goal, int object, double clearance,
                       Random random) {
  const collision::Object& held = scene.objects[object];
  const std::vector<Pose> poses = scene.tree.poses(scene.posture);
  const Pose start = poses[held.frame] * held.frame_from_object;
  std::vector<CarrySpace::Hand> hands;
  std::vector<int> variables;
  for (const PlanningScene::Hold& hold : scene.holds) {
    if (hold.object != object) continue;
    const std::optional<kinematics::Limb> limb = kinematics::Limb::find(scene.tree, hold.frame);
    if (!limb || std::ranges::count(variables, limb->variables()[0]) > 0) {
      throw InvalidParameter(
          "model", fmt::format("to carry '{}' in several hands, '{}' must end an arm of its own "
                               "with seven joints and a spherical shoulder and wrist",
                               held.name, scene.tree.frames[hold.frame].name));
    }
    kinematics::Limb::Angles angles{};
    for (std::size_t i = 0; const int variable : limb->variables()) {
      variables.push_back(variable);
      angles[i++] = scene.posture[variable];
    }
    hands.push_back({*limb, inverse(poses[limb->base()]), inverse(start) * poses[hold.frame],
                     limb->posture_of(angles)});
  }

  Moving moving(scene, variables);
  MotionProblem problem = moving.problem();
  const Pose end{goal.point.value_or(start.position), goal.orientation.value_or(start.orientation)};
  auto space = std::make_unique<CarrySpace>(hands, std::move(moving.checker), start, end);
  problem.start = space->configuration_at(start);
  std::string contact;
  problem.goals = carrying_at(*space, end, random, contact);
  if (problem.goals.empty() && !contact.empty()) {
    throw InvalidParameter("goal", "the goal is in collision: " + contact);
  }
  if (problem.goals.empty())
    return {.reason = "the hands cannot both hold '" + held.name + "' there"};

  Path ends{moving.start};
  for (const Posture& configuration : problem.goals) ends.push_back(space->joints(configuration));
  space->checker().keep_clear(clearance, ends);
  problem.waypoints = [&carry = *space, first = moving.start](const Path& path) {
    Path waypoints{first};
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (!carry.follow(path[i - 1], path[i], waypoints)) {
        throw std::runtime_error("an arm passes through gimbal lock; try another seed");
      }
    }
    return waypoints;
  };
  problem.space = std::move(space);
  return problem;
}

}  // namespace

MotionProblem pose_problem(const PlanningScene& scene, const Goal& goal, double clearance,
                           Random random) {
  // Arms that share an object move only with it.
  for (const PlanningScene::Hold& hold : scene.holds) {
    if (std::ranges::count(scene.holds, hold.object, &PlanningScene::Hold::object) < 2) continue;
    const std::string& name = scene.objects[hold.object].name;
    if (!goal.joints.empty() || (!goal.link.empty() && goal.link != name)) {
      throw InvalidParameter("goal", fmt::format("several hands hold '{}', so the goal must be a "
                                                 "point or a pose for it",
                                                 name));
    }
    return to_carry(scene, goal, hold.object, clearance, random);
  }
  if (!goal.joints.empty()) return to_joints(scene, goal, clearance);

  // What one hand holds is as good as a link.
  for (const PlanningScene::Hold& hold : scene.holds) {
    const collision::Object& held = scene.objects[hold.object];
    if (held.name != goal.link) continue;
    PlanningScene extended = scene;
    extended.tree.frames.push_back({held.name, hold.frame, held.frame_from_object});
    return to_place(extended, goal, static_cast<int>(scene.tree.frames.size()), clearance, random);
  }
  const int frame =
      goal.link.empty() ? usual_tip(scene.tree) : checked_link(*scene.file, "goal.link", goal.link);
  return to_place(scene, goal, frame, clearance, random);
}

int usual_tip(const JointTree& tree) {
  std::vector<int> depths(tree.frames.size());
  int tip = 0;
  for (int frame = 1; frame < std::ssize(tree.frames); ++frame) {
    const int above = depths[tree.frames[frame].parent];
    depths[frame] =
        above < 0 || is_gripper(tree, frame) ? -1 : above + tree.frames[frame].variable_count();
    if (depths[frame] >= depths[tip]) tip = frame;
  }
  return tip;
}

int checked_variable(const RobotFile& file, const std::string& prefix, const std::string& name,
                     double value) {
  const auto refuse = [&](const std::string& cause) {
    throw InvalidParameter(prefix + "." + name, cause);
  };
  const int variable = file.tree.find_variable(name);
  if (variable < 0) {
    for (const urdf::Link& link : file.description.links) {
      if (link.joint.name != name || link.parent < 0) continue;
      if (link.joint.type == urdf::Joint::Type::fixed) refuse("the joint '" + name + "' is fixed");
      if (!link.joint.mimic) continue;
      refuse(fmt::format("the joint '{}' mimics '{}'; set that one", name,
                         file.description.links[link.joint.mimic->leader].joint.name));
    }
    std::vector<std::string> known;
    known.reserve(file.tree.variables.size());
    for (const kinematics::Variable& other : file.tree.variables) known.push_back(other.name);
    refuse(fmt::format("there is no joint '{}'. {}", name, suggestion(name, known)));
  }
  const Range& limits = file.tree.variables[variable].limits;
  if (value < limits.min || value > limits.max) {
    refuse(fmt::format("{} is beyond the limits of the joint '{}', {} to {}", value, name,
                       limits.min, limits.max));
  }
  return variable;
}

int checked_link(const RobotFile& file, const std::string& key, const std::string& name) {
  if (const int link = file.description.find(name); link >= 0) return link;
  std::vector<std::string> known;
  known.reserve(file.links.size());
  for (const urdf::Link& link : file.description.links) known.push_back(link.name);
  throw InvalidParameter(key,
                         fmt::format("there is no link '{}'. {}", name, suggestion(name, known)));
}

}  // namespace wriggle::robot
