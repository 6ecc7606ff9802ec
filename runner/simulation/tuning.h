// Changes to live parameters while a simulation runs, by events or by hand.
#pragma once

#include <vector>

#include "runner/scene/scene.h"

namespace wriggle {

/// A new value for `Scene::bindings[binding]`.
struct Change {
  std::size_t binding;
  std::vector<double> values;
};

/// What differs between two documents of a scene, after their draws. Throws `Error` if the second
/// is no valid scene, and `InvalidParameter` if something differs that is not live.
std::vector<Change> changes_between(const Value& before, const Value& after,
                                    const Catalogue& catalogue);

struct Event {
  long step;
  std::vector<Change> changes;
};

/// The scene's events, in order of time. Throws `Error`.
std::vector<Event> plan_events(const Scene& scene);

struct Push {
  long first_step, end_step;
  std::size_t link;  ///< Among the world's.
  Vec3 force;

  [[nodiscard]] bool acts_in(long step) const { return step >= first_step && step < end_step; }
};

/// Those of the scene's events. Throws `Error`.
std::vector<Push> plan_pushes(const Scene& scene, World& world);

}  // namespace wriggle
