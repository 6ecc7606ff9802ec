#include "models/robot/manoeuvres.h"

#include <fmt/format.h>

#include <map>

#include "kinematics/jacobian_ik.h"
#include "models/robot/gripper.h"
#include "models/robot/reach.h"

namespace wriggle::robot {
namespace {

using Posture = std::vector<double>;
using Line = std::vector<Posture>;

// m
constexpr double lift_height = 0.025;
constexpr double finger_room = 0.012;  // To each side of the object.
constexpr double least_gap = 0.0015;
constexpr double line_step = 0.01;

Posture joined(Posture arm, const Posture& fingers) {
  arm.insert(arm.end(), fingers.begin(), fingers.end());
  return arm;
}

/// Builds a manoeuvre's keyframes from moves that each begin and end at rest.
class Timeline {
 public:
  Timeline(Posture start, std::vector<double> top_speeds)
      : rows{joined({0}, start)}, now_(std::move(start)), top_speeds_(std::move(top_speeds)) {}

  void move(Line line, double least_time) {
    constexpr int samples = 24;
    line.insert(line.begin(), now_);
    const auto pieces = static_cast<double>(line.size() - 1);
    double time = least_time;
    for (std::size_t k = 1; k < line.size(); ++k) {
      for (std::size_t i = 0; i < now_.size(); ++i)
        time = std::max(time, 2 * pieces * std::abs(line[k][i] - line[k - 1][i]) / top_speeds_[i]);
    }
    const double start = rows.back()[0];
    for (int s = 1; s <= samples; ++s) {
      const double place = pieces * (1 - std::cos(pi * s / samples)) / 2;
      const std::size_t k = std::min(static_cast<std::size_t>(place), line.size() - 2);
      for (std::size_t i = 0; i < now_.size(); ++i)
        now_[i] = std::lerp(line[k][i], line[k + 1][i], place - static_cast<double>(k));
      rows.push_back(joined({start + time * s / samples}, now_));
    }
  }

  Parameters::Rows rows;

