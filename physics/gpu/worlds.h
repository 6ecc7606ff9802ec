// Worlds of one structure on a GPU, a thread for each.
#pragma once

#include <vector>

#include "physics/gpu/driver.h"
#include "physics/gpu/launch.h"
#include "physics/world_lanes.h"
#include "plugins/capabilities/tape.h"

namespace wriggle::gpu {

/// All of it throws `DriverError`.
class Worlds {
 public:
  struct Source {
    const WorldLanes* block;
    std::size_t lane;
  };

  /// From lanes that fit each other and have taken no step.
  Worlds(const Device& device, std::span<const Source> sources);

  /// Starts again from as many lanes of the same structure.
  void load(std::span<const Source> sources);

  /// Plays what is on the tape and takes it off. Returns the rows that it recorded.
  std::span<const float> play(Tape& tape);

  /// It plays no more, and what it records means nothing.
  void retire(std::size_t lane) { retired_[lane] = 1; }

 private:
  /// Memory that is made anew when it is too small.
  struct Buffer {
    Device::Memory memory{nullptr, {}};
    std::size_t bytes = 0;
  };

  template <class Record>
  Record* keep(std::span<const Record> records);
  template <class Record>
  Record* allocate(std::size_t count);
  void* reserve(Buffer& buffer, std::size_t bytes) const;
  void share_tables();
  void load_registers(const Tape& tape);

  const Device& device_;
  Launch launch_;
  std::vector<Device::Memory> kept_;
  Buffer registers_, program_, records_, retirements_;
  std::vector<unsigned char> retired_;
  std::vector<float> recorded_;
};

}  // namespace wriggle::gpu
