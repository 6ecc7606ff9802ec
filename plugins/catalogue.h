// The host's registry: the plugin types on offer, and the libraries that they came from.
#pragma once

#include <wriggle/plugin.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

std::string_view name_of(Kind kind);

struct LoadedType : PluginType {
  std::filesystem::path library;
};

/// Failures throw std::runtime_error, saying what is wrong and what to do. Libraries stay loaded
/// until the process ends, as plugins and their exceptions may outlive the catalogue.
class Catalogue final : public Registry {
 public:
  /// `host` is what the program itself was built with.
  explicit Catalogue(const Fingerprint& host) : host_(host) {}

  /// Loads a library, or each `.so` directly in a folder. One loaded before is passed over.
  void load(const std::filesystem::path& file_or_folder);

  using Registry::add;
  void add(PluginType type) override;

  [[nodiscard]] const std::vector<LoadedType>& types() const { return types_; }
  [[nodiscard]] const LoadedType* find(std::string_view name) const;

  /// What `load` was given, in order.
  [[nodiscard]] const std::vector<std::string>& searched() const { return searched_; }

 private:
  void load_library(const std::filesystem::path& file);

  Fingerprint host_;
  std::vector<LoadedType> types_;
  std::vector<std::filesystem::path> libraries_;
  std::vector<std::string> searched_;
};

}  // namespace wriggle
