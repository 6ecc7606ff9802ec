// Up to `lane_count` worlds of one structure, stepped side by side in single precision.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "physics/engine.h"
#include "physics/gpu/offloadable.h"

namespace wriggle {

namespace native {
struct LaneKernel;
struct LaneTables;
}  // namespace native

class WorldLanes : public Offloadable {
 public:
  using Forces = std::array<Lanes, 3>;  ///< Their x, y and z.

  /// Whether a world has this structure: the same trees, rows, sensors and pairs that may touch.
  [[nodiscard]] virtual bool fits(Engine& world) const = 0;

  /// Makes a lane go on from a world that fits. All lanes must be between two steps of the scene.
  virtual void load(std::size_t lane, Engine& world) = 0;

  /// Takes over what models have done to a world since it was loaded or shown. False if that is
  /// something which lanes cannot do.
  [[nodiscard]] virtual bool follow(std::size_t lane, Engine& world) = 0;

  /// Puts a lane's state into its world, for models and sensors to see.
  virtual void show(std::size_t lane, Engine& world) const = 0;

  /// Where an actuator is read from now on. It has an address in the world of each lane.
  virtual Lanes* actuator(std::span<Engine* const> worlds,
                          std::span<const double* const> values) = 0;

  /// Gives one lane's actuators, in the order in which they were opened, their addresses in another
  /// world. False if they act on other settings there.
  [[nodiscard]] virtual bool rewire(std::size_t lane, Engine& world,
                                    std::span<const double* const> values) = 0;

  /// At a link's centre of mass, for the next refined step.
  virtual void push(std::size_t link, const Forces& forces) = 0;

  /// Makes a lane that has been loaded go on as one of `from`, to the bit. Their worlds must fit
  /// each other, and they must have opened the same sensors and actuators in the same order.
  virtual void refill(std::size_t lane, const WorldLanes& from, std::size_t from_lane) = 0;

  /// By so many refined steps.
  virtual void advance(int steps) = 0;

  /// The lane's readings mean nothing until it is loaded again, and it costs the others less.
  virtual void retire(std::size_t lane) = 0;
  [[nodiscard]] virtual bool diverged(std::size_t lane) const = 0;

  // For a GPU. A drive's `place` is among the numbers of `copy_lane`.

  [[nodiscard]] virtual const native::LaneTables& tables() const = 0;
  /// Writes a lane's own tables one after the other.
  virtual void copy_lane(std::size_t lane, float* into) const = 0;
  /// Takes them back, but for what they know of contacts.
  virtual void paste_lane(std::size_t lane, const float* from) = 0;
};

/// Why a world cannot run in lanes, if it cannot.
__attribute__((visibility("default"))) std::optional<Objection> objection_to_lanes(Engine& world);

/// With every lane retired. By default it takes the widest kernel that this CPU can run.
__attribute__((visibility("default"))) std::unique_ptr<WorldLanes> make_world_lanes(
    Engine& pattern, const native::LaneKernel* kernel = nullptr);

}  // namespace wriggle
