// A world of links, as one thread of the GPU has it.
#pragma once

#include "physics/gpu/play.h"
#include "physics/gpu/world_launch.h"
#include "physics/lanes/lane_step.h"

namespace wriggle::gpu {

class WorldThread {
 public:
  static void run(const WorldLaunch& launch, std::size_t lane) {
    if (plays(launch, lane)) play(launch, lane, WorldThread(launch, lane));
  }

  [[nodiscard]] float sense(int sensor) const {
    return native::read_sensor(tables_.system, sensor);
  }
  void actuate(int place, float value) const { numbers_[place] = value; }
  void push(int link, float x, float y, float z) const { Step::push(tables_, link, {x, y, z}); }
  void advance(int steps) {
    Step::advance(tables_, workspace_, phase_, steps);
    phase_ = (phase_ + steps) % tables_.system.options.refine;
  }
  [[nodiscard]] bool diverged() const { return tables_.system.globals[0].running < 0; }

 private:
  using Step = native::LaneStep<float>;

  WorldThread(const WorldLaunch& launch, std::size_t lane)
      : tables_(launch.tables),
        numbers_(launch.numbers + lane * launch.number_count),
        workspace_(launch.workspaces + lane * launch.workspace_bytes),
        phase_(launch.phase) {
    float* next = numbers_;
    native::each_own_table(tables_, [&](auto& table) {
      table.data = reinterpret_cast<decltype(table.data)>(next);
      next = reinterpret_cast<float*>(table.end());
    });
    tables_.contacts.stamps.data = launch.stamps + lane * tables_.contacts.slots;
    if (!launch.placed) Step::place(tables_);
  }

  native::LaneTables tables_;
  float* numbers_;
  std::byte* workspace_;
  int phase_;
};

}  // namespace wriggle::gpu
