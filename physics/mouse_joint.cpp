#include "physics/mouse_joint.h"

#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftMultiBodyDynamicsWorld.h>
#include <wriggle/bullet.h>

#include <algorithm>

namespace wriggle {
namespace {

constexpr double eagerness = 10;     // 1/s: the speed sought, for each metre to go.
constexpr double strongest = 40;     // m/s², for the whole model.
constexpr double node_cone = 0.012;  // rad: how near a ray has to pass to a node.

btSoftBody& soft_body(Engine& world, int index) {
  return *bullet_world(world).getSoftBodyArray()[index];
}

}  // namespace

std::optional<Grab> grab(Engine& world, const Vec3& from, const Vec3& to) {
  std::optional<Grab> found;
  double nearest = norm(to - from);
  if (const std::optional<RayHit> hit = world.cast(from, to, {})) {
    const auto links = world.links();
    found = Grab{.link = static_cast<int>(std::ranges::find(links, hit->body) - links.begin()),
                 .on_link = inverse(hit->body->pose()) * hit->point};
    nearest = norm(hit->point - from);
  }
  const Vec3 direction = normalized(to - from);
  double narrowest = node_cone;
  for (int body = 0; body < bullet_world(world).getSoftBodyArray().size(); ++body) {
    const btSoftBody::tNodeArray& nodes = soft_body(world, body).m_nodes;
    for (int node = 0; node < nodes.size(); ++node) {
      const Vec3 way = from_bullet(nodes[node].m_x) - from;
      const double depth = dot(way, direction);
      const double angle = norm(way - depth * direction) / depth;
      if (depth <= 0 || depth > nearest || angle > narrowest) continue;
      narrowest = angle;
      found = Grab{.soft_body = body, .node = node};
    }
  }
  return found;
}

Vec3 place_of(Engine& world, const Grab& held) {
  return held.link >= 0 ? world.links()[held.link]->pose() * held.on_link
                        : from_bullet(soft_body(world, held.soft_body).m_nodes[held.node].m_x);
}

void pull(Engine& world, const Grab& held, const Vec3& target, double dt) {
  const Vec3 point = place_of(world, held);
  const Vec3 wanted = eagerness * (target - point);
  if (held.link < 0) {
    // This force is explicit, so it may do no more than stop the node within a step.
    btSoftBody& body = soft_body(world, held.soft_body);
    btSoftBody::Node& node = body.m_nodes[held.node];
    if (node.m_im == 0) return;
    const double damping = std::min(1 / (node.m_im * dt), 4 * eagerness * body.getTotalMass());
    const Vec3 force = damping * (wanted - from_bullet(node.m_v));
    node.m_f = to_bullet(force / std::max(1.0, norm(force) / (strongest * body.getTotalMass())));
    return;
  }
  Link* link = world.links()[held.link];
  Totals model;
  world.account(link->info().model, model);
  if (model.mass == 0) return;
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    world.add(Row{.a = link,
                  .point_a = point,
                  .direction = axis,
                  .target = dot(wanted, axis),
                  .compliance = 1 / (4 * eagerness * model.mass),
                  .force = {-strongest * model.mass, strongest * model.mass}});
  }
}

}  // namespace wriggle
