// The command line, parsed. Only arguments.cpp knows CLI11, which is slow to compile.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/jobs/check.h"
#include "runner/jobs/run.h"
#include "runner/jobs/sweep.h"
#include "runner/output/result_folder.h"
#include "viewer/viewer.h"

namespace wriggle {

struct Arguments {
  std::string command;
  std::vector<std::filesystem::path> paths;
  std::map<std::filesystem::path, Value> documents;  ///< Scenes that stand in for some of them.

  // Shared by the commands.
  std::vector<std::string> settings;
  std::optional<int> seed;
  int threads = 0;
  std::vector<std::string> plugins;
  bool json = false;
  bool quiet = false;

  bool gpu = false;
  Destination destination;
  RunOptions run;
  CheckOptions check;
  SweepOptions sweep;
  RenderOptions render;
  bool quit_at_end = false;

  // For `plugins` and `new`.
  std::string kind;
  bool bullet = false;
  std::string name;
  bool schema = false;
  bool markdown = false;
};

/// Returns the exit status instead if there is nothing more to do: after help, or bad usage.
std::optional<int> parse_arguments(int count, char** words, Arguments& arguments);

/// The same for a command and its words. Bad usage throws `Error`.
Arguments parse_words(const std::vector<std::string>& words);

}  // namespace wriggle
