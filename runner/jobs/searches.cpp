#include "runner/jobs/searches.h"

#include <array>

#include "runner/jobs/evolve.h"

namespace wriggle {

std::span<const SearchJob> search_jobs() {
  static constexpr std::array jobs{SearchJob{"evolve", "best.fitness", "evolve.genes", evolve}};
  return jobs;
}

}  // namespace wriggle
