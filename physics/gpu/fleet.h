// Blocks of lanes whose bodies a GPU steps, for a host that acts between its launches.
#pragma once

#include "physics/gpu/threads.h"

namespace wriggle::gpu {

/// The blocks keep their actuators and sensors, and take no step themselves. All of it throws
/// `DriverError`.
class Fleet {
 public:
  /// They suit `Threads`, and have opened the same channels in the same order. They must outlive
  /// it.
  Fleet(const Device& device, std::vector<Offloadable*> blocks);

  /// Goes on from what the blocks have been loaded with since.
  void restart();

  /// Lane after lane of block after block.
  [[nodiscard]] Threads& threads() const { return *threads_; }

  /// As `WorldLanes::push`. `forces` has x, y and z of block after block.
  void push(std::size_t link, std::span<const std::array<Lanes, 3>> forces);
  /// As `WorldLanes::advance` for each block, in one launch.
  void advance(int steps);
  [[nodiscard]] bool diverged(std::size_t block, std::size_t lane) const {
    return faults_[block][lane] != 0;
  }

 private:
  [[nodiscard]] std::vector<Threads::Source> sources() const;
  /// `of_block` gives the `Lanes` of the block with that index.
  Traced input(const auto& of_block);

  std::vector<Offloadable*> blocks_;
  std::vector<Lanes> faults_;
  std::unique_ptr<Threads> threads_;
  Tape tape_;
};

}  // namespace wriggle::gpu
