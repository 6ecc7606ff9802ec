// A scene under way. Simulations share nothing, so any number can run side by side.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "physics/mouse_joint.h"
#include "runner/motion.h"
#include "runner/simulation/built_models.h"
#include "runner/simulation/control_loop.h"
#include "runner/simulation/measures.h"
#include "runner/simulation/tuning.h"

namespace wriggle {

/// Watches the inside of a simulation's steps.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  /// The model at that place in the scene has just taken its part of a refined step.
  virtual void stepped(int model, double dt) = 0;
};

class Prediction;

/// Failures throw `Error`: bad input while it is built, `Status::diverged` while it runs. After
/// that it can be restored, but not stepped.
class Simulation {
 public:
  explicit Simulation(std::unique_ptr<Scene> scene);
  Simulation(const Value& document, const Catalogue& catalogue, const ReadOptions& options = {})
      : Simulation(read_scene(document, catalogue, options)) {}
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// One step of `1 / world.rate`: events, controllers, `world.refine` steps of the world,
  /// measures. It goes on past the scene's end if asked to.
  void step();
  void run_to_end();

  /// The parts of a step, for `Lockstep`. Between the first and the last come `world.refine` of
  /// `step_world`, in which `step_models` comes between finding contacts and solving them.
  void begin_step();
  void step_world();
  void step_models();
  void end_step();
  /// Throws if the world has diverged, or is known to have.
  void check_sound(bool diverged = false) const;

  [[nodiscard]] long steps() const { return steps_; }
  [[nodiscard]] double time() const { return static_cast<double>(steps_) / scene_->world.rate; }
  [[nodiscard]] bool finished() const { return steps_ >= last_step_ || cut_off_ >= 0; }

  /// The measure that ended the rollout early, if one did.
  [[nodiscard]] std::optional<std::string> cut_off() const;

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Engine& world() const { return *world_; }
  [[nodiscard]] Engine& world() { return *world_; }
  [[nodiscard]] const BuiltModels& models() const { return *models_; }
  [[nodiscard]] const Channels& channels() const { return channels_; }
  [[nodiscard]] const SignalGraph& signals() const { return *signals_; }
  [[nodiscard]] const std::vector<MeasurePlan>& measures() const { return plans_; }
  [[nodiscard]] const std::vector<Push>& pushes() const { return pushes_; }
  /// As `ControlLoop::moments`.
  [[nodiscard]] std::vector<double> moments() const { return loop_->moments(0); }

  /// A channel's value now, by its full name.
  [[nodiscard]] double read(std::string_view channel) const;
  [[nodiscard]] Value metrics() const;

  [[nodiscard]] Snapshot save();
  /// From a simulation of the same scene, under any duration.
  void restore(const Snapshot& snapshot);
  [[nodiscard]] std::string state_hash() { return save().hash().hex(); }

  /// Sets live parameters now. The scene must have been read with its bindings.
  void apply(const std::vector<Change>& changes);

  /// From now on a model's controller sends `commands`, which must outlive the simulation.
  void steer(int model, std::span<const double> commands, std::size_t controller = 0);

  /// What the controller of a connection wrote last.
  [[nodiscard]] std::span<const double> written(std::size_t connection) const {
    return loop_->written(connection);
  }
  /// Makes it a future of another. Its own controllers that predict then hold their outputs.
  void stop_predicting();
  /// Has their futures run on a GPU. Throws if there are none, or they cannot go there.
  void predict_on_gpu();
  [[nodiscard]] bool predicts_on_gpu() const;

  /// For the scene's `agent`, between two steps: through any noise and delay.
  [[nodiscard]] double sense(std::size_t channel) const;
  void command(std::size_t channel, double value);

  /// For a caller that steps the bodies elsewhere.
  void redirect(std::size_t channel, Site::Reading read) {
    channels_.set_reading(channel, std::move(read));
  }

  /// What a user does by hand. None of it is state.
  struct Meddling {
    std::map<std::size_t, double> actuators;  ///< By channel; in place of any controller's value.
    std::optional<std::pair<Grab, Vec3>> pull;
  } meddling;

  /// For an audit, which may reach into the world. Null stops the observing.
  Engine& observe(StepObserver* observer) {
    observer_ = observer;
    return *world_;
  }

  [[nodiscard]] Stage stage() const;
  [[nodiscard]] Frame frame() const;

 private:
  void control(std::size_t index, double time, std::span<const double> sensors,
               std::span<double> actuators);
  void notify(const Binding& binding);
  void sample();
  void state(Archive& archive);
  [[nodiscard]] bool shown(const ChannelEntry& channel) const;

  /// Calls each model, naming the one that throws.
  template <class Call>
  void each_model(const Call& call) const;

  // Models may hold on to the world as they are destroyed.
  std::unique_ptr<Engine> world_;
  std::unique_ptr<Scene> scene_;
  Channels channels_;
  std::optional<BuiltModels> models_;
  std::optional<SignalGraph> signals_;
  std::optional<ControlLoop<double>> loop_;
  std::vector<Random> randoms_;  ///< Of each connection.
  std::vector<MeasurePlan> plans_;
  std::vector<Measure<double>> measures_;
  std::vector<Event> events_;
  std::vector<Push> pushes_;
  std::vector<std::unique_ptr<Prediction>> predictions_;  ///< Of each connection; mostly null.
  bool predicts_ = true;
  const ControllerEntry* steered_ = nullptr;
  std::span<const double> commands_;
  StepObserver* observer_ = nullptr;
  long last_step_;
  long steps_ = 0;
  int cut_off_ = -1;
};

}  // namespace wriggle
