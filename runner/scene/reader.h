// Fills in declared parameters from a document, and refuses whatever was not declared.
#pragma once

#include <string>
#include <vector>

#include "runner/scene/binding.h"
#include "runner/scene/scene_parameters.h"

namespace wriggle {

class Catalogue;

struct Variable {
  std::string name;
  double value = 0;
};

/// What a reader learns besides the parameters' values.
struct Findings {
  std::vector<Binding> bindings;    ///< Only if asked for.
  std::vector<std::string> files;   ///< The paths of the keys that name files.
  Hash structure;                   ///< Of all that may not differ between lanes.
  Hash model_reals;                 ///< Of the rest, but for controllers and variables.
  Hash words;                       ///< Of all that is not a number.
  std::vector<Variable> variables;  ///< What formulas may use.
  /// For each key that names another model: its path and its text.
  std::vector<std::pair<std::string, std::string>> references;
};

/// Failures throw `Error`, with the file, line, key, what was found and what is accepted.
class Reader final : public SceneParameters {
 public:
  Reader(const Value& document, const Catalogue& catalogue, bool bind, Findings& findings);

  /// Refuses the top-level keys that were not declared.
  void finish() { leave(); }

  bool raw(std::string_view name, Value& value, std::string_view help) override;
  bool future_file(std::string_view name, std::string& member, std::string_view help) override;
  void variables(std::string_view help) override;
  bool has(std::string_view name) override { return static_cast<bool>(here()[name]); }

 private:
  struct Level {
    const Value* node;
    std::string_view key;
    std::size_t first_known;  ///< Where this level's keys start in `known_`.
    std::size_t found = 0;
    bool items = false;
  };
  class Scalars;

  bool field(const Field& field) override;
  bool holds_group(std::string_view name) override { return here()[name].is(Value::Type::map); }
  bool enter(std::string_view name, std::string_view help) override;
  std::vector<std::string> enter_items(std::string_view name, std::string_view help,
                                       Items items) override;
  void leave() override;
  std::unique_ptr<Plugin> make_plugin(Kind kind, std::string& type) override;

  [[nodiscard]] const Value& here() const { return *levels_.back().node; }
  const Value& take(std::string_view name);
  [[nodiscard]] std::string path_to(std::string_view name) const;
  [[noreturn]] void fail(std::string_view name, std::string_view cause) const;
  void read_text(const Field& field, const Value& value);

  const Value& document_;
  const Catalogue& catalogue_;
  bool bind_;
  Findings& findings_;
  std::vector<Level> levels_;
  std::vector<std::string> known_;
  bool in_controller_ = false;
  bool in_variables_ = false;
};

}  // namespace wriggle
