#include "controllers/controllers.h"

WRIGGLE_PLUGIN(registry) {
  wriggle::add_constant(registry);
  wriggle::add_serpenoid(registry);
  wriggle::add_cpg(registry);
  wriggle::add_pulse(registry);
  wriggle::add_recurrent_net(registry);
  wriggle::add_mlp(registry);
  wriggle::add_mpc(registry);
  wriggle::add_playback(registry);
  wriggle::add_ga(registry);
  wriggle::add_cma_es(registry);
  wriggle::add_map_elites(registry);
  wriggle::add_ars(registry);
  wriggle::add_openai_es(registry);
  wriggle::add_nsga2(registry);
}
