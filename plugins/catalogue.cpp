#include "plugins/catalogue.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view rebuild =
    "Rebuild it against this Wriggle, with wriggle_add_plugin and an empty build folder.";

std::string difference(const Fingerprint& plugin, const Fingerprint& host) {
  if (plugin.interface != host.interface) {
    return fmt::format("it was built for plugin interface {}, and this Wriggle has {}",
                       plugin.interface, host.interface);
  }
  if (plugin.bullet_version == 0) return {};
  if (plugin.scalar_size != host.scalar_size) {
    return fmt::format("it was built with Bullet's {}-bit precision, and this Wriggle with {}-bit",
                       8 * plugin.scalar_size, 8 * host.scalar_size);
  }
  if (plugin.bullet_version != host.bullet_version) {
    return fmt::format("it was built with Bullet {:.2f}, and this Wriggle with {:.2f}",
                       plugin.bullet_version / 100.0, host.bullet_version / 100.0);
  }
  return {};
}

/// The loader knows a library by its name, so one that has been rebuilt since it was last opened is
/// opened as a copy. Binding now turns a missing symbol into a message, not into a crash in
/// mid-run.
void* open_library(const fs::path& file) {
  static std::mutex mutex;
  static std::map<fs::path, std::pair<fs::file_time_type, void*>> opened;
  const std::scoped_lock lock(mutex);
  const fs::file_time_type written = fs::last_write_time(file);
  auto& [then, library] = opened[file];
  if (library != nullptr && then == written) return library;
  std::string name = file;
  if (library != nullptr) {
    name = fs::temp_directory_path() / "wriggle-plugin-XXXXXX";
    close(mkstemp(name.data()));
    fs::copy_file(file, name, fs::copy_options::overwrite_existing);
  }
  void* fresh = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) fs::remove(name);
  if (fresh != nullptr) std::tie(then, library) = std::pair(written, fresh);
  return fresh;
}

}  // namespace

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::model:
      return "model";
    case Kind::controller:
      return "controller";
    case Kind::optimizer:
      return "optimizer";
    case Kind::reader:
      return "reader";
    case Kind::planner:
      return "planner";
  }
  return "plugin";
}

void Catalogue::load(const fs::path& file_or_folder) {
  if (!fs::exists(file_or_folder)) {
    throw std::runtime_error(file_or_folder.string() + ": no such plugin library or folder");
  }
  searched_.push_back(file_or_folder.string());
  if (!fs::is_directory(file_or_folder)) {
    load_library(file_or_folder);
    return;
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(file_or_folder)) {
    if (entry.path().extension() == ".so" && entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  for (const fs::path& file : files) load_library(file);
}

void Catalogue::load_library(const fs::path& file) {
  const auto refuse = [&](std::string_view cause, std::string_view remedy) {
    return std::runtime_error(fmt::format("{}: not loaded: {}. {}", file.string(), cause, remedy));
  };
  const fs::path real = fs::canonical(file);
  if (std::ranges::count(libraries_, real) > 0) return;

  void* library = open_library(real);
  if (library == nullptr) {
    std::string_view cause = dlerror();
    if (cause.starts_with(real.string() + ": ")) cause.remove_prefix(real.string().size() + 2);
    throw refuse(cause, cause.find("undefined symbol") == std::string_view::npos
                            ? "A plugin is a shared library built by wriggle_add_plugin."
                            : "Link what defines it, or rebuild the plugin against this Wriggle.");
  }
  const auto* fingerprint = static_cast<const Fingerprint*>(dlsym(library, "wriggle_fingerprint"));
  auto* entry = reinterpret_cast<void (*)(Registry&)>(dlsym(library, "wriggle_register"));
  if (fingerprint == nullptr || entry == nullptr) {
    throw refuse(fmt::format("it lacks the symbol {}",
                             entry == nullptr ? "wriggle_register" : "wriggle_fingerprint"),
                 "Put WRIGGLE_PLUGIN(registry) { ... } in one of its source files or, if it is no "
                 "plugin, name the plugin's own file in place of this folder.");
  }
  if (const std::string cause = difference(*fingerprint, host_); !cause.empty()) {
    throw refuse(cause, rebuild);
  }

  const std::size_t before = types_.size();
  libraries_.push_back(real);
  try {
    entry(*this);
  } catch (const std::exception& error) {
    types_.resize(before);
    libraries_.pop_back();
    throw refuse(error.what(), "Nothing in it was registered.");
  }
  for (std::size_t i = before; i < types_.size(); ++i) types_[i].library = real;
}

void Catalogue::add(PluginType type) {
  if (const LoadedType* taken = find(type.name)) {
    throw std::runtime_error(fmt::format(
        "the name '{}' is taken by a {} from {}; rename one of the two, or load only one",
        type.name, name_of(taken->kind),
        taken->library.empty() ? "the same library" : taken->library.string()));
  }
  types_.push_back({std::move(type), {}});
}

const LoadedType* Catalogue::find(std::string_view name) const {
  const auto found = std::ranges::find(types_, name, &PluginType::name);
  return found == types_.end() ? nullptr : &*found;
}

}  // namespace wriggle