 private:
  Posture now_;
  std::vector<double> top_speeds_;
};

std::vector<int> arm_of(const kinematics::JointTree& tree, int hand) {
  std::vector<int> variables;
  for (int frame = hand; frame >= 0; frame = tree.frames[frame].parent) {
    for (int i = 0; i < tree.frames[frame].variable_count(); ++i)
      variables.push_back(tree.frames[frame].variable + i);
  }
  std::ranges::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

/// A state of its checkers is the arm's variables and then the fingers'.
class Handler {
 public:
  Handler(const PlanningScene& scene, std::span<const Servo> servos, int link, int object,
          const Grasping::Load& load, Random random)
      : scene_(scene),
        load_(load),
        object_(object),
        gripper_(scene, link),
        variables_(arm_of(scene.tree, gripper_.hand)),
        arm_(scene.tree.restricted(variables_, scene.posture)),
        random_(random) {
    for (const int variable : variables_) start_.push_back(scene.posture[variable]);
    variables_.insert(variables_.end(), gripper_.variables.begin(), gripper_.variables.end());
    for (const int variable : variables_) {
      if (!servos[variable].by_position) {
        throw InvalidParameter("model", "to handle things, a robot needs `drive: position` on '" +
                                            scene.tree.variables[variable].name + "'");
      }
      top_speeds_.push_back(servos[variable].top_speed);
    }
    for (const int variable : gripper_.variables) {
      finger_targets_.push_back(servos[variable].target);
      fingers_.push_back(scene.posture[variable]);
    }
    const kinematics::JointTree moving = scene.tree.restricted(variables_, scene.posture);
    PlanningScene other = scene;
    std::erase_if(other.holds,
                  [&](const PlanningScene::Hold& hold) { return hold.object == object; });
    other.objects[object].frame = -1;
    other.objects[object].frame_from_object = load.body->pose();
    loose_.emplace(other.checker(moving));
    other.take({gripper_.hand, object}, {});
    holding_.emplace(other.checker(moving));
  }

  void pick(const Grasping::Accept& accept) {
    const Pose object = load_.body->pose();
    std::vector<Grasp> grasps =
        grasps_of(scene_.objects[object_], load_.grasps, gripper_.gap(0) - 2 * least_gap);
    if (grasps.empty()) {
      hinder(fmt::format("'{}' is nowhere narrower than the {:.3g} m that the fingers open",
                         scene_.objects[object_].name, gripper_.gap(0)));
    }
    // The best is at or above the centre of mass, square to the ground, and turns the hand the
    // least.
    const Quat tool = (arm_.poses(start_)[gripper_.hand] * gripper_.hand_from_tool(0)).orientation;
    std::ranges::stable_sort(grasps, {}, [&](const Grasp& grasp) {
      const Quat wanted = object.orientation * grasp.object_from_tool.orientation;
      const double down = -(wanted * Vec3{1, 0, 0}).z;
      const Vec3 lever = object.orientation * (grasp.object_from_tool.position - load_.centre);
      return 80 * std::hypot(lever.x, lever.y) + std::max(15 * lever.z, -60 * lever.z) +
             2 * std::max(0.0, -down) + 0.5 * std::abs(down) * (1 - std::abs(down)) +
             0.3 * norm(rotation_vector(wanted * inverse(tool)));
    });
    for (const Grasp& grasp : grasps) {
      if (const std::optional<Grasping::Manoeuvre> found = picking(grasp); found && accept(*found))
        return;
    }
  }

  void place(const Goal& goal, const Grasping::Accept& accept) {
    const Pose hand_from_object = inverse(arm_.poses(start_)[gripper_.hand]) * load_.body->pose();
    double closure = 0;
    const Posture open = gripper_.values_at(0);
    const Posture closed = gripper_.values_at(1);
    for (std::size_t i = 0; i < open.size(); ++i)
      closure += (fingers_[i] - open[i]) / (closed[i] - open[i]) / static_cast<double>(open.size());
    each_placing(goal, hand_from_object, fingers_, gripper_.gap(closure), start_, accept);
  }

  [[nodiscard]] std::string commonest_hindrance() const {
    if (hindrances_.empty()) return {};
    return std::ranges::max_element(hindrances_, {}, [](const auto& entry) { return entry.second; })
        ->first;
  }

 private:
  void hinder(const std::string& cause, double weight = 1) { hindrances_[cause] += weight; }

  enum class Blocked { no, arm, hand };

  /// The object itself need only be free, since it rests on things.
  Blocked blocked(collision::Checker& checker, const Posture& state, const char* when) {
    for (const collision::Proximity& near : checker.near(state, least_gap)) {
      const auto [first, second] = std::minmax(near.a, near.b);
      const bool own = second < std::ssize(arm_.frames);
      const bool carried = &checker == &*holding_ && (first == object_ || second == object_);
      if ((own || carried) && near.distance > 2e-5) continue;
      hinder(fmt::format("{}, '{}' would touch '{}'", when, checker.objects()[first].name,
                         checker.objects()[second].name));
      return !own && (first >= std::ssize(arm_.frames) || arm_.descends(first, gripper_.hand))
                 ? Blocked::hand
                 : Blocked::arm;
    }
    return Blocked::no;
  }

  [[nodiscard]] std::optional<Posture> solve(const Pose& hand, const Posture& from) const {
    const kinematics::Task task{gripper_.hand, hand.position, hand.orientation};
    kinematics::IkResult result = kinematics::solve_ik(arm_, {&task, 1}, from, {1e-5, 1e-4, 60});
    if (!result.solved) return {};
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (arm_.variables[i].wraps)
        result.values[i] = kinematics::nearest_turn(result.values[i], from[i]);
    }
    return result.values;
  }

  /// Calls `use` on free postures with the hand at a pose, until it returns true or nothing can
  /// help.
  template <class Use>
  Blocked each_posture(collision::Checker& checker, const Pose& hand, const Posture& fingers,
                       const Posture& near, const char* when, const Use& use) {
    constexpr int attempts = 8;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const std::optional<Posture> arm =
          solve(hand, attempt == 0 ? near : kinematics::random_posture(arm_, near, random_));
      if (!arm) {
        hinder(fmt::format("{}, the hand would be out of reach", when), 0.01);
        continue;
      }
      const Blocked by = blocked(checker, joined(*arm, fingers), when);
      if (by == Blocked::hand || (by == Blocked::no && use(*arm))) return by;
    }
    return Blocked::arm;
  }

