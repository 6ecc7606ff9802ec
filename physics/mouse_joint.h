// The pointer's hold on the world: it takes hold of a link or of a soft body's node, and pulls.
#pragma once

#include <optional>
#include <string>

#include "physics/engine.h"

namespace wriggle {

/// By numbers, so that it holds in any world built from the same scene.
struct Grab {
  int link = -1;
  int soft_body = -1;
  int node = 0;
  Vec3 on_link{};  ///< In the link's own frame.
};

/// What a ray meets first.
__attribute__((visibility("default"))) std::optional<Grab> grab(Engine& world, const Vec3& from,
                                                                const Vec3& to);
__attribute__((visibility("default"))) Vec3 place_of(Engine& world, const Grab& held);

/// Draws it toward `target` in this step, firmly but with a limited force. Call it before the
/// models' own steps: a soft node gets the force in its `m_f`, for its model to take.
__attribute__((visibility("default"))) void pull(Engine& world, const Grab& held,
                                                 const Vec3& target, double dt);

}  // namespace wriggle
