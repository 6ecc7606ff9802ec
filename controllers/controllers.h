// The built-in controllers and optimizers. Each registers itself from its own file.
#pragma once

#include <wriggle/plugin.h>

#include <cstddef>
#include <string>
#include <vector>

namespace wriggle {

void add_constant(Registry& registry);
void add_serpenoid(Registry& registry);
void add_cpg(Registry& registry);
void add_pulse(Registry& registry);
void add_recurrent_net(Registry& registry);
void add_mlp(Registry& registry);
void add_mpc(Registry& registry);
void add_playback(Registry& registry);
void add_ga(Registry& registry);
void add_cma_es(Registry& registry);
void add_map_elites(Registry& registry);
void add_ars(Registry& registry);
void add_openai_es(Registry& registry);
void add_nsga2(Registry& registry);

/// `values` repeated to give one for each of `count` actuators. Refuses the key `parameter` if that
/// does not come out even.
inline std::vector<double> for_each_actuator(const std::vector<double>& values, std::size_t count,
                                             const std::string& parameter) {
  if (values.empty() || count % values.size() != 0) {
    throw InvalidParameter(
        parameter, std::to_string(values.size()) + " values for " + std::to_string(count) +
                       " actuators; give one, one for each, or a pattern that repeats evenly");
  }
  std::vector<double> all(count);
  for (std::size_t i = 0; i < count; ++i) all[i] = values[i % values.size()];
  return all;
}

}  // namespace wriggle
