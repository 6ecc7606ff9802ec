#pragma once

#include "plugins/capabilities/wheeled.h"

namespace wriggle {

/// What any vehicle can be asked: its heading and tilt, and each wheel's slip, sinkage and load.
/// Both arguments must outlive the readings.
std::vector<std::pair<Channel, Site::Reading>> vehicle_channels(const RunningGear& gear,
                                                                const SceneView& world);

}  // namespace wriggle
