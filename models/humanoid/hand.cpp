#include "models/humanoid/hand.h"

#include <algorithm>
#include <stdexcept>

#include "kinematics/collision/envelope.h"

namespace wriggle::humanoid {

void Hand::attach(World& world, Link& tool) {
  world_ = &world;
  tool_ = &tool;
}

void Hand::act() {
  if (hold < 0.5) grip_.reset();
  if (hold < 0.5 || grip_) return;
  double nearest = 0.03;  // m; the farthest that the fingers reach.
  for (Link* link : world_->links()) {
    const BodyInfo& info = link->info();
    if (!info.moves || info.mass == 0 || info.model == tool_->info().model) continue;
    for (const Part& part : info.parts) {
      const Vec3 place = inverse(link->pose() * part.body_from_part) * tool_->pose().position;
      const double distance = collision::Envelope(part.shape).gap(place).distance;
      if (distance >= nearest) continue;
      nearest = distance;
      grip_.emplace(*tool_, *link);
    }
  }
}

void Hand::step(double dt) {
  if (grip_) grip_->hold(*world_, dt);
}

// Nothing, or the number of the link that is held, its pose in the hand and the forces on it.
void Hand::state(State& state, const std::string& name) {
  const std::span<Link* const> links = world_->links();
  std::vector<double> v;
  if (grip_) {
    const auto& [at, turn] = grip_->hand_from_object();
    v = {static_cast<double>(std::ranges::find(links, &grip_->object()) - links.begin()),
         at.x,
         at.y,
         at.z,
         turn.x,
         turn.y,
         turn.z,
         turn.w};
    v.insert(v.end(), grip_->forces.begin(), grip_->forces.end());
  }
  state.add_list(name, v);
  if (!state.loading()) return;
  grip_.reset();
  if (v.empty()) return;
  if (v.size() != 14 || !(v[0] >= 0 && v[0] < static_cast<double>(links.size()))) {
    throw std::invalid_argument("a hand holds a body that the scene does not have");
  }
  grip_.emplace(*tool_, *links[static_cast<std::size_t>(v[0])],
                Pose{{v[1], v[2], v[3]}, {v[4], v[5], v[6], v[7]}});
  std::copy(v.begin() + 8, v.end(), grip_->forces.begin());
}

}  // namespace wriggle::humanoid
