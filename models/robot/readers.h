// What `inspect` says of a robot's file.
#pragma once

#include <wriggle/file_reader.h>

namespace wriggle::robot {

class MjcfReader final : public FileReader {
 public:
  void declare(Parameters& parameters) override;
  [[nodiscard]] std::vector<std::string> extensions() const override { return {".xml", ".mjcf"}; }
  [[nodiscard]] Inspection inspect(const std::string& file) const override;

 private:
  std::vector<std::pair<std::string, double>> joints_;
  std::string keyframe_;
};

class UrdfReader final : public FileReader {
 public:
  void declare(Parameters& parameters) override;
  [[nodiscard]] std::vector<std::string> extensions() const override { return {".urdf", ".xacro"}; }
  [[nodiscard]] Inspection inspect(const std::string& file) const override;

 private:
  std::vector<std::pair<std::string, double>> joints_;
  std::string srdf_;
};

}  // namespace wriggle::robot
