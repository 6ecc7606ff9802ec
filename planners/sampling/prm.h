// Probabilistic roadmaps (Kavraki, Švestka, Latombe and Overmars, 1996), and their lazy form
// (Bohlin and Kavraki, 2000).
#pragma once

#include "planners/sampling/roadmap.h"

namespace wriggle::sampling {

struct PrmSettings {
  int nodes = 1000;     ///< The least that the roadmap has before a query is tried.
  int neighbours = 10;  ///< That each new node is joined to.
  bool lazy = false;    ///< An edge is checked only once a shortest route uses it.
};

/// Answers a query from the roadmap, and grows it until there is an answer. The roadmap may be
/// empty, loaded, or left from other queries among the same obstacles. Returns an empty path once
/// the budget is spent.
[[nodiscard]] Path prm(Search& search, const Query& query, Roadmap& roadmap,
                       const PrmSettings& settings);

/// Answers a query from the roadmap as it is, with edges checked as a route needs them. Returns an
/// empty path if the first few routes are blocked.
[[nodiscard]] Path query_roadmap(Search& search, const Query& query, Roadmap& roadmap,
                                 int neighbours);

}  // namespace wriggle::sampling
