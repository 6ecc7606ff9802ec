#include "physics/gpu/fleet.h"

#include <algorithm>

namespace wriggle::gpu {

using Op = Instruction::Op;

Fleet::Fleet(const Device& device, std::vector<Offloadable*> blocks)
    : blocks_(std::move(blocks)),
      faults_(blocks_.size()),
      threads_(Threads::from(device, sources())) {}

std::vector<Threads::Source> Fleet::sources() const {
  std::vector<Threads::Source> all;
  for (const Offloadable* block : blocks_) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) all.push_back({block, lane});
  }
  return all;
}

void Fleet::restart() {
  threads_->load(sources());
  std::ranges::fill(faults_, Lanes{});
}

Traced Fleet::input(const auto& of_block) {
  std::vector<float> values(blocks_.size() * lane_count);
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    std::ranges::copy(of_block(i), &values[i * lane_count]);
  return tape_.input(std::move(values));
}

void Fleet::push(std::size_t link, std::span<const std::array<Lanes, 3>> forces) {
  const auto part = [&](int axis) { return input([&](std::size_t i) { return forces[i][axis]; }); };
  tape_.add(Op::push, static_cast<int>(link), part(0), part(1), part(2));
}

void Fleet::advance(int steps) {
  for (std::size_t k = 0; k < blocks_[0]->drive_count(); ++k) {
    tape_.add(Op::actuate, blocks_[0]->drive(k).place,
              input([&](std::size_t i) { return blocks_[i]->drive(k).setting(); }));
  }
  tape_.add(Op::advance, steps);
  const std::span<const int> sensors = blocks_[0]->sensors();
  for (const int sensor : sensors) tape_.record(tape_.add(Op::sense, sensor));
  tape_.record(tape_.add(Op::diverged));

  std::span<const float> rows = threads_->play(tape_);
  const auto take = [&](Lanes& into) {
    std::ranges::copy(rows.first(lane_count), into.begin());
    rows = rows.subspan(lane_count);
  };
  for (const int sensor : sensors) {
    for (Offloadable* block : blocks_) take(*block->sensor(sensor));
  }
  std::ranges::for_each(faults_, take);
}

}  // namespace wriggle::gpu
