#include "physics/soft/system.h"

#include <wriggle/soft.h>

#include <algorithm>

#include "physics/soft/contacts.h"
#include "physics/world/world.h"

namespace wriggle {

SoftSystem& SoftSystem::of(World& world) { return static_cast<TableWorld&>(world).soft(); }

bool stands_for_lanes(const World& world) {
  return static_cast<const TableWorld&>(world).stands_for_lanes();
}

SoftSystem::SoftSystem(TableWorld& world) : world_(world) {}
SoftSystem::~SoftSystem() = default;

void SoftSystem::add(Deformable& body) { members_.push_back({&body, world_.building()}); }

void SoftSystem::adopt(std::unique_ptr<Deformable> body) {
  add(*owned_.emplace_back(std::move(body)));
}

int SoftSystem::view(Link& link, const Pose& world_from_frame, std::vector<CarrierView>& views) {
  const int body = table_link(&link).body;
  for (int i = 0; i < std::ssize(views); ++i) {
    if (views[i].carrier().body() == body) return i;
  }
  auto carrier = std::ranges::find(carriers_, body, &Carrier::body);
  if (carrier == carriers_.end()) {
    const auto last = std::ranges::find(memories_, body, &Carrier::Memory::body);
    carriers_.emplace_back(table_link(&link), last != memories_.end() ? &*last : nullptr,
                           world_.system().dt());
    carrier = carriers_.end() - 1;
  }
  views.emplace_back(*carrier, link, world_from_frame.orientation, world_from_frame.position);
  return static_cast<int>(views.size()) - 1;
}

std::vector<World::Fluid> SoftSystem::fluids() const {
  return {world_.fluids().begin(), world_.fluids().end()};
}

bool SoftSystem::holds(std::string_view model) const {
  return std::ranges::count(members_, model, &Member::model) > 0;
}

bool SoftSystem::rest(std::string_view model, std::string_view ground) {
  const Surroundings surroundings(world_, {});
  double height = -unlimited;
  for (const Member& member : members_) {
    if (member.model != model) continue;
    for (const Deformable::Bead& bead : member.body->skin.beads) {
      const Vec3 centre = place_of(*member.body, bead.centre);
      height = std::max(height, surroundings.rest_height(centre, bead.radius, ground));
    }
  }
  if (height > -unlimited) lift(model, height, ground);
  return height > -unlimited;
}

void SoftSystem::lift(std::string_view model, double height, std::string_view ground) {
  for (const Member& member : members_) {
    if (member.model == model) member.body->lift(height, ground);
  }
}

// They are made once all models are in their places, since what overlaps then is let be.
SoftContacts& SoftSystem::contacts() {
  if (!contacts_) contacts_ = std::make_unique<SoftContacts>(world_, *this, members_);
  return *contacts_;
}

void SoftSystem::step(double dt) {
  if (members_.empty()) return;
  contacts();
  carriers_.clear();
  for (Member& member : members_) {
    world_.on_behalf(member.model, [&] { member.pace = member.body->begin(dt); });
    member.done = 0;
  }
  contacts_->find(dt);

  std::vector<int> together;
  for (int i = 0; i < std::ssize(members_); ++i) {
    const Member& member = members_[i];
    if (member.pace.carried || contacts_->involve(i)) {
      together.push_back(i);
      continue;
    }
    for (int k = 0; k < member.pace.sub_steps; ++k) member.body->sub_step(k);
  }
  take_turns(std::move(together), dt);

  for (int i = 0; const Member& member : members_) {
    world_.on_behalf(member.model, [&] {
      contacts_->finish(i++, dt);
      member.body->finish(dt);
    });
  }
  memories_.clear();
  for (const Carrier& carrier : carriers_) {
    if (carrier.yields()) memories_.push_back(carrier.memory());
  }
}

void SoftSystem::take_turns(std::vector<int> waiting, double dt) {
  const auto behind = [this](int a, int b) {
    return long{members_[a].done} * members_[b].pace.sub_steps <
           long{members_[b].done} * members_[a].pace.sub_steps;
  };
  while (!waiting.empty()) {
    const auto next = std::ranges::min_element(waiting, behind);
    Member& member = members_[*next];
    const double h = dt / member.pace.sub_steps;
    contacts_->press(*next, member.done * h, h);
    member.body->sub_step(member.done++);
    if (member.done == member.pace.sub_steps) waiting.erase(next);
  }
}

void SoftSystem::state(State& state) {
  if (members_.empty()) return;
  contacts().state(state);
  add_records(state, "carriers", memories_);
}

}  // namespace wriggle
