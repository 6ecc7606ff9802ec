// Turns whatever a plugin throws into an error that names the plugin and its place in the scene.
#pragma once

#include <string>

#include "runner/scene/scene.h"

namespace wriggle {

/// Call in a catch block. With a `time`, the simulation has failed; without, the scene is bad
/// input.
[[noreturn]] void blame(const Scene& scene, const std::string& path, const std::string& type,
                        std::optional<double> time);

template <class Call>
void while_building(const Scene& scene, const std::string& path, const std::string& type,
                    const Call& call) {
  try {
    call();
  } catch (...) {
    blame(scene, path, type, {});
  }
}

}  // namespace wriggle
