// The jobs that search a scene, as `check --search` and `sweep` see them.
#pragma once

#include <span>
#include <string_view>

#include "runner/output/result_folder.h"

namespace wriggle {

struct SearchJob {
  std::string_view name;      ///< The command, and the scene's section for it.
  std::string_view headline;  ///< The path in its result that a sweep compares.
  std::string_view needs;     ///< The path that a scene must have for this search.
  Value (*run)(const Value& document, const Destination& destination, const Host& host);
};

std::span<const SearchJob> search_jobs();

}  // namespace wriggle
