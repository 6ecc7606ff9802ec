#include "models/humanoid/plugins.h"

WRIGGLE_PLUGIN(registry) {
  using namespace wriggle::humanoid;
  add_humanoid(registry);
  add_smart_object(registry);
  add_bvh_reader(registry);
}
