// What the tests need of the system: a folder, the environment and other programs.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runner/error.h"

namespace wriggle {

/// An empty folder that is the working directory for as long as this lives.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "wriggle-viewer-XXXXXX";
    if (!mkdtemp(name.data())) throw Error("cannot make " + name);
    path_ = name;
    std::filesystem::current_path(path_);
  }
  ~Scratch() {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(path_);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] long files() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::filesystem::path path_;
};

/// Sets or unsets an environment variable for as long as this lives.
class Environment {
 public:
  Environment(const char* name, const std::optional<std::string>& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    set(value);
  }
  ~Environment() { set(before_); }

 private:
  void set(const std::optional<std::string>& value) {
    value ? setenv(name_, value->c_str(), 1) : unsetenv(name_);
  }

  const char* name_;
  std::optional<std::string> before_;
};

inline std::string output_of(const std::string& command) {
  std::string output;
  FILE* pipe = popen(command.c_str(), "r");
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), pipe);) {
    output += line.data();
  }
  pclose(pipe);
  return output;
}

/// The message of the `Error` that `action` throws.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace wriggle
