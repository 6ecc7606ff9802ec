// From parsed arguments to a job's result: for the program, and for Python.
#pragma once

#include "cli/arguments.h"
#include "runner/error.h"

namespace wriggle {

struct Outcome {
  Value result;
  std::string summary;
  Status status = Status::done;
};

Outcome perform(const Arguments& arguments, const Host& host);

/// All that a rank does if it does not lead.
void assist(Team& team, const Arguments& arguments);

}  // namespace wriggle
