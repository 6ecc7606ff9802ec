#include "models/rover/vehicle.h"

WRIGGLE_PLUGIN(registry) {
  using namespace wriggle::rover;
  add_rover(registry);
  add_tracked_rover(registry);
  add_train(registry);
}
