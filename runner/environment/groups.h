#pragma once

#include "runner/environment/environments.h"

namespace wriggle {

/// The setting must outlive them.
std::unique_ptr<Environments::Group> make_bullet_group(const Environments::Setting& setting,
                                                       std::unique_ptr<Scene> scene);
std::unique_ptr<Environments::Group> make_lane_group(const Environments::Setting& setting,
                                                     std::vector<std::unique_ptr<Scene>> scenes);

}  // namespace wriggle
