// Bullet objects that a model has made itself. A rigid one is shown to the rest of Wriggle as a
// tree of one link, by which it is drawn, picked, recorded, sensed and saved.
#pragma once

#include <wriggle/world.h>

class btCollisionObject;

namespace wriggle {

class BulletWorld;

TreePlan plan_of(const btCollisionObject& object, const std::string& name);

/// The soft bodies that Bullet moves, and vehicles' wheels.
void draw_plain(const BulletWorld& world, Drawing& drawing);

/// Those soft bodies' nodes, the wheels' turns, and which constraints have broken.
void plain_state(BulletWorld& world, State& state);

}  // namespace wriggle
