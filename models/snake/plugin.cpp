#include "models/snake/planar_snake.h"

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::PlanarSnake>("planar_snake",
                                     "A chain of servos that slides in a horizontal plane and "
                                     "needs no ground. It starts straight, "
                                     "centred on `position`, with its head toward `heading`. Its "
                                     "joints are numbered from 0 at the "
                                     "head and stop at ±π/2. It has lanes.");
}
