// Which controller reads and writes which channels, how often, and through what noise and delay.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/simulation/built_models.h"

namespace wriggle {

/// One controller's connections. Errors are `InvalidParameter`, with paths from the controller.
class Connection final : public Wiring, public Driving {
 public:
  Connection(const Scene& scene, const SceneView& world, const Channels& channels, int model,
             std::size_t controller, const RunningGear* gear);

  [[nodiscard]] std::span<const Channel> actuators() const override { return driven_; }
  [[nodiscard]] double period() const override { return 1 / rate; }
  std::vector<std::size_t> sense(std::string_view pattern, std::string_view parameter) override;
  void signal(Channel channel, const double& value) override;
  [[nodiscard]] const SceneView& scene() const override {
    watches = true;
    return *world_;
  }

  void learn_statistics(std::string_view mean, std::string_view deviation) override {
    statistics = {std::string(mean), std::string(deviation)};
  }

  [[nodiscard]] const RunningGear* gear() const override { return gear_; }

  [[nodiscard]] int model() const { return model_; }
  [[nodiscard]] std::size_t controller() const { return controller_; }

  /// This controller in `scene`, which must have the structure of the one that it was made for.
  [[nodiscard]] const ControllerEntry& entry_in(const Scene& scene) const {
    return scene.models[model_].controllers[controller_];
  }

  /// The first step at or after `step` in which it ticks.
  [[nodiscard]] long next_tick(long step) const;

  std::string path;
  double rate;
  bool adds;
  std::vector<std::string> statistics;  ///< Its parameters for mean and deviation, or none.
  std::vector<std::size_t> inputs;      ///< Channels, in the order of `Tick::sensors`.
  std::vector<std::size_t> outputs;     ///< Channels, in the order of `Tick::actuators`.
  std::vector<ChannelEntry> signals;
  mutable bool watches = false;  ///< Whether its controller has asked for the bodies themselves.

 private:
  const SceneView* world_;
  const Channels* channels_;
  const RunningGear* gear_;
  int model_;
  std::size_t controller_;
  std::string prefix_;
  double steps_per_tick_;
  std::vector<Channel> driven_;
  std::map<std::string, std::vector<std::size_t>, std::less<>> subscribed_;
};

struct Imperfection {
  std::size_t channel;
  double noise;
  std::size_t delay;  ///< Steps.
  Random random;
};

struct SignalGraph {
  /// Connects and starts the scene's controllers. Throws `Error`.
  SignalGraph(const Scene& scene, const SceneView& world, const BuiltModels& models,
              Channels& channels);

  std::vector<Connection> connections;
  std::vector<Imperfection> imperfections;  ///< Only of channels that some controller uses.
};

}  // namespace wriggle