  /// The arm's postures as the hand goes straight from `from` by `way`; empty if it cannot.
  Line line(collision::Checker& checker, Posture from, const Vec3& way, const Posture& fingers,
            const char* when) {
    const Pose hand = arm_.poses(from)[gripper_.hand];
    const int steps = static_cast<int>(std::ceil(norm(way) / line_step));
    Line postures;
    for (int i = 1; i <= steps; ++i) {
      const std::optional<Posture> next = solve(Pose{1.0 * i / steps * way} * hand, from);
      const auto close = [](double a, double b) { return std::abs(a - b) < 0.2; };
      if (!next || !std::ranges::equal(*next, from, close) ||
          blocked(checker, joined(*next, fingers), when) != Blocked::no)
        return {};
      postures.push_back(from = *next);
    }
    return postures;
  }

  static Line with_fingers(Line line, const Posture& fingers) {
    for (Posture& posture : line) posture = joined(posture, fingers);
    return line;
  }

  /// From the end of a line back to `origin`, where it began.
  static Line reversed(Line line, const Posture& origin) {
    line.back() = origin;
    std::reverse(line.begin(), line.end() - 1);
    return line;
  }

  [[nodiscard]] Grasping::Manoeuvre manoeuvre(Timeline timeline) const {
    Grasping::Manoeuvre result{.keyframes = std::move(timeline.rows)};
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      const std::string& name = scene_.tree.variables[variables_[i]].name;
      result.actuators.push_back("target." + name);
      if (i < start_.size()) result.start.joints.emplace_back(name, result.keyframes[0][i + 1]);
    }
    return result;
  }

  /// The fingertips go past the grasp's middle, as far as there is room.
  std::optional<Grasping::Manoeuvre> picking(const Grasp& grasp) {
    const Pose object = load_.body->pose();
    const Pose tool = object * grasp.object_from_tool;
    const double closure = gripper_.closure_for(grasp.width);
    const Posture open = gripper_.values_at(gripper_.closure_for(grasp.width + 2 * finger_room));
    const Posture shut = gripper_.values_at(closure);
    std::optional<Grasping::Manoeuvre> found;
    for (const double past : {0.009, 0.003}) {
      const Pose hand = tool * Pose{{past, 0, 0}} * inverse(gripper_.hand_from_tool(closure));
      bool placeable = true;
      loose_->move(object_, object);
      const auto complete = [&](const Posture& at) {
        const Vec3 back = tool.orientation * Vec3{-past - grasp.depth - 0.02, 0, 0};
        const Line out = line(*loose_, at, back, open, "on the way in");
        holding_->move(object_, inverse(hand) * object);
        const Line up =
            out.empty() ? out : line(*holding_, at, {0, 0, lift_height}, shut, "on lifting it");
        if (up.empty() ||
            blocked(*loose_, joined(out.back(), fingers_), "before the grasp") != Blocked::no)
          return false;
        placeable = load_.destination == nullptr ||
                    each_placing(*load_.destination, inverse(hand) * object, shut, grasp.width, at,
                                 [](const Grasping::Manoeuvre&) { return true; });
        if (!placeable) return true;
        Timeline timeline(joined(out.back(), finger_targets_), top_speeds_);
        timeline.move({joined(out.back(), open)}, 0.2);
        timeline.move(with_fingers(reversed(out, at), open), 0.6);
        timeline.move({joined(at, shut)}, 0.3);
        timeline.move({joined(at, gripper_.values_at(1))}, 0.2);
        timeline.move(with_fingers(up, gripper_.values_at(1)), 0.4);
        found = manoeuvre(std::move(timeline));
        return true;
      };
      if (each_posture(*loose_, hand, open, start_, "in the grasp", complete) != Blocked::hand ||
          found)
        break;
    }
    return found;
  }

