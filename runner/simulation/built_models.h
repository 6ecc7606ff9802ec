// The models of a scene, built into a world, with their channels.
#pragma once

#include <memory>
#include <vector>

#include "plugins/capabilities/wheeled.h"
#include "runner/scene/scene.h"
#include "runner/simulation/channels.h"

namespace wriggle {

class BuiltModels {
 public:
  /// Builds each model after those that it refers to. Throws `Error`.
  BuiltModels(const Scene& scene, Engine& world, Channels& channels);
  BuiltModels(const BuiltModels&) = delete;
  BuiltModels& operator=(const BuiltModels&) = delete;

  [[nodiscard]] Totals totals(int model) const;

  /// Its centre of mass or, if it has no mass, where it is.
  [[nodiscard]] Vec3 centre(int model) const;

  /// Null unless it is a vehicle.
  [[nodiscard]] const RunningGear* gear(int model) const {
    return members_[model].gear ? &*members_[model].gear : nullptr;
  }

  /// False for scenery.
  [[nodiscard]] bool moves(int model) const { return members_[model].moves; }

  /// Whether a model has asked for random numbers, so that it may differ from trial to trial.
  [[nodiscard]] bool random() const { return random_; }

 private:
  enum class Progress { waiting, building, built };
  struct Member {
    Progress progress = Progress::waiting;
    const Body* first_body = nullptr;
    bool moves = false;
    Vec3 start;
    std::optional<RunningGear> gear;
  };

  void build(int model, Channels& channels);
  void find_running_gear(int model, Site& site, Channels& channels, std::size_t first_channel);
  void add_common_channels(int model, Site& site, Channels& channels);

  const Scene& scene_;
  Engine& world_;
  std::vector<Member> members_;
  bool random_ = false;
};

}  // namespace wriggle
