// Frames in a file. A recording holds shapes and poses, so it plays without any plugin.
#pragma once

#include <filesystem>
#include <memory>

#include "runner/motion.h"
#include "runner/output/stored.h"

namespace wriggle {

inline constexpr StoredKind recording_kind{"recording", 1};

class Recorder {
 public:
  /// Frames come `period` apart, but for the last, which may come sooner.
  Recorder(const std::filesystem::path& file, Stage stage, double period);

  void add(Frame frame);
  void commit() { out_.commit(); }

 private:
  StoredWriter out_;
  Stage stage_;
  Frame last_;
};

/// A drawing in a file of its own. Both throw `Error`.
void write_sketch(const std::filesystem::path& file, Drawing sketch);
Drawing read_sketch(const std::filesystem::path& file);

/// Throws `Error`.
std::unique_ptr<Motion> open_recording(const std::filesystem::path& file);

}  // namespace wriggle
