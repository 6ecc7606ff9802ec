// The results of jobs, for people. Each takes what `--json` would print.
#pragma once

#include <string>

#include "runner/document/value.h"

namespace wriggle {

std::string summary_of_run(const Value& result);
std::string summary_of_scenes(const Value& result);
std::string summary_of_evolve(const Value& result);
std::string summary_of_plan(const Value& result);
std::string summary_of_sweep(const Value& result);
std::string summary_of_check(const Value& result);
std::string summary_of_audit(const Value& result);
std::string summary_of_scene(const Value& result);

}  // namespace wriggle
