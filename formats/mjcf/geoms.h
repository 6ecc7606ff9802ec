#pragma once

#include "formats/mjcf/assets.h"

namespace wriggle::mjcf {

/// Adds a geom to the model. Returns its mass in its body's frame if it `weighs`, and else none.
/// `paired` says whether a <pair> names it.
Lump read_geom(Reader& reader, Assets& assets, const Attributes& element, int body,
               const Pose& body_from_frame, bool weighs, bool paired);

/// Of a geom or a site, in the frame that holds it. A `fromto` also sets `half_length`.
Pose placed(const Reader& reader, const Attributes& element, double& half_length);

}  // namespace wriggle::mjcf
