// A reader teaches `wriggle inspect` a file format.
#pragma once

#include <wriggle/plugin.h>

#include <string>
#include <variant>
#include <vector>

namespace wriggle {

struct Inspection {
  /// One value in the JSON result, under nested keys such as {"links", "hand", "position"}.
  struct Fact {
    std::vector<std::string> keys{};
    std::variant<std::monostate, bool, double, std::string, std::vector<double>> value{};
  };

  std::vector<Fact> facts{};
  std::string summary{};  ///< What is printed without `--json`.
  std::vector<std::string> warnings{};
};

/// Its parameters come from the command line, by `--set` or by a flag of the same name.
class FileReader : public Plugin {
 public:
  static constexpr Kind kind = Kind::reader;

  /// In lower case, with the dot.
  [[nodiscard]] virtual std::vector<std::string> extensions() const = 0;

  /// For a bad file, throws an exception whose message starts with the file and the line.
  [[nodiscard]] virtual Inspection inspect(const std::string& file) const = 0;
};

}  // namespace wriggle
