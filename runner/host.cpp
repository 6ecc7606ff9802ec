#include "runner/host.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <set>
#include <sstream>

#include "physics/engine.h"
#include "physics/gpu/driver.h"
#include "runner/error.h"

namespace wriggle {
namespace fs = std::filesystem;

namespace {
std::atomic<bool> muted = false;
}

void mute_warnings() { muted = true; }

void warn(const std::string& message) {
  if (muted) return;
  static std::mutex mutex;
  static std::set<std::string> given;
  const std::scoped_lock lock(mutex);
  if (given.insert(message).second) fmt::print(stderr, "warning: {}\n", message);
}

// The physics is a shared library, and so is in the same place under the program and under Python.
fs::path library_folder() {
  static const fs::path folder = [] {
    Dl_info found{};
    dladdr(reinterpret_cast<void*>(&engine_fingerprint), &found);
    return fs::canonical(found.dli_fname).parent_path();
  }();
  return folder;
}

fs::path program_folder() {
  return fs::weakly_canonical(library_folder() / WRIGGLE_PROGRAM_FROM_LIBRARIES);
}

fs::path data_folder() {
  return fs::weakly_canonical(library_folder() / WRIGGLE_DATA_FROM_LIBRARIES);
}

Catalogue load_plugins(const std::vector<std::string>& more) {
  Catalogue catalogue(engine_fingerprint());
  catalogue.load(library_folder() / "wriggle");
  const char* variable = std::getenv("WRIGGLE_PLUGIN_PATH");
  std::istringstream folders(variable != nullptr ? variable : "");
  // As with PATH, an entry may be missing. Unlike there, an empty one is not the current folder.
  for (std::string entry; std::getline(folders, entry, ':');) {
    if (!entry.empty() && fs::exists(entry)) catalogue.load(entry);
  }
  for (const std::string& entry : more) catalogue.load(entry);
  return catalogue;
}

const gpu::Device& the_gpu() try {
  const auto local_rank = [] {
    for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
      if (const char* rank = std::getenv(name)) return std::max(0, std::atoi(rank));
    }
    return 0;
  };
  static const gpu::Device device(library_folder(), local_rank());
  return device;
} catch (const gpu::DriverError& error) {
  throw Error(std::string("--device cuda: ") + error.what());
}

std::string_view version() { return WRIGGLE_VERSION; }

Value provenance() {
#ifdef __x86_64__
  // The C library's functions and the lanes both round differently without fused multiply-add.
  const char* cpu = __builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2")
                        ? "x86-64 with FMA"
                        : "x86-64";
#else
  const char* cpu = "other";
#endif
  const Fingerprint build = engine_fingerprint();
  return Value::Map{{"wriggle", version()},
                    {"bullet", fmt::format("{:.2f}, {}-bit", build.bullet_version / 100.0,
                                           8 * build.scalar_size)},
                    {"compiler", __VERSION__},
                    {"cpu", cpu}};
}

}  // namespace wriggle
