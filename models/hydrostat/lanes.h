// Hydrostats in lanes: many bodies for `evolve`, and many futures of one for planners.
#pragma once

#include <wriggle/model.h>

#include "models/hydrostat/tissue.h"
#include "plugins/capabilities/forward.h"

namespace wriggle::hydrostat {

using Restart = std::function<void(Tissue<float>&)>;

/// Each has been filled and has taken its posture.
std::unique_ptr<Futures> make_lanes(Tissue<float> tissue, std::span<const Placement> placements,
                                    Restart restart = {});

/// Each step of the fork is `frames` of the tissue's.
std::unique_ptr<Fork> make_fork(Tissue<float> tissue, const Pose& world_from_model, int frames);

/// Every node, ring by ring.
template <class T>
std::vector<Vec3> outline_of(const Tissue<T>& tissue, const Pose& world_from_model, int body = 0) {
  std::vector<Vec3> points;
  points.reserve((tissue.cells + 1) * tissue.lattice.ring);
  for (int ring = 0; ring <= tissue.cells; ++ring) {
    for (int node = 0; node < tissue.lattice.ring; ++node) {
      points.push_back(world_from_model * tissue.vector(tissue.lattice.position, ring, node, body));
    }
  }
  return points;
}

/// In the order of `Settings::commands_for`.
std::string actuator_name(const Lattice& lattice, int cells, int index);

}  // namespace wriggle::hydrostat
