// The only header that a planner needs, besides those of the capabilities that it asks for.
#pragma once

#include <wriggle/goal.h>
#include <wriggle/model.h>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wriggle {

/// How a model gets to one goal. Times count from when it sets out.
struct Plan {
  using Setting = std::variant<double, std::string, Parameters::Rows>;

  /// One of several lines in `NAME.svg`.
  struct Curve {
    std::string name{};
    std::vector<double> x{};
    std::vector<double> y{};
  };
  struct Plot {
    std::string name{};
    std::string x_label{};
    std::string y_label{};
    std::vector<Curve> curves{};
  };

  /// Why the goal was not reached; empty if it was. The rest may still hold the best attempt.
  std::string failure{};
  double duration = 0;  ///< s, until it has arrived

  /// For `playback`: rows of a time and then a value for each of `actuators`, which are all of the
  /// model's if it names none. The others keep their values.
  std::vector<std::string> actuators{};
  Parameters::Rows keyframes{};

  /// The controller that follows the plan, and its other keys. Where a model has several goals,
  /// rows are appended to those of the goals before. With no name, the model keeps its own
  /// controllers and the keys are the model's.
  std::string controller = "playback";
  std::vector<std::pair<std::string, Setting>> settings{};

  // The rest is optional, and only for the result.
  std::vector<std::string> joint_names{};
  Parameters::Rows path{};                                ///< Waypoints of those joints.
  std::vector<std::pair<std::string, double>> figures{};  ///< Reported, and summed over the goals.
  Drawing drawing{};
  std::vector<Plot> plots{};
  std::vector<std::pair<std::string, std::string>> files{};  ///< Plain names, and their bytes.
};

/// The whole scene under way, seen from the model that is planned for. Each belongs to
/// one thread at a time.
class ForwardModel {
 public:
  /// Fits every forward model that its task made for the same plan and refinement.
  using Saved = std::shared_ptr<const void>;

  virtual ~ForwardModel() = default;

  [[nodiscard]] virtual Saved save() = 0;
  virtual void restore(const Saved& saved) = 0;

  [[nodiscard]] virtual std::span<const Channel> actuators() const = 0;

  /// What the actuators are sent in each step, just as a controller would send it. It is part of
  /// what is saved. It has no effect while a plan is being followed.
  [[nodiscard]] virtual std::span<double> commands() = 0;

  /// Goes on by whole steps. False if the simulation has diverged or been cut off: restore it then.
  virtual bool advance(int steps) = 0;
  [[nodiscard]] virtual double period() const = 0;  ///< s, of one step
  [[nodiscard]] virtual double time() const = 0;    ///< s since the model set out

  /// Reads a channel of the model ("angle.0") or else of the scene ("ball.x"), for as long as this
  /// lives. Empty if there is none.
  [[nodiscard]] virtual std::function<double()> sensor(std::string_view name) const = 0;

  /// Where the part of the model is that the goal means.
  [[nodiscard]] virtual Pose effector() const = 0;

  /// Whether the model is within the goal's tolerances now.
  [[nodiscard]] virtual bool on_goal() const = 0;

  [[nodiscard]] virtual const SceneView& scene() const = 0;
  [[nodiscard]] virtual const Model& model() const = 0;

  /// Any model of the scene; null if there is none of that name.
  [[nodiscard]] virtual const Model* other_model(std::string_view name) const = 0;

  /// Whether the scene is free of events, noise, delays and cut-offs, so that a planner's own copy
  /// of the model would move as this one does.
  [[nodiscard]] virtual bool undisturbed() const = 0;

  /// Null if the model does not have it.
  template <class Capability>
  [[nodiscard]] const Capability* capability() const {
    return dynamic_cast<const Capability*>(&model());
  }
};

/// What came of following a plan in a single run.
struct Arrival {
  std::string failure{};  ///< Empty if the goal was reached.
  double miss = 0;        ///< m, or rad for joints and turns: the worst while it should be held.
  std::vector<Vec3> trace{};  ///< Of the effector, in each step from when the model set out.
};

/// One goal of one model, after the goals before it have been planned.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual const std::string& model() const = 0;
  [[nodiscard]] virtual const Goal& goal() const = 0;

  /// Whether the model's type has a key of this name, for a plan that sets the model's own keys.
  [[nodiscard]] virtual bool model_takes(std::string_view key) const = 0;

  /// The seconds that a plan may last, which may be unlimited.
  [[nodiscard]] virtual double time_allowed() const = 0;

  /// The same for the same scene, seed and goal.
  [[nodiscard]] virtual Random random() const = 0;

  /// A new simulation at the moment when the model sets out. It obeys `commands`, or else follows
  /// `plan`. `refine` multiplies `world.refine`. Any thread may call this and `follow`.
  [[nodiscard]] virtual std::unique_ptr<ForwardModel> simulate(const Plan* plan = nullptr,
                                                               int refine = 1) const = 0;

  /// The test that the host will put the plan to, for a planner that would rather repair it.
  [[nodiscard]] virtual Arrival follow(const Plan& plan, int refine = 1) const = 0;

  /// Tells the user how the search is going.
  virtual void report(double fraction_done, std::string_view status) const = 0;

  /// Where the goal's point is so long after the model sets out, if the model leaves it alone.
  [[nodiscard]] virtual Vec3 goal_point(double /*time*/) const {
    return goal().point.value_or(Vec3{});
  }
};

class Planner : public Plugin {
 public:
  static constexpr Kind kind = Kind::planner;

  /// False if its own keys say what is to be done. It is then called once even without a goal, and
  /// has to test its plan itself.
  [[nodiscard]] virtual bool needs_goal() const { return true; }

  /// Called for each goal in turn. For a task that it cannot take on, it throws InvalidParameter
  /// with a path from the `plan` block, such as "goal.point" or "planner.nodes". A budget counts
  /// work, never the clock's seconds, so that a plan repeats.
  [[nodiscard]] virtual Plan plan(const Task& task) = 0;
};

}  // namespace wriggle
