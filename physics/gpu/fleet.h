// Blocks of lanes whose worlds a GPU steps, for a host that acts between its launches.
#pragma once

#include "physics/gpu/worlds.h"

namespace wriggle::gpu {

/// The blocks keep their actuators and sensors, and take no step themselves. All of it throws
/// `DriverError`.
class Fleet {
 public:
  /// They are loaded, fit each other, and have opened the same channels in the same order. They
  /// must outlive it.
  Fleet(const Device& device, std::vector<WorldLanes*> blocks);

  /// Goes on from what the blocks have been loaded with since.
  void restart();

  /// As `WorldLanes::advance` for each block, in one launch.
  void advance(int steps);
  [[nodiscard]] bool diverged(std::size_t block, std::size_t lane) const {
    return faults_[block][lane] != 0;
  }

 private:
  [[nodiscard]] std::vector<Worlds::Source> sources() const;

  std::vector<WorldLanes*> blocks_;
  std::vector<Lanes> faults_;
  Worlds worlds_;
  Tape tape_;
};

}  // namespace wriggle::gpu
