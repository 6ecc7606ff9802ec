// Worlds of links on a GPU.
#pragma once

#include "physics/gpu/threads.h"
#include "physics/gpu/world_launch.h"
#include "physics/world_lanes.h"

namespace wriggle::gpu {

class Worlds final : public Threads {
 public:
  Worlds(const Device& device, std::span<const Source> sources);

  void load(std::span<const Source> sources) override;

  /// Starts the threads from `first` on again, between two steps of the scene.
  void reload(std::size_t first, std::span<const Source> sources);
  /// Puts a thread's world into a lane, which can then show it but not go on from it.
  void fetch(std::size_t thread, WorldLanes& block, std::size_t lane) const;

 private:
  template <class Record>
  Record* keep(std::span<const Record> records);
  template <class Record>
  Record* allocate(std::size_t count);
  void share_tables();
  void run(const Launch& launch, const Tape& tape) override;

  WorldLaunch own_{};
  std::vector<Device::Memory> kept_;
};

}  // namespace wriggle::gpu
