#include "runner/environment/table_steps.h"

#include <algorithm>
#include <map>

#include "physics/gpu/fleet.h"
#include "physics/gpu/worlds.h"
#include "runner/document/path.h"
#include "runner/host.h"
#include "runner/parallel.h"

namespace wriggle {
namespace {

/// Stands in for a channel's own reading.
struct Relayed {
  const double* value;
  Site::Reading own;

  double operator()() const { return *value; }
};

}  // namespace

struct TableSteps::Block {
  std::unique_ptr<WorldLanes> lanes;
  std::vector<const Lanes*> readings{};
  std::vector<Lanes*> commands{};
  std::map<std::size_t, WorldLanes::Forces> pushes{};  ///< In this step, by link.
};

TableSteps::TableSteps(LanePattern& pattern, std::span<const std::size_t> driven, std::size_t count,
                       bool on_gpu, bool drawn)
    : actuators_(driven.begin(), driven.end()),
      members_(count),
      refine_(pattern.simulation.scene().world.refine),
      drawn_(drawn) {
  const Channels& channels = pattern.simulation.channels();
  for (const std::size_t channel : pattern.needed) {
    if (std::ranges::count(driven, channel) == 0)
      (channels[channel].actuator != nullptr ? actuators_ : sensors_).push_back(channel);
  }
  const std::scoped_lock lock(pattern.mutex);
  const std::vector worlds(lane_count, &pattern.simulation.world());
  std::vector<Offloadable*> all;
  while (blocks_.size() * lane_count < count) {
    Block& block = blocks_.emplace_back(Block{make_world_lanes(*worlds[0])});
    for (const std::size_t channel : sensors_)
      block.readings.push_back(block.lanes->sensor(channels[channel].sensor));
    for (const std::size_t channel : actuators_) {
      block.commands.push_back(block.lanes->actuator(
          worlds, std::vector<const double*>(lane_count, channels[channel].actuator)));
    }
    all.push_back(block.lanes.get());
  }
  if (on_gpu) fleet_ = std::make_unique<gpu::Fleet>(the_gpu(), std::move(all));
}

TableSteps::~TableSteps() = default;

void TableSteps::join(std::size_t copy, Simulation& simulation) {
  WorldLanes& lanes = *blocks_[copy / lane_count].lanes;
  const Channels& channels = simulation.channels();
  std::vector<const double*> values;
  values.reserve(actuators_.size());
  for (const std::size_t channel : actuators_) values.push_back(channels[channel].actuator);
  Engine& world = simulation.world();
  const bool alone = !declarative(simulation.scene()) || !lanes.fits(world) ||
                     objection_to_lanes(world) || !lanes.rewire(copy % lane_count, world, values);
  Member& member = members_[copy] = {&simulation, alone};
  if (alone && fleet_) {
    warn(error_at(simulation.scene().written, "draw",
                  "copies whose scenery or structure differs from the scene's run on the CPU")
             .what());
  }
  if (alone) return;
  lanes.load(copy % lane_count, world);
  member.readings.resize(sensors_.size());
  for (std::size_t i = 0; const std::size_t channel : sensors_) {
    const auto* relayed = channels[channel].read.target<Relayed>();
    Site::Reading own = relayed != nullptr ? relayed->own : channels[channel].read;
    member.readings[i] = own();
    simulation.redirect(channel, Relayed{&member.readings[i++], std::move(own)});
  }
}

void TableSteps::leave(std::size_t copy) {
  if (drawn_) show(copy);
  members_[copy].simulation = nullptr;
  blocks_[copy / lane_count].lanes->retire(copy % lane_count);
  if (fleet_) fleet_->threads().retire(copy);
}

void TableSteps::show(std::size_t copy) const {
  const Member& member = members_[copy];
  if (member.simulation == nullptr || !member.stepped) return;
  WorldLanes& lanes = *blocks_[copy / lane_count].lanes;
  if (fleet_) static_cast<gpu::Worlds&>(fleet_->threads()).fetch(copy, lanes, copy % lane_count);
  lanes.show(copy % lane_count, member.simulation->world());
}

template <class Act>
void TableSteps::each_member(std::size_t block, const Act& act) {
  const std::size_t first = block * lane_count;
  for (std::size_t copy = first; copy < std::min(first + lane_count, members_.size()); ++copy) {
    if (members_[copy].simulation == nullptr) continue;
    try {
      act(copy - first, members_[copy], *members_[copy].simulation);
    } catch (const Error& error) {
      members_[copy].failure = error;
      leave(copy);
    }
  }
}

void TableSteps::step() {
  if (!fleet_) {
    begin_step(0);
    advance_on_cpu();
    return end_step(0);
  }
  parallel_for(blocks_.size(), [this](std::size_t block) { begin_step(block); });
  advance_on_gpu();
  parallel_for(blocks_.size(), [this](std::size_t block) { end_step(block); });
}

void TableSteps::begin_step(std::size_t block) {
  Block& own = blocks_[block];
  own.pushes.clear();
  each_member(block, [&](std::size_t lane, const Member& member, Simulation& simulation) {
    if (member.alone) return simulation.step();
    simulation.begin_step();
    for (std::size_t i = 0; const std::size_t channel : actuators_)
      (*own.commands[i++])[lane] = static_cast<float>(*simulation.channels()[channel].actuator);
    for (const Push& push : simulation.pushes()) {
      for (int axis = 0; axis < 3 && push.acts_in(simulation.steps()); ++axis)
        own.pushes[push.link][axis][lane] += static_cast<float>(push.force[axis]);
    }
  });
}

void TableSteps::advance_on_cpu() {
  const Block& block = blocks_[0];
  for (int i = 0; i < refine_; ++i) {
    for (const auto& [link, forces] : block.pushes) block.lanes->push(link, forces);
    block.lanes->advance(1);
  }
}

void TableSteps::advance_on_gpu() {
  for (std::size_t copy = 0; const Member& member : members_) {
    const gpu::Threads::Source source{blocks_[copy / lane_count].lanes.get(), copy % lane_count};
    if (member.simulation != nullptr && !member.alone && !member.stepped)
      static_cast<gpu::Worlds&>(fleet_->threads()).reload(copy, {&source, 1});
    ++copy;
  }
  std::map<std::size_t, std::vector<WorldLanes::Forces>> pushes;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    for (const auto& [link, forces] : blocks_[i].pushes)
      pushes.try_emplace(link, blocks_.size()).first->second[i] = forces;
  }
  if (pushes.empty()) return fleet_->advance(refine_);
  for (int i = 0; i < refine_; ++i) {
    for (const auto& [link, forces] : pushes) fleet_->push(link, forces);
    fleet_->advance(1);
  }
}

void TableSteps::end_step(std::size_t block) {
  const Block& own = blocks_[block];
  each_member(block, [&](std::size_t lane, Member& member, Simulation& simulation) {
    if (member.alone) return;
    member.stepped = true;
    if (fleet_ ? fleet_->diverged(block, lane) : own.lanes->diverged(lane))
      simulation.check_sound(true);
    for (std::size_t i = 0; i < sensors_.size(); ++i) member.readings[i] = (*own.readings[i])[lane];
    simulation.end_step();
  });
}

}  // namespace wriggle
