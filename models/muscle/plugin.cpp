#include "models/muscle/biped.h"
#include "models/muscle/single.h"

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::muscle::Single>(
      "muscle", "An artificial muscle between two bodies, such as two links of an `assembly`.",
      "{to_point: [0, 0, 0.2]}");
  registry.add<wriggle::muscle::Biped>(
      "muscle_biped",
      "Two legs of two hinged limbs, moved by artificial muscles, on a boom round a hub. It stands "
      "on `position` and faces `heading`. Each joint has one muscle in front, and one behind too "
      "if they are of cloth.");
}
