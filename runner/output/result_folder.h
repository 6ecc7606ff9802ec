#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runner/document/value.h"
#include "runner/host.h"

namespace wriggle {

/// Where a long job should put its results.
struct Destination {
  std::filesystem::path out{};  ///< If empty, a new folder under `results/`.
  bool resume = false;
};

/// The folder of one job, which no other process can use meanwhile. It never takes over a folder
/// that holds anything else. `job.json` says whose it is, and `result.json` that it is finished.
class ResultFolder {
 public:
  /// `identity` stands for all that decides the result: only the same job can resume. A folder that
  /// has to be named is named after `name`. Throws `Error`.
  ResultFolder(const Destination& destination, std::string_view job, const std::string& name,
               const std::string& identity, Progress& progress);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  ~ResultFolder();

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(const std::string& name, std::string_view bytes) const;

  /// What `finish` was given, if the job had finished before.
  [[nodiscard]] std::optional<Value> result() const;
  void finish(const Value& result) const;

  /// Frees a folder that nothing has been written to, for a job that turns out to be bad input.
  void abandon() const;

 private:
  void claim(bool resume, const Value& label) const;

  std::filesystem::path path_;
  int lock_ = -1;
};

/// Makes the first `results/NAME-NUMBER` that is not there yet.
std::filesystem::path new_result_folder(const std::string& name);

/// The name of the file that a document came from, without folder or extension.
std::string name_of_scene(const Value& document);

}  // namespace wriggle
