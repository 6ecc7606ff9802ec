#include "runner/jobs/searches.h"

#include <array>

#include "runner/jobs/evolve.h"
#include "runner/jobs/plan.h"

namespace wriggle {

std::span<const SearchJob> search_jobs() {
  static constexpr std::array jobs{SearchJob{"evolve", "best.fitness", "evolve.genes", evolve},
                                   SearchJob{"plan", "solved", "plan.planner", plan}};
  return jobs;
}

}  // namespace wriggle
