#include "physics/gpu/fleet.h"

#include <algorithm>

namespace wriggle::gpu {

using Op = Instruction::Op;

Fleet::Fleet(const Device& device, std::vector<WorldLanes*> blocks)
    : blocks_(std::move(blocks)), faults_(blocks_.size()), worlds_(device, sources()) {}

std::vector<Worlds::Source> Fleet::sources() const {
  std::vector<Worlds::Source> all;
  for (const WorldLanes* block : blocks_) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) all.push_back({block, lane});
  }
  return all;
}

void Fleet::restart() {
  worlds_.load(sources());
  std::ranges::fill(faults_, Lanes{});
}

void Fleet::advance(int steps) {
  const std::vector<WorldLanes::Drive> drives = blocks_[0]->drives();
  std::vector<std::vector<float>> settings(drives.size());
  for (const WorldLanes* block : blocks_) {
    for (std::size_t k = 0; const WorldLanes::Drive& drive : block->drives()) {
      std::ranges::copy(drive.setting(), std::back_inserter(settings[k++]));
    }
  }
  for (std::size_t k = 0; k < drives.size(); ++k)
    tape_.add(Op::actuate, drives[k].place, tape_.input(std::move(settings[k])));
  tape_.add(Op::advance, steps);
  const std::span<const int> sensors = blocks_[0]->sensors();
  for (const int sensor : sensors) tape_.record(tape_.add(Op::sense, sensor));
  tape_.record(tape_.add(Op::diverged));

  std::span<const float> rows = worlds_.play(tape_);
  const auto take = [&](Lanes& into) {
    std::ranges::copy(rows.first(lane_count), into.begin());
    rows = rows.subspan(lane_count);
  };
  for (const int sensor : sensors) {
    for (WorldLanes* block : blocks_) take(*block->sensor(sensor));
  }
  std::ranges::for_each(faults_, take);
}

}  // namespace wriggle::gpu
