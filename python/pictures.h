#pragma once

#include "python/bridge.h"
#include "runner/simulation/simulation.h"

namespace wriggle::viewer {
class Photographer;
}

namespace wriggle::python {

/// Draws one simulation after another into arrays of height by width by red, green and blue.
class Pictures {
 public:
  /// `camera` has the keys of `ViewOptions`.
  py::array take(const Simulation& simulation, const py::dict& camera);

 private:
  std::shared_ptr<viewer::Photographer> photographer_;
  std::uint64_t subject_ = 0;
};

}  // namespace wriggle::python
