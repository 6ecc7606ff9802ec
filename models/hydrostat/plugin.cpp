#include "models/hydrostat/hydrostat.h"

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::hydrostat::Hydrostat>(
      "hydrostat",
      "A soft arm of muscles that keeps its volume, as an octopus's does. Its base is at "
      "`position`, and it points along `heading`. Its segments are numbered from 0 at the base. In "
      "2D each has the muscles `left`, `right` and `across`; in 3D also `up`, `down`, `clockwise` "
      "and `anticlockwise`. It has lanes.",
      "{dimensions: 3, segments: 2}");
}
