// Blocks of lanes that a GPU can take over as they were loaded.
#pragma once

#include <wriggle/lanes.h>

#include <optional>
#include <string>
#include <vector>

namespace wriggle {

class Offloadable {
 public:
  /// A setting that is `gain` · `command` + `offset`.
  struct Drive {
    Lanes gain, offset;
    const Lanes* command;  ///< An actuator that has been opened.
    int place;             ///< For `Instruction::Op::actuate`.

    [[nodiscard]] Lanes setting() const {
      Lanes values;
      for (std::size_t k = 0; k < lane_count; ++k) values[k] = gain[k] * (*command)[k] + offset[k];
      return values;
    }
  };

  virtual ~Offloadable() = default;

  [[nodiscard]] virtual std::size_t drive_count() const = 0;
  [[nodiscard]] virtual const Drive& drive(std::size_t index) const = 0;

  /// Where the readings of the sensor of that number are kept from now on.
  virtual Lanes* sensor(int number) = 0;
  /// The numbers of those that have been opened.
  [[nodiscard]] virtual std::span<const int> sensors() const = 0;
};

/// A model's own lanes that have a kernel for a GPU, which takes an `ImageLaunch`.
class Imaged : public Offloadable {
 public:
  struct Image {
    const char* kernel;
    std::vector<std::byte> bytes;  ///< The whole block, with no pointers.
    std::size_t workspace_bytes;   ///< For each lane.
  };

  [[nodiscard]] virtual std::optional<std::string> objection_to_gpu() const = 0;
  [[nodiscard]] virtual Image image() const = 0;
};

}  // namespace wriggle
