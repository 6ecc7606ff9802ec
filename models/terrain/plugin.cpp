#include "models/terrain/terrain.h"

WRIGGLE_PLUGIN(registry) {
  using namespace wriggle::terrain;
  add_terrain(registry);
  add_ball_terrain(registry);
  add_masses(registry);
  add_elevation_reader(registry);
}
