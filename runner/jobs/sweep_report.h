#pragma once

#include <string>
#include <vector>

#include "runner/output/result_folder.h"

namespace wriggle {

struct SweepRows {
  const Value::List& rows;  ///< Group after group, each with the same seeds in the same order.
  std::size_t seeds;
  std::string_view headline;                ///< The job's own measure of success, if it has one.
  const std::vector<std::string>& metrics;  ///< What the user wants compared instead.
};

/// Writes a sweep's CSV files and plots, and returns its tables.
Value report_sweep(const SweepRows& sweep, const ResultFolder& folder);

}  // namespace wriggle
