#include "physics/soft/bullet_nodes.h"

#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <wriggle/bullet.h>

namespace wriggle {

BulletNodes::BulletNodes(World& world, std::span<const Vec3> nodes, std::span<const double> masses,
                         std::span<const std::pair<int, int>> links)
    : world_(&bullet_world(world)) {
  std::vector<btVector3> places;
  places.reserve(nodes.size());
  for (const Vec3& node : nodes) {
    places.push_back(to_bullet(node));
    stored_.push_back({node, {}});
  }
  body_ = std::make_unique<btSoftBody>(&world_->getWorldInfo(), static_cast<int>(places.size()),
                                       places.data(), masses.data());
  body_->m_links.reserve(static_cast<int>(links.size()));
  for (const auto& [a, b] : links) body_->appendLink(a, b);
  body_->forceActivationState(DISABLE_SIMULATION);
  world_->addSoftBody(body_.get());
}

BulletNodes::~BulletNodes() { world_->removeSoftBody(body_.get()); }

void BulletNodes::move(int node, const Vec3& position, const Vec3& velocity) {
  body_->m_nodes[node].m_x = to_bullet(position);
  body_->m_nodes[node].m_v = to_bullet(velocity);
  stored_[node] = {position, velocity};
}

std::optional<BulletNodes::Disturbance> BulletNodes::take_disturbance(int node, double dt) {
  btSoftBody::Node& own = body_->m_nodes[node];
  const Disturbance found{
      from_bullet(own.m_x) - stored_[node].shift,
      from_bullet(own.m_v) - stored_[node].kick + dt * own.m_im * from_bullet(own.m_f)};
  own.m_f.setZero();
  if (found.shift == Vec3{} && found.kick == Vec3{}) return {};
  return found;
}

}  // namespace wriggle
