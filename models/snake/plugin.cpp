#include "models/snake/contact_snake.h"
#include "models/snake/pegs.h"
#include "models/snake/planar_snake.h"

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::PlanarSnake>("planar_snake",
                                     "A chain of servos that slides in a horizontal plane and "
                                     "needs no ground. It starts straight, "
                                     "centred on `position`, with its head toward `heading`. Its "
                                     "joints are numbered from 0 at the "
                                     "head and stop at ±π/2.",
                                     "{waypoints: [[1, 0]]}");
  registry.add<wriggle::ContactSnake>(
      "snake",
      "A snake in three dimensions, which lies on any ground by real contacts. Each joint yaws and "
      "pitches. Its belly is flat, so that it does not roll, and its friction follows each link's "
      "own axis and replaces that of whatever it touches.",
      "{pitch: driven, waypoints: [[1, 0]]}");
  registry.add<wriggle::Pegs>(
      "pegs",
      "Upright posts for a snake to push against, singly or in a grid centred on `position`. A "
      "quarter of their length is below `position`.",
      "{at: [[0, 0]]}");
}