  /// Unless the goal says how, the object stands as it did, at whatever heading suits the arm.
  bool each_placing(const Goal& goal, const Pose& hand_from_object, const Posture& fingers,
                    double width, const Posture& near, const Grasping::Accept& accept) {
    constexpr int headings = 12;
    const Vec3 base = arm_.frames[0].parent_from_joint.position;
    const Pose now = arm_.poses(near)[gripper_.hand] * hand_from_object;
    const auto bearing = [&](const Vec3& point) {
      return std::atan2(point.y - base.y, point.x - base.x);
    };
    const Posture open = gripper_.values_at(gripper_.closure_for(width + 2 * finger_room));
    holding_->move(object_, hand_from_object);
    for (int i = 0; i < (goal.orientation ? 1 : 2 * headings); ++i) {
      // The second time round it is let go a little higher, in case the point is too low.
      const int turns = (i % headings + 1) / 2 * (i % 2 == 0 ? 1 : -1);
      const double turn = bearing(*goal.point) - bearing(now.position) + 2 * pi * turns / headings;
      Pose object{{}, goal.orientation.value_or(rotation({0, 0, 1}, turn) * load_.standing)};
      object.position =
          *goal.point - object.orientation * load_.centre +
          Vec3{0, 0, i < headings ? std::min(1e-3, goal.tolerance / 4) : goal.tolerance / 2};
      const Pose hand = object * inverse(hand_from_object);
      loose_->move(object_, object);
      bool accepted = false;
      each_posture(*holding_, hand, fingers, near, "at its place", [&](const Posture& at) {
        const Vec3 ahead = (hand * gripper_.hand_from_tool(0)).orientation * Vec3{1, 0, 0};
        const Line up = line(*holding_, at, {0, 0, lift_height}, fingers, "on the way down");
        const Line out = up.empty() ? up : line(*loose_, at, -0.06 * ahead, open, "on the way out");
        if (out.empty()) return false;
        Timeline timeline(joined(up.back(), finger_targets_), top_speeds_);
        timeline.move(with_fingers(reversed(up, at), finger_targets_), 0.5);
        timeline.move({joined(at, open)}, 0.4);
        timeline.move(with_fingers(out, open), 0.5);
        accepted = accept(manoeuvre(std::move(timeline)));
        return true;
      });
      if (accepted) return true;
    }
    return false;
  }

  const PlanningScene& scene_;
  const Grasping::Load& load_;
  int object_;
  Gripper gripper_;
  std::vector<int> variables_;
  kinematics::JointTree arm_;
  Random random_;
  Posture start_;
  Posture fingers_;
  Posture finger_targets_;
  std::vector<double> top_speeds_;
  std::optional<collision::Checker> loose_;
  std::optional<collision::Checker> holding_;
  std::map<std::string, double> hindrances_;
};

}  // namespace

std::string offer_manoeuvres(const PlanningScene& scene, std::span<const Servo> servos,
                             const Goal& goal, const Grasping::Load& load, Random random,
                             const Grasping::Accept& accept) {
  const auto object =
      static_cast<int>(std::ranges::find(scene.bodies, load.body) - scene.bodies.begin());
  const std::string& name = scene.objects[object].name;
  const auto hold = std::ranges::find(scene.holds, object, &PlanningScene::Hold::object);
  if (goal.pick.empty()) {
    if (hold == scene.holds.end() || !hold->pinched)
      throw InvalidParameter("goal.place",
                             "'" + name + "' is not between the fingers; `pick` it first");
    Handler handler(scene, servos, hold->frame, object, load, random);
    handler.place(goal, accept);
    return handler.commonest_hindrance();
  }
  const int link =
      goal.link.empty() ? usual_tip(scene.tree) : checked_link(*scene.file, "goal.link", goal.link);
  for (const PlanningScene::Hold& other : scene.holds) {
    if (other.object == object || in_same_hand(scene.tree, other.frame, link))
      throw InvalidParameter("goal.pick",
                             "it still holds '" + scene.objects[other.object].name + "'");
  }
  Handler handler(scene, servos, link, object, load, random);
  handler.pick(accept);
  return "no grasp was found: " + handler.commonest_hindrance();
}

}  // namespace wriggle::robot
