#include "runner/simulation/lockstep.h"

#include "runner/document/path.h"

namespace wriggle {

bool Lockstep::fits(Simulation& simulation) const {
  return !lanes_ || lanes_->fits(simulation.world());
}

void Lockstep::join(std::size_t lane, Simulation& simulation, bool shares) {
  leave(lane);
  const bool alone = !shares || !fits(simulation) || objection_to_lanes(simulation.world());
  members_[lane] = {&simulation, alone};
  refine_ = simulation.scene().world.refine;
  if (alone) return;
  if (!lanes_) lanes_ = make_world_lanes(simulation.world());
  lanes_->load(lane, simulation.world());
}

void Lockstep::leave(std::size_t lane) {
  members_[lane].simulation = nullptr;
  if (lanes_) lanes_->retire(lane);
}

template <class Act>
void Lockstep::each_member(const Act& act) {
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (!holds(lane)) continue;
    try {
      act(lane, members_[lane], *members_[lane].simulation);
    } catch (const Error& error) {
      members_[lane].failure = error;
      leave(lane);
    }
  }
}

void Lockstep::step() {
  each_member([](std::size_t, const Member& member, Simulation& simulation) {
    member.alone ? simulation.step() : simulation.begin_step();
  });
  std::array<bool, lane_count> stepped{};
  for (std::size_t lane = 0; lane < lane_count; ++lane) stepped[lane] = members_[lane].alone;

  for (int i = 0; i < refine_ && lanes_; ++i) {
    each_member([&](std::size_t lane, Member& member, Simulation& simulation) {
      if (stepped[lane]) return;
      if (member.alone) return simulation.step_world();
      simulation.step_models();
      if (lanes_->follow(lane, simulation.world())) return;
      // A model has added a `Row`, say. Its simulation goes on alone from here.
      member.alone = true;
      lanes_->retire(lane);
      simulation.world().collide();
      simulation.world().advance();
      simulation.check_sound();
    });
    lanes_->advance(1);
    each_member([&](std::size_t lane, const Member& member, Simulation& simulation) {
      if (member.alone) return;
      lanes_->show(lane, simulation.world());
      if (lanes_->diverged(lane)) simulation.check_sound(true);
    });
  }
  each_member([&](std::size_t lane, const Member&, Simulation& simulation) {
    if (!stepped[lane]) simulation.end_step();
  });
}

// Rows show only in a step, so a copy of the scene takes the first half of one.
std::optional<std::string> objection_to_lockstep(const Scene& scene, bool reduced) {
  Simulation probe(scene.written, *scene.catalogue, {.trial = scene.trial, .for_lanes = reduced});
  std::optional<Objection> objection = objection_to_lanes(probe.world());
  for (const ModelEntry& model : probe.scene().models) {
    if (objection) break;
    try {
      model.plugin->act(1 / scene.world.rate);
      model.plugin->step(scene.world.dt());
    } catch (const std::exception&) {
      return {};  // Each rollout will say so.
    }
    objection = objection_to_lanes(probe.world());
    if (objection) objection->model = model.name;
  }
  if (!objection) return {};
  return error_at(scene.document, std::string("models") / objection->model, objection->reason)
      .what();
}

}  // namespace wriggle
