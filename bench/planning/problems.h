// Planning problems for one robot, in the layout that docs/robots.md describes.
#pragma once

#include <ctime>

#include "models/robot/joint_space.h"
#include "models/robot/robot_file.h"
#include "planners/sampling/search.h"

namespace wriggle::bench {

struct Problem {
  std::string family;
  kinematics::JointTree tree;  ///< With only the joints that the problem moves.
  sampling::Query query;
  std::vector<Part> obstacles;  ///< In the root's frame.
};

/// Those of all `.json` files in a folder, by file name.
std::vector<Problem> read_problems(const std::filesystem::path& folder,
                                   const robot::RobotFile& robot);

robot::JointSpace space_of(const robot::RobotFile& robot, const Problem& problem);

/// What one planner did with one problem.
struct Attempt {
  bool solved = false;
  double search_seconds = 0;
  double total_seconds = 0;  ///< With smoothing.
  double length = 0;         ///< After smoothing.
};

/// CPU time of this thread, which other work on the machine does not add to.
inline double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace wriggle::bench
