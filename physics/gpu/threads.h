// Lanes of one structure on a GPU, a thread for each.
#pragma once

#include <vector>

#include "physics/gpu/driver.h"
#include "physics/gpu/launch.h"
#include "physics/gpu/offloadable.h"
#include "plugins/capabilities/tape.h"

namespace wriggle::gpu {

/// All of it throws `DriverError`.
class Threads {
 public:
  struct Source {
    const Offloadable* block;
    std::size_t lane;
  };

  /// From lanes that have taken no step: `WorldLanes` that fit each other, or blocks that are
  /// `Imaged`, of which only the last may lack lanes.
  static std::unique_ptr<Threads> from(const Device& device, std::span<const Source> sources);

  virtual ~Threads() = default;

  /// Starts again from as many lanes of the same structure.
  virtual void load(std::span<const Source> sources) = 0;

  /// Plays what is on the tape and takes it off. Returns the rows that it recorded.
  std::span<const float> play(Tape& tape);

  /// It plays no more, and what it records means nothing.
  void retire(std::size_t lane) { retired_[lane] = 1; }

 protected:
  /// Memory that is made anew when it is too small.
  struct Buffer {
    Device::Memory memory{nullptr, {}};
    std::size_t bytes = 0;
  };

  static constexpr std::size_t alignment = 64;

  Threads(const Device& device, std::size_t lanes) : device_(device), retired_(lanes) {}

  virtual void run(const Launch& launch, const Tape& tape) = 0;

  void* reserve(Buffer& buffer, std::size_t bytes, std::size_t spare = 0) const;
  void reserve_workspaces(std::size_t bytes);

  const Device& device_;
  std::vector<unsigned char> retired_;

 private:
  void load_registers(const Tape& tape);

  Launch launch_{};
  Buffer registers_, program_, records_, retirements_, workspaces_;
  std::vector<float> recorded_;
};

}  // namespace wriggle::gpu
