// State, as named lists of numbers. The same form serves in memory and in files.
#pragma once

#include <wriggle/state.h>

#include <cstddef>
#include <string>
#include <vector>

#include "runner/document/value.h"

namespace wriggle {

struct Snapshot {
  struct Field {
    std::string name;
    std::vector<double> values;
  };
  std::vector<Field> fields;

  [[nodiscard]] Hash hash() const;
};

/// Saves into a snapshot or loads from one. Loading throws std::invalid_argument for a field of the
/// wrong length.
class Archive final : public State {
 public:
  static Archive saving_to(Snapshot& snapshot) { return {&snapshot, &snapshot}; }
  static Archive loading_from(const Snapshot& snapshot) { return {nullptr, &snapshot}; }

  /// Puts the names that follow under `owner`, so that plugins cannot clash.
  Archive& in(const std::string& owner) {
    prefix_ = owner + ":";
    return *this;
  }

  using State::add;
  [[nodiscard]] bool loading() const override { return target_ == nullptr; }
  void add(std::string_view name, std::span<double> values) override;
  void add_list(std::string_view name, std::vector<double>& values) override;

 private:
  Archive(Snapshot* target, const Snapshot* source) : target_(target), source_(source) {}
  const Snapshot::Field* next(std::string_view name);

  Snapshot* target_;
  const Snapshot* source_;
  std::size_t cursor_ = 0;
  std::string prefix_;
};

/// Of a controller, say.
Snapshot state_of(auto& plugin) {
  Snapshot snapshot;
  Archive saving = Archive::saving_to(snapshot);
  plugin.state(saving);
  return snapshot;
}

void put_back(auto& plugin, const Snapshot& snapshot) {
  Archive loading = Archive::loading_from(snapshot);
  plugin.state(loading);
}

}  // namespace wriggle
