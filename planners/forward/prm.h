// Building a roadmap by minima filling, and following it.
#pragma once

#include <optional>

#include "planners/forward/roadmap.h"

namespace wriggle::forward {

struct PrmSettings {
  int nodes = 500;
  int neighbours = 20;
  double command_weight = 0.01;
  bool lazy = true;

  void declare(Parameters& parameters);
};

/// Reaches for one random point after another, and keeps the postures on the way until there are
/// `nodes` of them.
void sample(Search& search, Roadmap& roadmap, int nodes);

std::optional<Plan> query(Search& search, const Roadmap& roadmap, const PrmSettings& settings);

void draw(const Roadmap& roadmap, Drawing& drawing);

}  // namespace wriggle::forward
