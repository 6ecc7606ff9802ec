// For models that need Bullet itself: soft bodies, collision queries, a link's multibody.
#pragma once

#include <LinearMath/btTransform.h>
#include <wriggle/world.h>

class btMultiBody;
class btSoftMultiBodyDynamicsWorld;

namespace wriggle {

inline btVector3 to_bullet(const Vec3& v) { return {v.x, v.y, v.z}; }
inline btQuaternion to_bullet(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
inline btTransform to_bullet(const Pose& pose) {
  return btTransform(to_bullet(pose.orientation), to_bullet(pose.position));
}
inline Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
inline Quat from_bullet(const btQuaternion& q) { return {q.x(), q.y(), q.z(), q.w()}; }

/// Each part of each link is a collision object there, placed as of `Model::step`. In `build`, a
/// model may add rigid bodies, constraints, soft bodies and vehicles, which it owns and removes
/// again. The scene then takes the Bullet engine, which draws and saves them too. A `btMultiBody`
/// is refused, since `World::add` makes those, and so is a body that comes or goes in mid-run.
__attribute__((visibility("default"))) btSoftMultiBodyDynamicsWorld& bullet_world(World& world);

/// The multibody that a link belongs to, for reading; null for a lone fixed or guided link.
__attribute__((visibility("default"))) const btMultiBody* bullet_body(const Link& link);

}  // namespace wriggle
