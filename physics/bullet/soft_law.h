// For the built-in soft bodies, whose force laws Bullet's stock links cannot give.
#pragma once

#include <wriggle/world.h>

#include <functional>
#include <vector>

namespace wriggle {

struct Collider;

/// Within `Model::step`: has `law` move a `btSoftBody`'s nodes through this step. In the Bullet
/// engine the world's `btSoftBodySolver` calls it, and in the native one it is called at once.
__attribute__((visibility("default"))) void step_soft_body(World& world, std::function<void()> law);

/// The parts of all links.
__attribute__((visibility("default"))) std::vector<const Collider*> colliders_of(World& world);

}  // namespace wriggle
